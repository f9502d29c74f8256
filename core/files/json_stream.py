"""A streaming JSON reader: one record at a time, within fixed limits."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import IO, Any

from core.errors import InputError
from core.files.source import lines_of, without_mark

MAX_DEPTH = 100
# slackdump nests a whole thread in its first message.
LONGEST_RECORD = 50_000_000
MOST_VALUES = 5_000_000

_CHUNK = 1_000_000
_LONGEST_TOKEN = len("-Infinity")
_SPACE = re.compile(r"[ \t\r\n]*")
# A timestamp written as a number keeps its digits.
_DECODER = json.JSONDecoder(parse_float=Decimal)

_TOO_DEEP = f"lists and objects may be nested {MAX_DEPTH} deep at most."
_TOO_LARGE = f"a record may hold {LONGEST_RECORD:,} characters and {MOST_VALUES:,} values at most."


def objects_by_line(file: IO[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, line in enumerate(lines_of(file), 1):
        if not (line := line.strip()):
            continue
        try:
            record, end = _decode(line, 0)
        except json.JSONDecodeError:
            record, end = None, 0
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
        if not isinstance(record, dict) or end < len(line):
            raise InputError(
                f"line {number}: it is not JSON Lines, where each line holds one object. "
                "A file that is one list needs the ending .json."
            )
        yield f"line {number}", record


class Document:
    """Iterates over the records of a JSON list, which is the whole file or under `messages`."""

    def __init__(self, file: IO[str]) -> None:
        self.envelope: dict[str, Any] = {}  # the keys beside `messages`, as far as they are read
        self.is_a_list = False  # known once a record has been asked for
        self._file = file
        self._buffer = without_mark(file.read(_CHUNK))
        self._at = 0
        self._line, self._column = 1, 1  # of the buffer's start
        self.is_bare = self._peek() == "["

    def __iter__(self) -> Iterator[Any]:
        if self._peek() == "{":
            for _ in self._members("}"):
                yield from self._pair()
        elif self.is_bare:
            yield from self._records()
        elif self._peek():
            self._value()
        if self.is_a_list and self._peek():
            raise self._not_json(self._at, "it goes on after its end")

    def _pair(self) -> Iterator[Any]:
        if self._peek() != '"':
            raise self._not_json(self._at, _expected(self._peek(), "a key in double quotes"))
        key = self._value()
        self._take(":")
        if key == "messages" and self._peek() == "[":
            yield from self._records()
        elif isinstance(value := self._value(), str) and key in ("name", "channel_id", "thread_ts"):
            self.envelope[key] = value

    def _records(self) -> Iterator[Any]:
        self.is_a_list = True
        for _ in self._members("]"):
            yield self._value()

    def _members(self, closer: str) -> Iterator[None]:
        self._at += 1
        if self._peek() == closer:
            self._at += 1
            return
        yield
        while self._take(f",{closer}") == ",":
            if self._peek() == closer:
                raise self._not_json(self._at, "a comma follows the last item")
            yield

    def _take(self, allowed: str) -> str:
        if not (found := self._peek()) or found not in allowed:
            raise self._not_json(self._at, _expected(found, " or ".join(allowed)))
        self._at += 1
        return found

    def _peek(self) -> str:
        while True:
            self._at = _SPACE.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._read_on():
                return self._buffer[self._at : self._at + 1]

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = _decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                is_open = error.msg.startswith("Unterminated")
                if not (is_open or self._may_be_cut(error.pos)):
                    raise self._not_json(error.pos, _expected(self._buffer[error.pos])) from None
                if not self._read_on():
                    found = "" if is_open else self._buffer[error.pos : error.pos + 1]
                    raise self._not_json(error.pos, _expected(found)) from None
            except InputError as error:
                raise InputError(f"{self._where(self._at)}: {error}") from None
            else:
                if not (self._may_be_cut(end) and self._read_on()):
                    self._at = end
                    return value

    def _may_be_cut(self, position: int) -> bool:
        return len(self._buffer) - position <= _LONGEST_TOKEN

    def _read_on(self) -> bool:
        """Drop the parsed part of the buffer and read more. Return False at the file's end."""
        held = len(self._buffer) - self._at
        if held >= LONGEST_RECORD:
            raise InputError(f"{self._where(self._at)}: {_TOO_LARGE}")
        if not (more := self._file.read(min(max(held, _CHUNK), LONGEST_RECORD - held))):
            return False
        self._line, self._column = self._place(self._at)
        self._buffer, self._at = self._buffer[self._at :] + more, 0
        # Counted before decoding, since each `[]` costs forty times its length in memory.
        if held > _CHUNK and sum(map(self._buffer.count, "[{,")) > MOST_VALUES:
            raise InputError(f"{self._where(0)}: {_TOO_LARGE}")
        return True

    def _place(self, position: int) -> tuple[int, int]:
        breaks = self._buffer.count("\n", 0, position)
        if not breaks:
            return self._line, self._column + position
        return self._line + breaks, position - self._buffer.rfind("\n", 0, position)

    def _where(self, position: int) -> str:
        return "line {}, column {}".format(*self._place(position))

    def _not_json(self, position: int, cause: str) -> InputError:
        return InputError(f"{self._where(position)}: it cannot be read as JSON, since {cause}.")


def _expected(found: str, wanted: str = "") -> str:
    if not found:
        return "it ends too soon"
    sign = f"“{found}”" if found.isprintable() else "a line break or control character"
    return f"{sign} stands where {wanted} belongs" if wanted else f"{sign} does not belong there"


def _decode(text: str, start: int) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except json.JSONDecodeError:
        raise
    except (ValueError, ArithmeticError):
        raise InputError("a number may have 4,300 digits at most.") from None
    if text.count("[", start, end) + text.count("{", start, end) > MAX_DEPTH:
        _require_shallow(value)
    return value, end


def _require_shallow(value: object) -> None:
    level: list[Any] = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        inner = (v for each in level for v in (each.values() if isinstance(each, dict) else each))
        if not (level := [each for each in inner if isinstance(each, dict | list)]):
            return
    raise InputError(_TOO_DEEP)
