"""`/ratio`, and the controls on its card that only redraw."""

from bot.dispatch.request import Request, Services
from bot.dispatch.router import Router, after_ack
from bot.listeners.agreement import show_agreement
from bot.listeners.forget import ask_to_forget
from bot.services.reports import linked_threads, report_on
from bot.slack.ids import Action, BlockId, Dialog
from bot.views import blocks as b
from bot.views.help import ratio_help
from bot.views.ratio import comparison, empty_card, text_to_copy, thread_card, typed_card
from bot.views.state import RatioState, place
from core.counting.figures import Denominator
from core.counting.typed_counts import parse_counts
from core.errors import InputError
from core.text.markup import shown


def register(app: Router) -> None:
    app.command(app.commands.ratio, ratio_command)
    app.action(Action.SHOW_RATIO, after_ack(show_ratio))
    app.action(Action.SET_DENOMINATOR, after_ack(set_denominator))
    app.action(Action.COPY_SUMMARY, after_ack(copy_summary))


async def ratio_command(request: Request, bot: Services) -> b.Card | None:
    word, rest = [*request.text.split(maxsplit=1), "", ""][:2]
    if "help" in (word.lower(), rest.strip().lower()):
        return ratio_help(bot.commands)
    subcommands = {"agreement": show_agreement, "compare": _compare, "forget": ask_to_forget}
    if subcommand := subcommands.get(word.lower()):
        request.after_ack(subcommand(request, bot, rest))
    elif not word:
        request.after_ack(_show_latest(request, bot))
    elif "://" in request.text or "/archives/" in request.text:
        [thread] = linked_threads(request, request.text, 1, f"{bot.commands.ratio} LINK")
        request.after_ack(_card(request, bot, RatioState(thread=place(thread))))
    else:
        counts = parse_counts(shown(request.text))
        return typed_card(counts, Denominator.ALL, bot.commands)
    return None


async def show_ratio(request: Request, bot: Services) -> None:
    if request.view:  # the Home tab, whose trigger will not outlast a slow read
        await request.open_dialog(b.modal(Dialog.CARD, "Ratio", [b.section("Counting…")]))
    await request.replace(await _card(request, bot, RatioState.unpack(request.action["value"])))


async def set_denominator(request: Request, bot: Services) -> None:
    state = RatioState.unpack(request.action["selected_option"]["value"])
    await request.replace(await _card(request, bot, state, fresh=False))


async def copy_summary(request: Request, bot: Services) -> b.Card:
    state = card_state(request)
    if not state.thread:
        return text_to_copy(state.counts, state.lead)
    return text_to_copy(await report_on(request, bot, state.ref(request.workspace)), state.lead)


def card_state(request: Request) -> RatioState:
    """The radio pair is asked first: a button can be pressed before the card is redrawn."""
    values = ((request.view or request.body).get("state") or {}).get("values", {})
    radio = values.get(BlockId.DENOMINATOR, {}).get(Action.SET_DENOMINATOR, {})
    return RatioState.unpack((radio.get("selected_option") or request.action)["value"])


async def _card(
    request: Request, bot: Services, state: RatioState, *, fresh: bool = True
) -> b.Card:
    if not state.thread:
        return typed_card(state.counts, state.lead, bot.commands)
    report = await report_on(request, bot, state.ref(request.workspace), fresh=fresh)
    return thread_card(report, state.lead, bot.commands)


async def _show_latest(request: Request, bot: Services) -> b.Card:
    latest = await bot.store.recent_threads(request.workspace, request.user, 1)
    if not latest:
        return empty_card(bot.commands)
    return await _card(request, bot, RatioState(thread=place(latest[0])))


async def _compare(request: Request, bot: Services, links: str) -> b.Card:
    threads = linked_threads(request, links, 2, f"{bot.commands.ratio} compare LINK LINK")
    first, second = [await report_on(request, bot, thread) for thread in threads]
    if first.progress.ref == second.progress.ref:
        raise InputError("Both links lead to the same thread. Give me two different ones.")
    for which, report in (("first", first), ("second", second)):
        if not report.progress.counts.counted:
            raise InputError(
                f"You have no counted labels on the {which} thread. "
                "Only threads that you labelled yourself can be compared."
            )
    return comparison(first, second)
