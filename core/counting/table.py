"""A report's rows, one a thread or a group, and the same as a CSV."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import date
from typing import Any

from core.counting.figures import Figures
from core.counting.scope import Scope
from core.counting.tally import Tally

SMALLEST_GROUP = 5
TOO_SMALL = f"Fewer than {SMALLEST_GROUP} counted, so no figures are shown"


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
            f"An interval is for the positive share of all the {self.nouns}, labelled or not, "
            "and never of those who only read."
        )
        if any(tally.outside_sample for tally in samples):
            note += " Labels outside a sample are in the counts and not in its interval."
        return [note] if samples else []
