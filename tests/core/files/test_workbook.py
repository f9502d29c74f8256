import re
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.worksheet.table import Table

from core import InputError
from core.files.reading import Files
from core.files.source import Choice

PATH = Path("a.xlsx")
SHEET = "xl/worksheets/sheet1.xml"


def saved(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(PATH)


def altered(part, change):
    with ZipFile(PATH) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert change(parts[part]) != parts[part]
    with ZipFile(PATH, "w", ZIP_DEFLATED) as archive:
        for name, content in (parts | {part: change(parts[part])}).items():
            archive.writestr(name, content)


def messages(**choice):
    return list(Files([PATH], Choice(**choice)).messages())


@contextmanager
def edited(rows):
    saved(Answers=rows)
    book = load_workbook(PATH)
    yield book.active
    book.save(PATH)


def merged(rows, *ranges):
    with edited(rows) as sheet:
        for cells in ranges:
            sheet.merge_cells(cells)


def labels(by=None):
    """Each row's group and label, and what the reader remarked on."""
    files = Files([PATH])
    return [row[:2] for row in files.labelled_rows(by)], " ".join(files.notes)


def test_cells_read_as_a_person_sees_them():
    values = ["One_x000D_\ntwo", 7, 0.1 + 0.2, True, datetime(2024, 3, 1), None, "é🎉"]
    saved(Answers=[["Survey"], [], [None, "id", "Text"], *([None, 1, each] for each in values)])
    assert messages() == ["One\ntwo", "7", "0.3", "TRUE", "2024-03-01", "é🎉"]


def test_an_emoji_written_as_two_halves_is_one_character():
    saved(Answers=[["text"], ["Sure _xD83D__xDE44_"], ["Half _xD83D_"]])
    assert messages() == ["Sure 🙄", "Half \ufffd"]


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"</fills>", b"<fill/></fills>"), (b'<xf numFmtId="164"', b'<xf numFmtId="31"')],
)
def test_a_date_is_a_date_whatever_else_the_styles_hold(old, new):
    saved(Answers=[["text"], [datetime(2026, 3, 4, 9, 30)]])
    altered("xl/styles.xml", lambda xml: xml.replace(old, new))
    assert messages() == ["2026-03-04 09:30:00"]


def test_dates_that_count_from_1904_as_old_macs_did():
    with edited([["text"], [datetime(2026, 3, 4)]]) as sheet:
        sheet.parent.epoch = datetime(1904, 1, 1)
    assert messages() == ["2026-03-04"]


def test_a_merged_team_or_label_applies_to_each_of_its_rows_and_no_others():
    rows = [["A", "a", "positive"], [None, "b"], [None, "c", "neutral"], [None, "d"]]
    merged([["team", "text", "label"], *rows], "A2:A4", "C2:C3")
    expected = [("A", "positive"), ("A", "positive"), ("A", "neutral"), ("", None)]
    assert labels("team") == (expected, "")


def test_rows_with_nothing_but_a_merged_label_are_mentioned():
    merged([["team", "label"], ["Sales", "positive"], [], [], ["Ops", "negative"]], "B2:B4")
    rows, remarks = labels()
    assert len(rows) == 2 and "Left out 2 rows with nothing but a label" in remarks


def test_a_duration_is_written_in_hours():
    saved(Answers=[["text"], [timedelta(hours=36, seconds=5)], [timedelta(minutes=-90)]])
    assert messages() == ["36:00:05", "-1:30:00"]


def test_empty_cells_keep_their_place_and_are_never_converted(monkeypatch):
    saved(Answers=[["id", None, None, "text"]])
    row = b'<row><c r="B2"/><c/><c><v>7</v></c></row>' + b"<row><c/><c/></row>" * 50
    altered(SHEET, lambda xml: xml.replace(b"</sheetData>", row + b"</sheetData>"))
    converted, parse = [], WorkSheetParser.parse_cell
    monkeypatch.setattr(WorkSheetParser, "parse_cell", lambda *a: converted.append(a) or parse(*a))
    assert messages() == ["7"] and len(converted) == 3


def test_a_merged_text_is_one_comment():
    rows = [["a", "positive", "pay"], [None, None, "hours"], ["b", "negative"], []]
    merged([["text", "label", "topic"], *rows], "A2:A3", "B2:B3", "A4:A5", "B4:B5")
    assert messages() == ["a", "b"]
    assert [label for _, label in labels()[0]] == ["positive", "negative"]


@pytest.mark.parametrize(
    ("top", "ranges"),
    [
        ([["team", "Answer"], [None, "text", "label"]], ["A1:A2", "B1:C1"]),
        ([["team", "text", "label"], [None, "in full"]], ["A1:A2", "C1:C2"]),
        ([["Survey"], [], ["team", "May"], [None, "Q1"], [None, "text", "label"]], ["A3:A5"]),
        ([["Survey"], [], ["team", "text", "label"]], ["A1:C2"]),
    ],
)
def test_a_header_with_merged_cells(top, ranges):
    merged([*top, ["Sales", "a", "positive"], [None, "b", "negative"]], *ranges)
    rows, notes = labels("team")
    assert rows == [("Sales", "positive"), ("", "negative")]
    assert (f"to {len(top)} of a.xlsx as its header" in notes) == (top[-1][0] is None)
    assert messages() == ["a", "b"]


@pytest.mark.parametrize("cells", ["A1:A2", "A1:A3", "A1:A4"])
def test_a_note_merged_down_the_side_hides_no_rows(cells):
    merged([["Please be honest", "text"], *([None, each] for each in "abc")], cells)
    assert messages() == ["a", "b", "c"]


def test_hidden_rows_are_read_and_mentioned():
    with edited([["label"], ["positive"], ["negative"], ["neutral"]]) as sheet:
        for number in (3, 4, 9):
            sheet.row_dimensions[number].hidden = True
    rows, notes = labels()
    assert len(rows) == 3 and notes.startswith("a.xlsx has 2 hidden rows")


def test_a_total_row_is_left_out_and_mentioned():
    with edited([["text", "label"], ["a", "positive"], ["Total", 1], ["b", "skip"]]) as sheet:
        sheet.add_table(Table(displayName="Answers", ref="A1:B3", totalsRowCount=1))
    assert labels() == (
        [("", "positive"), ("", "skip")],
        "Left out the Total Row of a.xlsx, row 3.",
    )
    assert messages() == ["a", "b"]


def test_the_total_row_of_a_table_alongside_takes_no_answer_with_it():
    with edited([["text", None, "n"], ["a", None, 1], ["b", None, 1]]) as sheet:
        sheet.add_table(Table(displayName="Figures", ref="C1:C3", totalsRowCount=1))
    assert messages() == ["a", "b"]


def test_a_zero_that_a_spreadsheet_calculated_is_a_value():
    saved(Answers=[["text", "label"], ["a", "=1-1"]])
    altered(SHEET, lambda xml: re.sub(rb"</f><v ?(/|></v)>", b"</f><v>0</v>", xml))
    altered("xl/workbook.xml", lambda xml: xml.replace(b' fullCalcOnLoad="1"', b""))
    assert list(Files([PATH]).examples()) == [("a", False, ())]


@pytest.mark.parametrize(
    ("cell", "label", "is_unsaved"),
    [
        (b'<c r="B2"><f>X</f></c>', None, True),
        (b'<c r="B2"><f>X</f><v/></c>', None, True),
        (b'<c r="B2"><f>X</f><v>0</v></c>', None, True),
        (b'<c r="B2" t="str"><f>X</f><v/></c>', None, False),
        (b'<c r="B2" t="str"><f>X</f><v>skip</v></c>', "skip", False),
    ],
)
def test_a_formula_with_no_saved_value_is_mentioned(cell, label, is_unsaved):
    saved(Answers=[["text", "label"], ["a", "=Y"]])
    altered(SHEET, lambda xml: re.sub(rb'<c r="B2".*?</c>', cell, xml))
    rows, notes = labels()
    assert rows == [("", label)]
    assert ("1 formula with no saved value, starting at B2" in notes) == is_unsaved


@settings(max_examples=10)
@given(st.permutations(range(4)))
def test_rows_and_cells_are_read_in_order_however_they_are_stored(order):
    saved(Answers=[["id", "text"], [1, "a"], [2, "b"], [3, "c"]])

    def shuffled(xml):
        xml = re.sub(rb'(<c r="A.*?</c>)(<c r="B.*?</c>)', rb"\2\1", xml)
        rows = re.findall(rb"<row .*?</row>", xml)
        return xml.replace(b"".join(rows), b"".join(rows[at] for at in order))

    altered(SHEET, shuffled)
    assert messages() == ["a", "b", "c"]


def test_strict_open_xml_is_named():
    saved(Answers=[["text"], ["a"]])
    usual, strict = (
        b"schemas.openxmlformats.org/spreadsheetml/2006",
        b"purl.oclc.org/ooxml/spreadsheetml",
    )
    altered("xl/workbook.xml", lambda xml: xml.replace(usual, strict))
    with pytest.raises(InputError, match=r"Strict Open XML.*Save As"):
        messages()


@pytest.mark.parametrize(
    ("rows", "after", "limit"),
    [
        (b"<row>" + b"<c/>" * 16_385 + b"</row>", b"", "a row may have 16,384 cells"),
        (b'<row r="1048577"/>', b"", "a sheet may have 1,048,576 rows"),
        (b"<row/>" * 9, b'<mergeCell ref="XFD2:XFD9"/>', "span 50,000 cells"),
        (b'<row><c r="XFD1"><v>1</v></c></row>' * 9, b"", "span 50,000 cells"),
    ],
    ids=["cells", "rows", "merged", "spread"],
)
def test_a_sheet_past_a_limit_is_refused(rows, after, limit, monkeypatch):
    monkeypatch.setattr("core.files.sheet._MOST_CELLS", 50_000)
    saved(Answers=[["text"], ["a"]])
    altered(SHEET, lambda xml: xml.replace(b"</sheetData>", rows + b"</sheetData>" + after))
    with pytest.raises(InputError, match=limit):
        messages()


def test_a_column_still_to_be_filled_does_not_hide_the_header():
    saved(Answers=[["Survey"], ["text", "label"], ["a"], ["b"]])
    assert messages() == ["a", "b"]


def test_the_first_sheet_with_the_column_is_read_and_named():
    saved(
        Hidden=[["text"], ["h"]], Notes=[["Read me"]], May=[["text"], ["m"]], June=[["text"], ["j"]]
    )
    files = Files([PATH])
    assert (list(files.messages()), messages(sheet="june")) == (["m"], ["j"])
    assert list(files.notes) == [
        "Read the sheet “May”. --sheet chooses another: “Notes” and “June”."
    ]
    with pytest.raises(InputError, match=r"none is named “July”.*“May” and “June”"):
        messages(sheet="July")


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        (SHEET, b'ref="A1:A3"', b'ref="A1"'),
        (SHEET, b'ref="A1:A3"', b'ref="A1:XFD1048576"'),
        (SHEET, b"</sheetData>", b'<row r="9000"><c r="XFD9000"><v>1</v></c></row></sheetData>'),
        ("xl/styles.xml", b"</fills>", b"<fill/></fills>"),
        ("docProps/core.xml", b"</dcterms:created>", b"+never</dcterms:created>x<"),
    ],
)
def test_other_programs_habits(part, old, new):
    saved(Answers=[["text"], ["a"], ["b"]])
    altered(part, lambda xml: xml.replace(old, new))
    assert messages() == ["a", "b"]


def test_a_bomb_is_refused_unopened():
    saved(Answers=[["text"], ["a"]])
    altered(SHEET, lambda xml: xml + b" " * 21_000_000)
    with pytest.raises(InputError, match="too large, at 21 MB"):
        messages()


@settings(max_examples=15)
@given(st.sampled_from([SHEET, "xl/workbook.xml", "[Content_Types].xml"]), st.integers(1, 300))
def test_a_damaged_part_is_refused_in_a_sentence(part, cut):
    saved(Answers=[["text"], ["a"]])
    altered(part, lambda xml: xml[:-cut])
    with pytest.raises(InputError, match=r"^a\.xlsx, as a workbook"):
        messages()
