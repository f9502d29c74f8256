"""The ratio, the two shares and the split, in exact arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction

from core.counting.labels import COUNTED, Counts, Label


class Denominator(StrEnum):
    ALL = "of_all"
    POSITIVE_AND_NEGATIVE = "of_positive_and_negative"

    def size(self, counts: Counts) -> int:
        return counts.counted if self is Denominator.ALL else counts.positive + counts.negative


@dataclass(frozen=True)
class Figures:
    """The ratio, shares and split of some counts. A figure that does not exist is None."""

    counts: Counts
    ratio: str | None
    share: dict[Denominator, Decimal | None]
    split: dict[Label, Decimal] | None


def compute_ratio(counts: Counts) -> Figures:
    share = {each: percent(counts.positive, each.size(counts)) for each in Denominator}
    return Figures(counts, _ratio(counts), share, _split(counts))


def round_half_up(value: Fraction, places: int) -> Decimal:
    units = int(abs(value) * 10**places + Fraction(1, 2))
    return Decimal(units if value >= 0 else -units).scaleb(-places)


def percent(part: int, whole: int) -> Decimal | None:
    return round_half_up(Fraction(100 * part, whole), 1) if whole else None


def apportion(sizes: Sequence[int], units: int) -> list[int]:
    """Share out whole units by largest remainder; equal remainders are served in order."""
    total = sum(sizes)
    shares = [size * units // total for size in sizes]
    by_remainder = sorted(range(len(sizes)), key=lambda i: -(sizes[i] * units % total))
    for i in by_remainder[: units - sum(shares)]:
        shares[i] += 1
    return shares


def _ratio(counts: Counts) -> str | None:
    if not counts.negative:
        return None
    value = round_half_up(Fraction(counts.positive, counts.negative), 2)
    if counts.positive and not value:
        return "< 0.01 : 1"
    return f"{value.normalize():f} : 1"


def _split(counts: Counts) -> dict[Label, Decimal] | None:
    if not counts.counted:
        return None
    tenths = apportion([counts[label] for label in COUNTED], 1000)
    return {label: Decimal(n).scaleb(-1) for label, n in zip(COUNTED, tenths, strict=True)}
