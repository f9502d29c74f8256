"""Turns Slack markup into plain text: what is shown, what was typed, or the writer's own prose.

`written` and `prose` blank things out instead of removing them, so a position in
their result is the same position in the markup.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from core.errors import InputError
from core.text.emoji_names import character_of
from core.text.quotations import OPENERS, QUOTATION
from core.text.references import REFERENCE, resolved, resolved_in_place

MAX_LENGTH = 40_000

# Stands for code, a link or a quotation: something was there, but not the writer's words.
OPAQUE = "\ufffc"


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


# No pattern can cross its own opener, so a run of openers costs linear time.
TOKEN = re.compile(
    rf"""(?=[<@&:hwHW])(?:
      (?P<date> <!date\^(?P<seconds>\d{{1,11}})\^[^<>|\n]*(?:\|(?P<fallback>[^<>\n]*))?> )
    | (?P<mention> <(?P<sigil>[@\#!])(?P<target>[^<>|\s]+)(?:\|(?P<name>[^<>\n]*))?> )
    | (?P<link> <(?P<address>(?:[a-z][a-z0-9+.-]*|(?i:https?)):[^<>|\s]+)
                (?:\|(?P<label>[^<>\n]*))?> )
    | (?P<url> \b(?i:https?://|www\.) (?:(?!&[lg]t;)[^\s<>`])*
               (?!&[lg]t;)[^\s<>`.,;:!?)"”*_~] )
    | (?P<handle> (?<![\w@])@\w(?:[\w.-]*\w)? )
    | (?P<entity> &(?:amp|lt|gt); )
    | (?P<reference> {REFERENCE} )
    | (?P<emoji> (?<![^\W_]):[a-z0-9_+'-]+: | :[a-z0-9_+'-]+:(?![^\W_]) )
    )""",
    re.VERBOSE,
)

_ANY_MARKUP = re.compile(rf"[`<>@&:*_~{OPENERS}]|[wW]\.|['’](?<!\w.)")
_SAME_BYTES = re.compile(rb"\x00+|\x01+")
CODE = re.compile(r"```.+?```|`[^`\n]+`", re.DOTALL)
_QUOTED_LINES = re.compile(r"^[ \t]*(?:>(?: {3})?>(?: {3})?>(?s:.*)|>.*)", re.MULTILINE)
_LETTER_OR_OPAQUE = re.compile(rf"[^\W_]|{OPAQUE}")
# An underscore between letters belongs to an identifier.
_EMPHASIS = re.compile(r"[*~_](?<![^\W_]_(?=[^\W_]))")


def require_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise InputError(
            f"That message has {len(text):,} characters, and the limit is {MAX_LENGTH:,}."
        )


def escaped(text: str) -> str:
    """Plain text as markup, so that nothing in it is taken for a mention or a link."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def shown(markup: str, names: Mapping[str, str] | None = None) -> str:
    """What a reader sees: names for mentions, labels for links, emoji as characters.

    Slack sends a person as a bare id. `names` says what each id is called.
    """
    return TOKEN.sub(lambda token: _show(token, names or {}), markup)


def editable(markup: str, names: Mapping[str, str] | None = None) -> str:
    """The text as someone would edit it: like `shown`, but a link keeps its address."""
    return TOKEN.sub(
        lambda token: resolved(token["address"] or "") or _show(token, names or {}), markup
    )


def mentioned_users(markup: str) -> set[str]:
    return {token["target"] for token in TOKEN.finditer(markup) if token["sigil"] == "@"}


def written(markup: str) -> str:
    """The words that the person typed, without mentions, addresses or emoji names."""
    return resolved_in_place(TOKEN.sub(_keep_typed_words, markup))


def prose(markup: str) -> str:
    """The writer's own words and emoji, without code, links, mentions or anything quoted."""
    if not _ANY_MARKUP.search(markup):
        return markup.replace("’", "'")
    text = CODE.sub(_make_opaque, markup)
    text = resolved_in_place(TOKEN.sub(_keep_own_words, text)).replace("’", "'")
    text = _QUOTED_LINES.sub(lambda quote: " " * len(quote[0]), text)
    text = _EMPHASIS.sub(" ", text)
    if not _LETTER_OR_OPAQUE.search(QUOTATION.sub("", text)):
        # People paste a draft with quotation marks around it.
        text = QUOTATION.sub(lambda quote: f" {quote[0][1:-1]} ", text)
    return QUOTATION.sub(_make_opaque, text)


def marked(markup: str, spans: Collection[Span]) -> Iterator[tuple[str, bool]]:
    """Splits the shown text into pieces, each with whether a span covers it."""
    return ((shown(part), is_marked) for part, is_marked in stretches(markup, spans))


def stretches(markup: str, spans: Collection[Span]) -> Iterator[tuple[str, bool]]:
    """The markup in pieces, each with whether a span covers it."""
    covered = bytearray(len(markup))
    for start, end in spans:
        covered[start:end] = b"\1" * (end - start)
    for token in TOKEN.finditer(markup) if spans else ():
        # Half a link or an emoji name cannot be shown, so a mark takes in all of it.
        start, end = token.span()
        if any(covered[start:end]):
            covered[start:end] = b"\1" * (end - start)
    for run in _SAME_BYTES.finditer(covered):
        yield markup[run.start() : run.end()], bool(covered[run.start()])


def _show(token: re.Match[str], names: Mapping[str, str]) -> str:
    match token.lastgroup:
        case "date":
            moment = datetime.fromtimestamp(int(token["seconds"]), UTC)
            return resolved(token["fallback"] or f"{moment:%Y-%m-%d %H:%M} UTC")
        case "mention":
            name = names.get(token["target"]) or resolved(token["name"] or "")
            return _mention_name(token["sigil"], token["target"], name)
        case "link":
            return resolved(token["label"] or token["address"])
        case "emoji":
            return character_of(token[0]) or token[0]
        case _:
            return resolved(token[0])


def _mention_name(sigil: str, target: str, name: str) -> str:
    if sigil == "!":
        audience = "group" if target.startswith("subteam^") else target.partition("^")[0]
        return "@" + (name.removeprefix("@") or audience)
    return sigil + (name or ("someone" if sigil == "@" else "channel"))


def _keep_typed_words(token: re.Match[str]) -> str:
    # Slack labels a pasted address with the address itself.
    label = token["label"]
    if label and not _is_address(label, token["address"]):
        kept = " " * (token.start("label") - token.start()) + written(label)
    else:
        kept = _typed_sign(token)
    return kept.ljust(len(token[0]))


def _is_address(label: str, address: str) -> bool:
    return any(mark in label for mark in "./") and label.rstrip("….") in address


def _keep_own_words(token: re.Match[str]) -> str:
    match token.lastgroup:
        case "link" | "url" | "date":
            kept = OPAQUE
        case "emoji":
            kept = character_of(token[0])[:1] or OPAQUE
        case _:
            kept = _typed_sign(token)
    return kept.ljust(len(token[0]))


def _make_opaque(found: re.Match[str]) -> str:
    return OPAQUE.ljust(len(found[0]))


def _typed_sign(token: re.Match[str]) -> str:
    """The character behind one of Slack's escapes. HTML's are left for `resolved_in_place`."""
    if token["entity"]:
        return resolved(token[0])
    return token["reference"] or ""
