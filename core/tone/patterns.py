"""The pattern language of rule files, and one pass that finds every pattern in a draft.

    (a|b c)   one of these         ^   first: at the start of a clause
    [a|b]     perhaps one          $   last: at the end of a clause
    {name}    one from a list      .   last: at the end of a sentence with no ! or ?
    _         any one word         ?   last: at the end of a question

One filler, such as "really", may come between any two words. Nothing repeats, so a match
has a bounded length and a search takes linear time.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from core.errors import InputError
from core.tone.draft import Draft, keys_of
from core.wording import quoted

Owner = TypeVar("Owner")

# A step is a word, or a choice between runs of steps.
Steps: TypeAlias = tuple["str | tuple[Steps, ...]", ...]

_ANY_WORD = "_"
_FILLERS = frozenset(["really", "honestly", "actually", "literally", "seriously", "frankly"])
_SYMBOL = re.compile(r"\{[^{}]*\}|[()\[\]|]|[^\s()\[\]|{}]+|[{}]")
_CLOSERS = {"(": ")", "[": "]"}


class Pattern(NamedTuple):
    steps: Steps
    opens_clause: bool = False
    ending: str = ""


def literal(phrase: str) -> Pattern:
    if not (keys := keys_of(phrase)):
        raise InputError(f"the phrase {quoted(phrase)} has no words to look for")
    return Pattern(keys)


class Parser:
    def __init__(self, lists: Mapping[str, Sequence[str]]) -> None:
        self._lists = {
            f"{{{name}}}": tuple(literal(entry).steps for entry in entries)
            for name, entries in lists.items()
        }

    def parse(self, source: str) -> Pattern:
        body = source.strip()
        ending = body[-1] if body.endswith(("$", ".", "?")) else ""
        symbols = _SYMBOL.findall(body.removeprefix("^").removesuffix(ending))
        try:
            choices = self._choices(iter(symbols), closer=None)
            if _can_be_empty((choices,)):
                raise InputError("it needs at least one word")
        except InputError as error:
            raise InputError(f"in the pattern {quoted(source)}, {error}") from None
        return Pattern((choices,), body.startswith("^"), ending)

    def _choices(self, symbols: Iterator[str], closer: str | None) -> tuple[Steps, ...]:
        choices: list[Steps] = [()]
        for symbol in symbols:
            if symbol == closer:
                return tuple(choices)
            if symbol == "|":
                choices.append(())
            else:
                choices[-1] += self._steps(symbol, symbols)
        if closer:
            raise InputError(f"a closing {closer} is missing")
        return tuple(choices)

    def _steps(self, symbol: str, rest: Iterator[str]) -> Steps:
        if symbol in _CLOSERS:
            choices = self._choices(rest, _CLOSERS[symbol])
            return ((*choices, ()) if symbol == "[" else choices,)
        if symbol in self._lists:
            return (self._lists[symbol],)
        if symbol.startswith("{") and symbol.endswith("}"):
            raise InputError(f"there is no list named {symbol}")
        if symbol == _ANY_WORD:
            return (_ANY_WORD,)
        if not (keys := keys_of(symbol)) or symbol[-1] in "*+$^":
            raise InputError(f"{quoted(symbol)} is not a word")
        return keys


def _can_be_empty(steps: Steps) -> bool:
    return all(not isinstance(step, str) and any(map(_can_be_empty, step)) for step in steps)


class _Node(Generic[Owner]):
    """A node of a trie of words, unfolded on first use: in full it would be vast."""

    def __init__(self, remainders: Iterable[tuple[Steps, str, Owner]]) -> None:
        self._remainders = remainders

    @cached_property
    def unfolded(self) -> tuple[dict[str, "_Node[Owner]"], list[tuple[str, Owner]]]:
        """The node that each next word leads to, and the patterns that end here."""
        following, complete = defaultdict(list), []
        pending = list(self._remainders)
        while pending:
            steps, ending, owner = pending.pop()
            if not steps:
                complete.append((ending, owner))
            elif isinstance(steps[0], str):
                following[steps[0]].append((steps[1:], ending, owner))
            else:
                pending += [(choice + steps[1:], ending, owner) for choice in steps[0]]
        return {word: _Node(rest) for word, rest in following.items()}, complete


class Index(Generic[Owner]):
    def __init__(self, patterns: Iterable[tuple[Pattern, Owner]]) -> None:
        entries = [(p.opens_clause, (p.steps, p.ending, owner)) for p, owner in patterns]
        self._at_clause_start = _Node([entry for _, entry in entries])
        self._within_clause = _Node([entry for anchored, entry in entries if not anchored])

    def search(self, draft: Draft) -> Iterator[tuple[Owner, int, int]]:
        """Each match: its owner, its first word and its last. None crosses sentences."""
        at_start, within = self._at_clause_start.unfolded[0], self._within_clause.unfolded[0]
        for first, word in enumerate(draft.words):
            edges = at_start if word.opens_clause else within
            if word.key in edges or _ANY_WORD in edges:
                yield from _walk(edges, draft, first)


def _walk(
    start: dict[str, _Node[Owner]], draft: Draft, first: int
) -> Iterator[tuple[Owner, int, int]]:
    keys, end = draft.keys, draft.sentences[draft.words[first].sentence].last
    paths = [(start, first)]
    while paths:
        edges, position = paths.pop()
        for key in (keys[position], _ANY_WORD):
            if key not in edges:
                continue
            following, complete = edges[key].unfolded
            for ending, owner in complete:
                if _ends_as(ending, draft, position):
                    yield owner, first, position
            if position < end:
                paths.append((following, position + 1))
            if position + 1 < end and keys[position + 1] in _FILLERS:
                paths.append((following, position + 2))


def _ends_as(ending: str, draft: Draft, position: int) -> bool:
    sentence = draft.sentences[draft.words[position].sentence]
    match ending:
        case "$":
            return draft.closes_clause(position)
        case ".":
            return position == sentence.last and not draft.ending(sentence).strip(".")
        case "?":
            return position == sentence.last and "?" in draft.ending(sentence)
        case _:
            return True
