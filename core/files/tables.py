"""Open a table with the reader for its file's ending, and convert its cells."""

import json
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from itertools import chain, islice
from typing import IO, Any, TypeVar

from core.counting.labels import Label
from core.errors import InputError
from core.files.delimited import read_delimited
from core.files.header import (
    FileRow,
    FileTable,
    Header,
    column_list,
    folded,
    how_to_choose,
)
from core.files.json_stream import Document, objects_by_line
from core.files.source import MOST_COLUMNS, Choice, Notes, Source, lines_of
from core.text.markup import require_length
from core.wording import quoted

T = TypeVar("T")

WORKBOOKS = (".xlsx", ".xlsm")
TABLES = (".txt", ".csv", ".tsv", ".jsonl", ".ndjson", *WORKBOOKS)

_FLAGS = {"1": True, "1.0": True, "true": True, "yes": True}
_FLAGS |= {"0": False, "0.0": False, "false": False, "no": False}


@contextmanager
def open_table(
    source: Source, wanted: Sequence[str], choice: Choice, notes: Notes
) -> Iterator[FileTable]:
    """Open a table, refusing one that lacks a wanted column."""
    if source.suffix in WORKBOOKS:
        from core.files.workbook import read_workbook  # openpyxl is slow to import

        with source.blamed(), source.opener() as workbook:
            yield read_workbook(workbook, source.name, wanted, choice, notes)
        return
    with source.open_text(choice.encoding) as file:
        if choice.sheet:
            raise InputError("by its ending, is not a workbook, so leave out --sheet.")
        match source.suffix:
            case "" | ".txt" if list(wanted) == ["text"] and not choice.column:
                yield _of_lines(file)
            case "" | ".txt" | ".csv" | ".tsv":
                yield read_delimited(file, wanted, choice, notes)
            case ".jsonl" | ".ndjson":
                yield _of_objects(objects_by_line(file), wanted, choice)
            case ".json":
                yield _of_objects(records_of(Document(file)), wanted, choice)
            case _:
                raise InputError(
                    "by its ending, is not a kind of file that I read: "
                    "use .txt, .csv, .tsv, .xlsx, .jsonl, .json or a Slack export."
                )


def records_of(document: Document) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, record in enumerate(document, 1):
        if not isinstance(record, dict):
            raise InputError(f"message {number}: it is not an object, with keys such as “text”.")
        yield f"message {number}", record
    if not document.is_a_list:
        raise InputError(
            "line 1: a .json file holds a list of messages, bare or under “messages”. "
            "A file with an object on each line needs the ending .jsonl."
        )


def converted(convert: Callable[[object], T], row: FileRow, position: int) -> T:
    """Convert one cell, and name its row in any error."""
    try:
        return convert(row.at(position))
    except InputError as error:
        raise InputError(f"{row.where}: {error}") from None


def as_written(cell: object) -> str:
    if isinstance(cell, str | Decimal | None):
        return "" if cell is None else str(cell)
    return json.dumps(cell, ensure_ascii=False, default=float)


def as_text(cell: object) -> str:
    if isinstance(cell, list | dict):
        raise InputError(f"{quoted(as_written(cell))} is not text.")
    require_length(text := as_written(cell))
    return text


def as_label(cell: object) -> Label | None:
    return Label.parse(name) if (name := as_name(cell)) else None


def as_flag(cell: object) -> bool | None:
    if (name := as_name(cell)) and name.lower() not in _FLAGS:
        raise InputError(f"the label {quoted(name)} is not 1 or 0.")
    return _FLAGS.get(name.lower())


def as_name(cell: object) -> str:
    """Read a label, a group or a reason.

    doccano keeps one in a list, and our own export puts an apostrophe before TRUE or a number.
    """
    if isinstance(cell, list) and len(cell) <= 1:
        cell = cell[0] if cell else None
    return unicodedata.normalize("NFC", as_written(cell)).strip().removeprefix("'")


def _of_lines(file: IO[str]) -> FileTable:
    lines = enumerate(lines_of(file), 1)
    rows = (FileRow(f"line {n}", [line.removesuffix("\n")]) for n, line in lines if line.strip())
    return FileTable(Header(["text"]), rows)


def _of_objects(
    objects: Iterator[tuple[str, dict[str, Any]]], wanted: Sequence[str], choice: Choice
) -> FileTable:
    """Read JSON objects as rows, with their keys as columns.

    The header grows as keys appear. Only the text has to be on every row.
    """
    header = Header([])
    positions: dict[str, int] = {}  # by each spelling of a key, and by its folded form
    seen: set[int] = set()

    def place(keys: Iterable[str]) -> list[int]:
        for key in keys:
            if key not in positions:
                positions[key] = positions.setdefault(folded(key), len(header.names))
                header.names.extend([key] if positions[key] == len(header.names) else [])
        return [positions[key] for key in keys]

    def require(where: str, names: Sequence[str], present: set[int]) -> None:
        if missing := [name for name in names if positions[name] not in present]:
            keys = column_list(Header([header.names[at] for at in sorted(present)]))
            raise InputError(
                f"{where}: there is no {quoted(missing[0])} key. "
                f"Its keys are {keys}. {how_to_choose(missing, choice)}"
            )

    def rows() -> Iterator[FileRow]:
        for where, record in chain(first, objects):
            values = dict(zip(place(record), record.values(), strict=True))
            if len(header.names) > MOST_COLUMNS:
                raise InputError(f"{where}: a file may have {MOST_COLUMNS:,} keys at most.")
            require(where, [name for name in wanted if name == choice.text], set(values))
            seen.update(values)
            yield FileRow(where, [values.get(at) for at in range(max(values, default=-1) + 1)])
        require("in every record", wanted if first else [], seen)

    first = list(islice(objects, 1))
    place([*(key for _, record in first for key in record), *wanted])
    return FileTable(header, rows())
