"""A random sample: its order, its unbroken run, and the interval that it gives."""

import hashlib
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import accumulate, takewhile
from typing import NamedTuple, Self

from core.counting.figures import Denominator, round_half_up
from core.counting.labels import Counts, Label

ENOUGH_SAMPLED = 20
LONG_THREAD = 2 * ENOUGH_SAMPLED  # from here on, a sample is worth offering

_Z = Decimal("1.96")


class Interval(NamedTuple):
    """In percent."""

    low: Decimal
    high: Decimal


@dataclass(frozen=True)
class Sample:
    """The labels of the unbroken run at the start of a random order, out of `total` items.

    `gaps` are the unlabelled items that cut the run short, such as replies that came later.
    """

    counts: Counts
    total: int
    gaps: int = 0

    @classmethod
    def of(cls, labels: Sequence[Label | None], late: Container[int] = ()) -> Self:
        """From the label of every item, or None, in the random order.

        `late` has the places of the items that came after the last label was given.
        """
        run = Counts.of(filter(None, takewhile(bool, labels)))
        return cls(run, len(labels), labels[: _reach(labels, late)].count(None))

    @property
    def size(self) -> int:
        return self.counts.labelled

    def interval(self, denominator: Denominator) -> Interval | None:
        """Wilson's 95% interval for the positive share, corrected for a finite total."""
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
    """The same for the same seed, anywhere. A new id moves no other past its neighbour."""

    def draw(each: str) -> bytes:
        return hashlib.sha256("\0".join([*seed, each]).encode(errors="replace")).digest()

    return sorted(ids, key=draw)


def _reach(labels: Sequence[Label | None], late: Container[int]) -> int:
    """How far along the order the rater had come: where labels most outnumber holes.

    Labels that were given outside the sample lie scattered beyond that. Late items are no sign
    of where the rater stopped, however many they are.
    """
    places = [place for place in range(len(labels)) if place not in late]
    leads = accumulate(1 if labels[place] else -1 for place in places)
    return max([(0, -1), *zip(leads, places, strict=True)])[1] + 1
