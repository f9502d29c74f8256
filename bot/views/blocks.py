"""Builders for Block Kit, which keep within Slack's limits.

`mrkdwn` is for the bot's own words only. Whatever a person typed goes through `plain` or
`rich`, where Slack gives no character a meaning.
"""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from bot.slack.ids import Action, BlockId, Dialog
from core.text.markup import escaped
from core.text.pieces import pieces
from core.wording import clipped, utc_time

Block = dict[str, Any]

MAX_TEXT = 3_000
MAX_VALUE = 2_000

_MOST_RUNS = 200
_SLACK_ID = re.compile(r"[A-Z][A-Z0-9]{2,}")


class Card(NamedTuple):
    """A private message. Notifications and screen readers use `text` in place of the blocks."""

    text: str
    blocks: list[Block]


def plain(text: str, limit: int = MAX_TEXT) -> Block:
    return {"type": "plain_text", "text": clipped(text, limit), "emoji": False}


def mrkdwn(text: str) -> Block:
    return {"type": "mrkdwn", "text": clipped(text, MAX_TEXT)}


def header(text: str) -> Block:
    return {"type": "header", "text": plain(text, 150)}


def section(text: str, **more: Any) -> Block:
    return {"type": "section", "text": mrkdwn(text), **more}


def fields(*texts: str) -> Block:
    return {"type": "section", "fields": [mrkdwn(text) for text in texts]}


def small_print(*lines: str) -> Block:
    """A context block of the bot's own words, as mrkdwn."""
    return {"type": "context", "elements": [mrkdwn("\n".join(lines))]}


def small_quote(text: str) -> Block:
    """A context block of plain text, which may hold a person's words."""
    return {"type": "context", "elements": [plain(text)]}


def divider() -> Block:
    return {"type": "divider"}


def run(text: str, *styles: str) -> Block:
    """A rich text element: some text in one style."""
    element: Block = {"type": "text", "text": text}
    return element | {"style": dict.fromkeys(styles, True)} if styles else element


def message_runs(markup: str, room: int = MAX_TEXT) -> list[Block]:
    """Rich text runs that show a message as its readers see it, cut to about `room` characters.

    Slack draws the names of people and channels, and a workspace's own emoji. It notifies nobody
    of a mention in a dialog. Links and @channel stay text.
    """
    runs: list[Block] = []
    for piece in pieces(markup):
        if not room or len(runs) == _MOST_RUNS:
            return [*runs, run("…")]
        if piece.kind in ("user", "channel") and _SLACK_ID.fullmatch(piece.target):
            runs.append({"type": piece.kind, f"{piece.kind}_id": piece.target})
        elif piece.kind == "emoji" and piece.text.startswith(":"):
            runs.append({"type": "emoji", "name": piece.target.partition(":")[0]})
        else:
            before = runs.pop()["text"] if runs and runs[-1]["type"] == "text" else ""
            runs.append(run(before + clipped(piece.text, room)))
        room -= len(piece.text)
        if room < 0:
            break
    return runs


def rich(runs: Iterable[Block], kind: str = "section") -> Block:
    elements = [element for element in runs if element.get("text") != ""] or [run(" ")]
    return {"type": "rich_text", "elements": [{"type": f"rich_text_{kind}", "elements": elements}]}


def fixed_width(text: str) -> Block:
    return rich([run(text)], "preformatted")


def button(text: str, action: Action, value: str = "-", style: str | None = None) -> Block:
    element = {"type": "button", "text": plain(text, 75), "action_id": action, "value": value}
    return element | {"style": style} if style else element


def actions(*elements: Block, **more: Any) -> Block:
    return {"type": "actions", "elements": list(elements), **more}


def modal(dialog: Dialog, title: str, blocks: list[Block], state: str = "", **more: Any) -> Block:
    return {
        "type": "modal",
        "callback_id": dialog,
        "title": plain(title, 24),
        "close": plain("Close"),
        "private_metadata": state,
        "blocks": blocks,
        **more,
    }


def link(url: str, label: str) -> str:
    return f"<{escaped(url)}|{label}>"


def local_time(moment: datetime) -> str:
    return f"<!date^{int(moment.timestamp())}^{{date_short}} {{time}}|{utc_time(moment)}>"


def notice(text: str, *buttons: Block) -> Card:
    """A card of plain text, so it may safely quote what the person typed."""
    blocks = [{"type": "section", "text": plain(text)}]
    return Card(escaped(clipped(text, MAX_TEXT)), blocks + ([actions(*buttons)] if buttons else []))


def with_notice(view: Block, card: Card) -> Block:
    """Adds a card to an open dialog, in place of any earlier notice.

    It goes on top, or just under the labelling buttons, which must not move under the pointer.
    """
    top = [*card.blocks, divider()]
    named = [block | {"block_id": f"{BlockId.NOTICE}:{i}"} for i, block in enumerate(top)]
    rest = [block for block in view.get("blocks", []) if not _is(block, BlockId.NOTICE)]
    fixed = (BlockId.WAYS_BACK, BlockId.CHOICES)
    at = max((i for i, block in enumerate(rest, 1) if block.get("block_id") in fixed), default=0)
    return _refilled(view, rest[:at] + named + rest[at:])


def with_card(view: Block, card: Card) -> Block:
    """Replaces an open dialog's contents with a card, and keeps only its Back and Undo."""
    ways_back = [block for block in view.get("blocks", []) if _is(block, BlockId.WAYS_BACK)]
    return _refilled(view, ways_back + card.blocks)


def while_waiting(view: Block) -> Block:
    """Cuts an open dialog down to its inputs and their legend. Slack keeps what is typed."""
    inputs = [
        block | {"element": {k: v for k, v in block["element"].items() if k != "initial_value"}}
        for block in view.get("blocks", [])
        if block["type"] == "input"
    ]
    legend = [block for block in view.get("blocks", []) if _is(block, BlockId.LEGEND)]
    return _refilled(view, [*inputs, *legend, small_print("One moment…")])


def _is(block: Block, block_id: BlockId) -> bool:
    return str(block.get("block_id")).startswith(block_id)


def _refilled(view: Block, blocks: list[Block]) -> Block:
    kept = ("callback_id", "title", "submit", "close", "private_metadata", "notify_on_close")
    return modal(Dialog.CARD, "tonecheck", blocks) | {k: view[k] for k in kept if view.get(k)}
