import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.counting.export import Row, to_csv


def exported(text):
    data = to_csv([Row("", "", text, "skip")])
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
