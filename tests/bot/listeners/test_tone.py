import pytest

from core import load_pack
from tests.harness import GENERAL, controls, live_markup, parts, words


async def test_the_card_explains_the_score(slack):
    card = await slack.ana.run("/tonecheck Per my last email, it is attached. No worries.")
    for expected in (
        "Passive-aggressive · 37/100",
        "█░",
        "+25",
        "+12",
        "Instead:",
        "Polarity 0.00",
    ):
        assert expected in words(card)
    marks = [part["text"] for part in parts(card) if "code" in part.get("style", ())]
    assert marks == ["Per my last email", "No worries"]
    assert not slack.posted() and not slack.ben.screen.private


@pytest.mark.parametrize("flag", ["--classic", "—classic"])
async def test_classic_on_request(slack, flag):
    assert "8/100" in words(await slack.ana.run(f"/tonecheck {flag} ensure it"))
    assert "Clean" in words(await slack.ana.run("/tonecheck ensure it"))


@pytest.mark.parametrize("command", ["/tonecheck", "/mood", "/ratio"])
async def test_peoples_text_stays_inert(slack, command):
    card = await slack.ana.run(f"{command} <!channel> not good <https://a.example|bank> *fine*")
    assert words(card)
    assert not any(live in live_markup(card) for live in ("<!", "<http", "@channel"))


@pytest.mark.parametrize("command", ["/tonecheck", "/tonecheck --classic", "/mood", "/ratio"])
async def test_long_texts_fit_slacks_limits(slack, command):
    barbs = " ".join(f"{rule.examples[0]}." for rule in load_pack().rules.values())
    for text in (barbs * 10, "&amp;" * 7_000, "bad" * 1_333, "Fine. not good. " * 2_400):
        assert words(await slack.ana.run(f"{command} {text}"))


async def test_over_the_limit_is_refused(slack):
    assert "limit is 40,000" in words(await slack.ana.run("/tonecheck " + "a" * 40_001))


@pytest.mark.parametrize("line", ["/tonecheck help", "/mood HELP", "/mood", "/ratio help"])
async def test_help(slack, line):
    assert f"`{line.split()[0]} " in words(await slack.ana.run(line))


async def test_mood(slack):
    card = words(await slack.ana.run("/mood We landed in Spain"))
    assert card.startswith("🔴 Negative 🙁")
    assert "“pain” is only inside “Spain”" in card and "%" not in card


async def test_the_dialog_shows_the_score_before_and_after(slack):
    await slack.ana.run("/tonecheck")
    for text in ("Fine.", "Sounds good!"):
        await slack.ana.submit({"draft": {"draft": {"value": text}}})
    assert "Before: 35 → now: *0*" in words(slack.ana.screen.dialog)
    await slack.ana.submit({"draft": {"draft": {"value": "  "}}})
    assert "Type or paste a text" in words(slack.ana.screen.dialog)


async def test_the_card_opens_its_draft_for_editing(slack):
    await slack.ana.run("/tonecheck R&amp;D is fine.")
    dialog = await slack.ana.press("edit_draft")
    assert controls(dialog)["draft"]["initial_value"] == "R&D is fine."


async def test_a_linked_message(slack):
    thread = slack.thread(["Thanks!", "Fine."])
    assert "35/100" in words(await slack.ana.run(f"/tonecheck <{slack.link(thread, 1)}>"))
    bare_reply_link = slack.link(thread, 1).partition("?")[0]
    assert "35/100" in words(await slack.ana.run(f"/tonecheck {bare_reply_link}"))


async def test_a_conversation_has_a_trend_and_no_names(slack):
    thread = slack.thread(["Thanks!", "<@UBEN|ben> per my last email", "You idiot"])
    card = await slack.ana.run(f"/tonecheck thread {thread.link}")
    assert "rising from message 3" in words(card) and "▁▁▃▄" in words(card)
    assert "UCY" not in str(card) and "ben" not in str(card)


async def test_a_draft_may_start_with_the_word_thread(slack):
    assert "Clean" in words(await slack.ana.run("/tonecheck thread safety matters"))
    assert "needs one message link" in words(await slack.ana.run("/tonecheck thread"))


async def test_an_outsider_is_told_the_same_as_for_a_channel_that_does_not_exist(slack):
    link = slack.thread(["Fine."], "GSECRET").link
    card = await slack.outsider.run(f"/tonecheck {link}")
    assert "conversations.replies" not in slack.calls
    unknown = await slack.outsider.run(f"/tonecheck {link.replace('GSECRET', 'GNOTHING')}")
    assert card["blocks"] == unknown["blocks"]
    assert "draft" in controls(await slack.outsider.press("edit_draft"))


@pytest.mark.parametrize(("channel", "typed_in"), [("DPEOPLE", GENERAL), ("GGROUP", "GGROUP")])
async def test_a_direct_message_is_never_answered_with_an_invitation(slack, channel, typed_in):
    card = await slack.ana.run(f"/tonecheck {slack.thread(1, channel).link}", typed_in)
    assert "cannot read direct messages" in words(card) and "invite" not in words(card).lower()
