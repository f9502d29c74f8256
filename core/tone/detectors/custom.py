"""A program's own model, given to `Pack` as a function."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from core.text.markup import Span
from core.tone.detectors import Finding
from core.tone.draft import Draft
from core.tone.rules import Rule

# For each draft, the sentence that reads as sharp, if one does.
SentencePicker = Callable[[Sequence[Draft]], Sequence[Span | None]]


@dataclass(frozen=True)
class CustomDetector:
    rule: Rule
    pick: SentencePicker

    def detect(self, drafts: Sequence[Draft]) -> Iterable[Iterable[Finding]]:
        for span in self.pick(drafts):
            yield [Finding(self.rule, (span,), self.rule.weight)] if span else []

    def token_count(self, draft: Draft) -> int:
        return len(draft.words)
