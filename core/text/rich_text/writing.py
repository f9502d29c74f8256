"""Writes rich text as markup."""

import json
import re
from base64 import urlsafe_b64encode
from collections.abc import Iterable, Iterator
from itertools import groupby

from core.text.markup import CODE, TOKEN, escaped
from core.text.rich_text.syntax import (
    BACKTICK,
    CARRIED_SCHEME,
    JOINER,
    LETTER,
    LINE_START,
    MARKERS,
    Json,
)

# Marks where a style starts or ends, until it is known whether a letter stands beside it.
_EDGE = "\0"
_EDGE_AT_A_LETTER = re.compile(rf"(?<={LETTER}){_EDGE}|{_EDGE}(?={LETTER})")
_LOOKS_LIKE_MARKUP = re.compile(rf"`|[*_~](?!(?<={LETTER}.){LETTER}|(?<= .) )")
_EMOJI_NAME_ALONE = re.compile(r"(?<!\S):[^:]+:(?![\w/:])")
_HAS_A_SCHEME = re.compile(r"(?:[a-z][a-z0-9+.-]*|(?i:https?)):.")
_TRIMMED_LINE = re.compile(r"\S(?:.*\S)?")
_TICK = re.escape(BACKTICK)
_TYPED_CODE = re.compile(
    rf"""{CODE.pattern} | <[^<>]*>
    | (?:{_TICK}){{3}} (?P<fenced> (?:<[^<>]*>|[^`<])+? ) (?:{_TICK}){{3}}
    | {_TICK} (?P<inline> (?:(?!{_TICK})(?:<[^<>]*>|[^`<\n]))++ ) {_TICK}""",
    re.VERBOSE | re.DOTALL,
)


def to_markup(block: Json) -> str:
    """Converts a rich text block to markup."""
    markup = "".join(map(_part_as_markup, block.get("elements", []))).strip("\n")
    return _TYPED_CODE.sub(_as_code, markup) if BACKTICK in markup else markup


def is_underlined(rich_text: Json) -> bool:
    """Whether any of it is underlined, which markup cannot show."""
    if "elements" in rich_text:
        return any(map(is_underlined, rich_text["elements"]))
    return bool(rich_text.get("style", {}).get("underline"))


def _as_code(typed: re.Match[str]) -> str:
    if not (kind := typed.lastgroup):
        return typed[0]
    fence = "```" if kind == "fenced" else "`"
    return f"{fence}{JOINER}{typed[kind]}{fence}"


def _part_as_markup(part: Json) -> str:
    match part["type"]:
        case "rich_text_preformatted":
            return f"```\n{_bare(part['elements'])}\n```\n"
        case "rich_text_quote" if any("elements" in each for each in part["elements"]):
            return _quoted("".join(map(_part_as_markup, _as_parts(part["elements"])))[:-1])
        case "rich_text_quote":
            return _quoted(LINE_START.sub(_as_typed, _inline(part)))
        case "rich_text_list" if part.get("border"):
            return _quoted(_part_as_markup(part | {"border": 0})[:-1])
        case "rich_text_list":
            indent, is_ordered = "    " * part.get("indent", 0), part["style"] == "ordered"
            return "".join(
                f"{indent}{f'{number}.' if is_ordered else '•'} {_inline(item)}\n"
                for number, item in enumerate(part["elements"], part.get("offset", 0) + 1)
            )
    text = LINE_START.sub(_as_typed, _inline(part))
    return text.removesuffix("\n") + "\n"


def _as_parts(elements: list[Json]) -> Iterator[Json]:
    """A quote may hold a list beside its own words. This wraps those words in sections."""
    for is_part, group in groupby(elements, lambda each: "elements" in each):
        run = list(group)
        yield from run if is_part else [{"type": "rich_text_section", "elements": run}]


def _quoted(markup: str) -> str:
    return "".join(f"&gt; {line}\n" for line in markup.split("\n"))


def _as_typed(start: re.Match[str]) -> str:
    """Escapes a typed `>`, bullet or number, which would otherwise start a quote or a list."""
    if start["quote"]:
        return start[0].replace("&gt;", _reference(">"))
    return start[0] and f"{start[0][:-2]}{_reference(start[0][-2])} "


def _inline(section: Json) -> str:
    styled = _styled(section.get("elements", []), *MARKERS, "code")
    return _EDGE_AT_A_LETTER.sub(JOINER, styled).replace(_EDGE, "")


def _styled(elements: Iterable[Json], style: str, *inner: str) -> str:
    markup = ""
    for is_on, group in groupby(elements, lambda each: bool(each.get("style", {}).get(style))):
        if inner:
            text, marker = _styled(group, *inner), MARKERS[style]
            wrapped = rf"{_EDGE}{marker}\g<0>{marker}{_EDGE}"
            markup += _TRIMMED_LINE.sub(wrapped, text) if is_on else text
        elif is_on:
            markup += re.sub(r".+", r"`\g<0>`", _bare(group))
        else:
            markup += "".join(map(_in_prose, group))
    return markup


def _bare(code: Iterable[Json]) -> str:
    return "".join(map(_token, code)).replace("`", BACKTICK)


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
    """Encodes an element that markup cannot spell as a link."""
    packed = json.dumps({k: v for k, v in element.items() if k != "style"}, separators=(",", ":"))
    label = element.get("text") or element.get("url") or f"[{element['type'].replace('_', ' ')}]"
    return _labelled(CARRIED_SCHEME + urlsafe_b64encode(packed.encode()).decode(), str(label))


def _labelled(target: str, label: str | None) -> str:
    one_line = (label or "").replace("\n", " ")
    return f"<{escaped(target)}|{escaped(one_line)}>" if label else f"<{escaped(target)}>"
