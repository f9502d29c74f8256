"""Reading messages and labels from files, a record at a time."""

import csv
import io
import json
import os
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, count, islice
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any, NamedTuple, TypeVar

import ijson
from rich.console import Console
from rich.progress import Progress

from bot.messages import is_by_a_person
from core.errors import InputError
from core.labels import Label
from core.text import MAX_LENGTH, require_length
from core.wording import listed, quoted

T = TypeVar("T")

STANDARD_INPUT = Path("-")
NOT_UTF_8 = "is not UTF-8. Save it again as UTF-8 (in Excel, as “CSV UTF-8”)."

_LONGEST_LINE = 50 * MAX_LENGTH  # room for escapes and other columns
_LINES_ABOVE_HEADER = 100
_DELIMITERS = ",;\t"
_NO_DELIMITER = "\x1f"
_FLAGS = {"1": True, "1.0": True, "true": True, "yes": True}
_FLAGS |= {"0": False, "0.0": False, "false": False, "no": False}


class _Record(NamedTuple):
    where: str
    cells: Sequence[Any]


def read_messages(path: Path) -> Generator[str, None, None]:
    """Every message that has any text."""
    return (text for text in _read(path, ["text"], _text) if text.strip())


def read_labels(path: Path) -> Iterator[Label | None]:
    """Each row's label, or None for a row that has none yet."""
    return _read(path, ["label"], _label)


def read_examples(path: Path) -> Iterator[tuple[str, bool]]:
    """Each text, and whether it should be flagged."""
    return _read(path, ["text", "label"], lambda text, label: (_text(text), _flag(label)))


def read_threads(path: Path) -> Iterator[str]:
    """Each example's thread, which training splits by."""
    return _read(path, ["thread"], str)


def _text(cell: object) -> str:
    if not isinstance(cell, str | None):
        raise InputError(f"{quoted(json.dumps(cell, default=str))} is not text.")
    require_length(cell or "")
    return cell or ""


def _label(cell: object) -> Label | None:
    return Label.parse(text) if (text := _text(cell).strip()) else None


def _flag(cell: object) -> bool:
    if (flag := _FLAGS.get(str(cell).strip().lower())) is None:
        raise InputError(f"the label {quoted(str(cell))} is not 1 or 0.")
    return flag


def _read(path: Path, columns: Sequence[str], convert: Callable[..., T]) -> Iterator[T]:
    name = "Standard input" if path == STANDARD_INPUT else str(path)
    try:
        with _opened(path) as raw, io.TextIOWrapper(raw, encoding="utf-8-sig") as file:
            for where, cells in _reader(path, columns)(file, columns):
                try:
                    yield convert(*cells)
                except InputError as error:
                    raise InputError(f"{where}: {error}") from None
    except UnicodeDecodeError:
        raise InputError(f"{name} {NOT_UTF_8}") from None
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{name}, {error}") from None


def _reader(
    path: Path, columns: Sequence[str]
) -> Callable[[IO[str], Sequence[str]], Iterator[_Record]]:
    readers = {"": _csv, ".csv": _csv, ".tsv": _csv, ".jsonl": _jsonl, ".ndjson": _jsonl}
    if list(columns) == ["text"]:
        readers |= {".txt": _txt, ".json": _slack_export, "": _txt}
    if not (reader := readers.get(path.suffix.lower())):
        kinds = listed([suffix for suffix in readers if suffix], "or")
        raise InputError(f"by its name, is not a kind of file that I read here: use {kinds}.")
    return reader


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    if path == STANDARD_INPUT:
        # A copy, because a text wrapper closes what it wraps, and triage still needs the keyboard.
        with os.fdopen(os.dup(sys.stdin.fileno()), "rb") as copy:
            yield copy
        return
    with ExitStack() as stack:
        file: IO[bytes] = stack.enter_context(path.open("rb"))
        if sys.stderr.isatty() and path.is_file():
            # On a terminal, results are printed above the bar. Piped, they stay in their pipe.
            bar = Progress(
                console=Console(stderr=True, soft_wrap=True),
                transient=True,
                redirect_stdout=sys.stdout.isatty(),
            )
            file = stack.enter_context(bar).wrap_file(file, path.stat().st_size)  # type: ignore[arg-type]
        yield file


def _lines(file: IO[str]) -> Iterator[str]:
    for number in count(1):
        if not (line := file.readline(_LONGEST_LINE)):
            return
        if len(line) == _LONGEST_LINE:
            raise InputError(f"line {number}: a message may be {MAX_LENGTH:,} characters at most.")
        yield line


def _txt(file: IO[str], columns: Sequence[str]) -> Iterator[_Record]:
    for number, line in enumerate(_lines(file), 1):
        yield _Record(f"line {number}", [line.removesuffix("\n")])


def _jsonl(file: IO[str], columns: Sequence[str]) -> Iterator[_Record]:
    for number, line in enumerate(_lines(file), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            raise InputError(
                f"line {number}: it is not JSON. Each line holds one object."
            ) from None
        yield _Record(f"line {number}", _values(record, columns, f"line {number}"))


def _slack_export(file: IO[str], columns: Sequence[str]) -> Iterator[_Record]:
    try:
        events = ijson.parse(SimpleNamespace(read=lambda size: file.read(size).encode()))
        first = next(events)
        if first[1] != "start_array":
            raise InputError("line 1: a channel's export is a list of messages, starting with [.")
        for number, message in enumerate(ijson.items(chain([first], events), "item"), 1):
            if not isinstance(message, dict) or is_by_a_person(message):
                yield _Record(f"message {number}", _values(message, columns, f"message {number}"))
    except ijson.JSONError as error:
        raise InputError(f"as JSON: {str(error).splitlines()[0]}") from None


def _values(record: object, columns: Sequence[str], where: str) -> list[Any]:
    values = (
        {key.strip().lower(): v for key, v in record.items()} if isinstance(record, dict) else {}
    )
    if missing := [column for column in columns if column not in values]:
        raise InputError(f"{where}: there is no “{missing[0]}” key.")
    return [values[column] for column in columns]


def _csv(file: IO[str], columns: Sequence[str]) -> Iterator[_Record]:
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
                yield _Record(where, [row[i] if i < len(row) else "" for i in positions])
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
