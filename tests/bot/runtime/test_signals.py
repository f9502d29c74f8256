import signal
import subprocess
import sys
import threading
import tomllib
from pathlib import Path

import pytest

from bot.app import running
from bot.demo.person import SimulatedPerson
from bot.dispatch import exchange, responder
from bot.settings import Settings
from core import Pack
from tests.harness import GENERAL, until, words


@pytest.mark.slow
@pytest.mark.parametrize("transport", ["http", "socket"])
async def test_sigterm_finishes_the_work_in_hand(stand_in, transport):
    async with stand_in.process(transport) as process:
        await stand_in.ana.shortcut(GENERAL, stand_in.thread(1).replies[0], "label_positive")
        stand_in.faults["conversations.replies"] = [429]
        await stand_in.ana.command(GENERAL, "/ratio", "")
        process.terminate()
        assert await process.wait() == 0
    assert "1 of 1 reply" in words(stand_in.ana.card)


def test_a_thread_that_hangs_cannot_keep_the_process():
    program = """
import threading
from bot.runtime import signals
signals._EXIT_SECONDS = 0.05
threading.Thread(target=threading.Event().wait).start()
signals.exit_soon()
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=20)
    assert ended.returncode == 1 and b"exiting now" in ended.stderr


@pytest.mark.slow
async def test_sighup_loads_the_rules_again_unless_they_are_wrong(stand_in, tmp_path):
    async def score_after_saving(text, logged):
        rules.write_text(text)
        process.send_signal(signal.SIGHUP)
        await until(lambda: logged in process.log.read_text())
        await stand_in.ana.command(GENERAL, "/tonecheck", "Fine.")
        return words(stand_in.ana.card)

    rules = tmp_path / "team.toml"
    rules.write_text("")
    async with stand_in.process(tonecheck_rules=rules) as process:
        muted = await score_after_saving('mute = ["fine"]', "reloaded rules=team")
        assert "35/100" not in muted
        assert await score_after_saving("mute = [", "kept the old rules: ") == muted


@pytest.mark.slow
async def test_sighup_during_the_imports_does_not_kill_the_bot(stand_in):
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())
    module, function = project["project"]["scripts"]["tonecheck"].split(":")
    program = f"""
import os, signal, sys
def hang_up(event, arguments):
    if event == "import" and arguments[0].partition(".")[0] in ("typer", "core", "slack_bolt"):
        os.kill(os.getpid(), signal.SIGHUP)
sys.addaudithook(hang_up)
from {module} import {function}
{function}()
"""
    async with stand_in.process(command=(sys.executable, "-c", program)):
        await stand_in.ana.command(GENERAL, "/mood", "good")
    assert "Positive" in words(stand_in.ana.card)


@pytest.mark.parametrize("transport", ["http", "socket"])
async def test_checks_that_a_shutdown_drops_are_told_so(stand_in, monkeypatch, transport):
    release = threading.Event()
    monkeypatch.setattr(f"bot.runtime.{transport}.GRACE_SECONDS", 0.01)
    monkeypatch.setattr(responder, "_HOLD_ACK_SECONDS", 0)
    monkeypatch.setattr(exchange, "_SUBMIT_SECONDS", 0)
    draft = "It is due on Friday. " * 60
    async with running(Settings(**stand_in.settings(transport))):
        await until(lambda: stand_in.port or stand_in.sockets)
        await stand_in.ben.command(GENERAL, "/tonecheck", "")
        await until(lambda: stand_in.ben.screen.dialog)
        monkeypatch.setattr(Pack, "check_many", lambda *_: [release.wait(20)])
        for _ in range(3):  # one is running, and two are waiting
            await stand_in.ana.command(GENERAL, "/tonecheck", draft)
        await SimulatedPerson.submit(stand_in.ben, {"draft": {"draft": {"value": draft}}})
    release.set()
    answers = [*stand_in.ana.screen.private.values(), stand_in.ben.screen.dialog]
    assert ["had to stop" in words(answer) for answer in answers] == [True] * 4
