"""Counts, together with how much of a thread or a list they cover."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from core.counting.figures import Denominator, compute_ratio
from core.counting.labels import Counts, Label
from core.counting.sample import Interval, Sample

# How many items have each label, or none, and whether they are marked as sampled.
Marked = Mapping[tuple[Label | None, bool], int]


@dataclass(frozen=True)
class Tally:
    """`total` is None where it is not known, and `sample` where none was chosen."""

    counts: Counts
    total: int | None
    sample: Sample | None = None

    @classmethod
    def of(cls, marked: Marked) -> Self:
        """From a file, in which a column may mark the rows that were sampled."""
        every, sampled = Counter[Label | None](), Counter[Label | None]()
        for (label, is_sampled), number in marked.items():
            every[label] += number
            sampled[label] += number * is_sampled
        counts, run = (Counts(*(each[label] for label in Label)) for each in (every, sampled))
        return cls(counts, every.total(), Sample(run, every.total()) if run.labelled else None)

    @property
    def is_whole(self) -> bool:
        """Then it is a count, in whatever order it was made."""
        return self.counts.labelled == self.total

    @property
    def outside_sample(self) -> int:
        return self.counts.labelled - self.sample.size if self.sample else 0

    def interval(self, denominator: Denominator = Denominator.ALL) -> Interval | None:
        return self.sample.interval(denominator) if self.sample and not self.is_whole else None

    def as_json(self) -> dict[str, Any]:
        record = asdict(compute_ratio(self.counts))
        if self.sample and not self.is_whole:
            intervals = {each: self.interval(each) for each in Denominator}
            record["estimate"] = {"sampled": self.sample.size, "of": self.total} | intervals
        return record
