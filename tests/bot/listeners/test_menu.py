import pytest

from tests.harness import GENERAL, controls, words

LABELLING = ["menu_label_thread", "menu_label_sample", "menu_ratio"]


async def menu(slack, channel, ts):
    slack.ana.close_dialog()
    await slack.ana.use("message_menu", channel, ts)
    return slack.ana.screen.dialog


@pytest.mark.parametrize(
    ("channel", "labelling"),
    [(GENERAL, LABELLING), ("DPEOPLE", ["menu_ratio"]), ("GGROUP", ["menu_ratio"])],
)
async def test_a_reply_is_checked_anywhere_with_no_read(slack, channel, labelling):
    dialog = await menu(slack, channel, slack.thread(["Fine."], channel).replies[0])
    assert list(controls(dialog)) == ["menu_check_tone", *labelling]
    assert "/100" not in words(dialog)
    dialog = await slack.ana.press("menu_check_tone")
    assert "35/100" in words(dialog) and not controls(dialog)
    assert not [call for call in slack.calls if call.startswith("conversations")]


async def test_an_entry_that_does_not_apply_gives_way_to_the_reason(slack):
    for text, more, reason in [
        ("Build 7 passed", {"bot_id": "BAPP", "subtype": "bot_message"}, "no words of a person's"),
        ("", {}, "no words of a person's"),
        ("word " * 600, {}, "too long to check from here"),
    ]:
        dialog = await menu(
            slack, GENERAL, slack.workspace.post(GENERAL, "UCY", text, **more)["ts"]
        )
        assert not controls(dialog) and reason in words(dialog) and "no replies" in words(dialog)


@pytest.mark.parametrize(
    ("features", "entries"), [("labels", LABELLING), ("received", ["menu_check_tone"])]
)
async def test_what_is_off_is_absent(stand_in, features, entries):
    async with stand_in.bot("socket", tonecheck_features=features):
        dialog = await menu(stand_in, GENERAL, stand_in.thread(2).ts)
        assert list(controls(dialog)) == entries
        if features == "labels":
            controls(dialog)["menu_ratio"]["action_id"] = "menu_check_tone"
            assert "turned off" in words(await stand_in.ana.press("menu_check_tone"))
        else:
            long = stand_in.thread(0, parent="word " * 600)
            said = words(await menu(stand_in, GENERAL, long.ts))
            assert "too long to check" in said and "paste" not in said
