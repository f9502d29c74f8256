"""Slack markup, read three ways: as shown, as written, and as the writer's own prose.

`written` and `prose` blank things out instead of removing them, so a position in
their result is the same position in the markup.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from core.errors import InputError

MAX_LENGTH = 40_000

# Stands for code, a link or a quotation: something was there, but not the writer's words.
OPAQUE = "\ufffc"


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


# No pattern can cross its own opener, so a run of openers costs linear time.
_ENCODED = re.compile(
    r"""(?=[<@&:hwHW])(?:
      (?P<mention> <(?P<sigil>[@\#!])(?P<target>[^<>|\s]+)(?:\|(?P<name>[^<>\n]*))?> )
    | (?P<link> <(?P<address>[a-z][a-z0-9+.-]*:[^<>|\s]+)(?:\|(?P<label>[^<>\n]*))?> )
    | (?P<url> \b(?i:https?://|www\.)[^\s<>`]*[^\s<>`.,;:!?)"”*_~] )
    | (?P<handle> (?<![\w@])@\w(?:[\w.-]*\w)? )
    | (?P<entity> &(?:amp|lt|gt); )
    | (?P<emoji> (?<![^\W_]):[a-z0-9_+'-]+: | :[a-z0-9_+'-]+:(?![^\W_]) )
    )""",
    re.VERBOSE,
)
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_ENTITY = re.compile("|".join(_ENTITIES))
_SKIN_TONES = {f":skin-tone-{n}:": chr(0x1F3FB + n - 2) for n in range(2, 7)}

_ANY_MARKUP = re.compile(r"""[`<>@&:*_~"“«‘]|[wW]\.|['’](?<!\w.)""")
_SAME_BYTES = re.compile(rb"\x00+|\x01+")
_CODE = re.compile(r"```.+?```|`[^`\n]+`", re.DOTALL)
_QUOTED_LINES = re.compile(r"^[ \t]*(?:>(?: {3})?>(?: {3})?>(?s:.*)|>.*)", re.MULTILINE)
_QUOTATION = re.compile(
    r"""(?=["“«'‘]) (?: (?<!\w)"[^"\n]+" | “[^“”\n]+” | «[^«»\n]+»
    | (?<![\w'])['‘](?=\w)(?:[^'‘\n]|(?<=\w)'(?=\w)){1,200}+'(?!\w) )""",
    re.VERBOSE,
)
# An underscore between letters belongs to an identifier.
_EMPHASIS = re.compile(r"[*~_](?<![^\W_]_(?=[^\W_]))")


def require_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise InputError(
            f"That message has {len(text):,} characters, and the limit is {MAX_LENGTH:,}."
        )


def shown(markup: str) -> str:
    """What a reader sees: names for mentions, labels for links, emoji as characters."""
    return _ENCODED.sub(_show, markup)


def editable(markup: str) -> str:
    """As `shown`, but a link keeps its address: this is text to edit and then send."""
    return _ENCODED.sub(lambda token: _unescape(token["address"] or "") or _show(token), markup)


def written(markup: str) -> str:
    """The words that the person typed, without mentions, addresses or emoji names."""
    return _ENCODED.sub(_keep_typed_words, markup)


def prose(markup: str) -> str:
    """The writer's own words and emoji, without code, links, mentions or anything quoted."""
    if not _ANY_MARKUP.search(markup):
        return markup.replace("’", "'")
    text = _CODE.sub(_make_opaque, markup)
    text = _ENCODED.sub(_keep_own_words, text).replace("’", "'")
    text = _QUOTED_LINES.sub(lambda quote: " " * len(quote[0]), text)
    text = _EMPHASIS.sub(" ", text)
    return _QUOTATION.sub(_make_opaque, text)


def marked(markup: str, spans: Collection[Span]) -> Iterator[tuple[str, bool]]:
    """The shown text in pieces, each with whether a span covers it."""
    covered = bytearray(len(markup))
    for start, end in spans:
        covered[start:end] = b"\1" * (end - start)
    for token in _ENCODED.finditer(markup) if spans else ():
        # Half a link or an emoji name cannot be shown, so a mark takes in all of it.
        start, end = token.span()
        if any(covered[start:end]):
            covered[start:end] = b"\1" * (end - start)
    for run in _SAME_BYTES.finditer(covered):
        yield shown(markup[run.start() : run.end()]), bool(covered[run.start()])


def _show(token: re.Match[str]) -> str:
    match token.lastgroup:
        case "mention":
            return _mention_name(token["sigil"], token["target"], _unescape(token["name"] or ""))
        case "link":
            return _unescape(token["label"] or token["address"])
        case "emoji":
            return _emoji(token[0]) or token[0]
        case _:
            return _unescape(token[0])


def _mention_name(sigil: str, target: str, name: str) -> str:
    if sigil == "!":
        return name or "@" + target.partition("^")[0]
    return sigil + (name or ("someone" if sigil == "@" else "channel"))


def _keep_typed_words(token: re.Match[str]) -> str:
    # Slack labels a pasted address with the address itself.
    label = token["label"]
    if label and not _is_address(label, token["address"]):
        kept = " " * (token.start("label") - token.start()) + written(label)
    else:
        kept = _ENTITIES.get(token[0], "")
    return kept.ljust(len(token[0]))


def _is_address(label: str, address: str) -> bool:
    return any(mark in label for mark in "./") and label.rstrip("….") in address


def _keep_own_words(token: re.Match[str]) -> str:
    match token.lastgroup:
        case "link" | "url":
            kept = OPAQUE
        case "emoji":
            kept = _emoji(token[0])[:1] or OPAQUE
        case _:
            kept = _ENTITIES.get(token[0], "")
    return kept.ljust(len(token[0]))


def _make_opaque(found: re.Match[str]) -> str:
    return OPAQUE.ljust(len(found[0]))


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: _ENTITIES[entity[0]], text)


@lru_cache(maxsize=1024)
def _emoji(code: str) -> str:
    """The character for a `:name:`, or nothing for a workspace's own emoji."""
    import emoji  # its table is slow to load, and most texts have no emoji

    for name in (code, code.replace("-", "_"), code.replace("_", "")):
        if (character := emoji.emojize(name, language="alias")) != name:
            return character
    return _SKIN_TONES.get(code, "")
