"""A progress line for a long run of messages, on standard error and only on a terminal."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_EVERY = 64
_ERASE_LINE = "\x1b[K"


def with_progress(results: Iterable[T]) -> Iterator[T]:
    """Yields the results, and shows how many are done while it waits for the next.

    There is no total, since a file is read as a stream.
    """
    if not (sys.stderr and sys.stderr.isatty()):
        yield from results
        return
    shares_the_screen = sys.stdout.isatty()
    _draw("Checking…")
    try:
        for done, result in enumerate(results, 1):
            if shares_the_screen:
                _draw("")
            yield result
            if shares_the_screen or done % _EVERY == 0:
                _draw(f"Checking… {done:,} done")
    finally:
        _draw("")


def _draw(line: str) -> None:
    """Leaves the cursor at the start of the line, so that whatever comes next overwrites it."""
    print(f"{_ERASE_LINE}{line}", end="\r", file=sys.stderr, flush=True)
