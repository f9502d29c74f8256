import logging
import sqlite3
from contextlib import closing, suppress

import aiohttp
import pytest

from bot.listeners import tone
from bot.runtime.logs import start_logging
from core.errors import StorageError
from tests.harness import GENERAL, words

MARK = "zqxmarkedzqx"
REASON = "wombat commute"  # stored on purpose, but never logged


@pytest.mark.parametrize("transport", ["socket", pytest.param("http", marks=pytest.mark.slow)])
@pytest.mark.logs(errors=[StorageError, ValueError])
async def test_no_text_reaches_the_database_or_the_log(
    stand_in, transport, capfd, monkeypatch, tmp_path
):
    slack = stand_in
    monkeypatch.delenv("TONECHECK_RULES")  # the default pack, with its model
    monkeypatch.setattr(logging.root, "handlers", [])
    start_logging("debug")
    logging.root.setLevel(logging.DEBUG)  # libraries too, as no setting would allow
    logging.getLogger("slack_bolt").setLevel(logging.DEBUG)
    try:
        async with slack.bot(transport) as bot:
            assert bot.scorer.own.uses_model
            await use_every_feature(slack)
            await take_every_wrong_turn(slack, monkeypatch)
            stored = read_files(tmp_path)  # now, while SQLite still has its write-ahead log
    finally:
        logging.root.setLevel(logging.WARNING)
    log = "".join(capfd.readouterr())
    for expected in (
        "label_positive acked workspace=TSTANDIN",
        "ms=",
        "ValueError",
        "DEBUG slack_",
    ):
        assert expected in log
    assert MARK not in log and REASON not in log and slack.bot_token not in log
    stored += read_files(tmp_path)
    assert b"UANA" in stored
    assert MARK.encode() not in stored
    assert b"UCY" not in stored  # the replies' author


def read_files(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


async def use_every_feature(slack):
    ana, text = slack.ana, f"Per my last email, {MARK} is not good"
    thread, other = slack.thread([text] * 3, parent=MARK), slack.thread([text])
    assert MARK in words(await ana.run(f"/tonecheck {text}"))
    card = ana.card
    await ana.press("apply_all_fixes")
    await ana.press("edit_draft", card)
    await ana.submit({"draft": {"draft": {"value": text}}})
    for action in ("apply_fix", "undo_draft", "apply_all_fixes"):
        await ana.press(action)
    await ana.dismiss()
    for entry in ("menu_check_tone", "menu_label_sample", "menu_ratio"):
        await ana.use("message_menu", GENERAL, other.replies[0])
        await ana.press(entry)
        await ana.dismiss()
    await slack.ben.label(thread, "+-")
    await ana.label(other, "+")
    await ana.label(thread, "+")
    await ana.press("undo_label")
    await ana.triage(thread)
    for action in ("triage_positive", "triage_back", "triage_undo", *["triage_negative"] * 3):
        await ana.press(action)
    for action in ("post_summary", "export_csv", "copy_summary"):
        await ana.press(action)
    await ana.press("add_reasons")
    ana.type(REASON)
    assert REASON in words(await ana.submit() or ana.screen.dialog)
    for action in ("reasons_stop", "post_with_reasons", "export_csv"):
        await ana.press(action)
    ana.close_dialog()
    await ana.open_home()
    for line in (
        f"/tonecheck Some of us read the {MARK} before we approve it, but you do you.",
        f"/tonecheck --classic {text}",
        f"/tonecheck {text * 200}",
        f"/tonecheck {slack.link(thread, 0)}",
        f"/tonecheck thread {thread.link}",
        f"/mood {text}",
        f"/ratio compare {thread.link} {other.link}",
        f"/ratio agreement <{thread.link}|{MARK}>",
    ):
        await ana.run(line)
    await ana.press("set_sharing")
    report = await ana.run("/ratio report")
    for action in ("export_report", "copy_report"):
        await ana.press(action, report)
    await ana.run(f"/ratio forget {other.link}")
    await ana.press("confirm_forget")


async def take_every_wrong_turn(slack, monkeypatch):
    ana, thread = slack.ana, slack.thread([MARK])
    for line in (f"/ratio {MARK}", f"/ratio https://{MARK}", f"/tonecheck {MARK * 4_000}"):
        await ana.run(line)
    slack.faults["views.update"] = ["internal_error", "lose_answer"]
    await ana.triage(thread)
    ana.close_dialog()
    with closing(sqlite3.connect(slack.database_file)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "not saved" in words(await ana.label(thread, "+"))
    await ana.act(ana.card, {"action_id": "edit_draft", "type": "button", "value": MARK})
    await slack.settle()
    with suppress(aiohttp.ClientError, TimeoutError):
        await ana.command(GENERAL, "/unknown", MARK)
    monkeypatch.setattr(tone, "draft_card", lambda result, _: int(result.text))
    assert "that failed" in words(await ana.run(f"/tonecheck {MARK}"))
