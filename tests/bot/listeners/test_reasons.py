import csv
import io
import logging

import pytest

from core import Label
from core.errors import StorageError
from tests.bot.listeners.labelled import give_labels, give_reasons
from tests.harness import controls, live_markup, parts, words

HOSTILE = "=<!channel> *a* <http://x|y>"


async def opened(slack, thread):
    await slack.ana.run(f"/ratio {thread.link}")
    return await slack.ana.press("add_reasons")


async def started(slack, labels):
    await give_labels(slack, thread := slack.thread(len(labels)), labels)
    await opened(slack, thread)
    return thread


async def name(person, typed):
    person.type(typed)
    return await person.submit()


async def rename(person, **new):
    view = await person.press("rename_reasons")
    values = person.inputs(view)
    for block in values.values():
        box = block["reason_name"]
        box["value"] = new.get(box["value"], box["value"])
    return await person.submit(values)


def choices(dialog):
    return [
        c["text"]["text"]
        for id_, c in controls(dialog).items()
        if id_.startswith("reason_") and c["type"] == "button"
    ]


async def why(slack, thread):
    card = words(await slack.ana.run(f"/ratio {thread.link}"))
    return [line for line in card.splitlines() if line.startswith("Why ")]


async def test_names_become_buttons_and_the_card_says_why_with_links(slack):
    thread, ana = await started(slack, "-+--s--="), slack.ana
    assert "Why is this negative?* Reply 1 of 5" in words(ana.screen.dialog)
    assert choices(ana.screen.dialog) == [] and "Names are stored" in words(ana.screen.dialog)
    assert "Comment number 3." in words(await name(ana, "commute"))
    assert choices(await name(ana, " child  care ")) == ["commute", "child care"]
    assert choices(await name(ana, "ChildCare")) == ["commute", "child care"]
    await ana.press("reason_2")
    card = await ana.press("reasons_next")
    assert "Why negative: child care 3 · commute 1 · 1 with no reason yet" in words(card)
    links = [part["url"] for part in parts(card["blocks"]) if part.get("type") == "link"]
    assert links == [slack.link(thread, n) for n in (2, 3, 5, 0)]


async def test_it_resumes_after_a_restart_at_the_label_that_was_in_hand(stand_in):
    ana = stand_in.ana
    async with stand_in.bot():
        thread = await started(stand_in, "--++")
        await name(ana, "commute")
        await ana.press("reasons_for_positive")
        await name(ana, "space")
        assert "Why positive: space 1" in words(await ana.press("reasons_stop"))
    async with stand_in.bot():
        assert "positive?* Reply 2 of 2" in words(await opened(stand_in, thread))
        await ana.press("reason_2")
        assert "negative?* Reply 2 of 2" in words(await ana.press("add_reasons"))


async def test_undo_takes_back_reasons_and_the_names_that_they_added(slack):
    thread, ana = await started(slack, "---"), slack.ana
    await name(ana, "commute")
    await ana.press("reasons_back")
    await name(ana, "comute")
    dialog = await ana.press("reasons_undo")
    assert choices(dialog) == ["commute"] and controls(dialog)["reason_1"]["style"] == "primary"
    assert "0 of 3 have a reason" in words(await ana.press("clear_reason"))
    assert "1 of 3 have a reason" in words(await ana.press("reasons_undo"))
    assert choices(await ana.press("reasons_undo")) == []
    assert "nothing to undo" in words(await ana.press("reasons_undo"))
    assert await why(slack, thread) == []


async def test_rename_merge_and_undo_and_an_old_button_follows_them(slack):
    thread, ana = await started(slack, "-----"), slack.ana
    for typed in ("commute", "travel", "pay"):
        old = await name(ana, typed)
    assert choices(await rename(ana, travel="Commute", pay="cost")) == ["commute", "cost"]
    assert "commute 2 · cost 1" in words(ana.screen.dialog)
    assert choices(await ana.press("reasons_undo")) == ["commute", "travel", "pay"]
    await rename(ana, travel="commute")
    assert choices(await rename(ana, commute="journey")) == ["journey", "pay"]
    await ana.press("reason_2", old)
    assert await why(slack, thread) == ["Why negative: journey 3 · pay 1 · 1 with no reason yet"]


async def test_a_name_that_arrives_under_an_earlier_block_id_is_taken(slack):
    thread = await started(slack, "--")
    [earlier] = slack.ana.inputs(slack.ana.screen.dialog)
    await slack.ana.press("reasons_next")
    await slack.ana.submit({earlier: {"reason_name": {"value": "pay"}}})
    assert slack.link(thread, 1) in str(slack.ana.screen.dialog)


async def test_the_limits_on_names_are_said_and_lose_nothing(slack):
    ana = slack.ana
    await started(slack, "-" * 14)
    for typed, said in (
        (None, "Type a name"),
        (" \u200b", "Type a name"),
        ("x" * 31, "may have 30"),
    ):
        assert said in words(await name(ana, typed))
    for number in range(12):
        await name(ana, f"{number:030}")
    dialog = await name(ana, "one more")
    assert "holds 12 reasons" in words(dialog) and "Reply 13 of 14" in words(dialog)
    await rename(ana, **{f"{n:030}": f"{n // 2:029}!" for n in range(12)})
    assert len(choices(await name(ana, "one more"))) == 7


async def test_names_from_the_raters_other_threads_are_offered_and_nobody_elses(slack):
    first = await started(slack, "-")
    await name(slack.ana, "commute")
    second = await started(slack, "--")
    assert "From your other threads" in words(slack.ana.screen.dialog)
    assert "From your other threads" not in words(await slack.ana.press("reason_1"))
    await rename(slack.ana, commute="travel")
    assert await why(slack, first) == ["Why negative: commute 1"]
    await slack.ben.label(second, "-")
    await slack.ben.run("/ratio")
    assert choices(await slack.ben.press("add_reasons")) == []


async def test_a_new_label_clears_the_reason_and_undo_brings_it_back(slack):
    thread = await started(slack, "-")
    await name(slack.ana, "commute")
    slack.ana.close_dialog()
    await slack.ana.label(thread, "-")
    assert await why(slack, thread) == ["Why negative: commute 1"]
    confirmation = await slack.ana.label(thread, "+")
    assert await why(slack, thread) == []
    await slack.ana.press("undo_label", confirmation)
    assert await why(slack, thread) == ["Why negative: commute 1"]


async def test_a_reason_is_refused_for_a_label_that_has_changed_or_been_forgotten(slack):
    thread = await started(slack, "---")
    await name(slack.ana, "commute")
    await slack.ana.label(thread, ".+")
    assert "label has changed since" in words(await slack.ana.press("reason_1"))
    await slack.bots[0].store.forget(rater="UANA")
    assert "label has changed since" in words(await name(slack.ana, "pay"))
    assert await slack.bots[0].store.recent_reason_names("TSTANDIN", "UANA") == []


async def test_a_double_click_gives_one_reason_to_one_reply(slack):
    thread, ana = await started(slack, "-----"), slack.ana
    before = await name(ana, "commute")
    await ana.press("reason_1")
    ana.pause = 0.1
    await ana.press("reason_1", before)
    assert "Reply 3 of 5" in words(await ana.press("reason_1"))
    ana.pause = 1
    await ana.press("reasons_undo")
    assert await why(slack, thread) == ["Why negative: commute 1 · 4 with no reason yet"]


@pytest.mark.logs(errors=[StorageError])
async def test_a_reason_that_was_not_saved_is_said_to_be(slack, monkeypatch):
    async def fail(*_):
        raise StorageError("The database is not available.")

    await started(slack, "--")
    await name(slack.ana, "commute")
    monkeypatch.setattr(slack.bots[0].store.database, "run", fail)
    assert "Your reason was not saved" in words(await slack.ana.press("reason_1"))
    assert "Your reason was not saved" in words(await name(slack.ana, "pay"))


async def test_a_posted_summary_has_reasons_only_when_asked(slack):
    await started(slack, "-")
    await name(slack.ana, "commute")
    await slack.ana.press("post_with_reasons")
    assert "Why negative: commute 1" in words(slack.posted()[0])
    await slack.ana.press("post_summary")
    [summary] = slack.posted()
    assert "commute" not in str(summary)


async def test_a_name_stays_text_everywhere_and_out_of_the_log(slack, tonecheck, caplog, tmp_path):
    caplog.set_level(logging.DEBUG, "bot")
    thread, ana = await started(slack, "--+"), slack.ana
    seen = [await name(ana, HOSTILE + "\x1b\0"), await ana.press("rename_reasons")]
    card = await ana.run("/ratio")
    seen += [
        card,
        await ana.press("post_with_reasons", card),
        await ana.press("copy_summary", card),
    ]
    await ana.press("export_csv", card)
    seen += [*slack.posted(), await ana.run("/ratio report")]
    for surface in seen:
        assert HOSTILE in words(surface) and "<!channel>" not in live_markup(surface)
    await ana.press("export_report")
    labels, _, report = slack.workspace.files.values()
    rows = list(csv.DictReader(io.StringIO(labels.decode("utf-8-sig"))))
    assert [row["reason"] for row in rows] == [f"'{HOSTILE}", "", ""]
    [row] = csv.DictReader(io.StringIO(report.decode("utf-8-sig")))
    assert row["reasons_negative"] == f"'{HOSTILE} 1 · 1 with no reason yet"
    (tmp_path / "a.csv").write_bytes(labels)
    [record] = tonecheck("ratio", "--json", "--file", "a.csv").records
    assert record["reasons"] == [{"label": "negative", "reason": HOSTILE, "count": 1}]
    assert thread.channel in caplog.text and "channel>" not in caplog.text


@pytest.mark.slow
async def test_the_longest_names_fit_a_card_and_a_report_of_twenty(slack):
    names = [f"{n:030}" for n in range(12)]
    for _ in range(20):
        await give_labels(slack, thread := slack.thread(36, parent="x" * 200), "+=-" * 12)
        for label in (Label.POSITIVE, Label.NEUTRAL, Label.NEGATIVE):
            await give_reasons(slack, thread, names[:2] if _ < 19 else names, label)
    assert names[11] in words(await slack.ana.run("/ratio"))
    assert "20 threads" in words(await slack.ana.run("/ratio report"))
    assert "20 threads" in words(await slack.ana.press("copy_report"))


async def test_a_card_shares_its_links_out_among_the_reasons(slack):
    await give_labels(slack, thread := slack.thread(100), "-" * 100)
    await give_reasons(slack, thread, ["pay"] * 95 + ["noise"] * 5)
    card = await slack.ana.run("/ratio")
    assert sum(part.get("type") == "link" for part in parts(card["blocks"])) == 80
    assert " and 20 more\n\nnoise: replies" in words(card)


async def test_many_large_renames_still_fit_the_dialog_and_the_last_can_be_undone(slack):
    await give_labels(slack, thread := slack.thread(13), "-" * 13)
    await give_reasons(slack, thread, names := [f"{n:026}" for n in range(12)])
    await opened(slack, thread)
    for _ in range(4):
        before, names = names, [f"{each}!" for each in names]
        await rename(slack.ana, **dict(zip(before, names, strict=True)))
    assert choices(await slack.ana.press("reasons_undo")) == before


@pytest.mark.slow
async def test_an_acked_reason_survives_kill_9(stand_in, database_url):
    async with stand_in.bot(database_url=database_url):
        thread = await started(stand_in, "---")
        await name(stand_in.ana, "commute")
    async with stand_in.process(database_url=database_url) as process:
        await stand_in.ana.press("reason_1", wait=False)
        process.kill()
    async with stand_in.bot(database_url=database_url):
        assert await why(stand_in, thread) == ["Why negative: commute 2 · 1 with no reason yet"]


async def test_a_name_can_be_seen_and_two_that_look_alike_are_one(slack):
    await started(slack, "---")
    for blank in ("\u3164", "\ufe0f", "\u2800 \u200d"):
        assert "Type a name" in words(await name(slack.ana, blank))
    await name(slack.ana, "pay \u2764")
    assert choices(await name(slack.ana, "Pay\u2800\u2764\ufe0f")) == ["pay \u2764"]


async def test_names_from_other_threads_do_not_push_the_reply_down(slack):
    await give_labels(slack, earlier := slack.thread(1), "-")
    await give_reasons(slack, earlier, ["commute"])
    await started(slack, "-")
    shown = words(slack.ana.screen.dialog)
    assert shown.index("Comment number 1.") < shown.index("commute")


@pytest.mark.slow
async def test_a_crowded_report_shortens_its_reasons_before_it_drops_them(slack):
    for _ in range(40):
        thread = slack.thread(9, parent="A long announcement. " * 5)
        await give_labels(slack, thread, "---+++===")
        for label in (Label.NEGATIVE, Label.POSITIVE, Label.NEUTRAL):
            await give_reasons(slack, thread, ["a" * 30, "b" * 30], label)
    card = words(await slack.ana.run("/ratio report"))
    assert card.count(f"Why negative: {'a' * 30} 1 · the rest 2") == 20
