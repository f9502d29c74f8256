"""The Home tab."""

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.slack.ids import Event

FEATURES = (Feature.LABELS,)


def register(router: Router) -> None:
    router.event(Event.HOME_OPENED, deferred(show_home))


async def show_home(request: Request, responder: Responder, services: Services) -> None:
    if request.body["event"].get("tab", "home") != "home":
        return
    await services.home.open(request.asker)
