"""Reading messages and labels from files, a record at a time."""

import io
import json
import os
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TypeVar

from rich.console import Console
from rich.progress import Progress

from core.counting.labels import Label
from core.errors import InputError
from core.files.formats import reader_for
from core.text.markup import require_length
from core.wording import quoted

T = TypeVar("T")

STANDARD_INPUT = Path("-")
NOT_UTF_8 = "is not UTF-8. Save it again as UTF-8 (in Excel, as “CSV UTF-8”)."

_FLAGS = {"1": True, "1.0": True, "true": True, "yes": True}
_FLAGS |= {"0": False, "0.0": False, "false": False, "no": False}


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
            for where, cells in reader_for(path, columns)(file, columns):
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
