"""Scoring a text against a pack of rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from core.text.language import is_plainly_not_english
from core.text.markup import require_length
from core.tone.detectors import Detector, Finding
from core.tone.detectors.custom import CustomDetector, SentencePicker
from core.tone.detectors.phrases import PhraseDetector
from core.tone.detectors.structures.detector import StructureDetector
from core.tone.draft import Draft
from core.tone.guards import Guards
from core.tone.patterns import Parser
from core.tone.result import NOT_ENGLISH, Signal, ToneResult
from core.tone.rules import ModelRule, PhraseRule, Rule, StructureRule

_BATCH = 256


class Pack:
    """Rules, compiled and ready. One pack can be used from many threads."""

    def __init__(
        self,
        name: str,
        rules: Iterable[Rule],
        *,
        lists: Mapping[str, Sequence[str]],
        allow: Iterable[str],
        as_given: bool,
        models: Iterable[Detector] = (),
        readers: Mapping[str, SentencePicker] | None = None,
    ) -> None:
        """`models` detect for the model rules. `readers` does so with a function a rule id."""
        self.name = name
        self.rules = {rule.id: rule for rule in rules}
        self._as_given = as_given
        parser, allowed, every = Parser(lists), tuple(allow), self.rules.values()
        self._detectors: tuple[Detector, ...] = (
            PhraseDetector([r for r in every if isinstance(r, PhraseRule)], parser, allowed),
            StructureDetector([r for r in every if isinstance(r, StructureRule)], parser, allowed),
        )
        custom = (CustomDetector(self.rules[id], pick) for id, pick in (readers or {}).items())
        self._models: tuple[Detector, ...] = (*models, *custom)
        self._model_guards = Guards([r for r in every if isinstance(r, ModelRule)], parser, allowed)
        self.uses_model = bool(self._models)

    def check(self, text: str) -> ToneResult:
        """Score a text written in Slack's markup."""
        return next(self.check_many([text]))

    def check_many(self, texts: Iterable[str]) -> Iterator[ToneResult]:
        """Score texts in order, as they come. A model reads them in batches."""
        drafts = map(self._draft, texts)
        while batch := list(islice(drafts, _BATCH if self.uses_model else 1)):
            found = _detect(self._detectors, batch), _detect(self._models, batch)
            yield from map(self._result, batch, *found)

    def _draft(self, text: str) -> Draft:
        require_length(text)
        return Draft(text, as_given=self._as_given)

    def _result(
        self, draft: Draft, by_rules: list[Finding], by_models: list[Finding]
    ) -> ToneResult:
        foreign = not self._as_given and is_plainly_not_english(draft.prose)
        findings = by_rules + ([] if foreign else self._news(draft, by_models))
        findings.sort(key=lambda finding: (-finding.weight, finding.spans[0]))
        signals = tuple(_signal(draft, finding) for finding in findings)
        notice = NOT_ENGLISH if foreign else None
        return ToneResult(draft.text, self.name, signals, *draft.sentiment, notice)

    def _news(self, draft: Draft, by_models: list[Finding]) -> list[Finding]:
        """Each model's strongest finding."""
        if not by_models:
            return []
        context = self._model_guards.read(draft)
        strongest: dict[str, Finding] = {}
        for finding in sorted(by_models, key=lambda each: (-each.weight, -(each.confidence or 0))):
            if context.lets_at(finding.rule, finding.spans[0]):
                strongest.setdefault(finding.rule.id, finding)
        return list(strongest.values())


def _detect(detectors: Sequence[Detector], drafts: Sequence[Draft]) -> list[list[Finding]]:
    findings: list[list[Finding]] = [[] for _ in drafts]
    for detector in detectors:
        for so_far, more in zip(findings, detector.detect(drafts), strict=True):
            so_far += more
    return findings


def _signal(draft: Draft, finding: Finding) -> Signal:
    rule = finding.rule
    kinds = rule.kinds if isinstance(rule, ModelRule) else {}
    wording = kinds.get(finding.kind or "", rule)
    return Signal(
        id=rule.id,
        name=wording.name,
        weight=finding.weight,
        matched=finding.spans[0].of(draft.text),
        why=wording.why,
        instead=wording.instead,
        spans=finding.spans,
        kind=finding.kind,
        confidence=finding.confidence,
        fixes=finding.fixes,
        fair=wording.fair,
    )
