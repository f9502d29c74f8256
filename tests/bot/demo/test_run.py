import os
import signal
import subprocess
import sys

import pytest

from tests.harness import TONECHECK, free_port


@pytest.mark.slow
def test_the_command_ignores_real_settings_and_stops_on_ctrl_c(tmp_path):
    port = free_port()
    real = {"SLACK_BOT_TOKEN": "bad", "DATABASE_URL": "sqlite:///real.db", "HOST": "a.example"}
    browser = {"BROWSER": f"{sys.executable} -c \"print('opened', '%s')\"", "TMPDIR": str(tmp_path)}
    environment = os.environ | real | browser | {"PORT": str(port)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*TONECHECK, "demo"], env=environment, **pipes) as process:
        said = [process.stdout.readline(), process.stdout.readline()]
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (0, "")
    assert all(f"http://127.0.0.1:{port}" in line for line in said) and "opened" in said[1]
    assert list(tmp_path.iterdir()) == []
