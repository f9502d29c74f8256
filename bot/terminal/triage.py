"""`tonecheck triage`: getting the comments in, and the results out."""

import os
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from bot.settings import data_folder
from bot.terminal.files import linker, nothing_in, reading, save
from bot.terminal.options import FileOptions
from bot.terminal.output import complain, show
from core.errors import InputError
from core.files.header import folded
from core.files.reading import STANDARD_INPUT, Files
from core.files.source import Choice
from core.files.tables import WORKBOOKS
from core.reporting.export import to_csv
from core.reporting.summary import Summary
from core.triage import Triage
from core.wording import counted, utc_time


class TriageJob:
    """One run of `tonecheck triage`: the files that were read, and their comments' labels."""

    def __init__(
        self, arguments: Sequence[Path] | None, options: FileOptions, sample: int | None = None
    ) -> None:
        with reading(options, arguments) as files:
            if STANDARD_INPUT in files.paths and sys.stdin and sys.stdin.isatty():
                complain("Paste the comments, one a line. Then press Enter and Ctrl-D.")
            self._sources = files.paths
            self._original = files.whole(linker(options))
            if not self._original.comments:
                raise nothing_in(files, "comments to label")
        self.work = Triage(
            self._original.comments,
            data_folder() / "triage",
            _name_of(files),
            part=files.choice.thread or folded(files.choice.channel or ""),
            sample=sample,
        )

    @property
    def summary(self) -> str:
        summary = Summary(self.work.tally, nouns=("comment", "comments"))
        return summary.as_text(
            f"My labels on {summary.coverage}, as of {utc_time(datetime.now(UTC))}."
        )

    def export(self, path: Path) -> None:
        if path.suffix.lower() in WORKBOOKS:
            raise InputError("The export is a CSV, which Excel opens. Give it the ending .csv.")
        rows = self._original.labelled(
            self.work.as_given(), is_a_sample=bool(self.work.sample_size), newer=self.work.newer()
        )
        save(to_csv(rows, header=()), path, self._sources)

    def export_beside(self) -> tuple[Path, str]:
        """Write the CSV under a name that replaces nothing. Return its path, and the summary."""
        first = self._sources[0]
        beside = Path("comments") if first == STANDARD_INPUT else first
        beside = beside.resolve() if beside.name in ("", "..") else beside
        names = (f"{beside.stem}-labels{'' if n == 1 else f'-{n}'}.csv" for n in count(1))
        path = next(path for name in names if not os.path.lexists(path := beside.parent / name))
        self.export(path)
        return path, self.summary


def triage(
    arguments: Sequence[Path] | None,
    options: FileOptions,
    sample: int | None,
    export_to: Path | None,
) -> None:
    job = TriageJob(arguments, options, sample)
    if overruled := job.work.overruled:
        complain(
            f"Your saved labels stand where the file has others, on {counted(overruled, 'row')}."
        )
    if export_to:
        job.export(export_to)
    else:
        from bot.terminal.triage_screen import TriageScreen

        _take_keyboard()
        TriageScreen(job.work, job.export_beside).run()
    show(job.summary)


def _name_of(files: Files) -> str | None:
    """Return the name that progress is saved under. Each column of a file has its own."""
    if STANDARD_INPUT in files.paths:
        return None
    choice, usual = files.choice, Choice()
    chosen = [folded(name) for name in (choice.text, choice.label, choice.sheet or "")]
    unusual = [] if chosen == [usual.text, usual.label, ""] else chosen
    return "\n".join([*(str(path.resolve()) for path in files.paths), *unusual])


def _take_keyboard() -> None:
    """Read keys from the terminal itself, since the comments may have come down a pipe."""
    try:
        if sys.stdin is None:
            raise OSError
        if not os.isatty(0):
            os.dup2(os.open("CONIN$" if os.name == "nt" else "/dev/tty", os.O_RDWR), 0)
    except OSError:
        raise InputError("Labelling needs a terminal. Without one, use --export FILE.") from None
