"""The ways in which a rule can fire (phrases, a structure, a model), behind one interface."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from core.text.markup import Span
from core.tone.draft import Draft
from core.tone.result import Fix
from core.tone.rules import Rule


@dataclass(frozen=True)
class Finding:
    """A rule that fired, and where.

    Only a model gives a `confidence`, the `kind` of sharpness if it is sure of one, and
    `kind_chances`, which is the probability of each kind. A weight of 0 says that the model is
    sure that these sentences are harmless.
    """

    rule: Rule
    spans: tuple[Span, ...]
    weight: int
    confidence: float | None = None
    kind: str | None = None
    fixes: tuple[Fix, ...] = ()
    kind_chances: Mapping[str, float] = field(default_factory=dict, compare=False)


class Detector(Protocol):
    def detect(self, drafts: Sequence[Draft]) -> Iterable[Iterable[Finding]]:
        """The findings in each draft, in the order of the drafts."""


class ModelDetector(Detector, Protocol):
    def token_count(self, draft: Draft) -> int:
        """How many tokens the model reads to check this draft."""


# For each draft, the sentence that reads as sharp, if one does.
SentencePicker = Callable[[Sequence[Draft]], Sequence[Span | None]]


@dataclass(frozen=True)
class CustomDetector:
    """A program's own model, given to `Pack` as a function."""

    rule: Rule
    pick: SentencePicker

    def detect(self, drafts: Sequence[Draft]) -> Iterable[Iterable[Finding]]:
        for span in self.pick(drafts):
            yield [Finding(self.rule, (span,), self.rule.weight)] if span else []

    def token_count(self, draft: Draft) -> int:
        return len(draft.words)
