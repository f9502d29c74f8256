"""`/tonecheck`: a draft, a dialog, a linked message or a conversation."""

import re

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router
from bot.features import Feature
from bot.services import Services
from bot.slack.client import SLACK_FAILURES, explain
from bot.slack.links import is_slack_link, parse_links
from bot.slack.threads import UnreadableError
from bot.views import blocks as b
from bot.views.help import tone_help
from bot.views.state.draft import DraftState
from bot.views.tone import conversation_card, draft_dialog, paste_instead, tone_card
from core.text.markup import editable, require_length

# Phones and Macs turn two hyphens into a dash.
_CLASSIC_FLAG = re.compile(r"\s*(?:--|[–—])classic(?:\s+|$)", re.IGNORECASE)
_THREAD = re.compile(r"\s*thread(?:\s+(?=<?https?://)|\s*$)", re.IGNORECASE)


FEATURES = (
    Feature.DRAFTS,
    Feature.RECEIVED,
)


def register(router: Router) -> None:
    router.command(router.commands.tone, tone_command)


async def tone_command(request: Request, responder: Responder, services: Services) -> b.Card | None:
    text, rules = request.text, None
    if flag := _CLASSIC_FLAG.match(text):
        text, rules = text[flag.end() :], "classic"
    require_length(text)
    if text.strip().lower() == "help":
        return tone_help(services.commands)
    if not text.strip():
        responder.after_ack(responder.open_dialog(draft_dialog(DraftState(rules=rules))))
    elif (word := _THREAD.match(text)) and _is_link_or_nothing(text[word.end() :]):
        responder.after_ack(_check_linked(request, services, text[word.end() :], rules, whole=True))
    elif is_slack_link(text):
        responder.after_ack(_check_linked(request, services, text, rules, whole=False))
    elif services.scorer.is_quick(text, rules):
        return await _check_draft(services, text, rules)
    else:
        responder.after_ack(_check_draft(services, text, rules))
    return None


def _is_link_or_nothing(text: str) -> bool:
    return len(text.split()) <= 1 or is_slack_link(text)


async def _check_draft(services: Services, text: str, rules: str | None) -> b.Card:
    result = await services.scorer.check(text, rules)
    return tone_card(result, DraftState(text=editable(text), rules=rules, last_score=result.score))


async def _check_linked(
    request: Request, services: Services, text: str, rules: str | None, *, whole: bool
) -> b.Card:
    [link] = parse_links(text, 1, f"{services.commands.tone} {'thread ' if whole else ''}LINK")
    try:
        thread = (
            await services.threads.read(request.asker, link.thread(request.workspace.key))
        ).thread
    except UnreadableError as error:
        return paste_instead(str(error), rules)
    except SLACK_FAILURES as error:
        return paste_instead(explain(error), rules)
    texts = [
        message.text
        for message in (thread.parent, *thread.replies)
        if message.author and (whole or message.ts == link.ts)
    ]
    if not any(texts):
        return paste_instead("I found no text by a person there: it may be deleted.", rules)
    if whole:
        return conversation_card(await services.scorer.check_many(texts, rules))
    return tone_card(await services.scorer.check(texts[0], rules), edit=None)
