"""Character references: Slack's three, and HTML's (`&#39;`, `&quot;`) in text from the web.

Each is resolved once, so Slack's `&amp;#39;` stays the `&#39;` that a person typed.
"""

import html
import re
from html.entities import html5

REFERENCE = r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|\#[0-9]{1,7}|\#[xX][0-9A-Fa-f]{1,6});"

_REFERENCE = re.compile(REFERENCE)
_WORD_WITH_REFERENCES = re.compile(rf"(?<!\w)(?:\w*+{REFERENCE})++\w*")
_WORD_OR_MARK = re.compile(r"\w+(?:['’]\w+)*|.", re.DOTALL)
_CHARACTER = re.compile(f"{REFERENCE}|.")
# A space of its own kind, so that `word_end` can tell it from a typed one.
_PAD = "\u2005"


def resolved(text: str) -> str:
    return _REFERENCE.sub(lambda reference: _character(reference[0]), text)


def resolved_in_place(text: str) -> str:
    """Resolve references without moving any word: each is padded back to its old length."""
    return _WORD_WITH_REFERENCES.sub(_close_up, text) if "&" in text else text


def word_end(text: str, end: int) -> int:
    """Where a word ended in the original text, given its end after `resolved_in_place`."""
    while text.startswith(_PAD, end):
        end += 1
    return end


def _character(reference: str) -> str:
    # `html.unescape` alone would read "&notes;" as "¬es;".
    known = reference.startswith("&#") or reference[1:] in html5
    return html.unescape(reference) if known else reference


def _close_up(run: re.Match[str]) -> str:
    plain, starts = "", []
    for given in _CHARACTER.finditer(run[0]):
        character = _character(given[0])
        plain += character
        starts += [given.start()] * len(character)
    placed = ""
    for part in _WORD_OR_MARK.finditer(plain):
        placed = placed.ljust(starts[part.start()], _PAD) + part[0]
    return placed.ljust(len(run[0]), _PAD)
