import os
import subprocess
import sys

import pytest

from bot.cli import main
from tests.harness import TONECHECK


@pytest.mark.parametrize("arguments", [["mood", "good"], ["mood", "good", "--json"]])
def test_a_closed_pipe_is_no_verdict(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*TONECHECK, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk():
    full = os.open("/dev/full", os.O_WRONLY)
    done = subprocess.run([*TONECHECK, "mood", "good"], stdout=full, stderr=subprocess.PIPE)
    os.close(full)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert b"No space left" in done.stderr


@pytest.mark.parametrize("arguments", [["mood"], ["mood", "--file", "-"], ["triage", "-"]])
def test_a_closed_standard_input(monkeypatch, capfd, arguments):
    monkeypatch.setattr(sys, "argv", ["tonecheck", *arguments])
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(SystemExit, match="2"):
        main()
    assert "it is closed" in capfd.readouterr().err


@pytest.mark.parametrize("arguments", [["mood", "--x\x1b]0;x\x07"], ["x\x1b]0;x\x07"]])
def test_a_usage_error_passes_no_escape_code_to_the_terminal(monkeypatch, capfd, arguments):
    monkeypatch.setattr(sys, "argv", ["tonecheck", *arguments])
    with pytest.raises(SystemExit, match="2"):
        main()
    said = capfd.readouterr().err
    assert "No such" in said and "\x1b]" not in said and "\x07" not in said
