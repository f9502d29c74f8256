from pathlib import Path

import pytest

from core.counting.sample import random_order
from tests.bot.listeners.labelled import give_labels, label_a_sample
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
        ("reprot", "Did you mean /ratio report? /ratio help lists"),
        ("agreemnt https://x.slack.invalid/archives/C1/p1", "Did you mean /ratio agreement?"),
        ("many 1 1", "“many” is not a subcommand or a count. /ratio help"),
        ("neg 4 pos 8", "Ratio 2 : 1"),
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


async def everywhere(slack):
    """What the card, its copied text, the posted summary and the export's message say."""
    card = await slack.ana.run("/ratio")
    copied = await slack.ana.press("copy_summary", card)
    await slack.ana.press("post_summary", card)
    await slack.ana.press("export_csv", card)
    [posted], [sent] = slack.posted(), slack.posted("DUANA")
    return [words(card), card["text"], words(copied), words(posted), posted["text"], sent["text"]]


async def test_a_sample_says_so_wherever_it_goes(slack):
    await label_a_sample(slack, slack.thread(300), "+" * 30 + "=" * 20 + "-" * 10)
    for said in await everywhere(slack):
        assert "A random sample of 60 of 300 replies" in said
        assert "38.9–61.1%" in said and "61.5–84.9%" in said and "may not stand" not in said


async def test_any_other_partial_count_carries_its_warning(slack):
    await give_labels(slack, slack.thread(50), "+" * 25)
    for said in await everywhere(slack):
        assert "25 of 50 replies may not stand for the rest" in said and "interval" not in said
    assert "menu_label_sample" in controls(await slack.ana.run("/ratio"))


async def test_a_finished_sample_is_a_count(slack):
    await label_a_sample(slack, slack.thread(22), "+-" * 11)
    assert not any("sample" in said or "may not" in said for said in await everywhere(slack))


async def test_a_sample_leads_with_its_own_figures_wherever_it_goes(slack):
    order = await label_a_sample(slack, thread := slack.thread(100), "+" * 45 + "-" * 5 + "s" * 5)
    await give_labels(slack, thread, "-" * 25, order[-25:])
    said = await everywhere(slack)
    for each in said:
        assert "25 labels outside the sample are not in these figures: 0 positive" in each
    said[-1] = words(await slack.ana.run("/ratio report"))
    for each in said:
        assert "83.0–94.3%" in each and "90.0%" in each and "9 : 1" in each and "60.0%" not in each


async def test_new_replies_leave_a_sample_whole_and_come_first_when_it_goes_on(slack, tonecheck):
    order = await label_a_sample(slack, thread := slack.thread(60), "+-" * 20)
    late = []
    while len(late) < 3:
        ts = slack.workspace.post(GENERAL, "UCY", "Sorry I am late", thread.ts)["ts"]
        if random_order([order[20], ts], GENERAL, thread.ts, "UANA")[0] == ts:
            late.append(ts)
        else:
            slack.delete(thread, ts)
    for said in await everywhere(slack):
        assert "A random sample of 40 of 60 replies" in said and "3 replies are newer" in said
    Path("a.csv").write_bytes(*slack.workspace.files.values())
    estimate = tonecheck("ratio", "--json", "--file", "a.csv").records[0]["estimate"]
    assert (estimate["sampled"], estimate["of"], estimate["newer"]) == (40, 60, 3)
    dialog = await slack.ana.press("resume_triage", await slack.ana.run("/ratio"))
    for _ in late:
        assert "Sorry I am late" in words(dialog) and "random sample of 4" in words(dialog)
        dialog = await slack.ana.press("triage_negative")
    card = words(await slack.ana.press("triage_stop"))
    assert "A random sample of 43 of 63 replies" in card and "newer" not in card


async def test_in_a_dialog_answers_appear_under_the_buttons_and_above_the_figures(slack):
    await slack.ana.triage(slack.thread(1))
    await slack.ana.press("triage_positive")
    slack.faults["chat.postMessage"] = ["is_archived"]
    answers = {"post_summary": "archived", "export_csv": "I sent you", "copy_summary": "My labels"}
    for action, answer in answers.items():
        shown = words(await slack.ana.press(action))
        assert shown.index("Copy as text") < shown.index(answer) < shown.index("█")


async def test_reactions_stand_beside_the_figures_and_in_no_total(slack):
    cases = [(0, "", "Nobody has replied"), (2, "", "Nothing is counted"), (2, "+-", "Ratio 1 : 1")]
    for replies, labels, said in cases:
        thread = slack.thread(replies)
        for people, name in enumerate(["a", "b", "c", "d", "e", "tada"], 1):
            slack.workspace.react(GENERAL, thread.ts, name, people)
        slack.workspace.react(GENERAL, thread.ts, "-1", 200)
        await give_labels(slack, thread, labels)
        card = await slack.ana.run(f"/ratio {thread.link}")
        assert said in words(card) and ":-1: 200" in card["text"]
        assert ":-1: 200 · :tada: 6" in words(card) and ":b: 2, and 1 more kind" in words(card)
    assert "👎 200 · 🎉 6" in words(await slack.ana.press("copy_summary"))
    await slack.ana.press("post_summary", card)
    assert ":-1: 200" in slack.posted()[0]["text"]


async def test_the_message_menu_shows_the_card_in_its_dialog(slack):
    await slack.ana.label(thread := slack.thread(3), "++-")
    slack.ana.close_dialog()
    await slack.ana.use("message_menu", GENERAL, thread.replies[1])
    assert "Ratio 2 : 1" in words(await slack.ana.press("menu_ratio"))
    await slack.ana.press("post_summary")
    assert "2 : 1" in slack.posted()[0]["text"]


async def test_the_controls_of_a_card_drawn_by_0_1(slack):
    async def use(action_id, value):
        card = await slack.ana.run("/ratio 1 1 1")
        chosen = {"selected_option": {"value": value}} if "set" in action_id else {"value": value}
        await slack.ana.act(card, {"action_id": action_id, "block_id": "b", **chosen})
        await slack.settle()
        return words(slack.ana.screen.dialog or slack.ana.card)

    await give_labels(slack, thread := slack.thread(5), "++=-")
    place, lead = f'"thread":["{GENERAL}","{thread.ts}"]', '"lead":"of_positive_and_negative"'
    for value in (f"{{{place},{lead}}}", f'{{"typed":[2,1,1,0],{lead}}}'):
        for action_id in ("set_denominator", "copy_summary"):
            assert (await use(action_id, value)).startswith("66.7% positive")
    assert "sent you the CSV" in await use("export_csv", f"{{{place}}}")
    assert "Ratio 2 : 1" in await use("show_ratio", f"{{{place}}}")
    assert "Reply 5 of 5" in await use("resume_triage", f"{{{place}}}")
    await use("post_summary", f"{{{place},{lead}}}")
    assert words(slack.posted()[0]).startswith("66.7% positive")


async def test_anything_shaped_like_a_subcommand_points_to_the_help(slack):
    for typo in ("re-port", "report, November", "-report", "repot2"):
        assert "Did you mean /ratio report?" in words(await slack.ana.run(f"/ratio {typo}"))
    for asking in ("--help", "-h", "—help"):
        assert "`/ratio report MONTH`" in words(await slack.ana.run(f"/ratio {asking}"))
    assert "6 : 1" in words(await slack.ana.run("/ratio positive: 60, negative: 10"))
