"""Counts, together with how much of a thread or a list they cover."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Protocol, Self

from core.counting.figures import Denominator, Figures, compute_ratio
from core.counting.labels import Counts, Label
from core.counting.reasons import ReasonCount, count_reasons
from core.counting.sample import Interval, Sample


class CountedRow(Protocol):
    """A row of a file. `is_newer` marks one that came after the sample was drawn."""

    @property
    def label(self) -> Label | None: ...
    @property
    def is_sampled(self) -> bool: ...
    @property
    def is_newer(self) -> bool: ...
    @property
    def reason(self) -> str: ...


@dataclass(frozen=True)
class Tally:
    """All the labels on a thread or a list, with any sample among them and their reasons.

    `total` is the number of replies or rows, labelled or not, and None where it is not known.
    """

    counts: Counts
    total: int | None = None
    sample: Sample | None = None
    reasons: tuple[ReasonCount, ...] = ()

    @property
    def is_whole(self) -> bool:
        """Whether everything is labelled, which makes any sample irrelevant."""
        return self.counts.labelled == self.total

    def interval(self, denominator: Denominator = Denominator.ALL) -> Interval | None:
        return self.sample.interval(denominator) if self.sample and not self.is_whole else None

    @property
    def figures(self) -> Figures:
        """The figures to show: the sample's alone where there is an interval, else all labels'."""
        return compute_ratio(self.sample.counts if self.sample and self.interval() else self.counts)

    @property
    def outside_sample(self) -> Counts:
        """The labels that `figures` leaves out."""
        shown = self.figures.counts
        return Counts(*(self.counts[label] - shown[label] for label in Label))

    def as_json(self) -> dict[str, Any]:
        record = asdict(self.figures)
        if self.sample and not self.is_whole:
            estimate = {"sampled": self.sample.size, "of": self.sample.total}
            estimate |= {"newer": self.sample.newer} if self.sample.newer else {}
            record["estimate"] = estimate | {each: self.interval(each) for each in Denominator}
        if self.interval():
            record["outside_sample"] = asdict(self.outside_sample)
        record["reasons"] = [
            {"label": label, "reason": reason, "count": count}
            for label, reason, count in self.reasons
        ]
        return record


class RowCounter:
    """Builds a tally from a file's rows, without keeping them."""

    def __init__(self) -> None:
        self._labels: Counter[Label | None] = Counter()
        self._sampled: Counter[Label | None] = Counter()
        self._reasons: Counter[tuple[Label | None, str]] = Counter()
        self._newer = 0

    def add(self, rows: Iterable[CountedRow]) -> Self:
        for row in rows:
            self._labels[row.label] += 1
            self._sampled[row.label] += row.is_sampled
            self._reasons[row.label, row.reason] += 1
            self._newer += row.is_newer and not row.is_sampled
        return self

    def tally(self) -> Tally:
        total = self._labels.total()
        counts, run = (
            Counts(*(of[each] for each in Label)) for of in (self._labels, self._sampled)
        )
        sample = Sample(run, total - self._newer, self._newer) if run.labelled else None
        reasons = count_reasons((*given, rows) for given, rows in self._reasons.items())
        return Tally(counts, total, sample, reasons)
