import csv
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.terminal.files import read_examples, read_labels, read_messages
from core import InputError

MESSAGES = ["Fine, café; 🎉", "Second"]
EXPORT = [
    {"text": "<@U1> has joined", "subtype": "channel_join"},
    {"text": MESSAGES[0], "ts": "1.0"},
    {"text": "Beep", "bot_id": "B1"},
    {"text": "", "files": []},
    {"text": MESSAGES[1]},
]


def saved(name, content, encoding="utf-8"):
    Path(name).write_bytes(content.encode(encoding))
    return Path(name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Fine, café; 🎉\r\n\r\n  \r\nSecond"),
        ("A.TXT", "Fine, café; 🎉\rSecond\r"),
        ("a.csv", 'id,text\r\n1,"Fine, café; 🎉"\r\n,\r\n\r\n2,Second,,\r\n'),
        ("a.csv", 'sep=;\nSurvey, March;\n\nId; TEXT \n1;"Fine, café; 🎉"\n;\n2;Second\n'),
        ("a.csv", "Text\tId\nFine, café; 🎉\t1\nSecond\n"),
        ("a.csv", "text\nFine, café; 🎉\nSecond\n"),
        ("a.csv", 'id, text\n1, "Fine, café; 🎉"\n2, Second\n'),
        ("a.jsonl", '{"Text": "Fine, café; 🎉"}\r\n\r\n{"text": "Second", "n": 2}'),
        ("a.json", json.dumps(EXPORT, indent=2, ensure_ascii=False)),
    ],
)
def test_files_as_people_save_them(name, content, encoding):
    assert list(read_messages(saved(name, content, encoding))) == MESSAGES


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "café x"),
        ("a.csv", "text\ncafé x"),
        ("a.jsonl", '{"text": "café"}'),
        ("a.json", '[{"text": "café"}]'),
    ],
)
def test_another_encoding_is_told_how_to_save(name, content, encoding):
    with pytest.raises(InputError, match="Save it again as UTF-8"):
        list(read_messages(saved(name, content, encoding)))


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.csv", "id,body\n1,x", "no header row names “text”"),
        ("a.csv", "text,Text\nx,y", "line 1: two columns"),
        ("a.csv", "id,text\n1,ok\n2,one, two", "line 3: there are more cells"),
        ("a.csv", 'id,text\n1,"open\n2,x', "line 2: its quotation marks"),
        ("a.jsonl", '{"text": "x"}\n{oops', "line 2: it is not JSON"),
        ("a.jsonl", '{"body": "x"}', "line 1: there is no “text” key"),
        ("a.jsonl", '{"text": [5]}', "is not text"),
        ("a.json", '{"text": "x"}', "a list of messages"),
        ("a.json", '[{"text": "x"', "as JSON"),
        ("a.xlsx", "x", "not a kind of file"),
        pytest.param("a.txt", "ok\n" + "x" * 40_001, "line 2: .* limit is 40,000", id="long"),
        pytest.param("a.txt", "x" * 3_000_000, "line 1: .* 40,000", id="endless"),
    ],
)
def test_a_bad_file_names_the_place_and_the_cause(name, content, complaint):
    with pytest.raises(InputError, match=f"^{name}, .*{complaint}"):
        list(read_messages(saved(name, content)))


def test_labels():
    assert list(read_labels(saved("a.csv", "n;Label\n1; POSITIVE\n2;\n3;skip"))) == [
        "positive",
        None,
        "skip",
    ]
    with pytest.raises(InputError, match="line 2: “happy” is not a label"):
        list(read_labels(saved("a.csv", "label\nhappy")))
    assert list(read_examples(saved("a.csv", "text,label\nx,TRUE\ny,0.0"))) == [
        ("x", True),
        ("y", False),
    ]
    with pytest.raises(InputError, match="line 2: the label “2” is not 1 or 0"):
        list(read_examples(saved("a.csv", "text,label\nx,2")))


@given(st.lists(st.text('ab ,;\t"\né').filter(str.strip), max_size=5), st.sampled_from(",;\t"))
def test_whatever_a_spreadsheet_writes_reads_back(texts, delimiter):
    with Path("a.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=delimiter).writerows([("n", "text"), *enumerate(texts)])
    assert list(read_messages(Path("a.csv"))) == texts
