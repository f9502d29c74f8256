"""`tonecheck triage`: getting the comments in, and the results out."""

import os
import sys
from contextlib import closing
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from bot.settings import data_folder
from bot.terminal.files import STANDARD_INPUT, read_messages
from bot.terminal.output import complain, show
from bot.terminal.triage_screen import TriageScreen
from core.counting.export import to_csv
from core.counting.summary import coverage, plain_summary, utc_time
from core.counting.triage import Triage
from core.errors import InputError


def triage(file: Path, export_to: Path | None) -> None:
    is_paste = file == STANDARD_INPUT
    if is_paste and sys.stdin.isatty():
        complain("Paste the comments, one a line. Then press Enter and Ctrl-D.")
    with closing(read_messages(file)) as comments:
        work = Triage(comments, data_folder() / "triage", None if is_paste else file)
    if export_to:
        if export_to.resolve() == file.resolve():
            raise InputError("That would write over the comments. Export to another file.")
        _write(work, export_to)
    else:
        _take_keyboard()
        TriageScreen(
            work, lambda: export_beside(work, Path("comments") if is_paste else file)
        ).run()
    show(_summary(work))


def _take_keyboard() -> None:
    """Where the comments came down a pipe, keys must come from the terminal itself."""
    try:
        if not os.isatty(0):
            os.dup2(os.open("CONIN$" if os.name == "nt" else "/dev/tty", os.O_RDWR), 0)
    except OSError:
        raise InputError("Labelling needs a terminal. Without one, use --export FILE.") from None


def export_beside(work: Triage, beside: Path) -> tuple[Path, str]:
    """Write the CSV under a name that replaces nothing. Return its path, and the summary."""
    names = (f"{beside.stem}-labels{'' if n == 1 else f'-{n}'}.csv" for n in count(1))
    path = next(path for path in map(beside.with_name, names) if not path.exists())
    _write(work, path)
    return path, _summary(work)


def _write(work: Triage, path: Path) -> None:
    try:
        path.write_bytes(to_csv(work.rows()))
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def _summary(work: Triage) -> str:
    covered = coverage(work.counts.labelled, len(work.comments), "comment", "comments")
    return plain_summary(
        work.counts, f"My labels on {covered}, as of {utc_time(datetime.now(UTC))}."
    )
