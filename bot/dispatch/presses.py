"""Making the second half of a double click harmless."""

from cachetools import TTLCache

from bot.dispatch.exchange import Listener
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.services import Services
from bot.views import blocks as b
from bot.views.state.labels import Guarded, Press
from core.counting.ratings import DOUBLE_CLICK, microseconds

_KEEP_SECONDS = 10
_SURFACES = 10_000


def pressed_at(request: Request) -> int | None:
    """When a button or a shortcut was used, by Slack's clock, if Slack says."""
    ts = (request.action if "actions" in request.body else request.body).get("action_ts")
    return microseconds(ts) if ts else None


def press_of(request: Request) -> Press:
    return Press(request.action["action_id"], pressed_at(request))


class Presses:
    """A second press lands on the button as it was, or as the first press has redrawn it.

    The redrawn button carries the first press's time, so any replica knows. The old one asks for
    the same thing again, which is safe, and the replica that saw both saves answering twice.
    """

    def __init__(self) -> None:
        self._last: TTLCache[tuple[str, str | None], Press] = TTLCache(_SURFACES, _KEEP_SECONDS)

    def guard(self, listener: Listener) -> Listener:
        async def once(request: Request, responder: Responder, services: Services) -> b.Card | None:
            return (
                None if self._is_second(request) else await listener(request, responder, services)
            )

        return once

    def _is_second(self, request: Request) -> bool:
        press = press_of(request)
        if press.at is None:
            return False
        container = request.body.get("container") or {}
        surface = (request.user, container.get("view_id") or container.get("message_ts"))
        earlier = [Guarded.unpack(request.action["value"]).pressed]
        if (last := self._last.get(surface)) and last.action == press.action:
            earlier.append(last.at)
        if any(at is not None and abs(press.at - at) < DOUBLE_CLICK for at in earlier):
            return True
        self._last[surface] = press
        return False
