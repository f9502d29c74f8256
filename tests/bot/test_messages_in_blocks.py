from tests.harness import GENERAL, words


async def test_a_message_whose_words_are_only_in_its_blocks_is_checked(slack):
    section = {"type": "rich_text_section", "elements": [{"type": "text", "text": "Fine."}]}
    blocks = [{"type": "rich_text", "elements": [section]}]
    posted = slack.workspace.post(GENERAL, "UCY", "", blocks=blocks)
    await slack.ana.use("message_menu", GENERAL, posted["ts"])
    assert "35/100" in words(await slack.ana.press("menu_check_tone"))
