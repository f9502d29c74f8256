"""The pattern language of rule files.

    (a|b c)   one of these         ^   first: at the start of a clause
    [a|b]     perhaps one          $   last: at the end of a clause
    {name}    one from a list      .   last: at the end of a sentence with no ! or ?
    _         any one word         ?   last: at the end of a question

One filler, such as "really", may come between any two words. Nothing repeats, so a match
has a bounded length.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from core.errors import InputError
from core.tone.draft import keys_of
from core.wording import quoted

# A step is a word, or a choice between runs of steps.
Steps: TypeAlias = tuple["str | tuple[Steps, ...]", ...]

ANY_WORD = "_"
MOST_WORDS = 100
_MOST_LISTED = 500_000
_MOST_DEPTH = 20
_SYMBOL = re.compile(r"\{[^{}]*\}|[()\[\]|]|[^\s()\[\]|{}]+|[{}]")
_CLOSERS = {"(": ")", "[": "]"}
_keys_of = lru_cache(4096)(keys_of)  # rules use the same few words over and over


class Pattern(NamedTuple):
    """A parsed pattern. `ending` is its final `$`, `.` or `?`, if it has one."""

    steps: Steps
    opens_clause: bool = False
    ending: str = ""


def literal(phrase: str) -> Pattern:
    """The pattern that matches exactly this phrase."""
    if not (keys := _keys_of(phrase)):
        raise InputError(f"the phrase {quoted(phrase)} has no words to look for")
    if len(keys) > MOST_WORDS:
        raise InputError(f"the phrase {quoted(phrase)} has more than {MOST_WORDS} words")
    return Pattern(keys)


class Parser:
    """Parses patterns. `lists` are the word lists that they can name."""

    def __init__(self, lists: Mapping[str, Sequence[str]]) -> None:
        self._lists = {
            f"{{{name}}}": tuple(literal(entry).steps for entry in entries)
            for name, entries in lists.items()
        }
        self._listed = 0

    def parse(self, source: str) -> Pattern:
        body = source.strip()
        ending = body[-1] if body.endswith(("$", ".", "?")) else ""
        symbols = _SYMBOL.findall(body.removeprefix("^").removesuffix(ending))
        try:
            depths = accumulate((symbol in _CLOSERS) - (symbol in ")]") for symbol in symbols)
            if max(depths, default=0) > _MOST_DEPTH:
                raise InputError(f"brackets are more than {_MOST_DEPTH} deep")
            choices = self._choices(iter(symbols), closer=None)
            if _can_be_empty((choices,)):
                raise InputError("it needs at least one word")
            if _longest((choices,)) > MOST_WORDS:
                raise InputError(f"a match could have more than {MOST_WORDS} words")
        except InputError as error:
            raise InputError(f"in the pattern {quoted(source)}, {error}") from None
        return Pattern((choices,), body.startswith("^"), ending)

    def _choices(self, symbols: Iterator[str], closer: str | None) -> tuple[Steps, ...]:
        choices: list[list[str | tuple[Steps, ...]]] = [[]]
        for symbol in symbols:
            if symbol == closer:
                return tuple(map(tuple, choices))
            if symbol == "|":
                choices.append([])
            else:
                choices[-1] += self._steps(symbol, symbols)
        if closer:
            raise InputError(f"a closing {closer} is missing")
        return tuple(map(tuple, choices))

    def _steps(self, symbol: str, rest: Iterator[str]) -> Steps:
        if symbol in _CLOSERS:
            choices = self._choices(rest, _CLOSERS[symbol])
            return ((*choices, ()) if symbol == "[" else choices,)
        if symbol in self._lists:
            self._listed += sum(map(len, self._lists[symbol]))
            if self._listed > _MOST_LISTED:
                raise InputError(f"the lists used so far come to over {_MOST_LISTED:,} words")
            return (self._lists[symbol],)
        if symbol.startswith("{") and symbol.endswith("}"):
            raise InputError(f"there is no list named {symbol}")
        if symbol == ANY_WORD:
            return (ANY_WORD,)
        if not (keys := _keys_of(symbol)) or symbol[-1] in "*+$^":
            raise InputError(f"{quoted(symbol)} is not a word")
        return keys


def _can_be_empty(steps: Steps) -> bool:
    return all(not isinstance(step, str) and any(map(_can_be_empty, step)) for step in steps)


def _longest(steps: Steps) -> int:
    return sum(
        1 if isinstance(step, str) else max(map(_longest, step), default=0) for step in steps
    )
