import signal
import subprocess
import sys

import pytest

from tests.harness import GENERAL, until, words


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
