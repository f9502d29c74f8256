import asyncio
import logging

import pytest

from bot.dispatch import exchange
from bot.scoring.scorer import Scorer
from tests.harness import GENERAL, controls, until, words


@pytest.fixture(autouse=True)
def _no_wait_for_the_ack(monkeypatch):
    monkeypatch.setattr(exchange, "_ACK_LANDS_SECONDS", 0.05)


@pytest.mark.parametrize("text", ["確" * 1_000, "😀" * 1_000, "確認します。" * 500])
async def test_a_card_too_large_for_an_ack_follows_it(slack, text):
    assert text[:100] in words(await slack.ana.run(f"/tonecheck {text}"))


async def test_a_dialog_too_large_for_an_ack_follows_it(slack):
    text = "確認します。" * 400
    await slack.ana.run("/tonecheck")
    dialog = await slack.ana.submit({"draft": {"draft": {"value": text}}})
    assert "Cannot tell" in words(dialog) and text in str(controls(dialog)["draft"])


async def test_a_slow_submission_is_acked_and_then_shown(slack, monkeypatch):
    check, release = Scorer.check, asyncio.Event()

    async def slow(*arguments):
        await release.wait()
        return await check(*arguments)

    monkeypatch.setattr(Scorer, "check", slow)
    monkeypatch.setattr(exchange, "_SUBMIT_SECONDS", 0)
    await slack.ana.run("/tonecheck")
    submitting = asyncio.create_task(slack.ana.submit({"draft": {"draft": {"value": "Fine."}}}))
    await until(lambda: "One moment" in words(slack.ana.screen.dialog))
    assert "draft" in controls(slack.ana.screen.dialog)
    release.set()
    assert "35/100" in words(await submitting)


async def test_each_request_ends_in_one_line_and_a_check_names_nobody(slack, caplog):
    thread = slack.thread(["Fine."])
    caplog.set_level(logging.DEBUG, "bot")
    lines = ["/tonecheck Fine.", f"/tonecheck thread {thread.link}", "/mood good", "/tonecheck"]
    for line in lines:
        await slack.ana.run(line)
    await slack.ana.submit({"draft": {"draft": {"value": "Fine."}}})
    assert caplog.text.count("result=ok") == len(lines) + 1
    assert "UANA" not in caplog.text and GENERAL not in caplog.text

    await slack.ana.run("/ratio -1 2 3")
    assert "channel=CGENERAL user=UANA result=refused" in caplog.messages[-1]
