import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web

from core.storage import rows
from tests.harness import GENERAL, controls, words


@pytest.fixture
async def thread(stand_in):
    return stand_in.thread(4)


async def card_for(person, thread):
    await person.label(thread, "++=-")
    return await person.run("/ratio")


async def test_one_summary_a_rater_which_pressing_again_updates(slack, thread):
    card = await card_for(slack.ana, thread)
    assert "Posted" in words(await slack.ana.press("post_summary"))
    [summary] = slack.posted()
    assert summary["thread_ts"] == thread.ts and not controls(summary)
    assert words(summary).startswith("50.0% positive") and "<@UANA>: 4 of 4" in words(summary)

    await slack.ana.press("set_denominator", card, option=1)
    redrawn = slack.ana.screen.private[card["ts"]]
    assert "Updated" in words(await slack.ana.press("post_summary", redrawn))
    [summary] = slack.posted()
    assert words(summary).startswith("66.7% positive") and "4 of 4" in words(summary)

    await slack.ben.press("post_summary", await card_for(slack.ben, thread))
    assert len(slack.posted()) == 2


async def test_the_radio_pair_wins_over_a_card_not_yet_redrawn(slack, thread):
    card = await card_for(slack.ana, thread)
    chosen = {"selected_option": controls(card)["set_denominator"]["options"][1]}
    await slack.ana.act(
        card, controls(card)["post_summary"], {"denominator": {"set_denominator": chosen}}
    )
    await slack.settle()
    assert words(slack.posted()[0]).startswith("66.7% positive")


async def test_two_presses_on_two_replicas_give_one_summary(stand_in, thread, database_url):
    async with stand_in.bot(database_url=database_url):
        first_port = stand_in.port
        async with stand_in.bot(database_url=database_url):
            card = await card_for(stand_in.ana, thread)
            stand_in.faults["chat.postMessage"] = [429]  # keeps the first press in flight
            await stand_in.ana.press("post_summary", card, wait=False)
            stand_in.port = first_port
            await asyncio.gather(*(stand_in.ana.press("post_summary", card) for _ in range(3)))
    assert len(stand_in.posted()) == 1
    assert stand_in.calls.count("chat.update") == 3


async def test_a_post_whose_answer_was_lost_is_never_made_twice(slack, thread):
    card = await card_for(slack.ana, thread)
    slack.faults["chat.postMessage"] = ["lose_answer"]
    assert "safe to retry" in words(await slack.ana.press("post_summary", card))
    assert "Updated" in words(await slack.ana.press("post_summary", card))
    assert len(slack.posted()) == 1


async def test_a_deleted_summary_is_posted_anew(slack, thread):
    card = await card_for(slack.ana, thread)
    await slack.ana.press("post_summary", card)
    slack.delete(thread, slack.posted()[0]["ts"])
    assert "Posted" in words(await slack.ana.press("post_summary", card))
    assert len(slack.posted()) == 1


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda slack, _: slack.workspace.channels[GENERAL].members.remove("UBOT"), "/invite"),
        (lambda slack, _: slack.workspace.channels[GENERAL].members.remove("UANA"), "both in"),
        (
            lambda slack, _: setattr(slack.workspace.channels[GENERAL], "is_archived", True),
            "archived",
        ),
        (lambda slack, _: slack.api.scopes.remove("chat:write"), "reinstall"),
        (lambda slack, thread: slack.delete(thread, thread.ts), "deleted"),
    ],
)
async def test_what_stops_a_post_is_said(slack, thread, change, said):
    card = await card_for(slack.ana, thread)
    change(slack, thread)
    assert said in words(await slack.ana.press("post_summary", card))
    assert not slack.posted()


async def test_an_old_card_shows_what_it_posted(slack, thread):
    card = await card_for(slack.ana, thread)
    await slack.ana.label(thread, "---")
    told = words(await slack.ana.press("post_summary", card))
    assert slack.posted()[0]["text"] in told and "0.0%" in told


async def test_a_post_that_slack_accepts_late_is_not_sent_again(slack, thread):
    card, late = await card_for(slack.ana, thread), []

    async def give_up_waiting(answer):
        late.append(answer)
        return web.Response(status=504)

    slack.faults["chat.postMessage"] = [give_up_waiting]
    await slack.ana.press("post_summary", card)
    assert "may still appear" in words(await slack.ana.press("post_summary", card))
    await late[0]()
    assert "Updated" in words(await slack.ana.press("post_summary", card))
    assert len(slack.posted()) == 1


async def test_a_post_that_never_lands_can_be_made_after_two_minutes(slack, thread, monkeypatch):
    card = await card_for(slack.ana, thread)

    async def lose(_):
        return web.Response(status=504)

    slack.faults["chat.postMessage"] = [lose, "internal_error"]
    await slack.ana.press("post_summary", card)
    monkeypatch.setattr(rows, "now", lambda: datetime.now(UTC) + timedelta(minutes=2))
    assert "try again" in words(await slack.ana.press("post_summary", card))
    assert "Posted" in words(await slack.ana.press("post_summary", card))  # a refusal is no doubt
    assert len(slack.posted()) == 1


@pytest.mark.parametrize("refusal", ["edit_window_closed", "cant_update_message"])
async def test_a_summary_that_slack_will_not_edit_is_said_to_stand(slack, thread, refusal):
    card = await card_for(slack.ana, thread)
    await slack.ana.press("post_summary", card)
    slack.faults["chat.update"] = [refusal]
    assert "That one still stands" in words(await slack.ana.press("post_summary", card))
    assert ["replaces" in words(each) for each in slack.posted()] == [False, True]
    assert "Updated" in words(await slack.ana.press("post_summary", card))
    assert [words(each).count("replaces") for each in slack.posted()] == [0, 1]


async def test_a_refused_post_stores_nothing_of_someone_who_was_forgotten(slack, thread):
    card = await card_for(slack.ana, thread)
    await slack.bots[0].store.forget(rater="UANA")
    assert "nothing was posted" in words(await slack.ana.press("post_summary", card))
    files = slack.database_file.parent.glob("labels.db*")
    assert not any(b"UANA" in file.read_bytes() for file in files)
