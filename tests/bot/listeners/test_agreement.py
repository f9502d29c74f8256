from bot.demo.workspace import Screen
from tests.harness import GENERAL, Colleague, words


async def test_pairs_leave_out_skips_unlabelled_replies_and_your_own(slack):
    thread = slack.thread(7)
    thread.replies.append(slack.workspace.post(GENERAL, "UANA", "Mine", thread.ts)["ts"])
    await slack.ana.label(thread, "++--s+.+")
    await slack.ben.label(thread, "+---+s+-")
    card = words(await slack.ana.run(f"/ratio agreement {thread.link}"))
    assert "Rater 1: 75.0% agreement · κ = 0.50" in card
    assert "3 of 4 replies" in card and "fewer than 20 pairs" in card


async def test_a_second_rating_stays_blind(slack):
    thread = slack.thread(2)
    before = await slack.ana.run(f"/ratio agreement {thread.link}")
    await slack.ben.label(thread, "+-")
    assert (await slack.ana.run(f"/ratio agreement {thread.link}"))["blocks"] == before["blocks"]


async def test_names_and_differences_need_both_to_share(slack):
    thread = slack.thread(2)
    command = f"/ratio agreement {thread.link}"
    await slack.ana.label(thread, "++")
    await slack.ben.label(thread, "+-")
    await slack.ben.run(command)
    assert "UANA" not in str(await slack.ben.press("set_sharing"))
    hidden = await slack.ana.run(command)
    assert "UBEN" not in str(hidden) and "Reply 2" not in str(hidden)
    card = words(await slack.ana.press("set_sharing"))
    assert "<@UBEN>" in card and "Reply 2>: you positive, they negative" in card
    await slack.ben.press("set_sharing")
    assert "UBEN" not in str(await slack.ana.run(command))


async def test_an_undefined_kappa_is_said_in_words(slack):
    thread = slack.thread(20)
    for person in (slack.ana, slack.ben):
        await person.label(thread, "+" * 20)
    card = words(await slack.ana.run(f"/ratio agreement {thread.link}"))
    assert "100.0% agreement · κ is undefined" in card and "fewer than" not in card


async def test_many_raters_who_all_differ_fit_on_a_card(stand_in):
    thread = stand_in.thread(6)
    async with stand_in.bot():
        for number in range(18):
            stand_in.workspace.screens[f"U{number}"] = Screen("")
            stand_in.workspace.channels[GENERAL].members.add(f"U{number}")
            rater = Colleague(stand_in, f"U{number}")
            await rater.label(thread, "+" * 6 if number == 17 else "-" * 6)
            await rater.run(f"/ratio agreement {thread.link}")
            card = await rater.press("set_sharing")
    assert "17 other raters" in words(card) and "and 2 more" in words(card)
