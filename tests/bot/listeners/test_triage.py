import pytest

from tests.harness import GENERAL, controls, live_markup, parts, until, words


@pytest.mark.slow
async def test_a_paged_thread_of_200_with_a_restart_in_the_middle(stand_in):
    stand_in.api.page_size = 15
    thread, ana = stand_in.thread(200), stand_in.ana
    labels = (["positive"] * 6 + ["neutral"] * 2 + ["negative", "skip"]) * 20
    async with stand_in.bot():
        await ana.triage(thread)
        for label in labels[:90]:
            await ana.press(f"triage_{label}")
        assert stand_in.calls.count("conversations.replies") == 14
    async with stand_in.bot():
        for number, label in enumerate(labels[90:], 91):
            assert f"Comment number {number}." in words(ana.screen.dialog)
            await ana.press(f"triage_{label}")
    for expected in ("Ratio 6 : 1", "120 : 20", "66.7%", "200 of 200 replies", "20 skipped"):
        assert expected in words(ana.screen.dialog)


async def test_it_opens_at_the_first_unlabelled_reply_and_shows_no_guess(slack):
    thread = slack.thread(["One", "Fine. :tada: <!channel>", "Three"])
    await slack.ana.label(thread, "+")
    dialog = await slack.ana.triage(thread)
    for expected in ("The announcement", "Reply 2 of 3", "Fine. 🎉 @channel", "1 of 3 labelled"):
        assert expected in words(dialog)
    assert "channel" not in live_markup(dialog) and "aggressive" not in words(dialog)
    assert not any("style" in control for control in controls(dialog).values())


async def test_back_and_undo(slack):
    await slack.ana.triage(slack.thread(3))
    await slack.ana.press("triage_positive")
    assert "You labelled this *positive*" in words(await slack.ana.press("triage_back"))
    assert "Reply 2 of 3" in words(await slack.ana.press("triage_negative"))
    assert "You labelled this *positive*" in words(await slack.ana.press("triage_undo"))
    dialog = await slack.ana.press("triage_undo")
    assert "0 of 3 labelled" in words(dialog) and "this reply has no label" in words(dialog)
    assert "nothing to undo" in words(await slack.ana.press("triage_undo"))


async def test_a_double_or_late_click_labels_only_its_own_reply(slack):
    first = await slack.ana.triage(slack.thread(4))
    for _ in range(2):
        dialog = await slack.ana.press("triage_positive", first)
    assert "Reply 2 of 4" in words(dialog) and "1 of 4 labelled" in words(dialog)
    await slack.ana.press("triage_positive")
    assert "Reply 3 of 4" in words(await slack.ana.press("triage_negative", first))
    assert "Ratio 1 : 1" in words(await slack.ana.run("/ratio"))


async def test_new_and_edited_replies_join_the_queue_and_bots_do_not(slack):
    thread = slack.thread(2)
    await slack.ana.triage(thread)
    await slack.ana.press("triage_positive")
    slack.workspace.post(GENERAL, "UX", "Beep", thread.ts, bot_id="BX")
    files = {"subtype": "file_share", "files": [{"name": "plan.pdf"}]}
    slack.workspace.post(GENERAL, "UCY", "", thread.ts, **files)
    slack.workspace.edit(GENERAL, thread.replies[0], "x" * 39_000)
    assert "📎 plan.pdf" in words(await slack.ana.press("triage_positive"))
    assert "Edited since you labelled it" in words(await slack.ana.press("triage_skip"))
    assert "3 of 3 replies" in words(await slack.ana.press("triage_negative"))
    assert "Posted" in words(await slack.ana.press("post_summary"))
    assert "triage_undo" in controls(await slack.ana.press("set_denominator", option=1))
    slack.ana.close_dialog()
    assert "3 of 3 replies" in words(await slack.ana.triage(thread))


async def test_a_throttled_redraw_keeps_the_label_and_catches_up_once(slack):
    dialog = await slack.ana.triage(slack.thread(3))
    slack.calls.clear()
    slack.faults["views.update"] = [429]
    await slack.ana.press("triage_positive", wait=False)
    await until(lambda: slack.calls)
    for _ in range(3):
        await slack.ana.press("triage_negative", dialog, wait=False)
    await slack.settle()
    assert slack.calls == ["views.update"] * 2
    assert "Reply 2 of 3" in words(slack.ana.screen.dialog)
    assert "Ratio 0 : 1" in words(await slack.ana.run("/ratio"))


async def test_a_long_run_of_edited_replies_fits_the_dialogs_metadata(slack):
    thread = slack.thread(25)
    for labels in ("-" * 25, ""):
        for ts in thread.replies:
            slack.workspace.edit(GENERAL, ts, "Edited")
        await slack.ana.label(thread, labels)
    await slack.ana.triage(thread)
    for _ in thread.replies:
        dialog = await slack.ana.press("triage_positive")
    assert "100.0% positive" in words(dialog)


async def test_a_failure_is_still_told_after_the_dialog_is_closed(slack):
    await slack.ana.triage(slack.thread(1))
    finished = await slack.ana.press("triage_positive")
    slack.ana.close_dialog()
    slack.faults["chat.postMessage"] = ["is_archived"]
    await slack.ana.press("post_summary", finished)
    assert "archived" in words(slack.posted("DUANA")[0])


async def test_where_it_cannot_open_or_read(slack):
    assert "/invite" in words(await slack.ana.triage(slack.thread(1, "CNOBOT")))
    emptied = slack.thread(1)
    slack.delete(emptied, emptied.replies[0])
    assert "Nobody has replied" in words(await slack.ana.triage(emptied))
    slack.faults["views.open"] = ["expired_trigger_id"]
    await slack.ana.use("message_menu", GENERAL, slack.thread(1).ts)
    assert "Please try again" in words(slack.ana.card)


async def test_the_shortcut_in_the_manifest_of_0_1_still_opens_it(slack):
    await slack.ana.use("triage_thread", GENERAL, slack.thread(2).ts)
    assert "Reply 2 of 2" in words(await slack.ana.press("triage_positive"))


async def test_home_lists_threads_and_resumes(slack):
    await slack.ana.open_home()
    await slack.settle()
    assert "None yet" in words(slack.ana.screen.home)
    await slack.ana.label(slack.thread(1, "CNOBOT"), "+")
    await slack.ana.label(slack.thread(3), "+-")
    await slack.ana.open_home()
    await slack.settle()
    home = slack.ana.screen.home
    for expected in ("2 of 3 replies", "cannot read now", "/tonecheck", "/mood", "/ratio"):
        assert expected in words(home)
    assert "Reply 3 of 3" in words(await slack.ana.press("resume_triage", home))
    assert "100.0% positive" in words(await slack.ana.press("show_ratio", home))


async def test_next_passes_over_a_reply_and_the_last_label_is_shown(slack):
    await slack.ana.triage(slack.thread(["One", "Two", "Three"]))
    assert "Reply 2 of 3" in words(await slack.ana.press("triage_next"))
    dialog = words(await slack.ana.press("triage_neutral"))
    assert "Reply 3 of 3" in dialog and "Just labelled neutral: \nTwo" in dialog
    assert "Reply 1 of 3" in words(await slack.ana.press("triage_next"))


async def test_undo_restores_what_was_there_and_not_what_was_drawn(slack):
    thread = slack.thread(2)
    dialog = await slack.ana.triage(thread)
    await slack.ana.label(thread, "-")
    await slack.ana.press("triage_positive", dialog)
    assert "You labelled this *negative*" in words(await slack.ana.press("triage_undo"))

    await slack.bots[0].store.forget(rater="UANA")
    await slack.ana.press("triage_positive")
    assert "0 of 2 labelled" in words(await slack.ana.press("triage_undo"))


async def test_a_stale_undo_is_refused_aloud(slack):
    thread = slack.thread(2)
    await slack.ana.triage(thread)
    await slack.ana.press("triage_positive")
    await slack.ana.label(thread, "-")
    await slack.ana.label(thread, "+")
    dialog = words(await slack.ana.press("triage_undo"))
    assert "has changed since" in dialog and "You labelled this *positive*" in dialog


async def test_the_later_click_wins_when_it_arrives_first(slack):
    dialog = await slack.ana.triage(slack.thread(2))
    await slack.ana.press("triage_negative", dialog)
    earlier = {"action_ts": f"{slack.clock - 0.1:.6f}"}
    await slack.ana.act(dialog, controls(dialog)["triage_positive"] | earlier)
    await slack.settle()
    assert "Just labelled negative" in words(slack.ana.screen.dialog)
    assert "Ratio 0 : 1" in words(await slack.ana.run("/ratio"))


async def test_a_label_whose_redraw_fails_is_said_to_be_saved(slack):
    await slack.ana.triage(slack.thread(2))
    slack.faults["views.update"] = ["internal_error"] * 2
    await slack.ana.press("triage_positive")
    assert "Your label (positive) is saved" in words(slack.posted("DUANA")[0])


async def test_home_is_published_at_the_end_and_on_closing_but_not_at_each_click(slack):
    thread = slack.thread(3)
    await slack.ana.triage(thread)
    await slack.ana.press("triage_positive")
    assert "views.publish" not in slack.calls
    await slack.ana.dismiss()
    assert "1 of 3 replies" in words(slack.ana.screen.home)
    await slack.ana.triage(thread)
    for action in ("triage_positive", "triage_positive", "triage_next"):
        await slack.ana.press(action)
    assert "3 of 3 replies" in words(slack.ana.screen.home)
    assert slack.calls.count("views.publish") == 2


async def test_a_reply_is_shown_as_slack_shows_it_but_never_its_author(slack):
    thread = slack.thread(0)
    text = "<@UBEN> :partyparrot: <!date^1700000000^{date_num}|14 November>"
    forwarded = {"is_share": True, "text": "We move on Monday", "author_name": "Cy"}
    slack.workspace.post(GENERAL, "UCY", text, thread.ts, attachments=[forwarded])
    dialog = await slack.ana.triage(thread)
    assert "Forwarded: \nWe move on Monday" in words(dialog) and "<!date" not in words(dialog)
    for element in ({"type": "user", "user_id": "UBEN"}, {"type": "emoji", "name": "partyparrot"}):
        assert element in parts(dialog)
    assert "UCY" not in str(dialog) and "Cy" not in words(dialog)
