"""Guards: the words around a match that decide whether it counts, and for how much."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum, auto

from core.text.markup import Span
from core.tone.draft import Draft
from core.tone.matching import Index
from core.tone.patterns import Parser, literal
from core.tone.rules import Rule, errors_in


class _Role(Enum):
    NEEDS = auto()
    UNLESS = auto()
    EXCEPT_IN = auto()
    SOFTENS = auto()


_EVERY_RULE = ""


class Guards:
    """The compiled `needs`, `unless`, `except_in` and `softened_by` patterns of some rules."""

    def __init__(self, rules: Iterable[Rule], parser: Parser, allow: Sequence[str]) -> None:
        self._index: Index[tuple[_Role, str]] = Index()
        self._index.add(map(literal, allow), (_Role.EXCEPT_IN, _EVERY_RULE))
        for rule in rules:
            guards = (rule.needs, rule.unless, rule.except_in, rule.softened_by)
            with errors_in(rule):
                for role, patterns in zip(_Role, guards, strict=True):
                    self._index.add(map(parser.parse, patterns), (role, rule.id))

    def read(self, draft: Draft) -> "GuardMatches":
        return GuardMatches(draft, self._index.search(draft))


class GuardMatches:
    """Where the guards' patterns match in one draft."""

    def __init__(self, draft: Draft, matches: Iterable[tuple[tuple[_Role, str], int, int]]) -> None:
        self._draft = draft
        # The words that an exception covers, and the sentences that hold any other guard.
        self._found: defaultdict[tuple[_Role, str], set[int]] = defaultdict(set)
        for guard, first, last in matches:
            if guard[0] is _Role.EXCEPT_IN:
                self._found[guard].update(range(first, last + 1))
            else:
                self._found[guard].add(draft.words[first].sentence)

    def lets(self, rule: Rule, words: range) -> bool:
        """Whether the rule may fire on these words."""
        sentence = self._draft.words[words[0]].sentence if words[0] >= 0 else None
        return (
            self._found[_Role.EXCEPT_IN, _EVERY_RULE].isdisjoint(words)
            and self._found[_Role.EXCEPT_IN, rule.id].isdisjoint(words)
            and sentence not in self._found[_Role.UNLESS, rule.id]
            and (not rule.needs or sentence in self._found[_Role.NEEDS, rule.id])
        )

    def lets_at(self, rule: Rule, span: Span) -> bool:
        """Whether the rule may fire on a span's first word, or on the word before punctuation."""
        position = self._draft.word_at(span.start)
        return self.lets(rule, range(position, position + 1))

    def softened(self, rule: Rule, weight: int) -> int:
        """The weight, lowered if anything in the draft softens the rule."""
        return min(weight, rule.soft_weight) if self._found[_Role.SOFTENS, rule.id] else weight
