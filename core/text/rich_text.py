"""Converts between Slack's rich text, which a person edits, and its markup, which the rules read.

A round trip loses only underlining, for which markup has no sign. A typed character that markup
would give a meaning, such as the `*` in `*args`, is written as a character reference.
"""

import json
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from core.text.markup import CODE, TOKEN, escaped, shown
from core.text.pieces import Piece, pieces
from core.text.references import resolved

Json = dict[str, Any]

_MARKERS = {"bold": "*", "italic": "_", "strike": "~"}
_STYLES = {marker: style for style, marker in _MARKERS.items()}
_UNSTYLED = ("emoji", "date")
_LETTER = r"[^\W_]"

# A marker counts only at the edge of a word, so inside one a word joiner stands beside it.
_EDGE, _JOINER = "\0", "&#8288;"
_EDGE_AT_A_LETTER = re.compile(rf"(?<={_LETTER}){_EDGE}|{_EDGE}(?={_LETTER})")
_LOOKS_LIKE_MARKUP = re.compile(rf"`|[*_~](?!(?<={_LETTER}.){_LETTER}|(?<= .) )")
_EMOJI_NAME_ALONE = re.compile(r"(?<!\S):[^:]+:(?![\w/:])")
_HAS_A_SCHEME = re.compile(r"(?:[a-z][a-z0-9+.-]*|(?i:https?)):.")
_TRIMMED_LINE = re.compile(r"\S(?:.*\S)?")
_STYLED = re.compile(
    rf"""(?<!{_LETTER}) ([*_~]) (?<!\1\1) (?!\s)
    (?: (?!\1). | (?<={_LETTER})\1(?={_LETTER}) | (?<=[ ])\1(?=[ ]) )+
    (?<!\s) \1 (?!{_LETTER}|\1)""",
    re.VERBOSE,
)
_LINE_START = re.compile(
    r"^(?P<quote>&gt; )?(?P<item>(?P<indent>(?: {4}){0,8})(?:•|(?P<number>[1-9]\d?)\.) )?",
    re.MULTILINE,
)
_CODE_BLOCK = re.compile(r"\n?```\n?(.+?)\n?```\n?", re.DOTALL)

# Slack leaves pasted backticks as text. What they enclose is code all the same, so it is written
# as code that starts with a word joiner, which tells `to_rich_text` to draw it as it was typed.
_BACKTICK = "&#96;"
_TICK = re.escape(_BACKTICK)
_TYPED_CODE = re.compile(
    rf"""{CODE.pattern} | <[^<>]*>
    | (?:{_TICK}){{3}} (?P<fenced> (?:<[^<>]*>|[^`<])+? ) (?:{_TICK}){{3}}
    | {_TICK} (?P<inline> (?:(?!{_TICK})(?:<[^<>]*>|[^`<\n]))++ ) {_TICK}""",
    re.VERBOSE | re.DOTALL,
)

# An element that has no markup, such as a canvas, is written as a link whose address encodes it.
CARRIED_SCHEME = "slack-element:"


def to_markup(block: Json) -> str:
    markup = "".join(map(_part_as_markup, block.get("elements", []))).strip("\n")
    return _TYPED_CODE.sub(_as_code, markup) if _BACKTICK in markup else markup


def to_rich_text(markup: str) -> Json:
    parts: list[Json] = []
    for i, text in enumerate(_CODE_BLOCK.split(with_backticks_as_text(markup))):
        if i % 2:
            parts.append(_part("preformatted", _preformatted(text)))
        elif text:
            parts += _parts(text)
    return {"type": "rich_text", "elements": parts}


def as_edited(markup: str) -> str:
    """Normalises markup to what an input would give back, so that positions in the two agree."""
    return to_markup(to_rich_text(markup))


def with_backticks_as_text(markup: str) -> str:
    """Writes code that was typed between backticks as the plain text that Slack holds it as."""
    return CODE.sub(_as_typed_backticks, markup)


def is_underlined(rich_text: Json) -> bool:
    """Whether any of it has the one style that markup cannot keep."""
    if "elements" in rich_text:
        return any(map(is_underlined, rich_text["elements"]))
    return bool(rich_text.get("style", {}).get("underline"))


def _as_code(typed: re.Match[str]) -> str:
    if not (kind := typed.lastgroup):
        return typed[0]
    fence = "```" if kind == "fenced" else "`"
    return f"{fence}{_JOINER}{typed[kind]}{fence}"


def _as_typed_backticks(code: re.Match[str]) -> str:
    was_typed = code[0].lstrip("`").startswith(_JOINER)
    return code[0].replace(_JOINER, "", 1).replace("`", _BACKTICK) if was_typed else code[0]


def _part_as_markup(part: Json) -> str:
    match part["type"]:
        case "rich_text_preformatted":
            return f"```\n{_bare(part['elements'])}\n```\n"
        case "rich_text_quote" if any("elements" in each for each in part["elements"]):
            return _quoted("".join(map(_part_as_markup, _as_parts(part["elements"])))[:-1])
        case "rich_text_quote":
            return _quoted(_LINE_START.sub(_as_typed, _inline(part)))
        case "rich_text_list" if part.get("border"):
            return _quoted(_part_as_markup(part | {"border": 0})[:-1])
        case "rich_text_list":
            indent, is_ordered = "    " * part.get("indent", 0), part["style"] == "ordered"
            return "".join(
                f"{indent}{f'{number}.' if is_ordered else '•'} {_inline(item)}\n"
                for number, item in enumerate(part["elements"], part.get("offset", 0) + 1)
            )
    text = _LINE_START.sub(_as_typed, _inline(part))
    return text.removesuffix("\n") + "\n"


def _as_parts(elements: list[Json]) -> Iterator[Json]:
    """A quote may hold a list beside its own words. This wraps those words in sections."""
    for is_part, group in groupby(elements, lambda each: "elements" in each):
        run = list(group)
        yield from run if is_part else [_part("section", run)]


def _quoted(markup: str) -> str:
    return "".join(f"&gt; {line}\n" for line in markup.split("\n"))


def _as_typed(start: re.Match[str]) -> str:
    """Escapes a typed `>`, bullet or number, which would otherwise start a quote or a list."""
    if start["quote"]:
        return start[0].replace("&gt;", _reference(">"))
    return start[0] and f"{start[0][:-2]}{_reference(start[0][-2])} "


def _inline(section: Json) -> str:
    styled = _styled(section.get("elements", []), *_MARKERS, "code")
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
    return "".join(map(_token, code)).replace("`", _BACKTICK)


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
        case {"type": "emoji", "name": name} if not name.isascii():
            pass  # a workspace's own, which markup would not know from text
        case {"type": "emoji", "name": name, "skin_tone": tone} if "::" not in name:
            return f":{name}::skin-tone-{tone}:"
        case {"type": "emoji", "name": name}:
            return f":{name}:"
        case {"type": "date", "timestamp": seconds, "format": pattern}:
            return _labelled(f"!date^{seconds}^{pattern}", element.get("fallback"))
        case {"url": str(url)} if _HAS_A_SCHEME.match(url):
            return _labelled(url.replace("|", "%7C").replace(" ", "%20"), element.get("text"))
        case {"type": "text" | "color"}:
            return escaped(element.get("text") or element.get("value") or "")
    return _carried(element)


def _carried(element: Json) -> str:
    packed = json.dumps({k: v for k, v in element.items() if k != "style"}, separators=(",", ":"))
    label = element.get("text") or element.get("url") or f"[{element['type'].replace('_', ' ')}]"
    return _labelled(CARRIED_SCHEME + urlsafe_b64encode(packed.encode()).decode(), str(label))


def _unpacked(address: str) -> Json | None:
    """The element that `_carried` encoded in this address, if it did."""
    if not address.startswith(CARRIED_SCHEME):
        return None
    try:
        element = json.loads(urlsafe_b64decode(address.removeprefix(CARRIED_SCHEME)))
    except ValueError:
        return None
    return element if isinstance(element, dict) and "type" in element else None


def _labelled(target: str, label: str | None) -> str:
    one_line = (label or "").replace("\n", " ")
    return f"<{escaped(target)}|{escaped(one_line)}>" if label else f"<{escaped(target)}>"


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
        start = _LINE_START.match(line)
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
    return {"type": "text", "text": resolved(markup.replace(_JOINER, ""))}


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
