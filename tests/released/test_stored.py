"""The files beside this one were made by release 0.1 (commit 8b4aa18). Never make them again."""

import csv
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.settings import data_folder
from core import load_pack
from tests.harness import GENERAL, words

HERE = Path(__file__).parent
THREAD = "1700000000.000100"


def rows(database, columns):
    with closing(sqlite3.connect(database)) as db:
        return {t: set(db.execute(f"SELECT {', '.join(c)} FROM {t}")) for t, c in columns.items()}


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
    with closing(sqlite3.connect(database)) as db:
        columns = {
            table: [column[1] for column in db.execute(f"PRAGMA table_info({table})")]
            for table in ("labels", "summaries", "shares")
        }
    before, link, ana = rows(database, columns), restore_thread(stand_in), stand_in.ana
    assert [len(each) for each in before.values()] == [9, 1, 2]

    async with stand_in.bot():
        assert rows(database, columns) == before
        card = words(await ana.run("/ratio"))
        assert "5 of 5 replies" in card and "2 : 1" in card and "edited" not in card
        assert "Updated" in words(await ana.press("post_summary"))
        assert "<@UBEN>: 50.0% agreement" in words(await ana.run(f"/ratio agreement {link}"))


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
