"""Recording an uninstall. The workspace's rows are deleted later, unless the app comes back."""

import logging

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router
from bot.features import Feature
from bot.runtime.retention import GRACE
from bot.services import Services
from bot.slack.ids import Event

logger = logging.getLogger(__name__)

FEATURES = (Feature.LABELS,)


def register(router: Router) -> None:
    router.event(Event.UNINSTALLED, note_departure)
    router.event(Event.TOKENS_REVOKED, note_departure)


async def note_departure(request: Request, responder: Responder, services: Services) -> None:
    """Record the departure before the ack, so that Slack sends the event again if this fails."""
    event = request.body["event"]
    if event["type"] == Event.UNINSTALLED or event.get("tokens", {}).get("bot"):
        await services.store.note_departure(request.workspace.key)
        logger.warning(
            "departed workspace=%s: its labels go in %d days, unless a token works again",
            request.workspace.key,
            GRACE.days,
        )
