import csv
import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError
from core.files.reading import Files
from core.files.source import Choice

MESSAGES = ["Fine, café; 🎉", "Second"]
EXPORT = [
    {"text": "<@U1> has joined", "subtype": "channel_join"},
    {"text": MESSAGES[0], "ts": "1.0"},
    {"text": "Beep", "bot_id": "B1"},
    {"text": "", "files": []},
    {"text": MESSAGES[1]},
]


def read_messages(path, **choice):
    return list(Files([path], Choice(**choice)).messages())


def read_labels(path, **choice):
    return [row.label for row in Files([path], Choice(**choice)).labelled_rows()]


def read_examples(path):
    return [(example.text, example.should_flag) for example in Files([path]).examples()]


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
        ("a.csv", 'Survey,March\nid,text\n1,"Fine, café; 🎉"\n2,Second'),
        ("a.csv", 'Exported,2026-03-01\nauthor,text\nAna,"Fine, café; 🎉"\nBen,Second'),
        ("a.csv", "Text\tId\nFine, café; 🎉\t1\nSecond\n"),
        ("a.csv", "text\nFine, café; 🎉\nSecond\n"),
        ("a.csv", 'id, text\n1, "Fine, café; 🎉"\n2, Second\n'),
        ("a.jsonl", '{"Text": "Fine, café; 🎉"}\r\n\r\n{"text": "Second", "n": 2}'),
        ("a.json", json.dumps(EXPORT, indent=2, ensure_ascii=False)),
    ],
)
def test_files_as_people_save_them(name, content, encoding):
    assert read_messages(saved(name, content, encoding)) == MESSAGES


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
    with pytest.raises(InputError, match=r"Save it again as UTF-8.*--encoding"):
        read_messages(saved(name, content, encoding))
    assert read_messages(Path(name), encoding=encoding)[0].startswith("café")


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
        ("a.xls", "x", "not a kind of file"),
        ("a.xlsx", "x", "damaged or misnamed"),
        ("a.csv", "", "it is empty"),
        ("a.csv", 'id,text\n1,"Later\n2,Thanks\n3,It is 27"', "line 2: its quotation marks"),
        pytest.param(
            "a.csv", 'id,text\n1,"' + ("x" * 999 + "\n") * 2_001, "line 2: a row may", id="row"
        ),
        pytest.param("a.txt", "ok\n" + "x" * 40_001, "line 2: .* limit is 40,000", id="long"),
        pytest.param("a.txt", "x" * 3_000_000, "line 1: .* 40,000", id="endless"),
    ],
)
def test_a_bad_file_names_the_place_and_the_cause(name, content, complaint):
    with pytest.raises(InputError, match=f"^{name}, .*{complaint}"):
        read_messages(saved(name, content))


def test_labels():
    assert read_labels(saved("a.csv", "n;Label\n1; POSITIVE\n2;\n3;skip")) == [
        "positive",
        None,
        "skip",
    ]
    with pytest.raises(InputError, match="line 2: “happy” is not a label"):
        read_labels(saved("a.csv", "label\nhappy"))
    assert read_examples(saved("a.csv", "text,label\nx,TRUE\ny,0.0")) == [
        ("x", True),
        ("y", False),
    ]
    with pytest.raises(InputError, match="line 2: the label “2” is not 1 or 0"):
        read_examples(saved("a.csv", "text,label\nx,2"))


@given(st.lists(st.text('ab ,;\t"\né').filter(str.strip), max_size=5), st.sampled_from(",;\t"))
def test_whatever_a_spreadsheet_writes_reads_back(texts, delimiter):
    with Path("a.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=delimiter).writerows([("n", "text"), *enumerate(texts)])
    assert read_messages(Path("a.csv")) == texts


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("id,answer,type\n1,Design,dropdown\n2,No.,text\n3,Sales,dropdown", "“id”, “answer”"),
        ("answer,type\nNo.,text\nYes,text", "“answer” and “type”"),
        ("answer,score\nGood,5\ntext,none\nBad,1", "“answer” and “score”"),
        (",answer,type\n0,No.,text\n1,Yes,text", "“answer” and “type”"),
        (",answer,type\n2024,No.,text\n2025,Yes,text", "“answer” and “type”"),
        ("answer,type\nYes,list\n\n7,text\nNo,list", "“answer” and “type”"),
        ('id,answer\n1,"Plain\ntext\nplease"\n2,No', "“id” and “answer”"),
        ("id;answer\n1;Call,text,or write\n2;No\n3;Yes", "“id” and “answer”"),
        ("Name:,answer,Type:\nAna,No.,text\nBen,Yes,list", "“Name:”"),
        ("answer\nNo\nYes\nCall, text, or write\nOk, go", "“answer”"),
        ("answer\nEmail\nText\nFine, thanks", "“answer”"),
        ("Survey,,\n,,\nid,when,answer\n1,today,No", "“id”, “when”"),
    ],
)
def test_a_data_row_is_never_the_header_and_the_refusal_lists_the_columns(content, columns):
    with pytest.raises(InputError, match=f"Its columns are {columns}.*--column NAME"):
        read_messages(saved("a.csv", content))
    assert read_messages(Path("a.csv"), column="Answer")


QUALTRICS = 'StartDate,EndDate,Q1\nStart Date,End Date,"Any\ncomments?"\n'
IMPORT_IDS = '"{""ImportId"":""startDate""}",,"{""ImportId"":""QID1_TEXT""}"\n'
MONKEY = "Respondent ID,Why?,\n,Response,Other (please specify)\n"


@pytest.mark.parametrize(
    ("top", "column"),
    [
        (QUALTRICS + IMPORT_IDS, "q1"),
        (QUALTRICS + IMPORT_IDS, "Any comments?"),
        (QUALTRICS, "Q1"),
        (MONKEY, "Other (please specify)"),
        ("ID,Team,Why?\n,Response,Open-Ended Response\n", "Why?"),
        ('Timestamp,Team,"What’s wrong,\nif anything? "\n', "what's wrong, if anything?"),
        ("Timestamp,Why?,Why?\n", "Why?#2"),
        ("Feedback,,\nid,team,Feedback\n", "Feedback"),
        ("Staff survey,March\nTeam,2024,2025\n", "2025"),
        ("Staff survey,March\n\nTeam,2025/26,Why?\n", "Why?"),
        ("Exported by,Ana\nOn,Monday\nid,team,Content\n", "content"),
    ],
)
def test_survey_tools_headers(top, column):
    content = f"{top}1,Sales,Fine.\n2,Design,\n3,Sales,Good\n"
    assert read_messages(saved("a.csv", content), column=column) == ["Fine.", "Good"]


def test_a_header_over_two_rows_as_a_sheet_with_merged_cells_saves_it():
    files = Files([saved("a.csv", "team,Answer,\n,text,label\nSales,Good,positive")])
    assert [row[:2] for row in files.labelled_rows("team")] == [("Sales", "positive")]


@pytest.mark.parametrize("blank", ["", ",,"])
def test_a_flood_of_blank_lines_is_refused(blank, monkeypatch):
    monkeypatch.setattr("core.files.source.MOST_ROWS", 10)
    assert len(read_messages(saved("a.csv", "text,a,b\n" + f"x,,\n{blank}\n" * 50))) == 50
    with pytest.raises(InputError, match="line 13: blank lines"):
        read_messages(saved("a.csv", "text,a,b\n" + f"{blank}\n" * 50))


def test_an_answer_that_repeats_the_header_is_still_an_answer():
    texts = ["Call, text, or write", "Well, yes, do"]
    assert read_messages(saved("a.csv", "\n".join(["text", *texts]))) == texts
    assert read_messages(saved("a.csv", "Email,Phone,text\nEmail,Phone,Both")) == ["Both"]


def test_a_tsv_may_have_no_quoting_or_a_spreadsheets():
    texts = ['"Later, you said', "Thanks", 'My screen is 27"', '"Great" work', '"Never closed']
    content = "label\ttext\n" + "".join(f"neutral\t{text}\n" for text in texts)
    assert read_messages(saved("a.tsv", content)) == texts
    assert read_messages(saved("a.tsv", 'id\ttext\n1\t"Two\nlines"')) == ["Two\nlines"]


def test_lines_joined_in_a_lone_column_are_mentioned():
    files = Files([saved("a.csv", 'text\n"Later\nIt is 27"')])
    assert len(list(files.messages())) == 1
    assert "quotation marks" in next(iter(files.notes))


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_labels_in_lists_or_missing(name):
    rows = [{"id": 0}, {"label": ["positive"]}, {"id": 2, "label": []}, {"Label": "negative"}]
    content = json.dumps(rows) if name == "a.json" else "\n".join(map(json.dumps, rows))
    assert read_labels(saved(name, content)) == [None, "positive", None, "negative"]
    with pytest.raises(InputError, match=r"no “mood” key.*“id” and “label”.*--label-column"):
        read_labels(Path(name), label_column="mood")


def read_reasons(path, **choice):
    return [row.reason for row in Files([path], Choice(**choice)).labelled_rows()]


def test_a_labelled_row_carries_its_reason():
    path = saved("a.csv", "label,Reason,why\nnegative, Commute ,Pay\nnegative,'=1,\npositive")
    assert read_reasons(path) == ["Commute", "=1", ""]
    assert read_reasons(path, reason_column="why") == ["Pay", "", ""]
    assert read_reasons(saved("a.csv", "label\nnegative")) == [""]
    assert read_reasons(saved("a.csv", "label,reason\nnegative,Cafe\u0301")) == ["Café"]
    lines = '{"label": "positive"}\n{"label": "negative", "reason": ["Commute"]}'
    assert read_reasons(saved("a.jsonl", lines)) == ["", "Commute"]


def test_comments_in_a_column_named_reason_are_not_reasons():
    path = saved("a.csv", "reason,label\nIt is too far for me,negative")
    assert read_reasons(path, column="reason") == [""]


@pytest.mark.parametrize(
    ("column", "complaint"), [("why", "“why”.*--reason-column NAME"), ("author", "names people")]
)
def test_a_named_reason_column_must_exist_and_name_nobody(column, complaint):
    with pytest.raises(InputError, match=complaint):
        read_reasons(saved("a.csv", "label,author\nnegative,Ana"), reason_column=column)


def test_rows_newer_than_a_sample_are_marked_and_read_back():
    def exported(path, newer):
        rows = (
            Files([path])
            .whole()
            .labelled([(None, True), (None, False)], is_a_sample=True, newer=newer)
        )
        saved("b.csv", "\n".join(map(",".join, rows)))
        return [row.is_newer for row in Files([Path("b.csv")]).labelled_rows()]

    assert exported(saved("a.csv", "text\nOld\nNew"), newer=[1]) == [False, True]
    assert exported(Path("b.csv"), newer=[]) == [False, False]


def test_two_labels_on_a_row_are_not_one():
    with pytest.raises(InputError, match=r"line 1: .* is not a label"):
        read_labels(saved("a.jsonl", '{"label": ["positive", "negative"]}'))


def test_examples_pass_over_empty_and_unlabelled_rows_and_say_so():
    files = Files([saved("a.csv", "text,label,thread\nFine.,1,a\n,1,a\n ,0,b\nHi,,b\n,,")])
    assert list(files.examples("thread")) == [("Fine.", True, ("a",))]
    assert list(files.notes) == ["Left out 3 messages: 2 empty and 1 unlabelled."]


PIECES = st.sampled_from([*',;\t"\n\r\x00 1{}[]:é', "text", "label", '"text"', '{"text":', "null"])


@settings(max_examples=50)
@given(st.lists(PIECES, max_size=30).map("".join), st.sampled_from(["csv", "jsonl", "json"]))
def test_any_file_is_read_or_refused_in_a_sentence(content, ending):
    files = Files([saved(f"a.{ending}", content)])
    for reading in (files.messages, files.labelled_rows, lambda: files.whole().comments):
        with suppress(InputError):
            assert all(each is not None for each in reading())
