"""How far two raters' labels agree. Their ratios are never compared."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from core.counting.figures import percent, round_half_up
from core.counting.labels import COUNTED, Label
from core.counting.progress import Progress

ENOUGH_PAIRS = 20


class Difference(NamedTuple):
    reply_ts: str
    mine: Label
    theirs: Label


@dataclass(frozen=True)
class Agreement:
    """Agreement with one other rater. `rater` and `differences` are set only if both share."""

    pairs: int
    agreed: int
    kappa: Decimal | None
    rater: str | None = None
    differences: tuple[Difference, ...] = ()

    @property
    def percent(self) -> Decimal | None:
        return percent(self.agreed, self.pairs)


def cohens_kappa(pairs: Sequence[tuple[Label, Label]]) -> Fraction | None:
    """Return Cohen's kappa, or None with no pairs or where every label is the same."""
    mine, theirs = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    by_chance = sum(mine[label] * theirs[label] for label in mine)
    agreed = sum(a == b for a, b in pairs)
    room = len(pairs) ** 2 - by_chance
    return Fraction(len(pairs) * agreed - by_chance, room) if room else None


def agreements(
    progress: Progress, others: Mapping[str, Mapping[str, Label]], sharing: Collection[str]
) -> list[Agreement]:
    """Return the agreement with each other rater who labelled any of the same replies."""
    mine = {
        reply.ts: label
        for reply in progress.replies
        if reply.author != progress.rater
        and (label := progress.label_of(reply.ts))
        and label in COUNTED
    }
    results = [
        _agreement(mine, theirs, rater if rater in sharing and progress.rater in sharing else None)
        for rater, theirs in others.items()
    ]
    # Ordered by the figures alone, so that the order does not reveal who a rater is.
    return sorted(
        (result for result in results if result.pairs),
        key=lambda result: (-result.pairs, -result.agreed, result.kappa or 0),
    )


def _agreement(
    mine: Mapping[str, Label], theirs: Mapping[str, Label], named: str | None
) -> Agreement:
    pairs = {ts: (label, theirs[ts]) for ts, label in mine.items() if theirs.get(ts) in COUNTED}
    differences = tuple(Difference(ts, a, b) for ts, (a, b) in pairs.items() if a != b)
    kappa = cohens_kappa(list(pairs.values()))
    return Agreement(
        pairs=len(pairs),
        agreed=len(pairs) - len(differences),
        kappa=None if kappa is None else round_half_up(kappa, 2),
        rater=named,
        differences=differences if named else (),
    )
