"""The CSV export: one row a comment, every cell opening as text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

Cell = str | int | Decimal | date | None  # figures stay figures, for a spreadsheet to chart

SAMPLED = "sampled"  # the column that marks a random sample, with yes or no
AFTER_SAMPLE = "after_sample"  # the one that marks rows that are newer than the sample

# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_READ_AS_TEXT = re.compile(
    r"""[\t\r\n] | \s*[=+\-@＝＋－＠\#]
    | \s*(?:true|false)\s*$
    | (?!')(?=\D*\d)
      (?:[\d\W]|[et]|[ap]m|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+)++$
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MONTH = r"(?:\d\d?|[a-z]{3,9}\.?)"
_DATE = rf"""(?: \d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.\ ]{_MONTH}[-/.\ ](?:\d\d){{1,2}}
    | {_MONTH}\ \d\d?,?\ \d{{4}} )"""
_TIME = r"\d\d?:\d\d (?::\d\d(?:\.\d+)?)? (?:[ \u202f]?[ap]m)? (?:\ ?[+-]\d\d:?\d\d)?"
_NUMBER = r"""-?[$£€]? (?: (?:0|[1-9]\d{0,10})(?:[.,]\d{1,4})? | (?:0|[1-9]\d{0,2})[.,]\d{1,15}
    | [1-9]\d{0,2}(?:,\d{3}){1,3}(?:\.\d\d)? ) (?:\ ?[%€])?"""
# Numbers and dates that a spreadsheet converts without loss, unlike a long id or 007.
_SURVIVES = re.compile(
    rf"{_NUMBER} | {_DATE}(?:,?[ T]{_TIME})? | {_TIME} | true | false",
    re.VERBOSE | re.ASCII | re.IGNORECASE,
)


class ExportRow(NamedTuple):
    link: str
    time: str
    text: str
    label: str


class Kept(str):
    """A cell from the user's own file. If it is a plain number or date, it is not escaped."""


def to_csv(rows: Iterable[Sequence[Cell]], header: Sequence[str] = ExportRow._fields) -> bytes:
    """Write rows as UTF-8 with a byte-order mark, which Excel needs to show accents and emoji."""
    out = io.StringIO()
    # Quoting all cells stops a semicolon or a tab in a comment from starting a new one.
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerows([map(_as_text, header)] if header else [])
    writer.writerows(map(_as_text, row) for row in rows)
    return out.getvalue().encode("utf-8-sig", errors="replace")


def yes_or_no(is_in_sample: bool) -> str:
    return "yes" if is_in_sample else "no"


def is_yes(cell: str) -> bool:
    return cell.strip().lower() in ("yes", "true", "1")


def _as_text(cell: Cell) -> Cell:
    if not isinstance(cell, str) or (isinstance(cell, Kept) and _SURVIVES.fullmatch(cell)):
        return cell
    return f"'{cell}" if _NOT_READ_AS_TEXT.match(cell) else cell
