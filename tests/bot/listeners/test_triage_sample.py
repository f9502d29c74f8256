import re
from datetime import UTC, datetime, timedelta

from core.storage import rows
from tests.bot.listeners.labelled import label_a_sample
from tests.harness import GENERAL, controls, words


def shown(dialog):
    return int(re.search(r"Comment number (\d+)", words(dialog))[1])


def width(dialog):
    low, high = re.search(r"([\d.]+)–([\d.]+)% positive", words(dialog)).groups()
    return float(high) - float(low)


async def sample(person, thread):
    await person.triage(thread)
    return await person.press("menu_label_sample")


async def test_only_a_long_thread_offers_a_sample(slack):
    assert "menu_label_sample" not in controls(await slack.ana.triage(slack.thread(39)))
    slack.ana.close_dialog()
    assert "menu_label_sample" in controls(await slack.ana.triage(slack.thread(40)))


async def test_the_interval_narrows_and_the_rater_stops_and_goes_on(stand_in):
    thread, ana, order, widths = stand_in.thread(60), stand_in.ana, [], []
    async with stand_in.bot():
        dialog = await sample(ana, thread)
        for number in range(1, 25):
            order.append(shown(dialog))
            dialog = await ana.press("triage_positive" if number % 2 else "triage_negative")
            assert ("95% interval" in words(dialog)) == (number >= 20)
            widths += [width(dialog)] if number in (20, 22, 24) else []
        assert len(set(order)) == 24 and order != sorted(order)
        assert widths[0] > widths[1] > widths[2]
        assert shown(await ana.press("triage_back")) == order[-1]
        upcoming = shown(await ana.press("triage_next"))
        stopped = words(await ana.press("triage_stop"))
        assert "random sample of 24" in stopped and "95% interval" in stopped
        assert shown(await ana.press("resume_triage")) == upcoming
        assert shown(await ana.press("triage_undo")) == order[-1]
        await ana.dismiss()
    async with stand_in.bot():
        assert shown(await ana.press("resume_triage", ana.screen.home)) == order[-1]


async def test_a_sample_goes_back_for_a_reply_that_was_passed_over(slack):
    first = shown(await sample(slack.ana, slack.thread(40)))
    await slack.ana.press("triage_next")
    assert shown(await slack.ana.press("triage_positive")) == first
    assert "random sample of 2" in words(await slack.ana.press("triage_positive"))


async def test_the_menu_opens_either_order_and_the_sample_is_kept(slack):
    thread, ana = slack.thread(40), slack.ana

    async def from_the_menu(action):
        ana.close_dialog()
        await ana.use("message_menu", GENERAL, thread.replies[5])
        return await ana.press(action)

    await from_the_menu("menu_label_sample")
    first = shown(ana.screen.dialog)
    second = shown(await ana.press("triage_positive"))
    in_order = await from_the_menu("menu_label_thread")
    assert shown(in_order) == (2 if first == 1 else 1) and "Go on with your sample" in words(
        in_order
    )
    assert shown(await ana.press("menu_label_sample")) == second


async def test_merely_opening_a_sample_does_not_change_what_resume_does(slack):
    thread, ana = slack.thread(40), slack.ana
    await ana.label(thread, "++")
    await sample(ana, thread)
    await ana.press("triage_next")
    assert "Label 38 more" in words(await ana.press("triage_stop"))
    dialog = await ana.press("resume_triage")
    assert shown(dialog) == 3 and "· random order" not in words(dialog)
    await ana.press("triage_positive")
    assert "no random sample" in words(await ana.run("/ratio"))


async def test_new_replies_shrink_no_sample_where_the_bots_clock_is_ahead(slack, monkeypatch):
    monkeypatch.setattr(rows, "now", lambda: datetime.now(UTC) + timedelta(hours=1))
    thread = slack.thread(40)
    for size in (22, 65):
        await label_a_sample(slack, thread, "+" * size)
        total = len(thread.replies)
        thread.replies.extend(
            slack.workspace.post(GENERAL, "UCY", "Late.", thread.ts)["ts"] for _ in range(30)
        )
        card = words(await slack.ana.run("/ratio"))
        assert f"A random sample of {size} of {total} replies" in card
        assert "30 replies are newer" in card
