"""Between Slack's rich text, which a person edits, and its markup, which the rules read.

Nothing is lost on the way there and back. A typed character that markup would give a meaning,
such as the `*` in `*args`, travels as a character reference.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from core.text.markup import CODE, TOKEN, escaped
from core.text.pieces import Piece, pieces
from core.text.references import resolved

Json = dict[str, Any]

_MARKERS = {"bold": "*", "italic": "_", "strike": "~"}
_STYLES = {marker: style for style, marker in _MARKERS.items()}
_LETTER = r"[^\W_]"

# A marker counts only at the edge of a word, so inside one a word joiner stands beside it.
_EDGE, _JOINER = "\0", "&#8288;"
_EDGE_AT_A_LETTER = re.compile(rf"(?<={_LETTER}){_EDGE}|{_EDGE}(?={_LETTER})")
_LOOKS_LIKE_MARKUP = re.compile(rf"`|[*_~](?!(?<={_LETTER}.){_LETTER}|(?<= .) )")
_EMOJI_NAME_ALONE = re.compile(r"(?<!\S):[^:]+:(?![\w/:])")
_TRIMMED_LINE = re.compile(r"\S(?:.*\S)?")
_STYLED = re.compile(
    rf"""(?<!{_LETTER}) ([*_~]) (?<!\1\1) (?!\s)
    (?: (?!\1). | (?<={_LETTER})\1(?={_LETTER}) | (?<=[ ])\1(?=[ ]) )+
    (?<!\s) \1 (?!{_LETTER}|\1)""",
    re.VERBOSE,
)
_LINE_START = re.compile(
    r"^(?:(?P<quote>&gt;)|(?P<indent>(?: {4}){0,8})(?:•|(?P<number>[1-9]\d?)\.)) ", re.MULTILINE
)
_CODE_BLOCK = re.compile(r"\n?```\n?(.+?)\n?```\n?", re.DOTALL)


def to_markup(block: Json) -> str:
    return "".join(map(_part_as_markup, block.get("elements", []))).strip("\n")


def to_rich_text(markup: str) -> Json:
    parts: list[Json] = []
    for i, text in enumerate(_CODE_BLOCK.split(markup)):
        if i % 2:
            parts.append(_part("preformatted", _elements(text, {}, is_code=True)))
        elif text:
            parts += _parts(text)
    return {"type": "rich_text", "elements": parts}


def as_edited(markup: str) -> str:
    """The markup as it comes back from an input, so that a position in one is so in the other."""
    return to_markup(to_rich_text(markup))


def _part_as_markup(part: Json) -> str:
    match part["type"]:
        case "rich_text_preformatted":
            return f"```\n{_bare(part['elements'])}\n```\n"
        case "rich_text_quote":
            return "".join(f"&gt; {line}\n" for line in _inline(part).split("\n"))
        case "rich_text_list":
            indent, is_ordered = "    " * part.get("indent", 0), part["style"] == "ordered"
            return "".join(
                f"{indent}{f'{number}.' if is_ordered else '•'} {_inline(item)}\n"
                for number, item in enumerate(part["elements"], part.get("offset", 0) + 1)
            )
    text = _LINE_START.sub(_as_typed, _inline(part))
    return text.removesuffix("\n") + "\n"


def _as_typed(start: re.Match[str]) -> str:
    return "&#62; " if start["quote"] else f"{start[0][:-2]}{_reference(start[0][-2])} "


def _inline(section: Json) -> str:
    styled = _styled(section["elements"], *_MARKERS, "code")
    return _EDGE_AT_A_LETTER.sub(_JOINER, styled).replace(_EDGE, "")


def _styled(elements: Iterable[Json], style: str, *inner: str) -> str:
    markup = ""
    for is_on, group in groupby(elements, lambda each: bool(each.get("style", {}).get(style))):
        if inner:
            text, marker = _styled(group, *inner), _MARKERS[style]
            wrapped = rf"{_EDGE}{marker}\g<0>{marker}{_EDGE}"
            markup += _TRIMMED_LINE.sub(wrapped, text) if is_on else text
        elif is_on:
            markup += re.sub(r".+", r"`\g<0>`", _bare(group))
        else:
            markup += "".join(map(_in_prose, group))
    return markup


def _bare(code: Iterable[Json]) -> str:
    return "".join(map(_token, code)).replace("`", _reference("`"))


def _in_prose(element: Json) -> str:
    if element["type"] == "text":
        text = _LOOKS_LIKE_MARKUP.sub(lambda sign: _reference(sign[0]), _token(element))
        return TOKEN.sub(_colons_as_typed, text)
    return _bare([element]) + (_EDGE if element["type"] == "emoji" else "")


def _colons_as_typed(token: re.Match[str]) -> str:
    """A name between colons is an emoji where it stands alone, but not in `std::a::b`."""
    if token["emoji"] and not _EMOJI_NAME_ALONE.match(token.string, token.start()):
        return token[0].replace(":", _reference(":"))
    return token[0]


def _reference(character: str) -> str:
    return f"&#{ord(character)};"


def _token(element: Json) -> str:
    match element:
        case {"type": "user", "user_id": user}:
            return f"<@{user}>"
        case {"type": "channel", "channel_id": channel}:
            return f"<#{channel}>"
        case {"type": "usergroup", "usergroup_id": group}:
            return f"<!subteam^{group}>"
        case {"type": "broadcast", "range": audience}:
            return f"<!{audience}>"
        case {"type": "emoji", "name": name, "skin_tone": tone} if "::" not in name:
            return f":{name}::skin-tone-{tone}:"
        case {"type": "emoji", "name": name}:
            return f":{name}:"
        case {"type": "date", "timestamp": seconds, "format": pattern}:
            return _labelled(f"!date^{seconds}^{pattern}", element.get("fallback"))
        case {"url": url}:
            return _labelled(url.replace("|", "%7C").replace(" ", "%20"), element.get("text"))
    return escaped(element.get("text") or element.get("value") or "")


def _labelled(target: str, label: str | None) -> str:
    one_line = (label or "").replace("\n", " ")
    return f"<{escaped(target)}|{escaped(one_line)}>" if label else f"<{escaped(target)}>"


def _parts(text: str) -> Iterator[Json]:
    for (kind, indent, _), group in groupby(_lines(text), lambda line: line[0]):
        _, numbers, lines = zip(*group, strict=True)
        if kind in ("section", "quote"):
            ending = "\n" if kind == "section" and not lines[-1] else ""
            yield _part(kind, _runs("\n".join(lines) + ending, {}))
        else:
            items = [_part("section", _runs(line, {})) for line in lines]
            placing = {"indent": indent, "offset": numbers[0] - 1}
            yield _part("list", items) | {"style": kind} | {k: v for k, v in placing.items() if v}


def _lines(text: str) -> Iterator[tuple[tuple[str, int, int], int, str]]:
    """Each line, with its number in a list, after what it shares with the rest of its part."""
    for i, line in enumerate(text.split("\n")):
        if not (start := _LINE_START.match(line)):
            yield ("section", 0, 0), 1, line
        elif start["quote"]:
            yield ("quote", 0, 0), 1, line[start.end() :]
        else:
            number, indent = int(start["number"] or 1), len(start["indent"]) // 4
            part = ("ordered", indent, number - i) if start["number"] else ("bullet", indent, 0)
            yield part, number, line[start.end() :]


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
    """A marker inside code, a link or an emoji's name is none."""
    return found[0] if found.lastgroup in ("url", "handle") else "." * len(found[0])


def _with_code(markup: str, style: Json) -> list[Json]:
    runs, done = [], 0
    for code in CODE.finditer(markup):
        runs += _elements(markup[done : code.start()], style)
        runs += _elements(code[0][1:-1], style | {"code": True}, is_code=True)
        done = code.end()
    return runs + _elements(markup[done:], style)


def _elements(markup: str, style: Json, *, is_code: bool = False) -> list[Json]:
    elements, done = [], 0
    for piece in pieces(markup):
        given = piece.span.of(markup)
        is_wrapped = given.startswith("<") and piece.kind != "text"
        if is_wrapped or (piece.kind == "emoji" and not is_code):
            elements += [_text(markup[done : piece.span.start]), _element(piece, given)]
            done = piece.span.end
    styled = {"style": style} if style else {}
    return [
        each if each["type"] in ("emoji", "date") else each | styled
        for each in [*elements, _text(markup[done:])]
        if each.get("text") != ""
    ]


def _text(markup: str) -> Json:
    return {"type": "text", "text": resolved(markup.replace(_JOINER, ""))}


def _element(piece: Piece, given: str) -> Json:
    match piece.kind:
        case "link":
            label = {"text": piece.text} if "|" in given else {}
            return {"type": "link", "url": piece.target} | label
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
