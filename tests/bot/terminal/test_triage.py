import csv
import hashlib
import json
import os
from pathlib import Path

import pytest

from bot.settings import data_folder
from bot.terminal.options import FileOptions
from bot.terminal.triage import TriageJob
from core import Label

SURVEY = """Staff survey,,,
Respondent ID,Team,Why?,Mood
,Response,Open-Ended Response,
114500000001,Sales,=Great,Positive
114500000002,Sales,,
114500000003,7,"Slow,
and late",
"""


def job(path, sample=None, **options):
    return TriageJob([Path(path)], FileOptions(**options), sample)


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_the_file_comes_back_whole_and_a_second_export_is_the_same(tonecheck):
    Path("a.csv").write_text(SURVEY)
    survey = job("a.csv", column="why?", label_column="mood")
    assert survey.work.labels == ["positive", None]
    survey.work.label(1, Label.NEGATIVE)
    survey.export(Path("b.csv"))
    assert rows("b.csv") == [
        ["Staff survey", "", "", ""],
        ["link", "time", "text", "label", "Respondent ID", "Team", "Why?", "Mood"],
        ["", "", "", "", "", "Response", "Open-Ended Response", ""],
        ["", "", "'=Great", "positive", "'114500000001", "Sales", "'=Great", "positive"],
        ["", "", "", "", "'114500000002", "Sales", "", ""],
        [
            "",
            "",
            "Slow,\nand late",
            "negative",
            "'114500000003",
            "7",
            "Slow,\nand late",
            "negative",
        ],
    ]
    assert "2 of 2 comments" in tonecheck("triage", "b.csv", "--export", "c.csv").out
    assert rows("c.csv") == rows("b.csv")
    assert "2 of 2 rows" in tonecheck("ratio", "--file", "c.csv").out
    again = job("c.csv", column="why?", label_column="mood")
    again.work.label(0, Label.SKIP)
    again.export(Path("d.csv"))
    assert rows("d.csv")[3][3::4] == ["skip", "skip"]


def test_undo_goes_back_to_the_files_label_and_a_saved_one_stands(tonecheck):
    Path("a.csv").write_text("Text,Label\nx,skip\n")
    work = job("a.csv").work
    work.label(0, Label.NEUTRAL)
    assert "saved labels stand" in tonecheck("triage", "a.csv", "--export", "b.csv").err
    assert rows("b.csv")[1] == ["", "", "x", "neutral"]
    work.undo()
    assert work.labels == ["skip"]


def test_a_label_column_with_another_meaning_is_kept(tonecheck):
    Path("a.jsonl").write_text('{"text": "x", "label": "bug"}\n{"text": "y", "tags": ["a"]}')
    assert "“bug”" in tonecheck("triage", "a.jsonl", "--export", "b.csv").err
    assert [row[2:] for row in rows("b.csv")] == [
        ["text", "label", "label (original)", "tags"],
        ["x", "", "bug", ""],
        ["y", "", "", '["a"]'],
    ]


def test_each_column_has_its_own_progress():
    Path("a.csv").write_text("liked,disliked\nNothing,Nothing")
    job("a.csv", column="liked").work.label(0, Label.NEGATIVE)
    assert [job("a.csv", column=name).work.labels for name in ("Liked", "disliked")] == [
        ["negative"],
        [None],
    ]


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_export_never_overwrites_its_source(tonecheck, link):
    day = Path("team/2024-03-01.json")
    day.parent.mkdir()
    day.write_text(content := '[{"ts": "1.0", "text": "x"}]')
    link(day, "out.csv")
    for source in (day, "team"):
        assert tonecheck("triage", source, "--export", "out.csv").status == 2
    assert day.read_text() == content


def test_a_thread_exports_its_times_and_links(tonecheck):
    first, reply = "1700000001.000100", "1700000061.000100"
    thread = [{"ts": ts, "thread_ts": first, "text": "x"} for ts in (first, reply)]
    Path("a.json").write_text(json.dumps(thread))
    address = "https://acme.slack.com/archives/C1/p"
    tonecheck("triage", "a.json", "--thread", f"{address}1700000001000100", "--export", "b.csv")
    link = f"{address}1700000061000100?thread_ts={first}&cid=C1"
    assert rows("b.csv")[1:] == [[link, "2023-11-14 22:14 UTC", "x", ""]]


def test_a_sample_is_random_resumes_and_carries_its_estimate_through_an_export(tonecheck):
    comments = [f"Comment {n}" for n in range(300)]
    Path("a.txt").write_text("\n".join(comments))
    work = job("a.txt", sample=60).work
    for position, label in enumerate(["positive"] * 30 + ["neutral"] * 20 + ["negative"] * 10):
        work.label(position, Label(label))
    work.label(299, Label.NEGATIVE)
    assert job("a.txt").work.comments == work.comments != comments

    assert "38.9–61.1%" in tonecheck("triage", "a.txt", "--export", "b.csv").out
    assert [row[2] for row in rows("b.csv")[1:]] == comments
    assert {row[2] for row in rows("b.csv") if row[4] == "yes"} == set(work.comments[:60])
    assert tonecheck("ratio", "--file", "b.csv", "--json").records[0]["estimate"] == {
        "sampled": 60,
        "of": 300,
        "of_all": [38.9, 61.1],
        "of_positive_and_negative": [61.5, 84.9],
    }

    assert "may not stand" in tonecheck("triage", "a.txt", "--sample", 0, "--export", "b.csv").out
    assert "may not stand" in tonecheck("ratio", "--file", "b.csv").out


@pytest.mark.parametrize(("comments", "status"), [(20_000, 0), (20_001, 2)])
def test_a_file_may_hold_20_000(tonecheck, comments, status):
    Path("a.txt").write_text("x\n" * comments)
    assert tonecheck("triage", "a.txt", "--export", "b.csv").status == status


NEWEST_FIRST = [
    {"ts": "5.0", "user": "U1", "text": "+1"},
    {"ts": "4.0", "user": "USLACK", "text": "+1"},
    {"ts": "3.0", "user": "U2", "bot_id": "B1", "text": "+1"},
    {"ts": "2.0", "user": "U2", "text": "+1", "files": [{"name": "a.png"}]},
    {"ts": "1.0", "user": "U1", "text": "Q&amp;A with <@U2>"},
]
# What release 0.1 saved, when its comments were given the four labels in turn.
SAVED_FOR_JSON = {
    "c59dc4e44ff99288156d4dff2168f6ac-1": "positive",
    "c59dc4e44ff99288156d4dff2168f6ac-2": "neutral",
    "c59dc4e44ff99288156d4dff2168f6ac-3": "negative",
    "b2928de87b4b45ad44104622898b6d9d-1": "skip",
}
SAVED_FOR_CSV = {
    "0b8b777f9fd4ee7cc2f2b027e1ae9802-1": "positive",
    "4a4987305b2428b7d07fa2d53d15a39d-1": "neutral",
}


@pytest.mark.parametrize(
    ("name", "content", "saved", "labels"),
    [
        (
            "a.json",
            json.dumps(NEWEST_FIRST),
            SAVED_FOR_JSON,
            ["skip", "negative", None, "positive"],
        ),
        ("a.csv", "text,label\nYou&#39;re late,1\n'=1,0", SAVED_FOR_CSV, ["positive", "neutral"]),
    ],
    ids=["json", "csv"],
)
def test_released_progress_stays_with_its_comments(name, content, saved, labels):
    Path(name).write_text(content)
    Path("users.json").write_text('[{"id": "U2", "name": "ben"}]')
    stem = hashlib.sha256(bytes(Path(name).resolve())).hexdigest()[:32]
    (folder := data_folder() / "triage").mkdir(parents=True)
    (folder / f"{stem}.json").write_text(json.dumps({"format": 1, "labels": saved}))
    assert job(name).work.labels == labels
