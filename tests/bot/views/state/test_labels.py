"""Buttons and dialogs as earlier releases packed them, over labels as 0.1 stored them."""

import json
import sqlite3
from contextlib import closing

import pytest

from bot.views.state.labels import TriageState
from core import Label
from core.counting.ratings import Change, Rating
from core.storage import rows
from tests.harness import words


@pytest.fixture
async def thread(slack):
    thread = slack.thread(3)
    await slack.ana.label(thread, "+-")
    with closing(sqlite3.connect(slack.database_file)) as database, database:
        database.execute("UPDATE labels SET version = 0")
    return thread


async def press(slack, surface, action, thread, **value):
    packed = json.dumps({"thread": [thread.channel, thread.ts], **value})
    await slack.ana.act(surface, {"type": "button", "action_id": action, "value": packed})
    await slack.settle()
    return words(slack.ana.screen.dialog or slack.ana.card)


async def test_an_old_undo_works_until_its_label_is_given_anew(slack, thread):
    step = {"reply": thread.replies[1], "given": ["negative", None], "replaced": ["skip", None]}
    assert "*skip* again" in await press(slack, slack.ana.card, "undo_label", thread, step=step)
    await slack.ana.label(thread, ".-")
    assert "has changed" in await press(slack, slack.ana.card, "undo_label", thread, step=step)


async def test_an_undo_drawn_by_0_2_puts_back_its_rating(slack, thread):
    replaced = ["skip", None, "2023-11-15T09:00:00Z", 0, False]
    value = {"change": [thread.replies[1], "negative", 0, replaced], "pressed": 1}
    assert "*skip* again" in await press(slack, slack.ana.card, "undo_label", thread, **value)


async def test_an_old_dialog_goes_on(slack, thread):
    steps = [
        {"reply": reply, "given": [label, None]}
        for reply, label in zip(thread.replies, ("positive", "negative", "skip"), strict=True)
    ]
    old = await slack.ana.triage(thread) | {"private_metadata": json.dumps({"history": steps[:2]})}
    assert "Reply 2 of" in await press(slack, old, "triage_back", thread, reply=thread.replies[1])
    assert "1 of 3 labelled" in await press(slack, old, "triage_undo", thread, step=steps[1])
    assert "0 of 3 labelled" in words(await slack.ana.press("triage_undo"))
    slack.workspace.edit(thread.channel, thread.replies[2], "Edited")
    edited = slack.workspace.channels[thread.channel].messages[thread.replies[2]]["edited"]["ts"]
    await press(slack, old, "triage_skip", thread, step=steps[2] | {"given": ["skip", edited]})
    assert "1 of 3 labelled" in words(await slack.ana.triage(thread))


async def test_an_old_question_deletes_only_labels_from_before_the_upgrade(slack, thread):
    assert "Deleted 2 labels" in await press(slack, slack.ana.card, "confirm_forget", thread)
    await slack.ana.label(thread, "+")
    assert "deleted nothing" in await press(slack, slack.ana.card, "confirm_forget", thread)


def test_the_longest_history_fits_a_dialogs_metadata():
    ts, version = "1700000000.000100", 1_700_000_000_000_100
    change = Change(
        ts,
        Label.POSITIVE,
        version,
        Rating(Label.NEGATIVE, ts, rows.now(), version, False, "abcdef"),
    )
    state = TriageState(starts_sample=True)
    for _ in range(25):
        state = state.after(change)
    assert len(state.history) == 20 and len(state.pack()) <= 3_000
    assert TriageState.unpack(state.pack()) == state
