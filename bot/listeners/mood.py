"""`/mood`: the word-list verdict."""

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router
from bot.features import Feature
from bot.runtime.scoring import QUICK_LENGTH
from bot.services import Services
from bot.slack.arguments import about_links, asks_for_help
from bot.views import blocks as b
from bot.views.help import mood_help
from bot.views.mood import link_hint, mood_card
from core.mood import read_mood

FEATURES = (Feature.MOOD,)


def register(router: Router) -> None:
    router.command(router.commands.mood, mood_command)


async def mood_command(request: Request, responder: Responder, services: Services) -> b.Card | None:
    if not request.text.strip() or asks_for_help(request.text):
        return mood_help(services.commands)
    if len(request.text) <= QUICK_LENGTH:
        result = read_mood(request.text)
        if about_links(request.text) and not (result.positive or result.negative):
            return link_hint(services.commands.mood)
        return mood_card(result)
    responder.after_ack(_read_long(services, request.text))
    return None


async def _read_long(services: Services, text: str) -> b.Card:
    return mood_card(await services.scorer.aside(read_mood, text))
