from datetime import date

import pytest

from core import InputError
from core.reporting.months import Month

TODAY = date(2027, 1, 15)


@pytest.mark.parametrize(
    ("typed", "month"),
    [
        *((each, "November 2026") for each in ("2026-11", "November", "nov 2026", "for 11/2026")),
        ("2026–12", "December 2026"),
        ("Last  Month", "December 2026"),
        ("this month", "January 2027"),
        ("january", "January 2027"),
        ("Sept. 2020", "September 2020"),
    ],
)
def test_months_as_people_type_them(typed, month):
    assert str(Month.parse(typed, TODAY)) == month


@pytest.mark.parametrize("typed", ["2026-13", "2026", "11", "2026-11-03", "ma", "May June", "x"])
def test_anything_else_is_quoted_back(typed):
    with pytest.raises(InputError, match=f"“{typed}” is not a month"):
        Month.parse(typed, TODAY)
