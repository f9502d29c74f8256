"""Deleting a workspace's labels when the app leaves it."""

import logging

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router
from bot.features import Feature
from bot.services import Services
from bot.slack.ids import Event

logger = logging.getLogger(__name__)


FEATURES = (Feature.LABELS,)


def register(router: Router) -> None:
    router.event(Event.UNINSTALLED, forget_workspace)
    router.event(Event.TOKENS_REVOKED, forget_workspace)


async def forget_workspace(request: Request, responder: Responder, services: Services) -> None:
    """Before the ack, so that Slack sends the event again if this fails."""
    event = request.body["event"]
    if event["type"] == Event.UNINSTALLED or event.get("tokens", {}).get("bot"):
        labels = await services.store.forget(workspace=request.workspace.key)
        logger.warning("deleted workspace=%s labels=%d", request.workspace.key, labels)
