"""Read CSV and TSV, without letting a stray quotation mark swallow the rows after it."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import IO

from core.errors import InputError
from core.files.header import (
    HEAD,
    Cells,
    FileRow,
    FileTable,
    Header,
    find_header,
    no_such_column,
    steadiness,
)
from core.files.source import LONGEST_ROW, MOST_COLUMNS, Choice, Notes, lines_of, too_long

_DELIMITERS = ",;\t"
_NO_DELIMITER = "\x1f"


class _Lines:
    """Feeds lines to a `csv.reader`, and remembers those of its current row."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.number = 1  # of the row's first line
        self.of_row: list[str] = []
        self._length = 0
        self._lines = lines
        self._put_back: list[str] = []

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        line = self._put_back.pop() if self._put_back else next(self._lines)
        self.of_row.append(line)
        self._length += len(line)
        if self._length > LONGEST_ROW:
            raise InputError(f"{too_long(f'line {self.number}')} Is a quotation mark left open?")
        return line

    def end_row(self, keep: int | None = None) -> None:
        """Finish the current row. With `keep`, its lines after that many are read again."""
        used = self.of_row[:keep]
        self._put_back += reversed(self.of_row[len(used) :])
        self.number += len(used)
        self.of_row, self._length = [], 0


def read_delimited(file: IO[str], wanted: Sequence[str], choice: Choice, notes: Notes) -> FileTable:
    """Read a table, with the separator that gives the widest header naming the wanted columns."""
    csv.field_size_limit(2 * LONGEST_ROW)
    rest = lines_of(file)
    top = list(_top(rest))
    heads = {each: _head(top, each) for each in _DELIMITERS + _NO_DELIMITER}
    headers = {each: _header(heads[each], wanted) for each in heads}
    found = [(header, each) for each, header in headers.items() if header]
    if not found:
        likeliest = max(_DELIMITERS, key=lambda each: steadiness(heads[each]))
        is_a_table = steadiness(heads[likeliest]) > 2 / 3
        raise no_such_column(heads[likeliest if is_a_table else _NO_DELIMITER], wanted, choice)
    header, delimiter = max(found, key=lambda each: (len(each[0].names), -each[0].height))
    lines = _Lines(chain(top, rest))
    for _ in islice(csv.reader(lines, delimiter=delimiter), header.height):
        lines.end_row()
    # With one column there is no separator, and commas belong to the text.
    delimiter = delimiter if len(header.names) > 1 else _NO_DELIMITER
    return FileTable(header, _rows(lines, header, delimiter, notes))


def _top(lines: Iterator[str]) -> Iterator[str]:
    """Yield enough lines to find the header, whose cells may each take several."""
    length = 0
    for line in islice(lines, 20 * HEAD):
        yield line
        if (length := length + len(line)) > LONGEST_ROW:
            return


def _head(lines: Sequence[str], delimiter: str) -> list[Cells]:
    rows = islice(csv.reader(lines, delimiter=delimiter), HEAD)
    return [row[:MOST_COLUMNS] for row in rows]


def _header(head: Sequence[Cells], wanted: Sequence[str]) -> Header | None:
    if (header := find_header(head, wanted)) and header.above and len(header.names) > 1:
        widths = [len(row) for row in head[header.height :] if row]
        alike = sum(n == len(header.names) if header.is_padded else n > 1 for n in widths)
        if alike < max(len(widths) / 2, header.is_padded):
            return None  # a sentence, cut at what is not this table's separator
    return header


def _rows(lines: _Lines, header: Header, delimiter: str, notes: Notes) -> Iterator[FileRow]:
    width = max(map(len, [header.names, *header.below]))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=header.is_padded, strict=True)
    while True:
        where, keep = f"line {lines.number}", None
        try:
            cells = next(reader)
            is_stray = _are_rows(lines.of_row, delimiter, width)
        except StopIteration:
            return
        except csv.Error:
            is_stray = True
        if is_stray:
            # Google Sheets and most programs write TSV with no quoting at all.
            cells, keep = lines.of_row[0].removesuffix("\n").split("\t"), 1
            if delimiter != "\t" or len(cells) != width:
                raise InputError(
                    f"{where}: its quotation marks do not pair up within the row. Put the "
                    'whole cell in quotation marks and double each one inside it (""), '
                    "or save the table as .xlsx."
                )
        elif width == 1 and len(lines.of_row) > 1:
            notes.remarks.append("Lines between a pair of quotation marks were read as one row.")
        if "".join(cells[width:]).strip():
            raise InputError(
                f"{where}: there are more cells than the header names. "
                "Put quotation marks around text that holds the separator."
            )
        lines.end_row(keep)
        if len(cells) > 1 or "".join(cells).strip():
            yield FileRow(where, cells[:width])


def _are_rows(lines: Sequence[str], delimiter: str, width: int) -> bool:
    """Whether a quoted cell's lines are really rows of the table, joined by stray quotes."""
    if len(lines) == 1 or width == 1 or lines[0].count('"') != 1:
        return False
    # In prose, a space follows a comma.
    separator = delimiter if delimiter == "\t" else f"{delimiter}(?! )"
    first, *others = (re.split(separator, line.strip("\n")) for line in lines if line.strip("\n"))
    numbers = [at for at, cell in enumerate(first) if cell.isdigit()]
    return all(
        len(row) == width == len(first) and all(row[at].isdigit() for at in numbers)
        for row in (first, *others)
    )
