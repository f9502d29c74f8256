import csv
from pathlib import Path

from tests.bot.listeners.labelled import give_labels, label_a_sample
from tests.harness import GENERAL, words


async def exported(slack):
    await slack.ana.run("/ratio")
    await slack.ana.press("export_csv")
    [message] = slack.posted("DUANA")
    path = Path(message["files"][0]["name"])
    path.write_bytes(slack.workspace.files[message["files"][0]["id"]])
    with path.open(encoding="utf-8-sig", newline="") as file:
        return path, list(csv.DictReader(file))


async def test_the_export_is_private_safe_and_reads_back(slack, tonecheck):
    thread = slack.thread(["=SUM(A1)", "café &amp; :tada:", 'two\n"lines"', "spam", "later"])
    await slack.ana.label(thread, "++-s")
    path, rows = await exported(slack)
    assert [row["text"] for row in rows[:3]] == ["'=SUM(A1)", "café & 🎉", 'two\n"lines"']
    assert [row["label"] for row in rows] == ["positive", "positive", "negative", "skip", ""]
    assert rows[1]["link"] == slack.link(thread, 1) and rows[1]["time"].endswith("UTC")
    assert not slack.posted()
    [figures] = tonecheck("ratio", "--json", "--file", path).records
    assert figures["counts"] == {"positive": 2, "neutral": 0, "negative": 1, "skip": 1}


async def test_without_access_it_has_labels_and_no_text(slack):
    await slack.ana.label(slack.thread(2, "CNOBOT"), "+")
    _, rows = await exported(slack)
    assert [(row["text"], row["label"]) for row in rows] == [("", "positive")]
    assert "lacks the replies' text" in words(slack.ana.card)


async def test_where_uploads_are_forbidden_there_is_text_to_copy(slack):
    await slack.ana.label(slack.thread(2), "+-")
    card = await slack.ana.run("/ratio")
    slack.faults["files.getUploadURLExternal"] = ["file_uploads_disabled"]
    assert "does not let me upload" in words(await slack.ana.press("export_csv"))
    assert "My labels on 2 of 2 replies" in words(await slack.ana.press("copy_summary", card))


async def test_a_sample_is_marked_and_reads_back_with_its_interval(slack, tonecheck):
    order = await label_a_sample(slack, thread := slack.thread(100), "+" * 45 + "-" * 5 + "s" * 5)
    await give_labels(slack, thread, "-", order[-1:])
    path, rows = await exported(slack)
    marks = dict(zip(thread.replies, (row["sampled"] for row in rows), strict=True))
    assert [marks[ts] for ts in order] == ["yes"] * 55 + ["no"] * 45
    [figures] = tonecheck("ratio", "--json", "--file", path).records
    assert figures["estimate"]["of_all"] == [83.0, 94.3] and figures["ratio"] == "9 : 1"


async def test_text_is_as_a_reader_saw_it_and_names_no_author(slack):
    slack.workspace.screens["UBEN"].name = "Ben Okri"
    thread = slack.thread(["<@UBEN> :face_palm: by <!date^1767225600^{date}|1 January>"])
    forwarded = {"is_share": True, "text": "No cuts", "author_name": "Dee"}
    slack.workspace.post(GENERAL, "UCY", "", thread.ts, attachments=[forwarded])
    await give_labels(slack, thread, "-=")
    path, rows = await exported(slack)
    assert [row["text"] for row in rows] == ["'@Ben Okri 🤦 by 1 January", "> No cuts"]
    assert list(rows[0]) == ["link", "time", "text", "label"] and b"UCY" not in path.read_bytes()
