"""Rules that fire on the shape of a message, such as its punctuation or capitals."""

from collections.abc import Iterable, Iterator, Sequence

from core.errors import InputError
from core.tone.detectors import Finding
from core.tone.detectors.structures.shapes import STRUCTURES
from core.tone.draft import Draft
from core.tone.guards import Guards
from core.tone.patterns import Parser
from core.tone.rules import StructureRule, errors_in


class StructureDetector:
    """Runs each rule's structure, one of `STRUCTURES`, on drafts."""

    def __init__(
        self, rules: Sequence[StructureRule], parser: Parser, allow: Sequence[str]
    ) -> None:
        for rule in rules:
            with errors_in(rule):
                if rule.structure not in STRUCTURES:
                    raise InputError(f"there is no structure named {rule.structure}")
        self._structures = [(rule, STRUCTURES[rule.structure]) for rule in rules]
        self._guards = Guards(rules, parser, allow)

    def detect(self, drafts: Sequence[Draft]) -> Iterable[Iterable[Finding]]:
        return map(self._findings, drafts)

    def _findings(self, draft: Draft) -> Iterator[Finding]:
        context = None
        for rule, structure in self._structures:
            if spans := sorted(structure(draft, rule.words)):
                context = context or self._guards.read(draft)
                kept = tuple(span for span in spans if context.lets_at(rule, span))
                if kept and (weight := context.softened(rule, rule.weight)):
                    yield Finding(rule, kept, weight)
