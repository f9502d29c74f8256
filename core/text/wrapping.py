"""Telling a line break that only wraps a sentence from one that ends it, as chat's often do."""

import re
from itertools import pairwise

_QUOTED = re.compile(r"\s*(?:>|&gt;)")
_STARTS_A_BLOCK = re.compile(r"\s*(?:$|>|&gt;|```|[-*•◦▪–]\s|\w{1,2}[.)]\s)")
_NEEDS_MORE = re.compile(
    r"\b(?:an?|the|my|your|our|their|of|to|at|by|from|with|and|or|but|if|because|than|as|i)$",
    re.IGNORECASE,
)
_WRAP_WIDTHS = range(55, 121)  # the columns at which editors and mail programs wrap
_LONG_LINE = 30


def unwrapped(markup: str) -> str:
    """The text with a space for each line break in mid-sentence, so positions stay the same."""
    lines = markup.split("\n")
    joined = (
        line.replace("\r", " ") + " " if _runs_on(line.strip(), following) else line + "\n"
        for line, following in pairwise(lines)
    )
    return "".join(joined) + lines[-1]


def _runs_on(line: str, following: str) -> bool:
    if not line or line.endswith("```") or _QUOTED.match(line) or _STARTS_A_BLOCK.match(following):
        return False
    next_word = following.split(maxsplit=1)[0]
    if len(f"{line} {next_word}") in _WRAP_WIDTHS or _NEEDS_MORE.search(line[-_LONG_LINE:]):
        return True
    # Someone who starts a sentence with a capital would have started the next with one too.
    is_typed_with_care = line[0].isupper() and line.count(" ") >= 2
    return next_word[0].islower() and (is_typed_with_care or len(line) >= _LONG_LINE)
