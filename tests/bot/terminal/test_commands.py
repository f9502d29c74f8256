import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness import TONECHECK


def test_check_json(tonecheck):
    [record] = tonecheck("check", "--rules", "classic", "--json", stdin=b"Fine.\r\n").records
    signals = [(each["id"], each["weight"], each["matched"]) for each in record["signals"]]
    assert signals == [("short-period", 25, "Fine."), ("fine", 10, "Fine")]
    assert all(each["why"] and each["instead"] for each in record["signals"])
    expected = {"text": "Fine.", "rules": "classic", "score": 35, "verdict": "Passive-aggressive"}
    assert record.items() >= (expected | {"polarity": 0.42, "subjectivity": 0.5}).items()


def test_mood_json(tonecheck):
    [record] = tonecheck("mood", "not", "good", "--json").records
    assert "negated" in record.pop("cautions")[0]
    assert record == {
        "text": "not good",
        "verdict": "Positive",
        "positive": ["good"],
        "negative": [],
    }


def test_ratio_json(tonecheck):
    assert tonecheck("ratio", 60, 30, 10, "--json").records == [
        {
            "counts": {"positive": 60, "neutral": 30, "negative": 10, "skip": 0},
            "ratio": "6 : 1",
            "share": {"of_all": 60.0, "of_positive_and_negative": 85.7},
            "split": {"positive": 60.0, "neutral": 30.0, "negative": 10.0},
            "reasons": [],
        }
    ]
    [empty] = tonecheck("ratio", "--json", stdin=b"0 0 0").records
    assert (empty["ratio"], empty["split"], empty["share"]["of_all"]) == (None, None, None)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("check", "Fine."), "Passive-aggressive · 35/100"),
        (("mood", "not good"), "“good” is negated"),
        (("check", "See you on Monday"), "no all-clear"),
        (("check", "Eres un idiota"), "Cannot tell"),
        (("--version",), "tonecheck 0."),
        (("ratio",), "Nothing is counted yet"),
        (("ratio", "42"), "42 positive and no negative"),
        (("rules", "--rules", "British"), "greatest-respect"),
        (("check", "--conversation", "Hi", "Thanks", "Fine.", "K"), "rising from message 3"),
    ],
)
def test_for_people(tonecheck, arguments, said):
    assert said in tonecheck(*arguments).out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("check",), "nothing to read"),
        (("check", "--rules", "nope", "hi"), "no rules called “nope”"),
        (("check", "x" * 40_001), "limit is 40,000"),
        (("mood", "hi", "--file", "x.txt"), "not both"),
        (("mood", "--file", "missing.txt"), "missing.txt cannot be read"),
        (("ratio", "-3", "1", "1"), "“-3” is not a count"),
        (("check", "a.csv", "--column", "answer"), "--column needs a file"),
        (("mood", "--encoding", "klingon"), "“klingon” is not an encoding"),
        (("ratio", "1", "2", "3", "--by", "team"), "--by needs a file"),
        (("threads", "a.zip", "--thread", ""), "--thread is empty"),
        (("threads",), "Say which file"),
        (("forget",), "Say whose labels"),
        (("forget", "--user", "ana"), "not a member ID"),
        (("serve",), "Set SLACK_BOT_TOKEN to"),
    ],
)
def test_bad_input_is_one_line_on_standard_error(tonecheck, monkeypatch, arguments, said):
    monkeypatch.setattr("logging.root.handlers", [])
    status, out, err = tonecheck(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert said in err


def test_fail_above(tonecheck):
    lines = b"Fine.\nHello\n"
    statuses = [
        tonecheck("check", "--file", "-", "--fail-above", n, stdin=lines).status for n in (34, 35)
    ]
    assert statuses == [1, 0]


def test_a_conversation_in_json_keeps_one_object_a_message(tonecheck):
    records = tonecheck("check", "--conversation", "--json", stdin=b"Fine.\nFine.\nHi").records
    assert [(r["position"], r["score"], r["trend"], r["trend_from"]) for r in records] == [
        (n, score, "easing", 3) for n, score in enumerate((35, 35, 0), 1)
    ]


@pytest.mark.parametrize("command", ["check", "mood", "ratio"])
def test_peoples_text_cannot_drive_the_terminal(tonecheck, command):
    text = "[bold]bad\x1b]0;title\x07\x9b"
    outcomes = [tonecheck(command, text), tonecheck(command, "--file", "-", stdin=text.encode())]
    printed = "".join(outcome.out + outcome.err for outcome in outcomes)
    assert "[bold]" in printed and not set(printed) & set("\x1b\x07\x9b")


def test_settings_come_from_a_dot_env_file(tonecheck, monkeypatch):
    monkeypatch.delenv("TONECHECK_RULES")
    Path(".env").write_text("TONECHECK_RULES=classic\nPORT=oops\n", encoding="utf-8-sig")
    assert tonecheck("check", "--json", "ensure").records[0]["score"] == 8
    assert tonecheck("manifest").err == "Set PORT to a port number, such as 3000.\n"


def test_evaluate(tonecheck):
    Path("a.csv").write_text("label,text\n1,Fine.\n1,Hello\n1,sure\n0,fine\n0,Hi\n0,Hey\n0,Yo\n")
    [record] = tonecheck("evaluate", "a.csv", "--json").records
    assert [record["caught"][key]["percent"] for key in ("above_0", "above_20")] == [66.7, 33.3]
    assert record["false_alarms"]["above_0"] == {"hits": 1, "of": 4, "percent": 25.0}
    assert record["by_rule"][0] == {"id": "fine", "hits": 2, "right": 1, "precision": 50.0}
    assert "66.7% (2 of 3)" in tonecheck("evaluate", "a.csv").out
    errors = tonecheck("evaluate", "a.csv", "--errors", "--json").records[0]["errors"]
    assert [(each["text"], each["label"]) for each in errors] == [("Hello", 1), ("fine", 0)]
    assert "Hello" in tonecheck("evaluate", "a.csv", "--errors").out


def test_on_a_terminal_it_prompts_and_survives_bad_input():
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"2.5\n\n6 3 1\nquit\n")
    done = subprocess.run([*TONECHECK, "ratio"], stdin=terminal, capture_output=True, text=True)
    os.close(keyboard)
    os.close(terminal)
    assert done.stderr.count("ratio> ") == 4 and "“2.5” is not a count" in done.stderr
    assert "Ratio 6 : 1" in done.stdout


@pytest.mark.parametrize("arguments", [["--help"], ["mood", "good"], ["ratio", "1", "2", "3"]])
def test_light_commands_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "bot", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imports
    assert not any(heavy in imports for heavy in ("slack_bolt", "sqlalchemy", "textblob"))


def test_fixes_and_what_was_not_read(tonecheck):
    draft = "Per my last email, the report is due."
    [record] = tonecheck("check", "--json", draft).records
    [fix] = record["signals"][0]["fixes"]
    start, end = fix["span"]
    assert draft[:start] + fix["replacement"] + draft[end:] == "The report is due."
    assert record["read"] and "\nThe report is due.\n" in tonecheck("check", draft).out
    [quoted] = tonecheck("check", "--json", "> Fine.").records
    assert (quoted["read"], quoted["score"], quoted["verdict"]) == (False, 0, "Clean")
    assert "1 Cannot tell" in tonecheck("check", "--file", "-", stdin=b"`ls`\nHello there").out


def test_every_file_is_read_in_order_and_what_is_left_out_is_said(tonecheck):
    first = {"ts": "1700000001.000100", "thread_ts": "1700000001.000100", "text": "One"}
    Path("a.json").write_text(json.dumps([first, first | {"ts": "1700000002.0", "bot_id": "B1"}]))
    Path("b.txt").write_text("Two")
    outcome = tonecheck("mood", "--file", "b.txt", "--file", "a.json", "--json")
    assert [record["text"] for record in outcome.records] == ["Two", "One"]
    assert outcome.err == "Left out 1 message: 1 from bots.\n"
    assert tonecheck("threads", "a.json", "--json").records == [
        {"channel": "a", "ts": first["ts"], "date": "2023-11-14", "replies": 0, "opening": "One"}
    ]


def test_a_teams_failing_example_exits_with_1(tonecheck):
    rule = 'name = "Ping"\nweight = 5\nwhy = "w"\ninstead = "i"\nphrases = ["ping"]'
    Path("team.toml").write_text(f'format = 1\n[rules.ping]\n{rule}\nexamples = ["pong"]')
    status, out, _ = tonecheck("rules", "--test", "--rules", "team.toml")
    assert status == 1 and "ping: “pong” should fire" in out
