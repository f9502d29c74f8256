"""No dependency reports home: a fresh process connects nowhere, and leaves nothing in its home."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub import constants

from core import load_pack

ROOT = Path(__file__).parents[1]
# Telemetry is sent from a thread, some seconds after the start.
LINGER = "import atexit, time; atexit.register(time.sleep, 6)"
TONECHECK = "import runpy; runpy.run_module('bot', run_name='__main__')"
COMMAND = f"import sys; sys.argv[1:] = ['check', 'It is due on Friday.']; {TONECHECK}"
LIBRARY = "import core; core.load_pack('semantic').check('It is due on Friday.')"
SCRIPTS = "import training_examples, onnxruntime"


@pytest.fixture
def bare_environment(tmp_path):
    """An empty home, no `CI` (which hushes some libraries), and a proxy that forwards nothing."""
    load_pack("semantic")  # so that the model is in the cache
    (home := tmp_path / "home").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        proxies = dict.fromkeys(("http_proxy", "https_proxy", "all_proxy"), address)
        yield {
            **proxies,
            **{name.upper(): value for name, value in proxies.items()},
            "no_proxy": "127.0.0.1",
            "HOME": str(home),
            "HF_HUB_CACHE": constants.HF_HUB_CACHE,
            "HF_ASSETS_CACHE": constants.HF_ASSETS_CACHE,
            "PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "scripts")]),
        }
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):  # no connection is waiting
            pytest.fail(f"It tried to connect: {proxy.accept()[0].recv(200)}")
    assert [path for path in home.rglob("*") if path.is_file()] == []


@pytest.mark.slow
@pytest.mark.parametrize("program", [COMMAND, LIBRARY, SCRIPTS], ids=["cli", "core", "scripts"])
def test_a_program_is_silent(bare_environment, program):
    command = [sys.executable, "-c", f"{LINGER}; {program}"]
    subprocess.run(command, env=bare_environment, check=True, capture_output=True)


@pytest.mark.slow
async def test_the_bot_is_silent(stand_in, bare_environment, monkeypatch):
    monkeypatch.setattr(os, "environ", bare_environment)
    command = sys.executable, "-c", f"{LINGER}; {TONECHECK}"
    async with stand_in.process("socket", command, tonecheck_rules="semantic"):
        assert await stand_in.ana.run("/tonecheck It is due on Friday.")
