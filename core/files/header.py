"""Find a table's header among titles, survey tools' extra rows and data."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median_low
from typing import Any, NamedTuple

from core.errors import InputError
from core.files.source import Choice
from core.wording import listed, quoted

HEAD = 110  # rows to look at: a header may have 99 above it

_MOST_LISTED = 100
_PLAINLY_NAMES = {"id", "label"}
# A name, and what stands under it in a workbook from Qualtrics or any file from SurveyMonkey.
_SECOND_ROWS = {("startdate", "startdate"), ("responseid", "responseid"), ("respondentid", "")}
_FIGURE = re.compile(r"\s*[-+]?\d[\d\s.,:/TZ+-]*")
_YEAR = re.compile(r"\s*(?:19|20)\d\d(?:[-/](?:\d\d){1,2})?\s*")  # or 2025/26, or 2025-03

Cells = Sequence[str]


class FileRow(NamedTuple):
    where: str  # for error messages, such as "line 7"
    cells: Sequence[Any]

    def at(self, position: int | None) -> Any:
        return None if position is None or position >= len(self.cells) else self.cells[position]


@dataclass(frozen=True)
class Header:
    """The column names, any title rows `above` them, and any further header rows `below`."""

    names: list[str]
    above: Sequence[Cells] = ()
    below: Sequence[Cells] = ()

    @property
    def height(self) -> int:
        return len(self.above) + 1 + len(self.below)

    @property
    def is_padded(self) -> bool:
        """Whether spaces follow the separators, as in `id, text` or in an ordinary sentence."""
        return any(name.startswith(" ") for name in self.names)

    def headings(self, position: int | None) -> list[str]:
        rows = (FileRow("", cells) for cells in (self.names, *self.below))
        return [heading for row in rows if (heading := row.at(position))]

    def positions(self, name: str) -> list[int]:
        """Find the columns with this name in any header row. `NAME#2` picks the second."""
        columns = zip_longest(self.names, *self.below, fillvalue="")
        wanted = folded(name)
        if found := [at for at, column in enumerate(columns) if wanted in map(folded, column)]:
            return found
        if turn := re.fullmatch(r"(.+)#([1-9]\d{0,4})", name):
            return self.positions(turn[1])[int(turn[2]) - 1 :][:1]
        return []

    def position(self, name: str) -> int:
        """Find the one column with this name, which must exist."""
        first, *others = self.positions(name)
        if others:
            raise InputError(
                f"line {len(self.above) + 1}: two columns or more are named {quoted(name)}. "
                f"Rename one, or choose by number: {quoted(name + '#2', 200)} is the second."
            )
        return first


class FileTable(NamedTuple):
    header: Header
    rows: Iterator[FileRow]


def folded(name: str) -> str:
    """Normalise a name for comparison: its letter case, spacing and apostrophes."""
    plain = unicodedata.normalize("NFKC", name).replace("’", "'").casefold()
    return " ".join(plain.split()).strip("\"'")


def find_header(
    head: Sequence[Cells], wanted: Sequence[str], merged_under: Sequence[int] = ()
) -> Header | None:
    """Find the first row that names every wanted column and does not look like data.

    `merged_under` gives, for each row of a workbook, how many more its merged cells join to it.
    """
    lone = None
    for at, row in enumerate(head):
        header = _header_at(head, at, merged_under[at] if merged_under else 0)
        if not (_filled(row) and all(map(header.positions, wanted))) or _is_data(head, at):
            continue
        if _filled(row) == 1:
            lone = lone or header  # it may yet prove to be a title that repeats a column's name
        elif not lone or (any(map(_filled, head[at + 1 :])) and not header.is_padded):
            return header
    return lone or _split_header(head, wanted)


def _split_header(head: Sequence[Cells], wanted: Sequence[str]) -> Header | None:
    """Find names spread over two rows, as a CSV saved from a sheet with merged cells has them."""
    for at, (upper, lower) in enumerate(pairwise(head)):
        header = Header(list(upper), head[:at], [lower])
        if not all(map(header.positions, wanted)) or _is_data(head, at):
            continue
        in_upper = [n for name in wanted for n in Header(header.names).positions(name)]
        if in_upper and not any(_filled(lower[n : n + 1]) for n in in_upper):
            return header
    return None


def no_such_column(head: Sequence[Cells], wanted: Sequence[str], choice: Choice) -> InputError:
    """Build the error for a missing column. It lists the row that is likeliest to be the header."""
    if not (widths := [width for width in map(_filled, head) if width]):
        return InputError("as a table: it is empty.")
    usual = median_low(widths)
    at = next(at for at, row in enumerate(head) if _filled(row) >= usual)
    if at and _filled(head[at - 1]) > 1 and any(map(_FIGURE.fullmatch, head[at])):
        at -= 1  # a header with gaps
    header = _header_at(head, at)
    missing = [name for name in wanted if not header.positions(name)] or wanted
    return InputError(
        f"near the top: no header row names {listed(map(quoted, missing))}. "
        f"Its columns are {column_list(header)}. {how_to_choose(missing, choice)}"
    )


def column_list(header: Header) -> str:
    columns = zip_longest(header.names, *header.below[:1], fillvalue="")
    aliases = ([quoted(name, 200) for name in dict.fromkeys(c) if name.strip()] for c in columns)
    names = [" or ".join(column) for column in aliases if column] or ["none"]
    more = [f"{len(names) - _MOST_LISTED:,} more"] if len(names) > _MOST_LISTED else []
    return listed(names[:_MOST_LISTED] + more)


def how_to_choose(missing: Sequence[str], choice: Choice) -> str:
    flags = {
        choice.reason_column: "--reason-column NAME",
        choice.text: "--column NAME",
        choice.label: "--label-column NAME",
    }
    return f"Choose with {listed(flags.get(name, '--by NAME') for name in missing)}."


def steadiness(head: Sequence[Cells]) -> float:
    """Measure how like a table the rows are: the share with the commonest width above one."""
    widths = Counter(len(row) for row in head if _filled(row))
    return max((n for width, n in widths.items() if width > 1), default=0) / (widths.total() or 1)


def _header_at(head: Sequence[Cells], at: int, merged_under: int = 0) -> Header:
    names, following = head[at], head[at + 1 : at + 3]
    return Header(
        list(names), head[:at], following[: merged_under or _survey_rows(names, following)]
    )


def _survey_rows(names: Cells, following: Sequence[Cells]) -> int:
    """Count the extra header rows that Qualtrics or SurveyMonkey put under the names."""
    for depth, row in enumerate(following, 1):
        if any(cell.startswith(('{"ImportId"', "{'ImportId'")) for cell in row):  # Qualtrics
            return depth
    if not (following and (next_row := following[0])):
        return 0
    pairs = {(_squeezed(a), _squeezed(b)) for a, b in zip_longest(names, next_row, fillvalue="")}
    return int(any(pair in _SECOND_ROWS or pair[1] == "open-endedresponse" for pair in pairs))


def _squeezed(cell: str) -> str:
    return cell.replace(" ", "").lower()


def _is_data(head: Sequence[Cells], at: int) -> bool:
    """Whether this row is data, because the rows above it show that the table has begun."""
    row = head[at]
    if not (above := [each for each in head[:at] if _filled(each) and not _is_a_detail(each)]):
        return False
    widest = max(map(_filled, above))
    if widest > 1 and _has_figures(row, head[at - 1]):
        return True
    if widest <= 2 and (not _filled(head[at - 1]) or _PLAINLY_NAMES & set(map(folded, row))):
        return False  # what is above is titles, or names with values
    return widest >= _filled(row) and (widest > 1 or len(above) > 1)


def _has_figures(row: Cells, previous: Cells) -> bool:
    """Whether a row holds numbers or dates, other than years that name columns."""
    figures = [cell for cell in row if _FIGURE.fullmatch(cell)]
    if not all(map(_YEAR.fullmatch, figures)):
        return True
    # A single year is data where the row above reaches as far right, as a header would.
    return len(set(figures)) == 1 and _filled(previous[len(row) - 1 :]) > 0


def _is_a_detail(row: Cells) -> bool:
    """Whether a row is a caption and its value, such as `Exported` and a date."""
    if _filled(row) == 2 and _FIGURE.fullmatch(row[1]) and not _FIGURE.fullmatch(row[0]):
        return True
    colons = [cell.rstrip().endswith(":") for cell in row]
    return _filled(row) <= 2 and colons[0] and not any(colons[1:])


def _filled(row: Cells) -> int:
    """Count the cells that are not blank."""
    return sum(not cell.isspace() for cell in row if cell)
