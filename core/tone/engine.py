"""Scoring a text against a pack of rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import islice

from core.text.language import is_foreign_sentence
from core.text.markup import MAX_LENGTH, Span, require_length
from core.text.unread import Unread
from core.tone.detectors import CustomDetector, Detector, Finding, ModelDetector, SentencePicker
from core.tone.detectors.phrases import PhraseDetector
from core.tone.detectors.structures import StructureDetector
from core.tone.draft import Draft
from core.tone.examples import example_library
from core.tone.fixes.fixer import Fixer, apply_together, drop
from core.tone.guards import Guards
from core.tone.patterns import Parser
from core.tone.result import NOT_ENGLISH, Signal, ToneResult, Verdict
from core.tone.rules import ModelRule, PhraseRule, Rule, StructureRule

_BATCH = 256
_MOST_ROUNDS = 5


class Pack:
    """A compiled set of rules that scores texts. It is thread-safe."""

    def __init__(
        self,
        name: str,
        rules: Iterable[Rule],
        *,
        lists: Mapping[str, Sequence[str]],
        allow: Iterable[str],
        as_given: bool,
        models: Iterable[ModelDetector] = (),
        readers: Mapping[str, SentencePicker] | None = None,
    ) -> None:
        """Compile the rules. `load_pack` does this from rule files.

        `lists` are the word lists that patterns name, and `allow` the phrases that never count.
        With `as_given`, polarity is taken on the raw text and its language is not checked.
        `models` are the detectors of the model rules. `readers` can stand in for them: it maps a
        rule's id to a function that picks each draft's sharp sentence.
        """
        self.name = name
        self.rules = {rule.id: rule for rule in rules}
        self._as_given = as_given
        parser, allowed, every = Parser(lists), tuple(allow), self.rules.values()
        self._detectors: tuple[Detector, ...] = (
            PhraseDetector([r for r in every if isinstance(r, PhraseRule)], parser, allowed),
            StructureDetector([r for r in every if isinstance(r, StructureRule)], parser, allowed),
        )
        self._fixer = Fixer(every, parser)
        custom = (CustomDetector(self.rules[id], pick) for id, pick in (readers or {}).items())
        self._models: tuple[ModelDetector, ...] = (*models, *custom)
        self._model_guards = Guards([r for r in every if isinstance(r, ModelRule)], parser, allowed)
        self.uses_model = bool(self._models)
        self.fallback: str | None = None  # why this pack stands in for the one that was wanted

    def check(self, text: str) -> ToneResult:
        """Score a text written in Slack's markup."""
        return next(self.check_many([text]))

    def check_many(self, texts: Iterable[str]) -> Iterator[ToneResult]:
        """Score texts in order, as they come. A model reads them in batches."""
        drafts = map(self._draft, texts)
        while batch := list(islice(drafts, _BATCH if self.uses_model else 1)):
            unread = {draft: () if self._as_given else _foreign_sentences(draft) for draft in batch}
            readable = [each for each in batch if self._models and _has_english(each, unread[each])]
            by_models = dict(zip(readable, _detect(self._models, readable), strict=True))
            for draft, by_rules in zip(batch, _detect(self._detectors, batch), strict=True):
                yield self._result(draft, by_rules, by_models.get(draft, []), unread[draft])

    def token_count(self, text: str) -> int:
        """How many tokens the pack's models read to check a text; 0 if it has none."""
        draft = self._draft(text)
        return sum(model.token_count(draft) for model in self._models)

    def without_models(self) -> "Pack":
        """A copy in which only the rules run."""
        pack = copy(self)
        pack._models, pack.uses_model = (), False
        return pack

    def _draft(self, text: str) -> Draft:
        require_length(text)
        return Draft(text, as_given=self._as_given)

    def _result(
        self,
        draft: Draft,
        by_rules: list[Finding],
        by_models: list[Finding],
        unread_spans: tuple[Span, ...],
    ) -> ToneResult:
        by_rules = _not_overruled(draft, by_rules, by_models)
        with_fixes = self._fixer.with_fixes(draft, by_rules)
        if mended := self._mended(draft.text, with_fixes):
            by_rules = with_fixes
        findings = by_rules + self._added(draft, by_rules, by_models, unread_spans)
        findings.sort(key=lambda finding: (-finding.weight, finding.spans[0]))
        is_foreign = draft.unread is Unread.NOT_ENGLISH
        return ToneResult(
            draft.text,
            self.name,
            tuple(_signal(draft, finding) for finding in findings),
            *draft.sentiment,
            notice=NOT_ENGLISH if is_foreign else None,
            unread=draft.unread if is_foreign or not findings else None,  # a lone 🙄 was read
            mended=mended,
            uses_model=self.uses_model,
            phrase_rules_only=bool(self.fallback) and not self.uses_model,
            small_model_only=bool(self.fallback) and self.uses_model,
            unread_spans=unread_spans,
        )

    def _mended(self, text: str, findings: list[Finding]) -> str | None:
        """The text with every fix applied, if that lowers its weight. A fix may uncover another."""
        best, lowest = None, _weight(findings)
        for _ in range(_MOST_ROUNDS):
            if not (fixes := [fix for finding in findings for fix in finding.fixes]):
                break
            text = apply_together(text, fixes)
            if len(text) > MAX_LENGTH or (draft := self._draft(text)).unread:
                break
            findings = self._fixer.with_fixes(draft, _detect(self._detectors, [draft])[0])
            if _weight(findings) < lowest:
                best, lowest = text, _weight(findings)
        return best

    def _added(
        self,
        draft: Draft,
        by_rules: list[Finding],
        by_models: list[Finding],
        unread_spans: Sequence[Span],
    ) -> list[Finding]:
        """One finding for each model: its strongest, with the spans of its others after its own.

        Sentences that a rule has flagged, or that are not English, are left out.
        """
        if not by_models:
            return []
        skipped = [*unread_spans, *(span for finding in by_rules for span in finding.spans)]
        taken = _sentences_at(draft, skipped)
        context = self._model_guards.read(draft)
        kept: defaultdict[str, list[Finding]] = defaultdict(list)
        for finding in sorted(by_models, key=lambda each: (-each.weight, -(each.confidence or 0))):
            rule, span = finding.rule, finding.spans[0]
            weight = context.softened(rule, finding.weight)
            if (
                weight
                and taken.isdisjoint(draft.sentences_at(span))
                and context.lets_at(rule, span)
            ):
                kept[rule.id].append(replace(finding, weight=weight))
        return [_merged(findings) for findings in kept.values()]


def _not_overruled(
    draft: Draft, by_rules: list[Finding], by_models: list[Finding]
) -> list[Finding]:
    """The rules' findings, less the light ones that yield to a model that is sure of no harm."""
    if Verdict.of(_weight(by_rules)) is Verdict.MILD:
        for cleared in by_models:
            if isinstance(cleared.rule, ModelRule) and not cleared.weight:
                harmless, may_yield = _sentences_at(draft, cleared.spans), cleared.rule.overrules
                by_rules = [
                    each
                    for each in by_rules
                    if not (
                        each.rule.id in may_yield and _sentences_at(draft, each.spans) <= harmless
                    )
                ]
    return by_rules


def _sentences_at(draft: Draft, spans: Iterable[Span]) -> set[int]:
    return {sentence for span in spans for sentence in draft.sentences_at(span)}


def _merged(findings: list[Finding]) -> Finding:
    spans = dict.fromkeys(span for finding in findings for span in finding.spans)
    return replace(findings[0], spans=tuple(spans))


def _foreign_sentences(draft: Draft) -> tuple[Span, ...]:
    """The sentences that are not English."""
    in_foreign_text = draft.unread is Unread.NOT_ENGLISH
    spans = map(draft.sentence_span, draft.sentences)
    return tuple(
        span
        for span in spans
        if is_foreign_sentence(span.of(draft.prose), in_foreign_text=in_foreign_text)
    )


def _has_english(draft: Draft, unread_spans: Sequence[Span]) -> bool:
    if draft.unread is Unread.NOT_ENGLISH:
        return len(unread_spans) < len(draft.sentences)
    return not draft.unread


def _weight(findings: list[Finding]) -> int:
    return sum(finding.weight for finding in findings)


def _detect(detectors: Sequence[Detector], drafts: Sequence[Draft]) -> list[list[Finding]]:
    findings: list[list[Finding]] = [[] for _ in drafts]
    for detector in detectors if drafts else ():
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
        drop=None if finding.fixes else drop(draft, finding.spans[0]),
        example=None if finding.fixes else example_library().closest(draft, finding),
    )
