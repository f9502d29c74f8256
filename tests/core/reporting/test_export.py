import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.reporting.export import ExportRow, Kept, to_csv


def exported(text):
    data = to_csv([ExportRow("", "", text, "skip")])
    assert data.startswith(b"\xef\xbb\xbf")
    [row] = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    return row["text"]


@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        "+1",
        "-x",
        "@a",
        "\tx",
        "\rx",
        " =x",
        "1700000000.000100",
        "007",
        "1/2",
        "1e5",
        "TRUE",
        "3 Mar",
    ],
)
def test_a_spreadsheet_is_told_that_it_is_text(text):
    assert exported(text) == f"'{text}"


@pytest.mark.parametrize(
    "text", ["a|b", "café 🎉", 'say "hi", twice\nor; more', "2 reasons", "2026-12-25 10:00 UTC"]
)
def test_other_text_is_untouched(text):
    assert exported(text) == text


@given(st.text())
def test_nothing_is_lost_and_nothing_is_a_formula(text):
    cell = exported(text)
    assert cell in (text, f"'{text}") and exported(cell) == cell
    assert not cell.startswith(("=", "+", "-", "@", "\t", "\r"))


DATES = ["3/4/2026 9:30:00", "04.03.26", "2026/03/04", "4-Mar-26", "Mar 4, 2026, 9:30 PM"]
TIMES = ["9:30", "2026-03-04T09:30:00.250+01:00", "2026-03-04 09:30:00.250000"]
NUMBERS = ["-3", "4,5", "0.333333333333333", "1,200,000.50", "12%", "$5.00", "true"]


@pytest.mark.parametrize("cell", DATES + TIMES + NUMBERS)
def test_a_files_own_dates_and_numbers_come_back_as_they_were(cell):
    assert exported(Kept(cell)) == cell


@pytest.mark.parametrize(
    "cell", ["007", "1700000000.000100", "123456789012", "1e5", "1/2", "-2+3", "+441234", "=1"]
)
def test_a_files_own_cell_is_still_guarded_where_it_would_be_run_or_altered(cell):
    assert exported(Kept(cell)) == f"'{cell}"
