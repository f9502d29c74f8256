"""Rules that fire on words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from core.tone.detectors import Finding
from core.tone.draft import Draft
from core.tone.guards import Guards
from core.tone.matching import Index
from core.tone.patterns import Parser, literal
from core.tone.rules import PhraseRule, errors_in


class _Hit(NamedTuple):
    weight: int
    rule: str
    first: int
    last: int


class PhraseDetector:
    """Finds the rules' phrases and patterns in drafts."""

    def __init__(self, rules: Sequence[PhraseRule], parser: Parser, allow: Sequence[str]) -> None:
        self._rules = {rule.id: rule for rule in rules}
        self._guards = Guards(rules, parser, allow)
        self._index: Index[str] = Index()
        for rule in rules:
            with errors_in(rule):
                self._index.add(map(literal, rule.phrases), rule.id)
                self._index.add(map(parser.parse, rule.patterns), rule.id)

    def detect(self, drafts: Sequence[Draft]) -> Iterable[Iterable[Finding]]:
        return map(self._findings, drafts)

    def _findings(self, draft: Draft) -> Iterator[Finding]:
        if not (matches := list(self._index.search(draft))):
            return
        context = self._guards.read(draft)
        hits = []
        for rule_id, first, last in matches:
            rule = self._rules[rule_id]
            weight = context.softened(rule, rule.weight_when(last - first + 1 == len(draft.words)))
            if weight and context.lets(rule, range(first, last + 1)):
                hits.append(_Hit(weight, rule_id, first, last))
        for rule_id, kept in _heaviest(hits).items():
            rule = self._rules[rule_id]
            spans = tuple(sorted(draft.span(hit.first, hit.last) for hit in kept))
            yield Finding(rule, spans, kept[0].weight)


def _heaviest(hits: list[_Hit]) -> dict[str, list[_Hit]]:
    """The hits that count, by rule. Of hits that overlap, the heaviest wins, then the longest."""
    taken: set[int] = set()
    kept: defaultdict[str, list[_Hit]] = defaultdict(list)
    for hit in sorted(hits, key=lambda hit: (-hit.weight, hit.first - hit.last, hit)):
        if taken.isdisjoint(words := range(hit.first, hit.last + 1)):
            taken.update(words)
            kept[hit.rule].append(hit)
    return kept
