import asyncio

import pytest

from tests.harness import GENERAL, controls, live_markup, words


async def test_a_label_is_confirmed_privately_in_its_thread(slack):
    thread = slack.thread(4)
    card = await slack.ana.label(thread, "++s-")
    assert "Labelled *negative*" in words(card)
    assert "2 positive · 0 neutral · 1 negative · 1 skipped" in words(card)
    assert card["thread_ts"] == thread.ts
    assert set(slack.calls) <= {"auth.test", "apps.connections.open", "chat.postEphemeral"}
    assert "Ratio 2 : 1" in words(await slack.ana.press("show_ratio"))


async def test_undo_restores_what_was_replaced(slack):
    thread = slack.thread(1)
    first = await slack.ana.label(thread, "+")
    assert "(it was positive)" in words(await slack.ana.label(thread, "-"))
    await slack.ana.press("undo_label", first)
    assert "has changed since" in words(slack.ana.card)
    second = list(slack.ana.screen.private.values())[1]
    await slack.ana.press("undo_label", second)
    assert "is *positive* again" in words(slack.ana.screen.private[second["ts"]])
    await slack.ana.press("undo_label", first)
    assert "Nothing is counted yet" in words(await slack.ana.run("/ratio"))


async def test_only_a_persons_reply_takes_a_label(slack):
    thread = slack.thread(1)
    alone = slack.workspace.post(GENERAL, "UCY", "Hello")["ts"]
    bots = slack.workspace.post(GENERAL, "UX", "Beep", thread.ts, bot_id="BX")["ts"]
    for ts, why in ((thread.ts, "first message"), (alone, "not in a thread"), (bots, "from a bot")):
        await slack.ana.use("label_positive", GENERAL, ts)
        assert why in words(slack.ana.card)
    assert "Nothing is counted yet" in words(await slack.ana.run("/ratio"))


async def test_two_raters_and_two_workspaces_never_mix(slack):
    thread = slack.thread(2)
    await slack.ana.label(thread, "++")
    assert "0 positive · 0 neutral · 1 negative" in words(await slack.ben.label(thread, "-"))
    slack.ana.team = "TOTHER"
    assert "Nothing is counted yet" in words(await slack.ana.run(f"/ratio {thread.link}"))


async def test_a_confirmation_names_its_reply_even_after_undo(slack):
    thread = slack.thread(["Lovely <!channel>\n" + "news " * 900])
    for card in (await slack.ana.label(thread, "+"), await slack.ana.press("undo_label")):
        assert "Lovely @channel news" in words(card) and len(words(card)) < 400
        assert thread.replies[0].replace(".", "") in live_markup(card)
        assert "<!channel>" not in live_markup(card)
        assert next(iter(controls(card))) == "show_ratio"


async def test_an_old_undo_leaves_a_newer_label_of_the_same_kind(slack):
    thread = slack.thread(1)
    first = await slack.ana.label(thread, "+")
    await slack.ana.label(thread, "+")
    assert "has changed since" in words(await slack.ana.press("undo_label", first))
    assert "100.0% positive" in words(await slack.ana.run("/ratio"))


async def test_a_shortcut_that_arrives_after_a_later_one_is_told_what_stands(slack):
    thread = slack.thread(1)
    slack.ana.pause = 100
    await slack.ana.label(thread, "-")
    slack.ana.pause = -1
    card = await slack.ana.label(thread, "+")
    assert "stands: *negative*" in words(card) and "undo_label" not in controls(card)


async def test_a_persons_reply_through_an_app_takes_a_label(slack):
    thread = slack.thread(0)
    thread.replies.append(slack.workspace.post(GENERAL, "UBEN", "Hi", thread.ts, bot_id="B2")["ts"])
    assert "Labelled *positive*" in words(await slack.ana.label(thread, "+"))
    assert "1 of 1 reply" in words(await slack.ana.run("/ratio"))


@pytest.mark.logs(errors=[OverflowError])
async def test_a_malformed_label_fails_alone(slack):
    thread = slack.thread(20)
    slack.ben.clock = lambda: 1e30
    clicks = [slack.ana.shortcut(GENERAL, ts, "label_positive") for ts in thread.replies]
    clicks.insert(10, slack.ben.shortcut(GENERAL, thread.replies[0], "label_positive"))
    await asyncio.gather(*clicks)
    await slack.settle()
    assert "that failed" in words(slack.ben.card)
    assert "20 of 20 replies" in words(await slack.ana.run("/ratio"))
