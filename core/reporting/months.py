"""Months as people type them: `2026-11`, `last month`, `November`, `Nov 2026`."""

import re
from datetime import date
from typing import NamedTuple, Self

from core.errors import InputError
from core.wording import quoted

# Not from `calendar`, whose names follow the machine's locale.
_NAMES = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
_FILLERS = ("for", "in", "from", "of")
_AGO = {"this month": 0, "current month": 0, "last month": 1, "previous month": 1}


class Month(NamedTuple):
    year: int
    number: int

    @classmethod
    def of(cls, day: date) -> Self:
        return cls(day.year, day.month)

    @classmethod
    def parse(cls, text: str, today: date) -> Self:
        """Read a month. A name with no year is the latest such month that has begun."""
        words = [word for word in re.findall(r"[^\s,./–-]+", text.lower()) if word not in _FILLERS]
        if (ago := _AGO.get(" ".join(words))) is not None:
            year, index = divmod(today.year * 12 + today.month - 1 - ago, 12)
            return cls(year, index + 1)
        years = [word for word in words if re.fullmatch(r"20[0-9]{2}", word)]
        match years, [_number(word, bool(years)) for word in words if word not in years]:
            case [year_typed], [int(number)]:
                return cls(int(year_typed), number)
            case [], [int(number)]:
                return cls(today.year - (number > today.month), number)
        raise InputError(
            f"{quoted(text)} is not a month or a link to a message. "
            f"For a month, write {today:%Y-%m}, last month or {_NAMES[today.month - 1]}."
        )

    def __str__(self) -> str:
        return f"{_NAMES[self.number - 1]} {self.year}"


def _number(word: str, has_year: bool) -> int | None:
    if re.fullmatch(r"0?[1-9]|1[0-2]", word):
        return int(word) if has_year else None
    named = (n for n, name in enumerate(_NAMES, 1) if name.lower().startswith(word))
    return next(named, None) if len(word) > 2 else None
