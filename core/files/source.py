"""What every reader works with: a file, the options for reading it, and notes for the user."""

import io
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePath
from typing import IO

from core.errors import InputError
from core.text.markup import MAX_LENGTH
from core.wording import counted, listed, quoted

LONGEST_ROW = 50 * MAX_LENGTH  # room for escapes and other columns
MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384  # as in Excel

_IN_A_BLANK_ROW = ' \t\n,;"'


@dataclass(frozen=True)
class Choice:
    """Which part of a file to read, and how."""

    column: str | None = None
    label_column: str | None = None
    reason_column: str | None = None
    sheet: str | None = None
    channel: str | None = None
    thread: str | None = None
    linked_channel: str | None = None  # the id in the link that named the thread
    encoding: str | None = None

    @property
    def text(self) -> str:
        return self.column or "text"

    @property
    def label(self) -> str:
        return self.label_column or "label"

    @property
    def reason(self) -> str:
        return self.reason_column or "reason"


@dataclass
class Notes:
    """Warnings about a file that was read, such as what was left out. Iterate for sentences."""

    left_out: Counter[str] = field(default_factory=Counter)  # by a reason, such as “empty”
    remarks: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[str]:
        yield from dict.fromkeys(self.remarks)
        if total := self.left_out.total():
            reasons = (f"{number:,} {why}" for why, number in self.left_out.most_common() if number)
            yield f"Left out {counted(total, 'message')}: {listed(reasons)}."


@dataclass(frozen=True, slots=True)
class Source:
    """A file, a member of a zip or standard input, with the name that errors give it."""

    name: str
    opener: Callable[[], AbstractContextManager[IO[bytes]]]

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put the file's name on any input or system error that is raised inside."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.name}, {error}") from None
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {error.strerror or error}.") from None

    @contextmanager
    def open_text(self, encoding: str | None) -> Iterator[io.TextIOWrapper]:
        require_encoding(encoding)
        try:
            with self.blamed(), self.opener() as file:
                yield io.TextIOWrapper(file, encoding or "utf-8")
        except UnicodeError:
            raise undecodable(self.name, encoding) from None


def undecodable(name: str, encoding: str | None) -> InputError:
    return InputError(
        f"{name} is not {encoding or 'UTF-8'}. Save it again as UTF-8 (in Excel, as “CSV UTF-8”), "
        "or name its encoding, as in --encoding cp1252 or --encoding utf-16."
    )


def require_encoding(encoding: str | None) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding or "utf-8")
    except (LookupError, ValueError):
        raise InputError(
            f"{quoted(encoding or '')} is not an encoding. Try utf-8, utf-16 or cp1252."
        ) from None


def without_mark(start: str) -> str:
    """Remove a byte-order mark."""
    return start.removeprefix("\ufeff")


def lines_of(file: IO[str]) -> Iterator[str]:
    """Yield a file's lines, refusing one that is too long or a flood of blank ones."""
    blank = 0
    for number in count(1):
        if not (line := file.readline(LONGEST_ROW)):
            return
        if len(line) == LONGEST_ROW:
            raise too_long(f"line {number}")
        blank += not line.strip(_IN_A_BLANK_ROW)
        if blank - (number - blank) > MOST_ROWS:
            raise InputError(
                f"line {number}: blank lines may outnumber the others by {MOST_ROWS:,} at most. "
                "Delete them."
            )
        yield without_mark(line) if number == 1 else line


def too_long(where: str) -> InputError:
    return InputError(
        f"{where}: a row may be {LONGEST_ROW:,} characters at most, and a message {MAX_LENGTH:,}."
    )
