from tests.harness import GENERAL, controls, live_markup, until, words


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
    assert "0 of 3 labelled" in words(dialog) and "triage_undo" not in controls(dialog)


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
    assert "Nobody has replied" in words(await slack.ana.triage(slack.thread(0)))
    slack.faults["views.open"] = ["expired_trigger_id"]
    await slack.ana.triage(slack.thread(1))
    assert "Please try again" in words(slack.ana.card)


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
