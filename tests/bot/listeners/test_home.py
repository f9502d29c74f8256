import asyncio

from tests.harness import controls, until, words


async def test_home_is_drawn_from_the_database_before_slack_answers(slack):
    await slack.ana.label(slack.thread(3, parent="The new office"), "+-")
    release = asyncio.Event()

    async def held(answer):
        await release.wait()
        return await answer()

    slack.faults["conversations.replies"] = [held]
    await slack.ana.open_home()
    await until(lambda: slack.ana.screen.home)
    home = slack.ana.screen.home
    assert "2 replies labelled" in words(home) and "resume_triage" in controls(home)

    release.set()
    await slack.settle()
    home = words(slack.ana.screen.home)
    assert "The new office" in home and "2 of 3 replies labelled" in home
