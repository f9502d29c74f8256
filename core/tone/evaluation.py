"""Measuring a pack on labelled texts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import tee
from typing import NamedTuple

from core.counting.figures import percent
from core.tone.engine import Pack
from core.tone.result import ToneResult

THRESHOLDS = (0, 20)


class Rate(NamedTuple):
    hits: int
    of: int

    @property
    def percent(self) -> Decimal | None:
        return percent(self.hits, self.of)


class Mistake(NamedTuple):
    """A false negative or a false positive, where any score above 0 is a positive."""

    position: int  # counted from 1
    should_flag: bool
    result: ToneResult


@dataclass
class Evaluation:
    """A pack's results on labelled texts. Each count is keyed by the text's true label."""

    rules: str
    texts: Counter[bool] = field(default_factory=Counter)
    above: Counter[tuple[int, bool]] = field(default_factory=Counter)
    hits: dict[str, Counter[bool]] = field(default_factory=dict)
    errors: list[Mistake] = field(default_factory=list)

    def caught(self, threshold: int) -> Rate:
        """Recall: the share of sharp texts that score above the threshold."""
        return Rate(self.above[threshold, True], self.texts[True])

    def false_alarms(self, threshold: int) -> Rate:
        """The false positive rate: the share of harmless texts that score above the threshold."""
        return Rate(self.above[threshold, False], self.texts[False])

    def precision(self) -> dict[str, Rate]:
        """For each rule, most hits first: how many of its hits should be flagged."""
        by_hits = sorted(self.hits.items(), key=lambda item: -item[1].total())
        return {rule: Rate(hits[True], hits.total()) for rule, hits in by_hits}


def evaluate(
    pack: Pack, examples: Iterable[tuple[str, bool]], *, keep_errors: bool = False
) -> Evaluation:
    """Scores each text, and counts the results against whether it should be flagged."""
    evaluation = Evaluation(pack.name, hits={rule: Counter() for rule in pack.rules})
    for_texts, for_labels = tee(examples)
    results = pack.check_many(text for text, _ in for_texts)
    for result, (_, should_flag) in zip(results, for_labels, strict=True):
        evaluation.texts[should_flag] += 1
        if keep_errors and bool(result.score) != should_flag:
            evaluation.errors.append(Mistake(evaluation.texts.total(), should_flag, result))
        evaluation.above.update(
            (limit, should_flag) for limit in THRESHOLDS if result.score > limit
        )
        for signal in result.signals:
            evaluation.hits[signal.id][should_flag] += 1
    return evaluation
