"""Parses markup into rich text."""

import json
import re
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from itertools import groupby

from core.text.markup import CODE, TOKEN, escaped, shown
from core.text.pieces import Piece, pieces
from core.text.references import resolved
from core.text.rich_text.syntax import (
    BACKTICK,
    CARRIED_SCHEME,
    JOINER,
    LETTER,
    LINE_START,
    MARKERS,
    Json,
)

_STYLES = {marker: style for style, marker in MARKERS.items()}
_UNSTYLED = ("emoji", "date")
_STYLED = re.compile(
    rf"""(?<!{LETTER}) ([*_~]) (?<!\1\1) (?!\s)
    (?: (?!\1). | (?<={LETTER})\1(?={LETTER}) | (?<=[ ])\1(?=[ ]) )+
    (?<!\s) \1 (?!{LETTER}|\1)""",
    re.VERBOSE,
)
_CODE_BLOCK = re.compile(r"\n?```\n?(.+?)\n?```\n?", re.DOTALL)


def to_rich_text(markup: str) -> Json:
    """Converts markup to a rich text block."""
    parts: list[Json] = []
    for i, text in enumerate(_CODE_BLOCK.split(with_backticks_as_text(markup))):
        if i % 2:
            parts.append(_part("preformatted", _preformatted(text)))
        elif text:
            parts += _parts(text)
    return {"type": "rich_text", "elements": parts}


def with_backticks_as_text(markup: str) -> str:
    """Writes code that was typed between backticks as the plain text that Slack holds it as."""
    return CODE.sub(_as_typed_backticks, markup)


def _as_typed_backticks(code: re.Match[str]) -> str:
    was_typed = code[0].lstrip("`").startswith(JOINER)
    return code[0].replace(JOINER, "", 1).replace("`", BACKTICK) if was_typed else code[0]


def _parts(text: str) -> Iterator[Json]:
    for (kind, indent, border, _), group in groupby(_lines(text), lambda line: line[0]):
        _, numbers, lines = zip(*group, strict=True)
        if kind in ("section", "quote"):
            ending = "\n" if kind == "section" and not lines[-1] else ""
            yield _part(kind, _runs("\n".join(lines) + ending, {}))
        else:
            items = [_part("section", _runs(line, {})) for line in lines]
            placing = {"indent": indent, "offset": numbers[0] - 1, "border": border}
            yield _part("list", items) | {"style": kind} | {k: v for k, v in placing.items() if v}


def _lines(text: str) -> Iterator[tuple[tuple[str, int, int, int], int, str]]:
    """For each line: a key that the lines of one part share, its number in a list, and its text."""
    for i, line in enumerate(text.split("\n")):
        start = LINE_START.match(line)
        assert start, "every group of the pattern is optional"
        rest, border = line[start.end() :], int(bool(start["quote"]))
        if not start["item"]:
            yield ("quote" if border else "section", 0, 0, 0), 1, rest
        elif number := int(start["number"] or 0):
            yield ("ordered", len(start["indent"]) // 4, border, number - i), number, rest
        else:
            yield ("bullet", len(start["indent"]) // 4, border, 0), 1, rest


def _part(kind: str, elements: list[Json]) -> Json:
    return {"type": f"rich_text_{kind}", "elements": elements or [_text(" ")]}


def _runs(markup: str, style: Json) -> list[Json]:
    runs, done = [], 0
    for styled in _STYLED.finditer(TOKEN.sub(_mask, CODE.sub(_mask, markup))):
        start, end = styled.span()
        runs += _with_code(markup[done:start], style)
        runs += _runs(markup[start + 1 : end - 1], style | {_STYLES[styled[1]]: True})
        done = end
    return runs + _with_code(markup[done:], style)


def _mask(found: re.Match[str]) -> str:
    """Hides code, links and emoji names, inside which `*`, `_` and `~` are not styles."""
    return found[0] if found.lastgroup in ("url", "handle") else "." * len(found[0])


def _with_code(markup: str, style: Json) -> list[Json]:
    runs, done = [], 0
    for code in CODE.finditer(markup):
        runs += _elements(markup[done : code.start()], style)
        runs += _elements(code[0][1:-1], style | {"code": True}, is_code=True)
        done = code.end()
    return runs + _elements(markup[done:], style)


def _preformatted(markup: str) -> list[Json]:
    """A code block holds only text and links, so a mention becomes its name, or else its id."""

    def as_text(token: re.Match[str]) -> str:
        is_link = token["link"] and not token["address"].startswith(CARRIED_SCHEME)
        if is_link or not token[0].startswith("<"):
            return token[0]
        return escaped(token[0] if token["mention"] and not token["name"] else shown(token[0]))

    return _elements(TOKEN.sub(as_text, markup), {}, is_code=True)


def _elements(markup: str, style: Json, *, is_code: bool = False) -> list[Json]:
    elements, done = [], 0
    for piece in pieces(markup):
        given = piece.span.of(markup)
        is_wrapped = given.startswith("<") and piece.kind != "text"
        if is_wrapped or (piece.kind == "emoji" and not is_code):
            elements += [_text(markup[done : piece.span.start]), _element(piece, given)]
            done = piece.span.end
    elements.append(_text(markup[done:]))
    return [_with_style(each, style) for each in elements if each.get("text") != ""]


def _with_style(element: Json, style: Json) -> Json:
    """An emoji or a date takes no style, and Slack refuses the code style on a mention."""
    if element["type"] not in ("text", "link"):
        style = {name: True for name in style if name != "code"}
    return element | {"style": style} if style and element["type"] not in _UNSTYLED else element


def _text(markup: str) -> Json:
    return {"type": "text", "text": resolved(markup.replace(JOINER, ""))}


def _element(piece: Piece, given: str) -> Json:
    match piece.kind:
        case "link":
            label = {"text": piece.text} if "|" in given else {}
            return _unpacked(piece.target) or {"type": "link", "url": piece.target} | label
        case "emoji":
            return {"type": "emoji", "name": piece.target}
        case "broadcast":
            return {"type": "broadcast", "range": piece.target}
        case "date":
            pattern = resolved(re.split(r"[|^>]", given)[2]) or "{date}"
            moment = {"type": "date", "timestamp": int(piece.target), "format": pattern}
            return moment | {"fallback": piece.text}
    kind = "usergroup" if piece.kind == "group" else piece.kind
    return {"type": kind, f"{kind}_id": piece.target}


def _unpacked(address: str) -> Json | None:
    """The element that `to_markup` encoded in this address, if there is one."""
    if not address.startswith(CARRIED_SCHEME):
        return None
    try:
        element = json.loads(urlsafe_b64decode(address.removeprefix(CARRIED_SCHEME)))
    except ValueError:
        return None
    return element if isinstance(element, dict) and "type" in element else None
