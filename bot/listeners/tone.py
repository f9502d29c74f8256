"""`/tonecheck`: a draft, a dialog, a linked message or a conversation."""

import re

from bot.dispatch.request import Request, Services
from bot.dispatch.router import Router, after_ack
from bot.services.reports import read
from bot.slack.client import SLACK_FAILURES, explain
from bot.slack.ids import Action, BlockId, Dialog
from bot.slack.links import is_slack_link, parse_links
from bot.slack.threads import UnreadableError
from bot.views import blocks as b
from bot.views.help import tone_help
from bot.views.state import DraftState
from bot.views.tone import conversation_card, draft_dialog, paste_instead, tone_card
from core.errors import InputError
from core.text.markup import editable, require_length

# Phones and Macs turn two hyphens into a dash.
_CLASSIC_FLAG = re.compile(r"\s*(?:--|[–—])classic(?:\s+|$)", re.IGNORECASE)
_THREAD = re.compile(r"\s*thread(?:\s+(?=<?https?://)|\s*$)", re.IGNORECASE)


def register(app: Router) -> None:
    app.command(app.commands.tone, tone_command)
    app.action(Action.EDIT_DRAFT, after_ack(edit_draft))
    app.submission(Dialog.DRAFT, check_again)


async def tone_command(request: Request, bot: Services) -> b.Card | None:
    text, classic = request.text, False
    if flag := _CLASSIC_FLAG.match(text):
        text, classic = text[flag.end() :], True
    require_length(text)
    if text.strip().lower() == "help":
        return tone_help(bot.commands)
    if not text.strip():
        request.after_ack(_open_dialog(request, DraftState(classic=classic)))
    elif (word := _THREAD.match(text)) and _is_link_or_nothing(text[word.end() :]):
        request.after_ack(_check_linked(request, bot, text[word.end() :], classic, whole=True))
    elif is_slack_link(text):
        request.after_ack(_check_linked(request, bot, text, classic, whole=False))
    elif bot.scorer.is_quick(text, classic):
        return await _check_draft(bot, text, classic)
    else:
        request.after_ack(_check_draft(bot, text, classic))
    return None


async def edit_draft(request: Request, bot: Services) -> None:
    await _open_dialog(request, DraftState.unpack(request.action["value"]))


async def check_again(request: Request, bot: Services) -> b.Block:
    view = request.body["view"]
    text = view["state"]["values"][BlockId.DRAFT][BlockId.DRAFT]["value"] or ""
    if not text.strip():
        raise InputError("Type or paste a text to check.")
    state = DraftState.unpack(view.get("private_metadata")).model_copy(update={"text": text})
    return draft_dialog(state, await bot.scorer.check(text, state.classic))


def _is_link_or_nothing(text: str) -> bool:
    return len(text.split()) <= 1 or is_slack_link(text)


async def _open_dialog(request: Request, state: DraftState) -> None:
    await request.open_dialog(draft_dialog(state))


async def _check_draft(bot: Services, text: str, classic: bool) -> b.Card:
    result = await bot.scorer.check(text, classic)
    return tone_card(
        result, DraftState(text=editable(text), classic=classic, last_score=result.score)
    )


async def _check_linked(
    request: Request, bot: Services, text: str, classic: bool, *, whole: bool
) -> b.Card:
    [link] = parse_links(text, 1, f"{bot.commands.tone} {'thread ' if whole else ''}LINK")
    try:
        thread = (await read(request, bot, link.thread(request.workspace))).thread
    except UnreadableError as error:
        return paste_instead(str(error), classic)
    except SLACK_FAILURES as error:
        return paste_instead(explain(error), classic)
    texts = [
        message.text
        for message in (thread.parent, *thread.replies)
        if message.author and (whole or message.ts == link.ts)
    ]
    if not any(texts):
        return paste_instead("I found no text by a person there: it may be deleted.", classic)
    if whole:
        return conversation_card(await bot.scorer.check_many(texts, classic))
    return tone_card(await bot.scorer.check(texts[0], classic), edit=None)
