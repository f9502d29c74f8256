"""`/ratio`, and the controls on its card that only redraw."""

import re

from bot.dispatch.presses import guarded_card, once
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.slack.arguments import asks_for_help
from bot.slack.ids import Action, Dialog
from bot.slack.links import has_link
from bot.views import blocks as b
from bot.views.help import ratio_help, unknown_subcommand
from bot.views.ratio import empty_card, text_to_copy, thread_card, typed_card
from bot.views.state import place
from bot.views.state.ratio import RatioState
from core.counting.figures import Denominator
from core.counting.typed_counts import names_a_label, parse_counts
from core.text.markup import shown

FEATURES = (Feature.LABELS,)

_LIKE_A_SUBCOMMAND = re.compile(r"[-/]*([^\W\d][\w-]*)[,.:?!]*")


def register(router: Router) -> None:
    router.command(router.commands.ratio, ratio_command)
    router.action(Action.SHOW_RATIO, once(deferred(show_ratio)))
    router.action(Action.MENU_RATIO, once(deferred(show_ratio)))
    router.action(Action.SET_DENOMINATOR, deferred(set_denominator))
    router.action(Action.COPY_SUMMARY, once(deferred(copy_summary)))


async def ratio_command(
    request: Request, responder: Responder, services: Services
) -> b.Card | None:
    word, rest = [*request.text.split(maxsplit=1), "", ""][:2]
    if asks_for_help(word) or rest.strip().lower() == "help":
        return ratio_help(services.commands)
    if not word:
        responder.after_ack(_show_latest(request, services))
    elif (name := _LIKE_A_SUBCOMMAND.fullmatch(word)) and not names_a_label(name[1]):
        return unknown_subcommand(word, services.commands)
    elif has_link(request.text):
        [thread] = request.workspace.linked_threads(
            request.text, 1, f"{services.commands.ratio} LINK"
        )
        responder.after_ack(_card(request, services, RatioState(thread=place(thread))))
    else:
        counts = parse_counts(shown(request.text))
        return typed_card(counts, Denominator.ALL, services.commands)
    return None


async def show_ratio(request: Request, responder: Responder, services: Services) -> None:
    if request.view:  # open it first: Slack's trigger could expire during a slow read
        await responder.open_dialog(b.modal(Dialog.CARD, "Ratio", [b.section("Counting…")]))
    card = await _card(request, services, RatioState.unpack(request.action["value"]))
    await responder.replace(guarded_card(card, request))


async def set_denominator(request: Request, responder: Responder, services: Services) -> None:
    state = RatioState.unpack(request.action["selected_option"]["value"])
    await responder.replace(await _card(request, services, state, fresh=False))


async def copy_summary(request: Request, responder: Responder, services: Services) -> b.Card:
    state = RatioState.of_card(request.action, request.inputs)
    if not state.thread:
        return text_to_copy(state.counts, state.lead)
    return text_to_copy(
        await services.progress.read(request.asker, state.ref(request.workspace.key)), state.lead
    )


async def _card(
    request: Request, services: Services, state: RatioState, *, fresh: bool = True
) -> b.Card:
    if not state.thread:
        return typed_card(state.counts, state.lead, services.commands)
    progress = await services.progress.read(
        request.asker, state.ref(request.workspace.key), fresh=fresh
    )
    return thread_card(progress, state.lead, services.commands, in_dialog=bool(request.view))


async def _show_latest(request: Request, services: Services) -> b.Card:
    latest = await services.store.recent_threads(request.workspace.key, request.user, 1)
    if not latest:
        return empty_card(services.commands)
    return await _card(request, services, RatioState(thread=place(latest[0])))
