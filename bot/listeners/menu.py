"""A message's menu, and its tone check. Both use the message in the shortcut's payload."""

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.slack.ids import Action, Shortcut
from bot.views.menu import in_own_dialog, message_menu
from bot.views.state import OnThread, place
from bot.views.state.draft import MenuState
from bot.views.tone import received_card
from core.messages import is_by_a_person, message_from, sender_in_doubt

FEATURES = (Feature.RECEIVED, Feature.LABELS)


def register(router: Router) -> None:
    router.shortcut(Shortcut.MESSAGE_MENU, deferred(open_menu))
    router.serving(Feature.RECEIVED).action(Action.MENU_CHECK_TONE, deferred(check_tone))


async def open_menu(request: Request, responder: Responder, services: Services) -> None:
    raw, entries, notes = request.message, [], []
    text = message_from(raw).text
    if Feature.RECEIVED in services.features:
        # A doubtful sender is not looked up, since Slack's trigger could expire meanwhile.
        if text.strip() and (is_by_a_person(raw) or sender_in_doubt(raw)):
            entries.append(Action.MENU_CHECK_TONE)
        else:
            notes.append("This message has no words of a person's own to check.")
    if Feature.LABELS in services.features:
        if "thread_ts" not in raw:
            notes.append("It has no replies to label.")
        elif request.thread.channel.startswith("D") or request.asker.group_message:
            notes.append("I cannot read direct messages, so label each reply from its own ⋮ menu.")
        else:
            entries += [Action.MENU_LABEL_THREAD, Action.MENU_LABEL_SAMPLE]
        if "thread_ts" in raw or raw.get("reactions"):
            entries.append(Action.MENU_RATIO)
    thread = OnThread(thread=place(request.thread))
    can_paste = Feature.DRAFTS in services.features
    await responder.open_dialog(message_menu(text, thread, entries, notes, can_paste=can_paste))


async def check_tone(request: Request, responder: Responder, services: Services) -> None:
    text = MenuState.unpack(request.view.get("private_metadata")).markup
    await responder.update_dialog(
        in_own_dialog(received_card(await services.scorer.check(text, None, request.user)))
    )
