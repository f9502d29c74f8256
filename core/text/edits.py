"""A word-level diff of two texts, and a three-way merge."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import NamedTuple

_WORD_OR_SPACE = re.compile(r"(?:<[^<>]*>|\S)+|\s+")


class TextEdit(NamedTuple):
    """Replaces the characters from `start` up to `end` with `text`."""

    start: int
    end: int
    text: str


def edits(before: str, after: str) -> tuple[TextEdit, ...]:
    """The edits that turn `before` into `after`."""
    old, new = _WORD_OR_SPACE.findall(before), _WORD_OR_SPACE.findall(after)
    starts = [0, *accumulate(map(len, old))]
    return tuple(
        TextEdit(starts[first], starts[last], "".join(new[new_first:new_last]))
        for change, first, last, new_first, new_last in SequenceMatcher(a=old, b=new).get_opcodes()
        if change != "equal"
    )


def edited(text: str, changes: Iterable[TextEdit]) -> str:
    for start, end, replacement in sorted(changes, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def merged(base: str, one: str, other: str) -> str | None:
    """Merges two changed versions of `base`. Returns None if both changed the same words."""
    if other == base:
        return one
    changes = sorted({*edits(base, one), *edits(base, other)})
    if any(later.start < earlier.end for earlier, later in pairwise(changes)):
        return None
    return edited(base, changes)
