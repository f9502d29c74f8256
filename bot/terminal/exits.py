"""Turn errors into messages and exit statuses. Status 1 is kept for verdicts, never errors."""

import io
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

BAD_INPUT = 2
CLOSED_PIPE = 141  # as a shell reports a program that SIGPIPE ended


def run_to_the_end(command: Callable[[], object]) -> None:
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115
    if sys.stdout is None:
        _fail("Standard output is closed, so there is nowhere to print.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            command()
        finally:
            sys.stdout.flush()
    except SystemExit as end:
        # Typer and Rich each catch a closed pipe, and exit with 1.
        if isinstance(end.__context__, BrokenPipeError):
            _give_up_printing(CLOSED_PIPE)
        raise
    except BrokenPipeError:
        _give_up_printing(CLOSED_PIPE)
    except OSError as error:
        problem = f"{error.filename} cannot be used" if error.filename else "Writing failed"
        _say(f"{problem}: {error.strerror or error}.")
        _give_up_printing(BAD_INPUT)
    except MemoryError:
        _fail("There is not enough memory for that. Split the input into smaller files.")
    except Exception as error:
        from core.errors import ToneCheckError

        if not isinstance(error, ToneCheckError):
            raise
        _fail(str(error))


def _say(message: str) -> None:
    from bot.terminal.output import complain

    try:
        complain(message)
    except OSError:
        _give_up_printing(BAD_INPUT)


def _fail(message: str) -> NoReturn:
    _say(message)
    sys.exit(BAD_INPUT)


def _give_up_printing(status: int) -> NoReturn:
    """Exit without flushing either stream, since that would fail again."""
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)
