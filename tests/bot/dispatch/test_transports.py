"""Each kind of request and answer, over both ways in. Other tests take one way."""

import pytest

from tests.harness import words


@pytest.fixture
def slack(slack_either_way):
    return slack_either_way


async def test_a_command_is_answered_in_its_ack(slack):
    assert "Positive" in words(await slack.ana.run("/mood good"))
    assert not any(url.uses_left < 5 for url in slack.response_urls.values())


async def test_a_shortcut_a_button_and_a_slow_command(slack):
    thread = slack.thread(2)
    assert "Labelled *negative*" in words(await slack.ana.label(thread, "+-"))
    assert "Undone" in words(await slack.ana.press("undo_label"))
    assert "1 of 2 replies" in words(await slack.ana.run("/ratio"))


async def test_a_submission_updates_its_dialog(slack):
    await slack.ana.run("/tonecheck")
    await slack.ana.submit({"draft": {"draft": {"value": "Fine."}}})
    await slack.settle()
    assert "35/100" in words(slack.ana.screen.dialog)


async def test_an_event(slack):
    await slack.ana.open_home()
    await slack.settle()
    assert "Your threads" in words(slack.ana.screen.home)
