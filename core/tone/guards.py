"""The words around a match that decide whether it counts."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from core.text.markup import Span
from core.tone.draft import Draft
from core.tone.matching import Index
from core.tone.patterns import Parser, literal
from core.tone.rules import Rule, naming


class _Role(Enum):
    NEEDS = auto()
    UNLESS = auto()
    ALLOWS = auto()


class Guards:
    def __init__(self, rules: Iterable[Rule], parser: Parser, allow: Sequence[str]) -> None:
        self._index: Index[tuple[_Role, str]] = Index()
        self._index.add(map(literal, allow), (_Role.ALLOWS, ""))
        for rule in rules:
            with naming(rule):
                self._index.add(map(parser.parse, rule.needs), (_Role.NEEDS, rule.id))
                self._index.add(map(parser.parse, rule.unless), (_Role.UNLESS, rule.id))

    def read(self, draft: Draft) -> "Context":
        return Context(draft, self._index.search(draft))


class Context:
    """Where the guards' patterns stand in one draft."""

    def __init__(self, draft: Draft, matches: Iterable[tuple[tuple[_Role, str], int, int]]) -> None:
        self._draft = draft
        self._in_sentence: set[tuple[_Role, str, int]] = set()
        self._allowed: set[int] = set()
        for (role, rule_id), first, last in matches:
            if role is _Role.ALLOWS:
                self._allowed.update(range(first, last + 1))
            else:
                self._in_sentence.add((role, rule_id, draft.words[first].sentence))

    def lets(self, rule: Rule, words: range) -> bool:
        """Whether the rule may fire on these words."""
        sentence = self._draft.words[words[0]].sentence if words[0] >= 0 else None
        return (
            self._allowed.isdisjoint(words)
            and (_Role.UNLESS, rule.id, sentence) not in self._in_sentence
            and (not rule.needs or (_Role.NEEDS, rule.id, sentence) in self._in_sentence)
        )

    def lets_at(self, rule: Rule, span: Span) -> bool:
        """As `lets`, for the word at which a span starts. A mark goes with the word before it."""
        position = self._draft.word_at(span.start)
        return self.lets(rule, range(position, position + 1))
