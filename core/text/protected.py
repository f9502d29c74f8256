"""Finds mentions, links, code and figures: what a fix must not touch and a rewrite must keep."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from core.text.markup import CODE, TOKEN, Span

Kind = Literal["mention", "link", "code", "figure"]

# Addresses and channels as people type them where Slack has not wrapped them, as in a file.
BARE_ADDRESS = re.compile(
    r"""(?<![\w.+-]) (?: [\w.+-]++ @ [\w-]+ (?:\.[\w-]+)+
    | (?:[a-z0-9-]++\.)+ (?: (?:com|org|net|io|dev|gov|edu|co\.uk)\b | [a-z]{2,}(?=/) )
      (?: /[^\s<>]*[^\s<>.,;:!?)"”*_~] )? )""",
    re.VERBOSE,
)
_BARE_CHANNEL = re.compile(r"(?<![\w#])#[^\W\d][\w-]*")
# Any word with a digit in it, along with its sign, currency or per cent.
_FIGURE = re.compile(
    r"(?<!\w)[-+−#]?[$£€¥₹]?(?:[^\W\d_]++-?)?\d[^\W_]*+(?:[.,:/–-]\d[^\W_]*+)*+[%€£]?"
)
_TOKEN_KINDS: dict[str | None, Kind] = {
    "mention": "mention",
    "handle": "mention",
    "link": "link",
    "url": "link",
    "date": "figure",
}
_LOOSE: dict[Kind, re.Pattern[str]] = {
    "link": BARE_ADDRESS,
    "mention": _BARE_CHANNEL,
    "figure": _FIGURE,
}


class Protected(NamedTuple):
    kind: Kind
    span: Span
    text: str


def protected(markup: str) -> list[Protected]:
    """A text's mentions, links, code and figures, in order. None overlaps another."""
    found = (Protected(kind, span, span.of(markup)) for kind, span in _find(markup))
    return sorted(found, key=lambda part: part.span)


def differences(before: str, after: str) -> tuple[list[Protected], list[Protected]]:
    """The protected parts that a rewrite lost, and those that it added. Order does not matter."""
    old, new = protected(before), protected(after)
    return _missing(old, new), _missing(new, old)


def _missing(wanted: list[Protected], present: list[Protected]) -> list[Protected]:
    spare = Counter(part.text for part in present)
    missing = []
    for part in wanted:
        spare[part.text] -= 1
        if spare[part.text] < 0:
            missing.append(part)
    return missing


def _find(markup: str) -> Iterator[tuple[Kind, Span]]:
    """Finds each kind in turn and blanks it out, so that a number in a link is not a figure too."""
    yield from (("code", Span(*code.span())) for code in CODE.finditer(markup))
    rest = CODE.sub(_blank, markup)
    for token in TOKEN.finditer(rest):
        if kind := _TOKEN_KINDS.get(token.lastgroup):
            yield kind, Span(*token.span())
    rest = TOKEN.sub(_blank, rest)
    for kind, pattern in _LOOSE.items():
        yield from ((kind, Span(*found.span())) for found in pattern.finditer(rest))
        rest = pattern.sub(_blank, rest)


def _blank(found: re.Match[str]) -> str:
    return "\n" * len(found[0])
