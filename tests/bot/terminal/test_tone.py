import sys
from dataclasses import replace
from pathlib import Path

import pytest

from core import Pack
from core.tone.result import WorkedExample

SPANISH = "Eres un idiota y no sabes hacer nada bien."


def test_a_sentence_that_was_not_read_is_named(tonecheck):
    text = f"The release went out this morning. {SPANISH}"
    assert f"Not read: “{SPANISH}”" in tonecheck("check", text).out
    [[start, end]] = tonecheck("check", "--json", text).records[0]["unread_spans"]
    assert text[start:end] == SPANISH
    assert tonecheck("check", "--json", "Hello").records[0]["unread_spans"] == []


def test_unread_messages_are_left_out_of_the_trend(tonecheck):
    out = tonecheck("check", "--conversation", *["Fine."] * 3, *[SPANISH] * 3).out
    assert "steady" in out and "leaves out 3 messages" in out
    assert "steady" not in tonecheck("check", "--conversation", *[SPANISH] * 3).out


def test_every_marked_place_is_quoted(tonecheck):
    out = tonecheck("check", "You idiot. Send it today, you moron.").out
    assert "idiot”" in out and "moron”" in out


@pytest.mark.parametrize("example", [WorkedExample("Anyone home?", "Could you reply?"), None])
def test_a_signal_with_no_fix_has_an_example(tonecheck, monkeypatch, example):
    def check(pack, text):
        [result] = pack.check_many([text])
        return replace(result, signals=(replace(result.signals[0], example=example, fair="Hm?"),))

    monkeypatch.setattr(Pack, "check", check)
    shown = "“Anyone home?” → “Could you reply?”" if example else "“Hm?”"
    label = "Someone else's example" if example else "A general example, not your text"
    assert f"{label}: {shown}" in tonecheck("check", "Are you even listening?").out
    [signal] = tonecheck("check", "--json", "Are you even listening?").records[0]["signals"]
    assert signal["example"] == (example and {"before": example[0], "after": example[1]})


@pytest.mark.parametrize("flags", [[], ["--json"], ["--conversation"]])
def test_a_long_file_shows_progress_only_on_a_terminal(tonecheck, monkeypatch, flags):
    Path("a.txt").write_text("Hello there\n" * 130)
    piped = tonecheck("check", "--file", "a.txt", *flags)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    watched = tonecheck("check", "--file", "a.txt", *flags)
    assert watched.out == piped.out and "Checking" not in piped.err
    assert "Checking… 128 done" in watched.err and watched.err.endswith("\x1b[K\r")


def test_progress_is_erased_before_each_row_on_the_same_screen(tonecheck, monkeypatch):
    Path("a.txt").write_text("Hello there\n" * 3)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr(sys, "stderr", sys.stdout)
    before_rows = tonecheck("check", "--file", "a.txt", "--json").out.split('{"text"')[:-1]
    assert len(before_rows) == 3
    assert all("Checking" in each and each.endswith("\x1b[K\r") for each in before_rows)
