from tests.bot.listeners.labelled import give_labels
from tests.harness import words


async def labels(slack, rater="UANA", workspace="TSTANDIN"):
    return (await slack.bots[0].store.holding(workspace, rater)).labels


async def test_forget_asks_first_and_takes_only_what_was_asked(slack):
    first, second = slack.thread(2), slack.thread(1)
    for person, thread in ((slack.ana, first), (slack.ana, second), (slack.ben, first)):
        await person.label(thread, "++")
    assert "Delete your 3 labels" in words(await slack.ana.run("/ratio forget"))
    await slack.ana.press("cancel_forget")
    assert "not a link" in words(await slack.ana.run("/ratio forget that"))
    await slack.ana.run(f"/ratio forget {slack.link(first, 0)}")
    assert await labels(slack) == 3
    assert "Deleted 2 labels" in words(await slack.ana.press("confirm_forget"))
    await slack.ana.run("/ratio Forget")
    await slack.ana.press("confirm_forget")
    assert (await labels(slack), await labels(slack, "UBEN")) == (0, 2)


async def test_an_old_question_deletes_no_more_than_it_asked_about(slack):
    thread = slack.thread(6)
    await slack.ana.label(thread, "++++")
    question = await slack.ana.run("/ratio forget")
    await slack.ana.label(thread, "....--")
    await slack.ana.press("confirm_forget", question)
    again = slack.ana.screen.private[question["ts"]]
    assert "Delete your 6 labels" in words(again) and await labels(slack) == 6
    await slack.ana.press("confirm_forget", again)
    assert await labels(slack) == 0


async def test_a_label_given_while_the_deletion_starts_is_kept(slack, monkeypatch):
    store, thread = slack.bots[0].store, slack.thread(2)
    await give_labels(slack, thread, "+")
    await slack.ana.run("/ratio forget")
    forget = store.forget

    async def label_and_then_forget(**which):
        await give_labels(slack, thread, "-", thread.replies[1:])
        return await forget(**which)

    monkeypatch.setattr(store, "forget", label_and_then_forget)
    assert "Deleted 1 label." in words(await slack.ana.press("confirm_forget"))
    assert await labels(slack) == 1


async def test_a_double_click_does_not_answer_the_question_that_it_raised(slack):
    thread = slack.thread(2)
    await give_labels(slack, thread, "+")
    await slack.ana.run("/ratio forget")
    await give_labels(slack, thread, "++")
    await slack.ana.press("confirm_forget")
    slack.ana.pause = 0.1
    assert "Delete your 2 labels" in words(await slack.ana.press("confirm_forget"))
