"""`/mood`: the word-list verdict."""

from bot.dispatch.request import Request, Services
from bot.dispatch.router import Router
from bot.runtime.scoring import QUICK_LENGTH
from bot.views import blocks as b
from bot.views.help import mood_help
from bot.views.mood import mood_card
from core.mood import read_mood


def register(app: Router) -> None:
    app.command(app.commands.mood, mood_command)


async def mood_command(request: Request, bot: Services) -> b.Card | None:
    if request.text.strip().lower() in ("", "help"):
        return mood_help(bot.commands)
    if len(request.text) <= QUICK_LENGTH:
        return mood_card(read_mood(request.text))
    request.after_ack(_read_long(bot, request.text))
    return None


async def _read_long(bot: Services, text: str) -> b.Card:
    return mood_card(await bot.scorer.aside(read_mood, text))
