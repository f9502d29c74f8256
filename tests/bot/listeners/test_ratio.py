from datetime import UTC, datetime

import pytest

from core.storage import rows
from tests.harness import GENERAL, controls, words


async def test_the_card_by_any_link_or_none(slack):
    slack.api.page_size = 3
    thread = slack.thread(8)
    slack.workspace.post(GENERAL, "UX", "Beep", thread.ts, bot_id="BX")
    slack.workspace.post(GENERAL, "UCY", "Also sent", thread.ts, subtype="thread_broadcast")
    await slack.ana.label(thread, "++++=-s")
    reply = slack.link(thread, 2)
    wrapped = f"<{reply.replace('&', '&amp;')}|a reply>"
    for text in ("", thread.link, reply, wrapped, reply.partition("?")[0]):
        card = await slack.ana.run(f"/ratio {text}")
        for expected in ("Ratio 4 : 1", "66.7%", "80.0%", "16.6%", "7 of 9 replies", "1 skipped"):
            assert expected in words(card)
        assert "one person's judgement" in words(card) and "chose to" in words(card)
        assert "66.7% positive, 16.7% neutral, 16.6% negative" in card["text"]


async def test_typed_counts_and_the_radio_pair(slack):
    card = await slack.ana.run("/ratio 60/30/10")
    assert words(card).startswith("60.0% positive") and "post_summary" not in controls(card)
    card = await slack.ana.press("set_denominator", option=1)
    assert words(card).startswith("85.7% positive") and "60.0% positive" in words(card)
    assert len(slack.ana.screen.private) == 1
    assert words(await slack.ana.press("copy_summary")).startswith("85.7% positive")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("3.5 1 1", "“3.5” is not a count"),
        ("0 0 0", "Nothing is counted yet"),
        ("1 0 300", "&lt; 0.01 : 1"),
        ("https://x.slack.invalid/archives/C1/p123", "is not a link to a Slack message"),
        ("compare", "needs 2 message links"),
    ],
)
async def test_odd_input(slack, text, said):
    assert said in words(await slack.ana.run(f"/ratio {text}"))


@pytest.mark.parametrize(
    ("channel", "advice"), [("CNOBOT", "/invite"), ("DPEOPLE", "direct messages")]
)
async def test_own_figures_show_where_the_bot_cannot_read(slack, channel, advice):
    thread = slack.thread(3, channel)
    await slack.ana.label(thread, "+-")
    card = await slack.ana.run(f"/ratio {slack.link(thread, 0).partition('?')[0]}")
    assert "Ratio 1 : 1" in words(card) and "on 2 replies" in words(card) and advice in words(card)
    assert "post_summary" not in controls(card)


@pytest.mark.parametrize("command", ["/ratio", "/ratio agreement", "/tonecheck thread"])
async def test_an_outsider_learns_nothing(slack, command):
    thread = slack.thread(3, "GSECRET")
    await slack.ana.label(thread, "+-+")
    real = await slack.outsider.run(f"{command} {thread.link}")
    unreal = await slack.outsider.run(f"{command} {thread.link.replace('GSECRET', 'GNOTHING')}")
    assert real["blocks"] == unreal["blocks"]


async def test_deleted_and_edited_replies(slack):
    thread = slack.thread(4)
    await slack.ana.label(thread, "++-")
    slack.delete(thread, thread.replies[0])
    slack.workspace.edit(GENERAL, thread.replies[1], "Second thoughts")
    card = words(await slack.ana.run("/ratio"))
    assert "Ratio 1 : 1" in card and "2 of 3 replies" in card and "1 reply was edited" in card
    assert "1 positive · 1 neutral · 1 negative" in words(await slack.ana.label(thread, "...="))


async def test_compare_warns_only_about_different_days(slack, monkeypatch):
    first, second = slack.thread(3), slack.thread(2)
    compare = f"/ratio compare {first.link} {second.link}"
    monkeypatch.setattr(rows, "now", lambda: datetime(2026, 3, 1, tzinfo=UTC))
    await slack.ana.label(first, "++-")
    await slack.ben.label(second, "+-")
    assert "no counted labels on the second" in words(await slack.ana.run(compare))
    await slack.ana.label(second, "+-")
    card = words(await slack.ana.run(compare))
    assert "2 : 1" in card and "1 : 1" in card and "different days" not in card
    monkeypatch.setattr(rows, "now", lambda: datetime(2026, 3, 2, tzinfo=UTC))
    await slack.ana.label(second, "+")
    assert "different days" in words(await slack.ana.run(compare))
    same = f"/ratio compare {first.link} {slack.link(first, 0)}"
    assert "same thread" in words(await slack.ana.run(same))
