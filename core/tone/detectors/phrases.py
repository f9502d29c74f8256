"""Rules that fire on words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from core.tone.detectors import Finding
from core.tone.draft import Draft
from core.tone.guards import Guards
from core.tone.matching import Index
from core.tone.patterns import Parser, literal
from core.tone.rules import PhraseRule, naming


class _Hit(NamedTuple):
    weight: int
    rule: str
    first: int
    last: int


class PhraseDetector:
    def __init__(self, rules: Sequence[PhraseRule], parser: Parser, allow: Sequence[str]) -> None:
        self._rules = {rule.id: rule for rule in rules}
        self._guards = Guards(rules, parser, allow)
        self._index: Index[str] = Index()
        for rule in rules:
            with naming(rule):
                self._index.add(map(literal, rule.phrases), rule.id)
                self._index.add(map(parser.parse, rule.patterns), rule.id)

    def detect(self, drafts: Sequence[Draft]) -> Iterable[Iterable[Finding]]:
        return map(self._findings, drafts)

    def _findings(self, draft: Draft) -> Iterator[Finding]:
        """Where phrases share words, only the heaviest counts, and then the longest."""
        if not (matches := list(self._index.search(draft))):
            return
        context = self._guards.read(draft)
        hits = (
            _Hit(
                self._rules[rule].weight_when(last - first + 1 == len(draft.words)),
                rule,
                first,
                last,
            )
            for rule, first, last in matches
        )
        taken: set[int] = set()
        kept: defaultdict[str, list[_Hit]] = defaultdict(list)
        for hit in sorted(hits, key=lambda hit: (-hit.weight, hit.first - hit.last, hit)):
            words = range(hit.first, hit.last + 1)
            if (
                hit.weight
                and taken.isdisjoint(words)
                and context.lets(self._rules[hit.rule], words)
            ):
                taken.update(words)
                kept[hit.rule].append(hit)
        for rule, its_hits in kept.items():
            spans = sorted(draft.span(hit.first, hit.last) for hit in its_hits)
            yield Finding(self._rules[rule], tuple(spans), its_hits[0].weight)
