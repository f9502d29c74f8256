import json

import pytest

from core.text.rich_text import to_markup, to_rich_text
from tests.harness import controls, parts, words

BARBED = "<@UBEN> per my last email, the `v2` plan is in <https://a.example|the doc> :tada:"
MENDED = "<@UBEN> the `v2` plan is in <https://a.example|the doc> :tada:"
TWO_BARBS = "Per my last email, the report is due. Per my last email, it needs a summary."


def in_box(person):
    [held] = person.inputs(person.screen.dialog).values()
    return to_markup(held["draft"]["rich_text_value"])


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
    assert "Before: 25 → now: *0*" in words(dialog) and "Ready to copy" in words(dialog)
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


async def test_with_no_fix_there_is_an_example_and_the_sentence_can_go(slack):
    dialog = await checked(slack, "The build is red. Are you even listening?")
    assert "For example:" in words(dialog) and "apply_all_fixes" not in controls(dialog)
    await slack.ana.press("drop_sentence")
    assert in_box(slack.ana) == "The build is red."


async def test_a_models_signal_has_its_kind_its_advice_and_a_way_out(stand_in):
    threat = "If this happens again you will be looking for another job."
    async with stand_in.bot("socket", tonecheck_rules="semantic"):
        card = await stand_in.ana.run(f"/tonecheck The plan is ready. {threat}")
        for surface in (card, await stand_in.ana.press("edit_draft")):
            assert "threat" in words(surface).lower() and "model" in words(surface)
            assert "Instead:" in words(surface) and "For example:" in words(surface)
            assert "apply_all_fixes" not in controls(surface)
        await stand_in.ana.press("drop_sentence")
        assert in_box(stand_in.ana) == "The plan is ready."


async def test_a_fix_too_long_for_a_button_is_left_to_apply_all(slack):
    await checked(slack, "Is it done" + "?!" * 1_400)
    await slack.ana.press("apply_all_fixes")
    assert in_box(slack.ana) == "Is it done?"


async def test_typed_markup_stays_as_typed(slack):
    typed = "use <@UBEN> &amp; <b>*args*</b>"
    await slack.ana.run("/tonecheck")
    run = {"type": "text", "text": f"Per my last email, we {typed}"}
    slack.ana.type({"elements": [{"type": "rich_text_section", "elements": [run]}]})
    await slack.ana.submit()
    dialog = await slack.ana.press("apply_all_fixes")
    assert dialog["blocks"][-1]["elements"][0]["elements"] == [run | {"text": f"We {typed}"}]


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
    assert not controls(card) and "too long for Edit and Apply all" in words(card)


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
