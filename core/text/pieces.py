"""Splits markup into text, mentions, links and emoji, so that a view can draw each kind."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from core.text.markup import CODE, TOKEN, Span, shown
from core.text.references import resolved

PieceKind = Literal["text", "user", "channel", "group", "broadcast", "link", "emoji", "date"]

_BROADCASTS = ("here", "channel", "everyone")
_SKIN_TONE = re.compile(r":skin-tone-[2-6]:")


class Piece(NamedTuple):
    kind: PieceKind
    text: str
    target: str  # an id, an address, an emoji's name or a timestamp; nothing for text
    span: Span


def pieces(markup: str) -> Iterator[Piece]:
    """The whole text in order, each piece with what a reader sees of it."""
    done = 0
    for kind, target, span in _special(markup):
        if done < span.start:
            yield _piece(markup, "text", "", Span(done, span.start))
        yield _piece(markup, kind, target, span)
        done = span.end
    if done < len(markup):
        yield _piece(markup, "text", "", Span(done, len(markup)))


def _piece(markup: str, kind: PieceKind, target: str, span: Span) -> Piece:
    given = span.of(markup)
    return Piece(kind, resolved(given) if kind == "text" else shown(given), target, span)


def _special(markup: str) -> Iterator[tuple[PieceKind, str, Span]]:
    outside_code = CODE.sub(lambda code: " " * len(code[0]), markup)
    done = 0
    for token in TOKEN.finditer(markup):
        start, end = token.span()
        kind, target = _meaning(token)
        if start < done or kind == "text" or (kind == "emoji" and outside_code[start] != ":"):
            continue
        if kind == "emoji" and (tone := _SKIN_TONE.match(markup, end)):
            end = tone.end()
            target = markup[start + 1 : end - 1]
        yield kind, target, Span(start, end)
        done = end


def _meaning(token: re.Match[str]) -> tuple[PieceKind, str]:
    match token.lastgroup, token["sigil"]:
        case "mention", "@":
            return "user", token["target"]
        case "mention", "#":
            return "channel", token["target"]
        case "mention", _ if token["target"] in _BROADCASTS:
            return "broadcast", token["target"]
        case "mention", _ if token["target"].startswith("subteam^"):
            return "group", token["target"].removeprefix("subteam^")
        case "link" | "url", _:
            return "link", resolved(token["address"] or token[0])
        case "emoji", _:
            return "emoji", token[0].strip(":")
        case "date", _:
            return "date", token["seconds"]
        case _:
            return "text", ""
