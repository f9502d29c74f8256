"""`/mood`: the word-list verdict."""

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router
from bot.features import Feature
from bot.services import Services
from bot.slack.arguments import about_links, asks_for_help
from bot.views import blocks as b
from bot.views.help import mood_help
from bot.views.mood import link_hint, mood_card

FEATURES = (Feature.MOOD,)


def register(router: Router) -> None:
    router.command(router.commands.mood, mood_command)


async def mood_command(request: Request, responder: Responder, services: Services) -> b.Card | None:
    if not request.text.strip() or asks_for_help(request.text):
        return mood_help(services.commands)
    return await responder.in_ack_or_after(_read(request, services))


async def _read(request: Request, services: Services) -> b.Card:
    result = await services.scorer.mood(request.text, request.user)
    if about_links(request.text) and not (result.positive or result.negative):
        return link_hint(services.commands.mood)
    return mood_card(result)
