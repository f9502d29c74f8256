"""A report's rows, one a thread or a group, and the same as text and as a CSV."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import date
from typing import Any

from core.counting.export import Cell, to_csv
from core.counting.figures import Denominator, Figures, compute_ratio
from core.counting.labels import COUNTED, Label
from core.counting.scope import Scope
from core.counting.summary import LIMITS, Summary, nothing_counted
from core.counting.tally import Tally

SMALLEST_GROUP = 5
TOO_SMALL = f"Fewer than {SMALLEST_GROUP} counted, so no figures are shown"

_FIGURES = (
    "total",
    "labelled",
    *Label,
    "ratio",
    *(f"share_{each}" for each in Denominator),
    *(f"split_{label}" for label in COUNTED),
    "sample_size",
    *(f"{each}_{end}" for each in Denominator for end in ("low", "high")),
)


@dataclass(frozen=True)
class Entry:
    """One row. A group that is too small to show has no `tally`, so nothing can show it."""

    title: str
    tally: Tally | None
    day: date | None = None
    link: str = ""

    def as_json(self) -> dict[str, Any]:
        nothing = {field.name: None for field in fields(Figures)} | {"withheld": TOO_SMALL}
        return {"group": self.title} | (self.tally.as_json() if self.tally else nothing)


@dataclass(frozen=True)
class Table:
    """`source` says whose labels these are, and as of when. `warnings` hold for all the rows."""

    title: str
    entries: Sequence[Entry]
    source: str
    warnings: Sequence[str] = ()
    noun: str = "reply"
    nouns: str = "replies"

    def scope(self, tally: Tally) -> Scope:
        return Scope(tally, self.noun, self.nouns)

    def detail(self, entry: Entry) -> str:
        """What stands under a row's title: its date, and how much of it is labelled."""
        parts = [f"{entry.day.day} {entry.day:%b %Y}"] if entry.day else []
        if tally := entry.tally:
            parts.append(f"{self.scope(tally).coverage} labelled")
            parts += [f"{tally.counts.skip:,} skipped"] if tally.counts.skip else []
        return " · ".join(parts)

    @property
    def notes(self) -> list[str]:
        """What the rows' intervals mean, if any has one."""
        samples = [each.tally for each in self.entries if each.tally and each.tally.interval()]
        note = (
            f"An interval speaks of all the {self.nouns}, labelled or not, "
            "and never of those who only read."
        )
        if any(tally.outside_sample for tally in samples):
            note += " Labels outside a sample are in the counts and not in its interval."
        return [note] if samples else []

    def as_text(self, *, links: bool = True) -> str:
        rows = ("\n".join(self._lines(entry, links)) for entry in self.entries)
        footer = "\n".join([*self.warnings, *self.notes, *LIMITS])
        return "\n\n".join([f"{self.title}. {self.source}.", *rows, footer])

    def as_csv(self) -> bytes:
        header = ("title", "date", "link", *_FIGURES, "note", "source")
        return to_csv(map(self._cells, self.entries), header)

    def _lines(self, entry: Entry, links: bool) -> Iterator[str]:
        yield from filter(None, [entry.title, entry.link if links else "", self.detail(entry)])
        if not (tally := entry.tally):
            yield f"{TOO_SMALL}."
        elif not tally.counts.counted:
            yield nothing_counted(tally.counts)
        else:
            summary = Summary(compute_ratio(tally.counts))
            split = (" ".join(line.split()) for line in summary.legend.values())
            yield f"{summary.ratio_lines[0]}. Split: {', '.join(split)}."
            if brief := self.scope(tally).brief:
                yield f"{brief.capitalize()}."

    def _cells(self, entry: Entry) -> list[Cell]:
        figures = _figures(entry.tally) if entry.tally else [None] * len(_FIGURES)
        note = " ".join(self.scope(entry.tally).lines()) if entry.tally else TOO_SMALL
        return [entry.title, entry.day, entry.link, *figures, note, self.source]


def _figures(tally: Tally) -> Iterator[Cell]:
    figures = compute_ratio(tally.counts)
    yield from (tally.total, tally.counts.labelled, *(tally.counts[label] for label in Label))
    yield from (figures.ratio, *figures.share.values())
    yield from ((figures.split or {}).get(label) for label in COUNTED)
    yield tally.sample.size if tally.sample and not tally.is_whole else None
    for each in Denominator:
        yield from tally.interval(each) or (None, None)
