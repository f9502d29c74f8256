import json

import pytest

from bot.views.blocks import rich, run, while_waiting
from bot.views.state.placeholders import with_mentions
from core.text.rich_text import to_markup, to_rich_text
from tests.harness import controls, parts, words

BARBED = "<@UBEN> per my last email, the `v2` plan is in <https://a.example|the doc> :tada:"
MENDED = "<@UBEN> the `v2` plan is in <https://a.example|the doc> :tada:"
TWO_BARBS = "Per my last email, the report is due. Per my last email, it needs a summary."


def as_seen_in_box(person):
    [held] = person.inputs(person.screen.dialog).values()
    return to_markup(held["draft"]["rich_text_value"])


def in_box(person):
    return with_mentions(as_seen_in_box(person), person.screen.dialog)


def to_copy(dialog):
    return to_markup(dialog["blocks"][-1])


def gives_no_all_clear(surface):
    shown = words(surface) + surface.get("text", "")
    return "reread" in shown and not any(sign in shown for sign in ("🟢", "Clean", "Ready"))


async def checked(slack, markup):
    await slack.ana.global_shortcut("check_draft")
    await slack.settle()
    slack.ana.type(to_rich_text(markup))
    return await slack.ana.submit()


async def test_one_press_mends_a_draft_and_the_dialog_ends_on_it(slack_either_way):
    ana = slack_either_way.ana
    dialog = await checked(slack_either_way, BARBED)
    assert "Delete “per my last email”" in words(dialog) and "3,000" in words(dialog)
    assert to_markup(dialog["blocks"][-1]) == BARBED
    dialog = await ana.press("apply_all_fixes")
    assert in_box(ana) == to_markup(dialog["blocks"][-1]) == MENDED
    assert "Before: 25 → now: *0*" in words(dialog) and gives_no_all_clear(dialog)
    assert not slack_either_way.posted() and not ana.screen.private


async def test_fixes_are_applied_and_undone_one_at_a_time(slack):
    await checked(slack, TWO_BARBS)
    texts = [TWO_BARBS]
    while "apply_fix" in controls(slack.ana.screen.dialog):
        await slack.ana.press("apply_fix")
        texts.append(in_box(slack.ana))
    assert len(texts) == 3 and texts.pop() == "The report is due. It needs a summary."
    while "undo_draft" in controls(slack.ana.screen.dialog):
        await slack.ana.press("undo_draft")
        assert in_box(slack.ana) == texts.pop()
    assert not texts


@pytest.mark.parametrize("press", ["apply_fix", "apply_all_fixes"])
async def test_words_typed_since_the_check_survive_apply_and_undo(slack, press):
    await checked(slack, BARBED)
    slack.ana.type(to_rich_text(f"{BARBED} Thanks!"))
    await slack.ana.press(press)
    assert in_box(slack.ana) == f"{MENDED} Thanks!"
    slack.ana.type(to_rich_text(f"{MENDED} Many thanks!"))
    await slack.ana.press("undo_draft")
    assert in_box(slack.ana) == f"{BARBED} Many thanks!"


async def test_a_fix_or_an_undo_gives_way_to_words_typed_in_its_place(slack):
    await checked(slack, "Per my last email, the report is due.")
    slack.ana.type(to_rich_text("Per my long email, the report is due."))
    assert "typed over those words" in words(await slack.ana.press("apply_fix"))
    assert in_box(slack.ana) == "Per my long email, the report is due."

    await checked(slack, "Per my last email, the report is due.")
    await slack.ana.press("apply_all_fixes")
    slack.ana.type(to_rich_text("Your report is due."))
    dialog = await slack.ana.press("undo_draft")
    assert in_box(slack.ana) == "Your report is due."
    assert "Per my last email, the report is due." in words(dialog)


async def test_a_second_click_on_an_old_drawing_changes_nothing(slack):
    first = await checked(slack, TWO_BARBS)
    await slack.ana.press("apply_all_fixes")
    await slack.ana.press("apply_fix", on=first)
    assert in_box(slack.ana) == "The report is due. It needs a summary."


async def test_with_no_fix_there_is_an_example_and_no_offer_to_drop_the_sentence(slack):
    dialog = await checked(slack, "The build is red. Are you even listening?")
    assert "Someone else's example:" in words(dialog) and list(controls(dialog)) == ["draft"]


async def test_drop_it_still_works_in_a_dialog_drawn_by_0_2(slack):
    dialog = await checked(slack, "The build is red. Are you even listening?")
    drop = {"type": "button", "action_id": "drop_sentence", "value": '{"edit":[17,41,""]}'}
    dialog["blocks"].append({"type": "actions", "elements": [drop]})
    assert gives_no_all_clear(await slack.ana.press("drop_sentence"))
    assert in_box(slack.ana) == "The build is red."


async def test_a_models_signal_has_its_kind_and_its_advice(stand_in):
    threat = "If this happens again you will be looking for another job."
    async with stand_in.bot("socket", tonecheck_rules="semantic"):
        card = await stand_in.ana.run(f"/tonecheck The plan is ready. {threat}")
        for surface in (card, await stand_in.ana.press("edit_draft")):
            assert "threat" in words(surface).lower() and "model" in words(surface)
            assert "Instead:" in words(surface) and "Someone else's example:" in words(surface)
            assert "apply_all_fixes" not in controls(surface)


async def test_a_fix_too_long_for_a_button_is_left_to_apply_all(slack):
    await checked(slack, "Is it done" + "?!" * 1_400)
    await slack.ana.press("apply_all_fixes")
    assert in_box(slack.ana) == "Is it done?"


async def test_typed_markup_stays_as_typed(slack):
    typed = "use <@UBEN> &amp; <b>*args*</b>"
    await slack.ana.run("/tonecheck")
    slack.ana.type(rich([run(f"Per my last email, we {typed}")]))
    await slack.ana.submit()
    dialog = await slack.ana.press("apply_all_fixes")
    assert dialog["blocks"][-1] == rich([run(f"We {typed}")])


async def test_the_limit_is_stated_and_nothing_is_cut(slack):
    longest = ("Per my last email, 報告書 is late. " * 93).ljust(3_000, "x")
    assert "fixes not shown" in words(await checked(slack, longest))
    dialog = await slack.ana.press("apply_all_fixes")
    assert "my last email" not in in_box(slack.ana)
    assert "too long for Undo" in words(dialog) and longest in words(dialog)

    dialog = await checked(slack, longest + "!")
    assert "3,001 characters" in words(dialog) and in_box(slack.ana) == longest + "!"


async def test_undo_reaches_back_through_a_text_that_fills_the_dialog(slack):
    text = "Per my last email, it is late. " + "Here is the detail. " * 148
    await checked(slack, text)
    await slack.ana.press("apply_all_fixes")
    await slack.ana.press("undo_draft")
    assert in_box(slack.ana) == text


async def test_the_dialog_shows_the_score_before_and_after(slack):
    await slack.ana.run("/tonecheck")
    for text in ("Fine.", "Sounds good!"):
        await slack.ana.submit({"draft": {"draft": {"value": text}}})
    assert "Before: 35 → now: *0*" in words(slack.ana.screen.dialog)
    await slack.ana.submit({"draft": {"draft": {"value": "  "}}})
    assert "Type or paste a text" in words(slack.ana.screen.dialog)


async def test_the_card_mends_its_draft_or_opens_it_beside_the_advice(slack):
    card = await slack.ana.run(f"/tonecheck {BARBED}")
    mended = await slack.ana.press("apply_all_fixes")
    assert to_rich_text(MENDED) in mended["blocks"] and "Before: 25 → now: *0*" in words(mended)
    dialog = await slack.ana.press("edit_draft", on=card)
    assert in_box(slack.ana) == BARBED and "Instead:" in words(dialog)
    assert "@someone" not in words(card) + words(dialog)


async def test_a_card_that_cannot_offer_edit_says_why(slack):
    card = await slack.ana.run("/tonecheck " + "Per my last email, no. " * 100)
    assert not controls(card) and "too long for Edit" in words(card)


async def test_a_card_and_a_dialog_drawn_by_0_1(slack):
    card = await slack.ana.run("/tonecheck Hello")
    old = {"text": "ensure R&D <3", "classic": True, "last_score": 8}
    controls(card)["edit_draft"]["value"] = json.dumps(old)
    dialog = await slack.ana.press("edit_draft")
    assert in_box(slack.ana) == "ensure R&amp;D &lt;3" and "8/100" in words(dialog)

    box = {"type": "plain_text_input", "action_id": "draft"}
    dialog["blocks"] = [{"type": "input", "block_id": "draft", "element": box}]
    dialog["private_metadata"] = '{"classic":true,"last_score":8}'
    slack.ana.type("<@UBEN> it's fine")
    dialog = await slack.ana.submit()
    assert in_box(slack.ana) == "&lt;@UBEN&gt; it's fine" and "Before: 8 → now: *42*" in words(
        dialog
    )
    assert not any(part.get("type") == "user" for part in parts(dialog))


@pytest.mark.parametrize("slack_refuses", [True, False])
async def test_a_draft_with_mentions_is_checked_fixed_and_copied(slack, slack_refuses):
    slack.refuses_prefilled_mentions = slack_refuses
    rest = "*<@UCY>* has it in <#CGENERAL>, <!here>. <@UCY> or <@UBEN>? Not [@person]."
    await slack.ana.run(f"/tonecheck Per my last email, {rest}")
    await slack.ana.press("edit_draft")
    await slack.ana.submit()
    await slack.ana.press("apply_fix")
    assert as_seen_in_box(slack.ana) == (
        "*[@person 2]* has it in [#channel], [@here]. [@person 2] or [@person 3]? Not [@person]."
    )
    assert to_copy(await slack.ana.submit()) == rest
    assert to_copy(await slack.ana.press("undo_draft")) == f"Per my last email, {rest}"


async def test_placeholders_can_be_moved_deleted_and_mixed_with_new_mentions(slack):
    await checked(slack, "<@UBEN> ask <@UCY>")
    slack.ana.type(to_rich_text("[@person 2], please ask <@UOUT>"))
    for _ in range(2):
        assert to_copy(await slack.ana.submit()) == "<@UCY>, please ask <@UOUT>"
    slack.ana.type(to_rich_text("Over to [@person 2]"))
    for _ in range(2):
        assert to_copy(await slack.ana.submit()) == "Over to <@UOUT>"


async def test_a_submit_while_the_dialog_is_waiting_keeps_its_mentions(slack):
    dialog = await checked(slack, BARBED)
    typed = slack.ana.inputs(dialog)
    slack.api.show_dialog("UANA", while_waiting(dialog), dialog["id"])
    assert to_copy(await slack.ana.submit(typed)) == BARBED


async def test_a_canvas_survives_a_fix(slack):
    canvas = {"type": "canvas", "file_id": "F1"}
    runs = [run("Per my last email, we need "), canvas, run(" by Friday")]
    await slack.ana.run("/tonecheck")
    slack.ana.type(rich(runs))
    await slack.ana.submit()
    dialog = await slack.ana.press("apply_all_fixes")
    assert dialog["blocks"][-1] == rich([run("We need "), canvas, run(" by Friday")])


async def test_lost_underlining_is_owned_up_to(slack):
    assert "underlin" not in words(await checked(slack, "Today, please"))
    slack.ana.type(rich([run("Today", "underline"), run(", please")]))
    assert "without its underlining" in words(await slack.ana.submit())


async def test_state_under_an_old_block_id_undoes_no_fix_and_loses_no_typing(slack):
    def held(markup):
        return {"draft": {"type": "rich_text_input", "rich_text_value": to_rich_text(markup)}}

    stale = slack.ana.inputs(await checked(slack, BARBED))
    current = slack.ana.inputs(await slack.ana.press("apply_all_fixes"))
    [old_id] = stale
    for values in (stale, stale | current, current | stale, {"draft": held(BARBED)}):
        assert to_copy(await slack.ana.submit(values)) == in_box(slack.ana) == MENDED
    assert to_copy(await slack.ana.submit({old_id: held("New words")})) == "New words"
    assert in_box(slack.ana) == "New words"


async def test_a_fix_never_ends_in_an_all_clear(slack):
    text = "Per my last email, the plan is yours to fix."
    assert "reread" not in words(await slack.ana.run(f"/tonecheck {text}"))
    assert gives_no_all_clear(await slack.ana.press("apply_all_fixes"))
    assert gives_no_all_clear(await slack.ana.press("edit_draft"))
    await checked(slack, text)
    assert gives_no_all_clear(await slack.ana.press("apply_fix"))
    assert gives_no_all_clear(await slack.ana.submit())
    assert "reread" not in words(await slack.ana.press("undo_draft"))
    await slack.ana.press("apply_fix")
    slack.ana.type(to_rich_text("Could you fix the plan?"))
    assert "🟢 Clean" in words(await slack.ana.submit())


async def test_a_fix_that_leaves_a_mark_does_not_say_that_the_marks_are_gone(slack):
    await checked(slack, "Per my last email, the plan is late. Are you even listening?")
    dialog = await slack.ana.press("apply_all_fixes")
    assert gives_no_all_clear(dialog) and "marked wording is gone" not in words(dialog)


async def test_a_fixed_draft_is_not_called_clean_after_a_small_edit_or_a_wait(slack):
    await checked(slack, "Per my last email, the plan is yours to fix.")
    await slack.ana.press("apply_fix")
    slack.ana.type(to_rich_text("The plan is yours to fix. Thanks!"))
    dialog = await slack.ana.submit()
    assert gives_no_all_clear(dialog)
    typed = slack.ana.inputs(dialog)
    slack.api.show_dialog("UANA", while_waiting(dialog), dialog["id"])
    assert gives_no_all_clear(await slack.ana.submit(typed))


async def test_a_dialog_drawn_by_0_2_keeps_its_positions_and_gives_no_all_clear(slack):
    async def drawn_by_0_2(text, metadata, *buttons):
        dialog = await checked(slack, "Hello")
        dialog["blocks"][0] |= {"block_id": "draft:1"}
        dialog["blocks"][0]["element"]["initial_value"] = rich([run(text)])
        dialog["blocks"].append({"type": "actions", "elements": list(buttons)})
        dialog["private_metadata"] = metadata

    barbed, fixed = "Run `x`. Per my last email, the plan is due.", "Run `x`. The plan is due."
    apply = {"type": "button", "action_id": "apply_fix", "value": '{"edit":[17,39,"The"]}'}
    await drawn_by_0_2(barbed, '{"revision":1}', apply)
    assert (await slack.ana.press("apply_fix"))["blocks"][-1] == rich([run(fixed)])
    after_apply = '{"revision":1,"history":[[[17,20,"Per my last email, the"]]]}'
    await drawn_by_0_2(fixed, after_apply, apply | {"action_id": "undo_draft"})
    assert (await slack.ana.press("undo_draft"))["blocks"][-1] == rich([run(barbed)])
    await drawn_by_0_2(fixed, after_apply)
    assert gives_no_all_clear(await slack.ana.submit())


async def test_a_legend_too_long_for_an_ack_does_not_lose_the_answer(slack):
    everyone = " ".join(f"<@U{number:05}>" for number in range(150))
    await checked(slack, everyone)
    assert to_copy(await slack.ana.submit()) == everyone


@pytest.mark.parametrize(
    "element",
    [{"type": "emoji", "name": "了解"}, {"type": "link", "url": "a.example", "text": "the site"}],
)
async def test_an_element_that_markup_cannot_spell_survives_a_fix(slack, element):
    await slack.ana.run("/tonecheck")
    slack.ana.type(rich([run("Per my last email, we need "), element]))
    await slack.ana.submit()
    dialog = await slack.ana.press("apply_all_fixes")
    assert dialog["blocks"][-1] == rich([run("We need "), element])
