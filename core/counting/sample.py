"""A random sample: its order, its unbroken run, and the interval that it gives."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from core.counting.figures import Denominator, round_half_up
from core.counting.labels import Counts, Label

ENOUGH_SAMPLED = 20
LONG_THREAD = 2 * ENOUGH_SAMPLED  # from here on, a sample is worth offering

_Z = Decimal("1.96")


class Interval(NamedTuple):
    """A confidence interval, in percent."""

    low: Decimal
    high: Decimal

    def __str__(self) -> str:
        return f"{self.low}–{self.high}%"


@dataclass(frozen=True)
class Sample:
    """The labels of a random sample out of `total` items. `newer` items came after those."""

    counts: Counts
    total: int
    newer: int = 0

    @property
    def size(self) -> int:
        return self.counts.labelled

    def interval(self, denominator: Denominator) -> Interval | None:
        """Return Wilson's 95% interval for the positive share, corrected for a finite total."""
        n = denominator.size(self.counts)
        if not n or not ENOUGH_SAMPLED <= self.size < self.total:
            return None
        with localcontext(prec=50):
            share = Decimal(self.counts.positive) / n
            k = _Z**2 * (self.total - self.size) / (n * (self.total - 1))  # z² ÷ the corrected n
            centre, margin = share + k / 2, (k * share * (1 - share) + k**2 / 4).sqrt()
            ends = ((centre + side * margin) / (1 + k) for side in (-1, 1))
            return Interval(*(round_half_up(100 * Fraction(end), 1) for end in ends))


def random_order(ids: Iterable[str], *seed: str) -> list[str]:
    """Shuffle ids, the same way for the same seed. A new id leaves the others in their order."""

    def draw(each: str) -> bytes:
        return hashlib.sha256("\0".join([*seed, each]).encode(errors="replace")).digest()

    return sorted(ids, key=draw)


def longest_run(
    labels: Sequence[Label | None], order: Sequence[int], totals: Collection[int]
) -> Sample:
    """Find the sample: the unbroken run of labelled items at the start of a random order.

    `labels` has every item, oldest first, and `order` their positions, shuffled. A new item that
    falls inside the run would break it. So the run is also sought among the oldest items alone,
    for each of the `totals` that the list had while it was being sampled. The longest run wins,
    and of equal runs, the one that was drawn from the most items.
    """
    best, total = Sample(Counts(), len(labels)), max(totals, default=0)
    while total > best.size:
        present = [position for position in order if position < total]
        run = list(takewhile(bool, (labels[position] for position in present)))
        if len(run) > best.size:
            best = Sample(Counts.of(filter(None, run)), total, len(labels) - total)
        # Only a list without the item that broke this run can have a longer one.
        breaker = present[len(run)] if len(run) < total else 0
        total = max((each for each in totals if each <= breaker), default=0)
    return best


def members(sample: Sample, order: Iterable[int]) -> set[int]:
    """Return the positions of the items in the sample that `longest_run` found in this order."""
    return set([position for position in order if position < sample.total][: sample.size])
