"""Making the second half of a double click harmless.

It lands either on the same button, or on whatever the first press has drawn under the pointer. A
button that may be drawn there carries the first press's time, so any replica can ignore it. A
second press on the same button is known only to the replica that saw the first.
"""

import json

from cachetools import TTLCache

from bot.dispatch.exchange import Listener
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.services import Services
from bot.slack.ids import BlockId
from bot.views import blocks as b
from core.counting.ratings import DOUBLE_CLICK, microseconds

_KEEP_SECONDS = 10
_MOST_KEPT = 10_000
_FIXED_ROWS = (BlockId.WAYS_BACK, BlockId.CHOICES)  # nothing above them changes in height


def pressed_at(request: Request) -> int | None:
    """Return when a button or a shortcut was used, by Slack's clock, if Slack says."""
    ts = (request.action if "actions" in request.body else request.body).get("action_ts")
    return microseconds(ts) if ts else None


def unless_just_drawn(listener: Listener) -> Listener:
    """Ignore a press on a button that the first half of a double click drew.

    A second press on the same button gets through. Labels and reasons need that, since the
    database must see every click to keep the latest.
    """

    async def guard(request: Request, responder: Responder, services: Services) -> b.Card | None:
        drawn_by = json.loads(request.action["value"]).get("pressed")
        if _is_double(pressed_at(request), drawn_by):
            return None
        return await listener(request, responder, services)

    return guard


def once(listener: Listener) -> Listener:
    """Ignore the second half of a double click, wherever it lands."""
    seen: TTLCache[tuple[object, ...], int | None] = TTLCache(_MOST_KEPT, _KEEP_SECONDS)

    async def guard(request: Request, responder: Responder, services: Services) -> b.Card | None:
        container = request.body.get("container") or {}
        surface = container.get("view_id") or container.get("message_ts")
        button, at = (request.user, surface, request.action["value"]), pressed_at(request)
        if _is_double(at, seen.get(button)):
            return None
        seen[button] = at
        return await listener(request, responder, services)

    return unless_just_drawn(guard)


def guarded_view(view: b.Block, request: Request) -> b.Block:
    return view | {"blocks": _guarded(view["blocks"], request)}


def guarded_card(card: b.Card, request: Request) -> b.Card:
    return card._replace(blocks=_guarded(card.blocks, request))


def _guarded(blocks: list[b.Block], request: Request) -> list[b.Block]:
    """Put the press's time on each button that could now be under the pointer.

    That is all of them, unless the pressed button has stayed where it was.
    """
    if (at := pressed_at(request)) is None:
        return blocks
    pressed = request.action["action_id"] if "actions" in request.body else None
    place = _place_of(pressed, blocks)
    has_stayed = place and place == _place_of(pressed, request.view.get("blocks", []))

    def stamped(control: b.Block) -> b.Block:
        carries_state = control.get("value", "").startswith("{")
        if not carries_state or (has_stayed and control["action_id"] != pressed):
            return control
        state = json.loads(control["value"]) | {"pressed": at}
        return control | {"value": json.dumps(state, ensure_ascii=False, separators=(",", ":"))}

    return [
        block | {"elements": [*map(stamped, block["elements"])]}
        if block["type"] == "actions"
        else block
        for block in blocks
    ]


def _place_of(action: str | None, blocks: list[b.Block]) -> list[str] | None:
    """Return the names of the buttons up to this one, if it is in a row that never moves."""
    for row in (block["elements"] for block in blocks if block.get("block_id") in _FIXED_ROWS):
        if action in (actions := [button["action_id"] for button in row]):
            return [button["text"]["text"] for button in row[: actions.index(action) + 1]]
    return None


def _is_double(at: int | None, earlier: int | None) -> bool:
    return at is not None and earlier is not None and abs(at - earlier) < DOUBLE_CLICK
