"""What the released versions stored must open whole. Never make these files again.

Release 0.2.0 (commit 165f5b0) made those with `0002` or `sample` in their names, and the triage
progress that holds a sample. Release 0.1 (commit 8b4aa18) made the rest.
"""

import csv
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from bot.settings import data_folder
from core import load_pack
from core.storage.database import Database
from core.storage.store import Store
from tests.harness import GENERAL, words

HERE = Path(__file__).parent
THREAD = "1700000000.000100"


def rows(database, columns):
    with closing(sqlite3.connect(database)) as db:
        return {t: set(db.execute(f"SELECT {', '.join(c)} FROM {t}")) for t, c in columns.items()}


def columns_of(database):
    with closing(sqlite3.connect(database)) as db:
        tables = {name for (name,) in db.execute("SELECT tbl_name FROM sqlite_master")}
        return {
            table: [column[1] for column in db.execute(f"PRAGMA table_info({table})")]
            for table in sorted(tables - {"alembic_version"})
        }


def restore_thread(slack):
    """As it was in Slack: five replies, one of them edited, and a sixth since deleted."""
    messages = slack.workspace.channels[GENERAL].messages
    for n in range(6):
        ts = f"170000000{n}.000100"
        messages[ts] = {"user": "UCY", "text": f"Message {n}", "ts": ts, "thread_ts": THREAD}
    messages["1700000002.000100"]["edited"] = {"ts": "1700000100.000000"}
    summary = {"ts": "1700000050.000100", "thread_ts": THREAD, "bot_id": "BBOT", "text": "Old"}
    messages[summary["ts"]] = summary
    return slack.workspace.link(GENERAL, messages[THREAD])


async def test_its_database_opens_whole(stand_in):
    database = shutil.copy(HERE / "labels.sqlite", stand_in.database_file)
    columns = columns_of(database)
    before, link, ana = rows(database, columns), restore_thread(stand_in), stand_in.ana
    assert [len(each) for each in before.values()] == [9, 2, 1]

    async with stand_in.bot():
        assert rows(database, columns) == before
        card = words(await ana.run("/ratio"))
        assert "5 of 5 replies" in card and "2 : 1" in card and "edited" not in card
        assert "Updated" in words(await ana.press("post_summary"))
        assert "<@UBEN>: 50.0% agreement" in words(await ana.run(f"/ratio agreement {link}"))


async def test_a_schema_0002_database_keeps_every_row_and_its_departure(tmp_path):
    file = shutil.copy(HERE / "labels-0002.sqlite", tmp_path / "labels.db")
    before = rows(file, columns := columns_of(file))
    assert [len(before[table]) for table in ("labels", "samples", "departures")] == [26, 1, 1]
    with closing(Database(f"sqlite:///{file}")) as database:
        database.migrate()
        assert await Store(database).departures() == {
            "TLEFT": datetime(2023, 11, 15, 9, tzinfo=UTC)
        }
    assert rows(file, columns) == before


async def test_a_schema_0002_sample_keeps_its_interval_and_its_order(stand_in):
    shutil.copy(HERE / "labels-0002.sqlite", stand_in.database_file)
    post, ana = stand_in.workspace.post, stand_in.ana
    post(GENERAL, "UCY", "The announcement", ts=THREAD)
    for n in range(1, 61):
        post(GENERAL, "UCY", f"Comment number {n}.", THREAD, ts=f"{1700000000 + n}.000100")
    async with stand_in.bot():
        card = words(await ana.run("/ratio"))
        assert "random sample of 25 of 60 replies" in card and "45.0–73.3%" in card
        assert "Reply 26 of 60" in words(await ana.press("resume_triage"))
        assert "Comment number 44." in words(await ana.press("triage_back"))
        for _ in range(10):
            post(GENERAL, "UCY", "A late reply", THREAD)
        card = words(await ana.run("/ratio"))
        assert "45.0–73.3%" in card and "10 replies are newer" in card


def test_an_export_with_a_sample_reads_back(tonecheck):
    [record] = tonecheck("ratio", "--json", "--file", HERE / "sample-0002.csv").records
    assert record["ratio"] == "3 : 1"
    assert record["estimate"] == {
        "sampled": 25,
        "of": 60,
        "of_all": [45.0, 73.3],
        "of_positive_and_negative": [58.4, 86.5],
    }


def test_triage_progress_with_a_sample_resumes(tonecheck):
    shutil.copytree(HERE / "triage", data_folder() / "triage")
    paste = (HERE / "sampled-comments.txt").read_bytes()
    said = tonecheck("triage", "-", "--export", "out.csv", stdin=paste).out
    assert "random sample of 22 of 50 comments" in said and "34.9–65.1%" in said


def test_its_triage_progress_resumes(tonecheck):
    shutil.copytree(HERE / "triage", data_folder() / "triage")
    paste = (HERE / "comments.txt").read_bytes()
    assert tonecheck("triage", "-", "--export", "out.csv", stdin=paste).status == 0
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        labels = [row["label"] for row in csv.DictReader(file)]
    assert labels == ["positive", "neutral", "negative", "positive", "skip", ""]


def test_its_team_file_scores_as_it_did():
    scores = {
        "Let's park that.": 22,
        "Good idea, one for the parking lot": 15,
        "Let's park that until Monday.": 0,
        "ack": 9,
        "Sure": 4,
        "As per the runbook, restart it.": 25,
        "Gentle reminder": 0,
        "Well...": 0,
        "With the greatest respect, no.": 25,
    }
    pack = load_pack(HERE / "team.toml")
    assert {text: pack.check(text).score for text in scores} == scores


def test_its_trained_head_scores_as_it_did():
    pack = load_pack(HERE / "team-with-head.toml")
    assert pack.check("There is pizza for lunch.").score == 15
    assert pack.check("The printer is out of paper on floor 3.").score == 0
