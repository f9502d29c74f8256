import asyncio
import csv
import io
from datetime import UTC, datetime, timedelta

from bot.listeners import report
from bot.services import reports
from core.storage import rows
from tests.bot.listeners.labelled import give_labels, label_a_sample
from tests.harness import GENERAL, live_markup, parts, words


def titles(card):
    return [part["text"] for part in parts(card["blocks"]) if part.get("type") == "link"]


def sent_files(slack):
    files = (file for message in slack.posted("DUANA") for file in message["files"])
    return {file["name"].rpartition(".")[2]: slack.workspace.files[file["id"]] for file in files}


def days_ago(monkeypatch, days):
    monkeypatch.setattr(rows, "now", lambda: datetime.now(UTC) - timedelta(days))


async def test_a_row_a_recent_thread_of_ones_own_oldest_first(slack, monkeypatch):
    slack.workspace.screens["UBEN"].name = "Ben"
    stale, theirs = slack.thread(1, parent="Stale"), slack.thread(1, parent="Theirs")
    first = slack.thread(3, parent="*Pay* rises, says <@UBEN>\n:tada: <!channel> &lt;!here&gt;")
    second, third = slack.thread(30, parent="Canteen"), slack.thread(100, parent="Offices")
    days_ago(monkeypatch, 91)
    await give_labels(slack, stale, "+")
    days_ago(monkeypatch, 89)
    await label_a_sample(slack, third, "+" * 45 + "-" * 5 + "s" * 5)
    days_ago(monkeypatch, 0)
    await slack.ben.label(theirs, "+")
    await give_labels(slack, first, "++-")
    await give_labels(slack, second, "+=")
    card = await slack.ana.run("/ratio report")
    assert titles(card) == ["Pay rises, says @Ben 🎉 @channel <!here>", "Canteen", "Offices"]
    for said in ("3 of 3 replies", "Ratio 2 : 1", "66.7%", "may not stand", "83.0–94.3%"):
        assert said in words(card) and said in card["text"]
    assert "different days" in words(card) and "one person's judgement" in words(card)
    assert "<!here>" not in live_markup(card) and not slack.posted()
    copied = words(await slack.ana.press("copy_report"))
    assert first.link in copied and "Random sample of 55: 83.0–94.3%" in copied
    assert titles(await slack.ana.run(f"/ratio report {theirs.link}, {stale.link}")) == [
        "Stale",
        "Theirs",
    ]


async def test_the_export_is_a_picture_and_the_same_figures_as_numbers(slack):
    await label_a_sample(slack, slack.thread(100, parent="=1+1"), "+" * 45 + "-" * 5 + "s" * 5)
    await slack.ana.run("/ratio report")
    reads = slack.calls.count("conversations.replies")
    assert "the picture and the CSV" in words(await slack.ana.press("export_report"))
    files = sent_files(slack)
    [row] = csv.DictReader(io.StringIO(files["csv"].decode("utf-8-sig")))
    expected = {"title": "'=1+1", "total": "100", "positive": "45", "skip": "5"}
    expected |= {"split_negative": "10.0", "sample_size": "55", "of_all_high": "94.3"}
    expected |= {"ratio": "'9 : 1", "ratio_number": "9.00"}
    assert row.items() >= expected.items() and "random sample of 55 of 100" in row["note"]
    assert files["png"].startswith(b"\x89PNG")
    assert slack.calls.count("conversations.replies") == reads


async def test_where_only_pictures_may_be_uploaded_the_picture_still_comes(slack, monkeypatch):
    monkeypatch.setattr(reports, "draw", lambda report: report.source.encode())
    await give_labels(slack, slack.thread(1), "+")
    await slack.ana.run("/ratio report")
    slack.faults["files.getUploadURLExternal"] = [None, "file_uploads_except_images_disabled"]
    assert "the picture, but not the CSV" in words(await slack.ana.press("export_report"))
    assert sent_files(slack)["png"].startswith(b"Labelled by UANA")


async def test_a_thread_that_is_out_of_sight_shows_only_ones_own_counts(slack):
    await give_labels(slack, thread := slack.thread(7, "GSECRET", parent="Layoffs"), "+--")
    slack.workspace.channels["GSECRET"].members.remove("UANA")
    card = await slack.ana.run("/ratio report")
    assert titles(card) == ["A thread that cannot be read now"]
    assert "3 replies labelled" in words(card) and "Ratio 0.5 : 1" in words(card)
    for said in (card, await slack.ana.press("copy_report")):
        assert "Layoffs" not in str(said) and "7 replies" not in str(said)
    assert "Layoffs" not in str(await slack.outsider.run(f"/ratio report {thread.link}"))


async def test_twenty_threads_fit_one_card_and_take_a_read_each(slack):
    threads = [slack.thread(3, parent=f"{n} {'&amp;' * 500}") for n in range(21)]
    for thread in threads:
        await label_a_sample(slack, thread, "+-")
    card = await slack.ana.run("/ratio report")
    assert [title.split()[0] for title in titles(card)] == [str(n) for n in range(1, 21)]
    assert "so 1 more was left out" in words(card) and "different days" not in words(card)
    assert threads[0].link in live_markup(card) and threads[1].link not in live_markup(card)
    assert "20 of 21 threads" in words(await slack.ana.press("copy_report"))
    assert slack.calls.count("conversations.replies") == 20
    links = " ".join(thread.link for thread in threads)
    assert "holds 20 threads, and that is 21" in words(
        await slack.ana.run(f"/ratio report {links}")
    )


async def test_a_read_that_loses_every_retry_to_a_rate_limit_gets_a_turn_alone(slack):
    links = " ".join(slack.thread(1, parent=name).link for name in "ABC")
    slack.faults["conversations.replies"] = [None, "ratelimited", "ratelimited"]
    assert titles(await slack.ana.run(f"/ratio report {links}")) == ["A", "B", "C"]
    slack.faults["conversations.replies"] = ["ratelimited"] * 6
    assert "limiting my requests" in words(await slack.ana.run(f"/ratio report {links}"))
    assert len(slack.faults["conversations.replies"]) == 2


async def test_links_to_one_thread_make_one_row(slack):
    thread = slack.thread(2)
    links = [thread.link, slack.link(thread, 0), slack.link(thread, 1).partition("?")[0]]
    card = await slack.ana.run(f"/ratio report {' '.join(links)}")
    assert titles(card) == ["The announcement"] and "Nothing is counted yet" in words(card)


async def test_a_slow_report_says_how_far_it_has_come(slack, monkeypatch):
    async def held(answer):
        while not slack.ana.screen.private:
            await asyncio.sleep(0.01)
        return await answer()

    monkeypatch.setattr(report, "PROGRESS_SECONDS", [0.05])
    await give_labels(slack, slack.thread(1), "+")
    slack.faults["conversations.replies"] = [held]
    assert titles(await slack.ana.run("/ratio report")) == ["The announcement"]
    assert "read 0 of 1 thread" in words(next(iter(slack.ana.screen.private.values())))


async def test_with_nothing_to_report(slack):
    assert "no threads in the last 90 days" in words(await slack.ana.run("/ratio report"))
    assert "no threads from May 2020" in words(await slack.ana.run("/ratio report May 2020"))
    assert "“soon” is not a month" in words(await slack.ana.run("/ratio report soon"))


async def test_a_month_has_the_threads_posted_in_it_whenever_they_were_labelled(slack):
    november, december = 1698796800, 1701388800  # their first seconds in 2023, UTC
    for seconds in (november - 1, november, december - 1, december):
        ts = slack.workspace.post(GENERAL, "UCY", f"At {seconds}", ts=f"{seconds}.999999")["ts"]
        reply = slack.workspace.post(GENERAL, "UCY", "Hm", ts)["ts"]
        await slack.ana.use("label_positive", GENERAL, reply)
    card = await slack.ana.run("/ratio report 2023-11")
    assert titles(card) == [f"At {november}", f"At {december - 1}"]
    assert "2 threads from November 2023" in words(await slack.ana.press("copy_report"))
    await give_labels(slack, slack.thread(1, parent="Today"), "+")
    assert titles(await slack.ana.run("/ratio report this month")) == ["Today"]


async def test_an_export_says_when_its_reads_failed(slack, monkeypatch):
    monkeypatch.setattr(reports, "draw", lambda report: " ".join(report.warnings).encode())
    await give_labels(slack, slack.thread(2), "+-")
    slack.faults["conversations.replies"] = ["internal_error"] * 2
    await slack.ana.run("/ratio report")
    told = words(await slack.ana.press("export_report"))
    assert "1 of 1 thread could not be read" in told and "internal_error" in told
    assert all(b"could not be read" in content for content in sent_files(slack).values())


async def test_compare_names_its_threads_and_warns_only_about_different_days(slack, monkeypatch):
    first, second = slack.thread(3, parent="Pay"), slack.thread(3, parent="Canteen")
    compare = f"/ratio compare {first.link} {second.link}"
    days_ago(monkeypatch, 1)
    await slack.ana.label(first, "++-")
    await slack.ben.label(second, "+-")
    assert "no counted labels on the second" in words(await slack.ana.run(compare))
    await slack.ana.label(second, "+-")
    card = words(await slack.ana.run(compare))
    assert "2 : 1" in card and "1 : 1" in card and "different days" not in card
    assert titles(slack.ana.card) == ["Pay", "Canteen"] and card.count("may not stand") == 1
    days_ago(monkeypatch, 0)
    await slack.ana.label(second, "+")
    assert "different days" in words(await slack.ana.run(compare))
    same = f"/ratio compare {first.link} {slack.link(first, 0)}"
    assert "same thread" in words(await slack.ana.run(same))
