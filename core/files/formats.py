"""The kinds of file that can be read, each as a stream of records."""

import csv
import json
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any, NamedTuple

import ijson

from core.errors import InputError
from core.messages import is_by_a_person
from core.text.markup import MAX_LENGTH
from core.wording import listed

_LONGEST_LINE = 50 * MAX_LENGTH  # room for escapes and other columns
_LINES_ABOVE_HEADER = 100
_DELIMITERS = ",;\t"
_NO_DELIMITER = "\x1f"


class Record(NamedTuple):
    where: str
    cells: Sequence[Any]


def reader_for(
    path: Path, columns: Sequence[str]
) -> Callable[[IO[str], Sequence[str]], Iterator[Record]]:
    readers = {"": _csv, ".csv": _csv, ".tsv": _csv, ".jsonl": _jsonl, ".ndjson": _jsonl}
    if list(columns) == ["text"]:
        readers |= {".txt": _txt, ".json": _slack_export, "": _txt}
    if not (reader := readers.get(path.suffix.lower())):
        kinds = listed([suffix for suffix in readers if suffix], "or")
        raise InputError(f"by its name, is not a kind of file that I read here: use {kinds}.")
    return reader


def _lines(file: IO[str]) -> Iterator[str]:
    for number in count(1):
        if not (line := file.readline(_LONGEST_LINE)):
            return
        if len(line) == _LONGEST_LINE:
            raise InputError(f"line {number}: a message may be {MAX_LENGTH:,} characters at most.")
        yield line


def _txt(file: IO[str], columns: Sequence[str]) -> Iterator[Record]:
    for number, line in enumerate(_lines(file), 1):
        yield Record(f"line {number}", [line.removesuffix("\n")])


def _jsonl(file: IO[str], columns: Sequence[str]) -> Iterator[Record]:
    for number, line in enumerate(_lines(file), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            raise InputError(
                f"line {number}: it is not JSON. Each line holds one object."
            ) from None
        yield Record(f"line {number}", _values(record, columns, f"line {number}"))


def _slack_export(file: IO[str], columns: Sequence[str]) -> Iterator[Record]:
    try:
        events = ijson.parse(SimpleNamespace(read=lambda size: file.read(size).encode()))
        first = next(events)
        if first[1] != "start_array":
            raise InputError("line 1: a channel's export is a list of messages, starting with [.")
        for number, message in enumerate(ijson.items(chain([first], events), "item"), 1):
            if not isinstance(message, dict) or is_by_a_person(message):
                yield Record(f"message {number}", _values(message, columns, f"message {number}"))
    except ijson.JSONError as error:
        raise InputError(f"as JSON: {str(error).splitlines()[0]}") from None


def _values(record: object, columns: Sequence[str], where: str) -> list[Any]:
    values = (
        {key.strip().lower(): v for key, v in record.items()} if isinstance(record, dict) else {}
    )
    if missing := [column for column in columns if column not in values]:
        raise InputError(f"{where}: there is no “{missing[0]}” key.")
    return [values[column] for column in columns]


def _csv(file: IO[str], columns: Sequence[str]) -> Iterator[Record]:
    csv.field_size_limit(_LONGEST_LINE)
    lines = _lines(file)
    above, delimiter, cells = _find_header(lines, columns)
    header = [_column_name(cell) for cell in cells]
    positions = [header.index(column) for column in columns]
    is_padded = any(cell.startswith(" ") for cell in cells)  # typed as `id, text`
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_padded, strict=True)
    where = f"line {above + 1}"
    try:
        for row in rows:
            if any(cell.strip() for cell in row[len(header) :]):
                raise InputError(
                    f"{where}: there are more cells than the header names. "
                    "Put quotation marks around text that holds the separator."
                )
            if any(cell.strip() for cell in row):
                yield Record(where, [row[i] if i < len(row) else "" for i in positions])
            where = f"line {above + rows.line_num + 1}"
    except csv.Error as error:
        raise InputError(f"{where}: its quotation marks do not pair up ({error}).") from None


def _find_header(lines: Iterator[str], columns: Sequence[str]) -> tuple[int, str, list[str]]:
    """The first line that names the columns, whichever separator it takes."""
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), 1):
        splits = {each: next(csv.reader([line], delimiter=each), []) for each in _DELIMITERS}
        for delimiter, cells in splits.items():
            header = [_column_name(cell) for cell in cells]
            if all(column in header for column in columns):
                if any(header.count(column) > 1 for column in columns):
                    raise InputError(f"line {number}: two columns have the same name. Rename one.")
                # With one column there is no separator, and commas belong to the text.
                return number, delimiter if len(header) > 1 else _NO_DELIMITER, cells
    names = listed(f"“{column}”" for column in columns)
    raise InputError(f"near the top: no header row names {names}. Add one, or rename the column.")


def _column_name(cell: str) -> str:
    return cell.strip().strip('"').lower()
