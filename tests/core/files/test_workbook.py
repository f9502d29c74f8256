from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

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


def test_cells_read_as_a_person_sees_them():
    values = ["One_x000D_\ntwo", 7, 0.1 + 0.2, True, datetime(2024, 3, 1), None, "é🎉"]
    saved(Answers=[["Survey"], [], [None, "id", "Text"], *([None, 1, each] for each in values)])
    assert messages() == ["One\ntwo", "7", "0.3", "TRUE", "2024-03-01", "é🎉"]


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
