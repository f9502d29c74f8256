"""Recognising a command's argument as a request for help or as links, and not as a draft."""

import re
from typing import NamedTuple

from core.text.pieces import pieces

# Phones and Macs turn two hyphens into a dash.
_HELP = re.compile(r"(?:--?|[–—/])?help|-[h?]|--[a-z]+", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+(?:['’]\w+)?")
_FEW_WORDS = 3


class AboutLinks(NamedTuple):
    """Links with so few words beside them that the links are probably what was meant."""

    links: list[str]
    words: set[str]


def asks_for_help(text: str) -> bool:
    """Whether the text asks for help. An unknown option counts as asking."""
    return bool(_HELP.fullmatch(text.strip()))


def about_links(text: str) -> AboutLinks | None:
    if "://" not in text or len(text) > 1_000:
        return None
    parts = list(pieces(text))
    links = [part.target for part in parts if part.kind == "link"]
    words = _WORD.findall(" ".join(part.text for part in parts if part.kind == "text").lower())
    return AboutLinks(links, set(words)) if links and len(words) <= _FEW_WORDS else None
