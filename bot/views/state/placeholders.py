"""Keeps mentions out of the draft dialog's input, by writing `[@person]` and the like for them.

Slack has refused every submit of a dialog whose prefilled input held a mention, without telling
the app (slackapi/bolt-js#2266). So the input gets a placeholder, and a legend under it pairs each
placeholder with its mention. The legend is both what the writer reads and what the app reads back.
"""

import re
from itertools import count, pairwise

from bot.slack.ids import BlockId
from bot.views import blocks as b
from core.text.markup import TOKEN
from core.text.pieces import Piece, pieces
from core.text.rich_text import CARRIED_SCHEME, to_markup, to_rich_text

_PLACEHOLDER = re.compile(r"\[[^\[\]]+\]")
_NAMES = {"user": "@person", "channel": "#channel", "group": "@group"}


def with_placeholders(markup: str) -> str:
    placeholders = _placeholders(markup)
    return TOKEN.sub(lambda token: placeholders.get(token[0], token[0]), markup)


def with_mentions(markup: str, view: b.Block) -> str:
    """Puts back the mention for each placeholder that the view's legend explains."""
    mentions = {
        placeholder["text"]: to_markup(b.rich([mention]))
        for block in view.get("blocks", [])
        if block.get("block_id") == BlockId.LEGEND
        for placeholder, mention in pairwise(
            run for run in block["elements"][0]["elements"] if _is_in_a_pair(run)
        )
        if placeholder["type"] == "text"
    }
    return _PLACEHOLDER.sub(lambda found: mentions.get(found[0], found[0]), markup)


def legend(markup: str) -> list[b.Block]:
    """The block that says what each placeholder stands for, if the text needs any."""
    runs = []
    for mention, placeholder in _placeholders(markup).items():
        [element] = to_rich_text(mention)["elements"][0]["elements"]
        runs += [b.run(", "), b.run(placeholder, "code"), b.run(" is "), element]
    if not runs:
        return []
    ending = b.run(". The text to copy, at the end, has the real mentions.")
    return [b.rich([b.run("In the box, "), *runs[1:], ending]) | {"block_id": BlockId.LEGEND}]


def _is_in_a_pair(run: b.Block) -> bool:
    return run["type"] != "text" or bool(run.get("style", {}).get("code"))


def _placeholders(markup: str) -> dict[str, str]:
    """A placeholder for each distinct mention, unlike anything that the writer typed."""
    found: dict[str, str] = {}
    for piece in pieces(markup):
        if (name := _name(piece)) and (mention := piece.span.of(markup)) not in found:
            candidates = (f"[{name} {n}]" if n > 1 else f"[{name}]" for n in count(1))
            taken = set(found.values())
            found[mention] = next(it for it in candidates if it not in taken and it not in markup)
    return found


def _name(piece: Piece) -> str | None:
    if piece.kind == "broadcast":
        return f"@{piece.target}"
    return "item" if piece.target.startswith(CARRIED_SCHEME) else _NAMES.get(piece.kind)
