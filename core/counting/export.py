"""The CSV export: one row a comment, every cell opening as text."""

import csv
import io
import re
from collections.abc import Iterable
from typing import NamedTuple

# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_READ_AS_TEXT = re.compile(
    r"""[\t\r\n] | \s*[=+\-@＝＋－＠'\#]
    | \s*(?:true|false)\s*$
    | (?=\D*\d)(?:[\d\W]|[et]|[ap]m|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+)++$
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Row(NamedTuple):
    link: str
    time: str
    text: str
    label: str


def to_csv(rows: Iterable[Row]) -> bytes:
    """UTF-8 with a byte-order mark, which Excel needs to show accents and emoji."""
    out = io.StringIO()
    # Quoting all cells stops a semicolon or a tab in a comment from starting a new one.
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(Row._fields)
    writer.writerows([_as_text(cell) for cell in row] for row in rows)
    return out.getvalue().encode("utf-8-sig", errors="replace")


def _as_text(cell: str) -> str:
    return f"'{cell}" if _NOT_READ_AS_TEXT.match(cell) else cell
