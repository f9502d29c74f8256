from dataclasses import replace

import pytest

from bot.dispatch import waiting
from bot.views.tone import received_card
from core import load_pack
from core.tone.result import WorkedExample
from tests.harness import GENERAL, controls, live_markup, parts, until, words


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


async def test_help(slack):
    asks = ["/tonecheck help", "/tonecheck --help", "/tonecheck —help", "/tonecheck -h"]
    for line in [*asks, "/mood HELP", "/mood --help", "/mood", "/ratio help"]:
        assert f"`{line.split()[0]} " in words(await slack.ana.run(line)), line


async def test_mood(slack):
    card = words(await slack.ana.run("/mood We landed in Spain"))
    assert card.startswith("🔴 Negative 🙁")
    assert "“pain” is only inside “Spain”" in card and "%" not in card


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


async def test_the_chart_links_every_flagged_message_whatever_bots_said_between(slack):
    thread = slack.thread(["Thanks!"], parent="Fine.")
    slack.workspace.post(GENERAL, "UAPP", "Build 7 passed", thread.ts, bot_id="BAPP")
    for _ in range(7):
        thread.replies.append(slack.workspace.post(GENERAL, "UBEN", "K", thread.ts)["ts"])
    card = await slack.ana.run(f"/tonecheck thread {thread.link}")
    links = {part["text"]: part["url"] for part in parts(card) if part.get("type") == "link"}
    replies = {f"Message {i + 2}": slack.link(thread, i) for i in range(1, 8)}
    assert links == {"Message 1": thread.link} | replies


async def test_a_link_gets_what_was_meant_or_a_hint(slack):
    link = slack.link(slack.thread(["Fine."]), 0)
    for typed, expected in [
        ("check <{}>", "35/100"),
        ("<{}> please", "35/100"),
        ("<{}> --classic", "classic rules"),
        ("<{}> thread", "1 of 2 messages"),
        ("this thread: <{}>", "1 of 2 messages"),
        ("<{0}> <{0}>", "needs one message link"),
        ("thoughts? <{}>", "type /tonecheck LINK"),
        ("You idiot <{}>", "only the words beside it were read"),
        ("thread <https://a.example/1>", "is not a link to a Slack message"),
        ("<https://a.example/idiot>", "Cannot tell: there is only a link"),
    ]:
        card = words(await slack.ana.run(f"/tonecheck {typed.format(link)}"))
        assert expected in card and "Clean" not in card, typed


async def test_a_draft_that_cites_a_message_is_still_a_draft(slack):
    link = slack.thread(["Fine."]).link
    card = await slack.ana.run(f"/tonecheck Per my last email, the plan is in <{link}>")
    assert "25/100" in words(card) and "conversations.replies" not in slack.calls


async def test_mood_gives_no_verdict_on_an_address(slack):
    for text in ("<https://a.example/good>", f"check <{slack.thread(1).link}>"):
        assert "opens no link" in words(await slack.ana.run(f"/mood {text}"))
    assert "Positive" in words(await slack.ana.run("/mood great news <https://a.example>"))


async def test_a_zero_is_honest(slack):
    assert "That is no all-clear" in words(await slack.ana.run("/tonecheck See you at the demo"))
    unread = {"&gt; You idiot": "quoted", "`x = 1`": "only code", "Eres un idiota": "English"}
    for text, why in unread.items():
        card = words(await slack.ana.run(f"/tonecheck {text}"))
        assert card.startswith("⚪ Cannot tell") and why in card and "░" not in card


async def test_every_result_owns_up_to_a_missing_model(slack):
    slack.bots[0].scorer._packs[None].fallback = "The model could not be loaded."
    thread = slack.thread(["Fine."])
    for typed in (thread.link, f"thread {thread.link}", "Hello there", "Per my last email, no."):
        assert "phrase rules only" in words(await slack.ana.run(f"/tonecheck {typed}"))
    for press in ("apply_all_fixes", "edit_draft"):
        assert "phrase rules only" in words(await slack.ana.press(press))


async def test_each_use_needs_its_own_feature(stand_in):
    link = stand_in.thread(["Fine."], "GSECRET").link
    async with stand_in.bot("socket", tonecheck_features="drafts"):
        for typed in (link, f"thread {link}", f"check {link}"):
            assert "turned off" in words(await stand_in.ana.run(f"/tonecheck {typed}"))
        assert "LINK" not in words(await stand_in.ana.run(f"/tonecheck thoughts? {link}"))
    async with stand_in.bot("http", tonecheck_features="received"):
        assert "turned off" in words(await stand_in.ana.run("/tonecheck Fine."))
        assert not controls(await stand_in.outsider.run(f"/tonecheck {link}"))


SPANISH = "Eres un idiota y no sabes hacer nada bien."


async def test_a_sentence_that_was_not_read_is_named(slack):
    card = words(await slack.ana.run(f"/tonecheck The release went out this morning. {SPANISH}"))
    assert card.startswith("⚪") and f"Not read: \n“{SPANISH}”" in card
    card = words(await slack.ana.run(f"/tonecheck Per my last email, it is out. {SPANISH}"))
    assert "25/100" in card and f"Not read: \n“{SPANISH}”" in card


async def test_unread_messages_are_left_out_of_the_trend(slack):
    thread = slack.thread(["Fine.", "Fine.", *[SPANISH] * 3], parent="Fine.")
    card = words(await slack.ana.run(f"/tonecheck thread {thread.link}"))
    assert "steady" in card and "35, 35, 35, –, –, –" in card and "3 messages, which" in card
    thread = slack.thread([SPANISH] * 3, parent=SPANISH)
    assert "steady" not in words(await slack.ana.run(f"/tonecheck thread {thread.link}"))


async def test_a_slow_chart_says_that_it_is_coming(slack, monkeypatch):
    async def after_the_notice(answer):
        await until(lambda: slack.ana.screen.private)
        return await answer()

    monkeypatch.setattr(waiting, "PATIENCE_SECONDS", 30)
    await slack.ana.run(f"/tonecheck thread {slack.thread(3).link}")
    assert len(slack.ana.screen.private) == 1
    monkeypatch.setattr(waiting, "PATIENCE_SECONDS", 0)
    slack.faults["conversations.replies"] = [after_the_notice]
    await slack.ana.run(f"/tonecheck thread {slack.thread(3).link}")
    notice, chart = slack.ana.screen.private.values()
    assert "chart is coming" in words(notice) and "0 of 4 messages" in words(chart)


async def test_every_marked_place_is_quoted_under_its_signal(slack):
    card = words(await slack.ana.run("/tonecheck You idiot. Send it today, you moron."))
    assert "idiot” “" in card and "moron”" in card


@pytest.mark.parametrize("example", [WorkedExample("Anyone home?", "Could you reply?"), None])
def test_a_signal_with_no_fix_shows_its_closest_example_or_else_a_general_one(example):
    result = load_pack("workplace").check("Are you even listening?")
    result = replace(result, signals=(replace(result.signals[0], example=example, fair="Hm?"),))
    shown = "“Anyone home?” → “Could you reply?”" if example else "“Hm?”"
    label = "Someone else's example" if example else "A general example, not your text"
    assert f"{label}: {shown}" in words(received_card(result)._asdict())
