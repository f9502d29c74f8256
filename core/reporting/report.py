"""A report: a row for each thread or group, as text and as a CSV. `chart` draws it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date
from fractions import Fraction
from typing import Any

from core.counting.figures import Denominator, Figures, round_half_up
from core.counting.labels import COUNTED, Label
from core.counting.progress import Progress
from core.counting.tally import Tally
from core.reporting.export import Cell, to_csv
from core.reporting.summary import LIMITS, REPLIES, Summary, nothing_counted
from core.text.markup import shown
from core.threads import time_of
from core.wording import clipped, counted, utc_time

SMALLEST_GROUP = 5
TOO_SMALL = f"Fewer than {SMALLEST_GROUP} counted, so no figures are shown"
UNREADABLE = "A thread that cannot be read now"
REASONS_A_ROW = 5  # for each label

_TITLE_LENGTH = 100
_EMPHASISED = re.compile(r"(?<!\w)([*_~`]+)(?=\S)(.+?)(?<=\S)\1(?!\w)")
_COLUMNS = (
    *("title", "date", "link", "total", "labelled", *Label, "ratio"),
    *(f"share_{each}" for each in Denominator),
    *(f"split_{label}" for label in COUNTED),
    "sample_size",
    *(f"{each}_{end}" for each in Denominator for end in ("low", "high")),
    *("note", "source", "ratio_number", "outside_sample"),
    *(f"reasons_{label}" for label in COUNTED),
)


@dataclass(frozen=True)
class ReportRow:
    """A thread or a group. A group that is too small to show has no `tally`, so it cannot leak."""

    title: str
    tally: Tally | None
    day: date | None = None
    link: str = ""

    def as_json(self) -> dict[str, Any]:
        if self.tally:
            return {"group": self.title} | self.tally.as_json()
        nothing = dict.fromkeys([*(field.name for field in fields(Figures)), "reasons"])
        return {"group": self.title} | nothing | {"withheld": TOO_SMALL}


@dataclass(frozen=True)
class Report:
    """`source` says whose labels these are, and as of when. `warnings` hold for all the rows."""

    title: str
    rows: Sequence[ReportRow]
    source: str
    warnings: Sequence[str] = ()
    nouns: tuple[str, str] = REPLIES

    def summary(self, tally: Tally) -> Summary:
        return Summary(tally, nouns=self.nouns)

    def detail(self, row: ReportRow) -> str:
        """Return the line under a row's title: its date, and how much of it is labelled."""
        parts = [f"{row.day.day} {row.day:%b %Y}"] if row.day else []
        if tally := row.tally:
            parts.append(f"{self.summary(tally).coverage} labelled")
            asides = {
                "skipped": tally.figures.counts.skip,
                "outside the sample": tally.outside_sample.labelled,
                "newer": tally.sample.newer if tally.sample and not tally.is_whole else 0,
            }
            parts += [f"{number:,} {what}" for what, number in asides.items() if number]
        return " · ".join(parts)

    @property
    def notes(self) -> list[str]:
        """What the rows' intervals mean, if any row has one."""
        sampled = [row.tally for row in self.rows if row.tally and row.tally.interval()]
        but = " but the newer ones" if any(t.sample and t.sample.newer for t in sampled) else ""
        note = (
            "A row with an interval shows its sample alone. The interval speaks of all the "
            f"{self.nouns[1]}{but}, and never of those who only read."
        )
        if any(tally.reasons for tally in sampled):
            note += f" Reasons count every labelled {self.nouns[0]}."
        return [note] if sampled else []

    def as_text(self, *, links: bool = True, reasons: int = REASONS_A_ROW) -> str:
        rows = ("\n".join(self._lines(row, links, reasons)) for row in self.rows)
        footer = "\n".join([*self.warnings, *self.notes, *LIMITS])
        return "\n\n".join([f"{self.title}. {self.source}.", *rows, footer])

    def as_csv(self) -> bytes:
        records = (dict(self._cells(row)) for row in self.rows)
        return to_csv(([record.get(name) for name in _COLUMNS] for record in records), _COLUMNS)

    def _lines(self, row: ReportRow, links: bool, reasons: int) -> Iterator[str]:
        yield from filter(None, [row.title, row.link if links else "", self.detail(row)])
        if not (tally := row.tally):
            yield f"{TOO_SMALL}."
        elif not tally.counts.counted:
            yield nothing_counted(tally.counts)
        else:
            summary = self.summary(tally)
            split = (" ".join(line.split()) for line in summary.legend.values())
            yield f"{summary.ratio_lines[0]}. Split: {', '.join(split)}."
            if summary.brief_basis:
                yield f"{summary.brief_basis.capitalize()}."
            yield from summary.reasons(reasons) if reasons else ()

    def _cells(self, row: ReportRow) -> Iterator[tuple[str, Cell]]:
        yield from [("title", row.title), ("date", row.day), ("link", row.link)]
        yield "source", f"{self.source}. {' '.join(self.warnings)}".removesuffix(". ")
        if not (tally := row.tally):
            yield "note", TOO_SMALL
            return
        summary, counts = self.summary(tally), tally.figures.counts
        yield from [("total", tally.total), ("labelled", tally.counts.labelled)]
        yield from ((label, counts[label]) for label in Label)
        yield from [("ratio", summary.figures.ratio), ("note", " ".join(summary.basis))]
        if counts.negative:
            yield "ratio_number", round_half_up(Fraction(counts.positive, counts.negative), 2)
        if tally.sample and not tally.is_whole:
            yield "sample_size", tally.sample.size
        for each in Denominator:
            yield f"share_{each}", summary.figures.share[each]
            if interval := tally.interval(each):
                yield from [(f"{each}_low", interval.low), (f"{each}_high", interval.high)]
                yield "outside_sample", tally.outside_sample.labelled
        for label, share in (summary.figures.split or {}).items():
            yield f"split_{label}", share
            yield f"reasons_{label}", summary.why(label).partition(": ")[2]


def thread_report(
    threads: Sequence[Progress], names: Mapping[str, str], period: str = "", left_out: int = 0
) -> Report:
    """Make a report of one rater's threads.

    `names` are those of the rater and of anyone whom a first message mentions, by id. `period`
    names the month that was asked for, and `left_out` counts the threads that did not fit.
    """
    rows = [
        ReportRow(_title(each, names), each.tally, time_of(each.ref.ts).date(), each.url)
        for each in threads
    ]
    which, warnings = counted(len(threads), "thread"), []
    if left_out:
        which = f"{len(threads)} of {len(threads) + left_out:,} threads"
        warnings.append(
            f"A report holds the {len(threads)} threads that were labelled last, "
            f"so {counted(left_out, 'more was', 'more were')} left out."
        )
    rater = names.get(threads[0].rater, "one person")
    return Report(
        f"Replies in {which} from {period}" if period else f"Replies in {which}",
        rows,
        f"Labelled by {rater}, as of {utc_time(threads[0].as_of)}",
        [*warnings, *unread_warning(threads), *_different_days(threads)],
    )


def opening(progress: Progress) -> str:
    """Return as much of the first message's markup as a title could need."""
    return progress.thread.parent.whole[: 20 * _TITLE_LENGTH] if progress.thread else ""


def unread_warning(threads: Sequence[Progress]) -> list[str]:
    unread = sum(not each.thread for each in threads)
    warning = (
        f"{unread} of {counted(len(threads), 'thread')} could not be read. "
        "Such a row has only the rater's stored counts, with no title, total or interval."
    )
    return [warning] if unread else []


def _title(progress: Progress, names: Mapping[str, str]) -> str:
    if not progress.thread:
        return UNREADABLE
    words = " ".join(shown(opening(progress), names).split())[: 5 * _TITLE_LENGTH]
    return clipped(_EMPHASISED.sub(r"\2", words), _TITLE_LENGTH) or "(no text)"


def _different_days(threads: Sequence[Progress]) -> list[str]:
    labelled = [each.days for each in threads if each.days]
    if len(labelled) < 2 or len(days := set().union(*labelled)) < 2:
        return []
    return [
        f"Labelled on different days ({min(days)} to {max(days)}, UTC). "
        "Judgement drifts, so some of the gap between threads may be the rater's own."
    ]
