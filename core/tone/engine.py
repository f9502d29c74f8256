"""Scoring a text against a pack of rules."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple, Protocol

from core.errors import InputError
from core.text.language import is_plainly_not_english
from core.text.markup import Span, require_length
from core.tone.draft import Draft
from core.tone.patterns import Index, Parser, Pattern, literal
from core.tone.result import NOT_ENGLISH, Signal, ToneResult
from core.tone.rules import Rule
from core.tone.structures import STRUCTURES

_BATCH = 256


class Reader(Protocol):
    """A trained model: for each draft, the sentence that reads as sharp, if one does."""

    def __call__(self, drafts: Sequence[Draft]) -> Sequence[Span | None]: ...


class _Role(Enum):
    FIRES = auto()
    NEEDS = auto()
    UNLESS = auto()
    ALLOWS = auto()


class _Hit(NamedTuple):
    weight: int
    rule: str
    first: int
    last: int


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
        readers: Mapping[str, Reader],
    ) -> None:
        self.name = name
        self.rules = {rule.id: rule for rule in rules}
        self.uses_model = bool(readers)
        self._as_given = as_given
        self._readers = readers
        self._structures = [
            (rule, STRUCTURES[rule.structure]) for rule in self.rules.values() if rule.structure
        ]
        parser = Parser(lists)
        patterns = [entry for rule in self.rules.values() for entry in _patterns(rule, parser)]
        self._index = Index(patterns + [(literal(each), (_Role.ALLOWS, "")) for each in allow])

    def check(self, text: str) -> ToneResult:
        """Score a text written in Slack's markup."""
        return next(self.check_many([text]))

    def check_many(self, texts: Iterable[str]) -> Iterator[ToneResult]:
        """Score texts in order, as they come. A model reads them in batches."""
        drafts = map(self._draft, texts)
        while batch := list(islice(drafts, _BATCH if self.uses_model else 1)):
            readings = {rule: read(batch) for rule, read in self._readers.items()}
            for i, draft in enumerate(batch):
                yield self._score(draft, {rule: spans[i] for rule, spans in readings.items()})

    def _draft(self, text: str) -> Draft:
        require_length(text)
        return Draft(text, as_given=self._as_given)

    def _score(self, draft: Draft, readings: Mapping[str, Span | None]) -> ToneResult:
        foreign = not self._as_given and is_plainly_not_english(draft.prose)
        found = _Findings(draft, self.rules, self._index.search(draft))
        signals = list(found.phrase_signals())
        for rule, structure in self._structures:
            if spans := list(structure(draft, rule.words)):
                signals += found.signal_at(rule, spans)
        for rule_id, span in readings.items():
            if span and not foreign:
                signals += found.signal_at(self.rules[rule_id], [span])
        signals.sort(key=lambda signal: (-signal.weight, signal.spans[0]))
        notice = NOT_ENGLISH if foreign else None
        return ToneResult(draft.text, self.name, tuple(signals), *draft.sentiment, notice)


class _Findings:
    """Every pattern found in one draft, and which of them count."""

    def __init__(
        self,
        draft: Draft,
        rules: Mapping[str, Rule],
        matches: Iterable[tuple[tuple[_Role, str], int, int]],
    ) -> None:
        self._draft = draft
        self._rules = rules
        self._hits: list[_Hit] = []
        self._context: set[tuple[_Role, str, int]] = set()
        self._allowed: set[int] = set()
        for (role, rule_id), first, last in matches:
            if role is _Role.FIRES:
                alone = last - first + 1 == len(draft.words)
                self._hits.append(_Hit(_weight(rules[rule_id], alone), rule_id, first, last))
            elif role is _Role.ALLOWS:
                self._allowed.update(range(first, last + 1))
            else:
                self._context.add((role, rule_id, draft.words[first].sentence))

    def phrase_signals(self) -> Iterator[Signal]:
        """Where phrases share words, only the heaviest counts, and then the longest."""
        taken = set(self._allowed)
        kept: defaultdict[str, list[_Hit]] = defaultdict(list)
        for hit in sorted(self._hits, key=lambda hit: (-hit.weight, hit.first - hit.last, hit)):
            words = range(hit.first, hit.last + 1)
            if hit.weight and taken.isdisjoint(words) and self._holds(hit.rule, hit.first):
                taken.update(words)
                kept[hit.rule].append(hit)
        for rule_id, hits in kept.items():
            spans = [self._draft.span(hit.first, hit.last) for hit in hits]
            yield self._signal(self._rules[rule_id], hits[0].weight, spans)

    def signal_at(self, rule: Rule, spans: Iterable[Span]) -> Iterator[Signal]:
        """The rule's signal, if any of these spans passes the rule's conditions."""
        kept = [span for span in spans if self._holds(rule.id, self._word_at(span))]
        if kept:
            yield self._signal(rule, rule.weight, kept)

    def _word_at(self, span: Span) -> int:
        return bisect_right(self._draft.words, span.start, key=lambda word: word.start) - 1

    def _holds(self, rule_id: str, position: int) -> bool:
        sentence = self._draft.words[position].sentence if position >= 0 else None
        if position in self._allowed or (_Role.UNLESS, rule_id, sentence) in self._context:
            return False
        return not self._rules[rule_id].needs or (_Role.NEEDS, rule_id, sentence) in self._context

    def _signal(self, rule: Rule, weight: int, spans: Iterable[Span]) -> Signal:
        ordered = tuple(sorted(spans))
        matched = ordered[0].of(self._draft.text)
        return Signal(rule.id, rule.name, weight, matched, rule.why, rule.instead, ordered)


def _weight(rule: Rule, alone: bool) -> int:
    if alone:
        return rule.weight if rule.alone_weight is None else rule.alone_weight
    return 0 if rule.only_alone else rule.weight


def _patterns(rule: Rule, parser: Parser) -> Iterator[tuple[Pattern, tuple[_Role, str]]]:
    sources = {_Role.FIRES: rule.patterns, _Role.NEEDS: rule.needs, _Role.UNLESS: rule.unless}
    try:
        for phrase in rule.phrases:
            yield literal(phrase), (_Role.FIRES, rule.id)
        for role, patterns in sources.items():
            for pattern in patterns:
                yield parser.parse(pattern), (role, rule.id)
    except InputError as error:
        raise InputError(f"rule “{rule.id}”: {error}") from None
