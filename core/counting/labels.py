"""The four labels, and how many of each there are."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from core.errors import InputError
from core.wording import listed, quoted


class Label(StrEnum):
    POSITIVE = "positive"
    NEUTRAL = "neutral"
    NEGATIVE = "negative"
    SKIP = "skip"

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            return cls(text.strip().lower())
        except ValueError:
            raise InputError(f"{quoted(text)} is not a label: use {listed(cls, 'or')}.") from None


# The labels that enter a total, in the order that breaks ties.
COUNTED = (Label.POSITIVE, Label.NEUTRAL, Label.NEGATIVE)


@dataclass(frozen=True)
class Counts:
    positive: int = 0
    neutral: int = 0
    negative: int = 0
    skip: int = 0

    def __post_init__(self) -> None:
        for label in Label:
            if not isinstance(self[label], int) or self[label] < 0:
                raise InputError(f"The {label} count must be a whole number, 0 or more.")

    @classmethod
    def of(cls, labels: Iterable[Label]) -> Self:
        tally = Counter(labels)
        return cls(*(tally[label] for label in Label))

    def __getitem__(self, label: Label) -> int:
        count: int = getattr(self, label)
        return count

    def __str__(self) -> str:
        sides = " · ".join(f"{self[label]:,} {label}" for label in COUNTED)
        return f"{sides} · {self.skip:,} skipped" if self.skip else sides

    @property
    def counted(self) -> int:
        return self.positive + self.neutral + self.negative

    @property
    def labelled(self) -> int:
        return self.counted + self.skip
