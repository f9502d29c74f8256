"""Reasons: the short names that a rater gives for why a reply is for or against."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from core.counting.labels import COUNTED, Label
from core.errors import InputError
from core.wording import quoted

MOST_REASONS = 12
LONGEST_NAME = 30

_JOINERS = "\u200c\u200d"  # invisible, but emoji and some scripts are spelt with them
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"  # letters and signs that are drawn as a space
_SELECTORS = "\ufe0e\ufe0f"  # they only choose between two drawings of one emoji


class ReasonCount(NamedTuple):
    label: Label
    reason: str
    replies: int


class ReasonNames:
    """One rater's list of reasons for one thread, in the order in which they were named.

    A label refers to its reason by id, so a rename or a merge changes no label. Ids whose names
    are equal count as one reason, so a merge is only a rename.
    """

    def __init__(self, by_id: Mapping[str, str] | None = None) -> None:
        self.by_id = dict(by_id or {})
        self._first_ids: dict[str, str] = {}
        for id_, name in self.by_id.items():
            self._first_ids.setdefault(folded_name(name), id_)

    @property
    def distinct(self) -> dict[str, str]:
        """Each reason once: its name, by its first id."""
        return {id_: self.by_id[id_] for id_ in self._first_ids.values()}

    def id_of(self, name: str) -> str | None:
        return self._first_ids.get(folded_name(name))

    def name_of(self, id_: str | None) -> str | None:
        first = self.id_of(self.by_id[id_]) if id_ in self.by_id else None
        return self.by_id[first] if first else None

    def ids_merged_with(self, id_: str) -> list[str]:
        return [other for other in self.by_id if self.name_of(other) == self.name_of(id_)]


def tidy_name(text: str) -> str:
    """Return the text on one line, without the characters that nobody can see."""
    spaced = (" " if c.isspace() or c in _BLANKS else c for c in text)
    seen = (c for c in spaced if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    name = unicodedata.normalize("NFC", " ".join("".join(seen).split()))
    return name if folded_name(name).strip(_JOINERS) else ""


def folded_name(name: str) -> str:
    """Return the form in which names are compared: letter case and spacing make no difference."""
    return "".join(c for c in name.casefold() if not c.isspace() and c not in _SELECTORS)


def parse_name(typed: str) -> str:
    if not (name := tidy_name(typed)):
        raise InputError("Type a name for the reason first.")
    if len(name) > LONGEST_NAME:
        raise InputError(
            f"{quoted(name)} has {len(name):,} characters, and a name may have {LONGEST_NAME}."
        )
    return name


def count_reasons(given: Iterable[tuple[Label | None, str, int]]) -> tuple[ReasonCount, ...]:
    """Total the replies for each label and reason, commonest first. A skip has no reason."""
    spellings: dict[str, str] = {}
    totals: Counter[tuple[Label, str]] = Counter()
    for label, text, replies in given:
        if label and label in COUNTED and (name := tidy_name(text)):
            totals[label, spellings.setdefault(folded_name(name), name)] += replies
    counts = (ReasonCount(label, name, replies) for (label, name), replies in totals.items())
    return tuple(sorted(counts, key=lambda each: (-each.replies, each.reason.casefold())))
