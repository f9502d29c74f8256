from tests.harness import GENERAL, words


async def test_an_answer_in_a_thread_stays_in_that_thread(slack):
    thread = slack.thread(2)
    card = await slack.ana.label(thread, "+")
    assert card["thread_ts"] == thread.ts
    assert (await slack.ana.press("show_ratio"))["thread_ts"] == thread.ts
    assert (await slack.ana.press("copy_summary"))["thread_ts"] == thread.ts


async def test_where_the_bot_is_no_member_a_dialog_answers(slack):
    for channel in ("CNOBOT", "DPEOPLE"):
        await slack.ana.label(slack.thread(1, channel), "-")
        assert "negative" in words(slack.ana.screen.dialog) and not slack.ana.screen.private
        assert "Undone" in words(await slack.ana.press("undo_label"))
        slack.ana.close_dialog()


async def test_a_direct_message_is_the_last_way(slack):
    slack.faults["views.open"] = ["expired_trigger_id"]
    await slack.ana.shortcut("CNOBOT", slack.thread(1, "CNOBOT").replies[0], "label_negative")
    await slack.settle()
    assert "negative" in words(slack.posted("DUANA")[0])


async def test_an_expired_response_url_falls_back_to_an_ephemeral_message(slack, monkeypatch):
    monkeypatch.setattr(slack, "new_response_url", lambda *_: f"{slack.url}/respond/expired")
    assert "Nothing is counted" in words(await slack.ana.run("/ratio"))
    assert not slack.posted(GENERAL)
