"""Finding every pattern in a draft in one pass, with no backtracking.

The patterns are compiled to one nondeterministic automaton (NFA) over words, whose states are
called places here. A search follows a set of places at a time. Each set is cached as a state of a
lazily built DFA, up to a limit, so the usual step is one dictionary look-up.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

from core.tone.draft import Draft
from core.tone.patterns import ANY_WORD, Pattern, Steps

Owner = TypeVar("Owner", bound=Hashable)

_FILLERS = frozenset(["really", "honestly", "actually", "literally", "seriously", "frankly"])
_MOST_REMEMBERED = 300_000


@dataclass(eq=False, slots=True)
class _WordStep(Generic[Owner]):
    key: str
    then: "_Place[Owner]"


@dataclass(eq=False, slots=True)
class _Fork(Generic[Owner]):
    ways: "list[_Place[Owner]]"


@dataclass(eq=False, slots=True)
class _End(Generic[Owner]):
    ending: str
    owner: Owner


_Place: TypeAlias = _WordStep[Owner] | _Fork[Owner] | _End[Owner]
_Places: TypeAlias = frozenset[_Place[Owner]]


class _State(Generic[Owner]):
    """A DFA state: the places that the last word `reached`, and those `waiting` out a filler."""

    def __init__(self, reached: _Places[Owner], waiting: _Places[Owner]) -> None:
        self.reached = reached
        self.ends = {(at.ending, at.owner) for at in _unforked(reached) if isinstance(at, _End)}
        self.edges: defaultdict[str, list[_Place[Owner]]] = defaultdict(list)
        for place in _unforked(reached | waiting):
            if isinstance(place, _WordStep):
                self.edges[place.key].append(place.then)
        self.known: dict[str, _State[Owner]] = {}


class Index(Generic[Owner]):
    """Patterns to search for. Each has an owner, which is returned with its matches."""

    def __init__(self) -> None:
        self._anywhere: _Fork[Owner] = _Fork([])
        self._at_clause_start: _Fork[Owner] = _Fork([self._anywhere])
        self._states: dict[tuple[_Places[Owner], _Places[Owner]], _State[Owner]] = {}
        self._remembered = 0

    def add(self, patterns: Iterable[Pattern], owner: Owner) -> None:
        for pattern in patterns:
            start = self._at_clause_start if pattern.opens_clause else self._anywhere
            start.ways.append(self._lay(pattern.steps, _End(pattern.ending, owner)))
        self._forget()

    def search(self, draft: Draft) -> Iterator[tuple[Owner, int, int]]:
        """Each match: its owner, its first word and its last. None crosses sentences."""
        keys = draft.keys
        at_start = self._state(frozenset(), frozenset([self._at_clause_start]))
        within = self._state(frozenset(), frozenset([self._anywhere]))
        for first, word in enumerate(draft.words):
            state = at_start if word.opens_clause else within
            if word.key not in state.edges and ANY_WORD not in state.edges:
                continue
            for last in range(first, draft.sentences[word.sentence].last + 1):
                state = state.known.get(keys[last]) or self._after(state, keys[last])
                for ending, owner in state.ends:
                    if _ends_as(ending, draft, last):
                        yield owner, first, last
                if not state.edges:
                    break

    def _lay(self, steps: Steps, then: _Place[Owner]) -> _Place[Owner]:
        for step in reversed(steps):
            if isinstance(step, str):
                then = _WordStep(step, then)
            else:
                then = _Fork([self._lay(choice, then) for choice in step])
        return then

    def _after(self, state: _State[Owner], key: str) -> _State[Owner]:
        if key not in state.edges and key not in _FILLERS:
            key = ANY_WORD  # so that no word of a draft is remembered
        if not (following := state.known.get(key)):
            reached = frozenset((*state.edges.get(key, ()), *state.edges.get(ANY_WORD, ())))
            waiting = state.reached if key in _FILLERS else frozenset()
            following = state.known[key] = self._state(reached, waiting)
        return following

    def _state(self, reached: _Places[Owner], waiting: _Places[Owner]) -> _State[Owner]:
        if not (state := self._states.get((reached, waiting))):
            if self._remembered > _MOST_REMEMBERED:
                self._forget()
            state = self._states[reached, waiting] = _State(reached, waiting)
            self._remembered += 10 + len(reached) + sum(map(len, state.edges.values()))
        return state

    def _forget(self) -> None:
        forgotten, self._states, self._remembered = self._states, {}, 0
        for state in list(forgotten.values()):
            state.known.clear()


def _unforked(places: _Places[Owner]) -> set[_Place[Owner]]:
    seen, pending = set(places), list(places)
    while pending:
        if isinstance(place := pending.pop(), _Fork):
            pending += [way for way in place.ways if way not in seen]
            seen.update(place.ways)
    return seen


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
