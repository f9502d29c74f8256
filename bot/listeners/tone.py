"""`/tonecheck`: scores a draft, a linked message or a thread, or opens the draft dialog."""

import re

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router
from bot.dispatch.waiting import with_notice_if_slow
from bot.features import Feature
from bot.services import Services
from bot.slack.arguments import about_links, asks_for_help
from bot.slack.client import SLACK_FAILURES, explain
from bot.slack.links import is_slack_link, parse_links
from bot.slack.threads import UnreadableError
from bot.views import blocks as b
from bot.views.draft import draft_dialog
from bot.views.help import tone_help
from bot.views.state.draft import DraftState
from bot.views.tone import (
    chart_is_coming,
    conversation_card,
    draft_card,
    link_hint,
    paste_instead,
    received_card,
)
from core.text.markup import require_length

FEATURES = (Feature.DRAFTS, Feature.RECEIVED)

# Phones and Macs turn two hyphens into a dash.
_CLASSIC_FLAG = re.compile(r"\s*(?:--|[–—])classic(?:\s+|$)", re.IGNORECASE)
_THREAD = re.compile(r"\s*thread(\s+<?https?://\S*\s*|\s*)", re.IGNORECASE)
_FOR_A_THREAD = {"thread", "conversation"}
_FOR_A_MESSAGE = {"check", "classic", "link", "message", "of", "please", "reply", "score", "the"}
_ASKING = _FOR_A_THREAD | _FOR_A_MESSAGE | {"this", "tone", "whole"}


def register(router: Router) -> None:
    router.command(router.commands.tone, tone_command)


async def tone_command(request: Request, responder: Responder, services: Services) -> b.Card | None:
    text, rules = request.text, None
    if flag := _CLASSIC_FLAG.match(text):
        text, rules = text[flag.end() :], "classic"
    require_length(text)
    if asks_for_help(text):
        return tone_help(services.commands, services.features)
    links, words = about_links(text) or ([], set())
    if thread := _THREAD.fullmatch(text):
        links, words = thread[1].split(), {"thread"}
    if words <= _ASKING and (thread or any(map(is_slack_link, links))):
        responder.require(Feature.RECEIVED)
        rules, whole = "classic" if "classic" in words else rules, bool(words & _FOR_A_THREAD)
        work = _check_linked(request, services, " ".join(links), rules, whole=whole)
        responder.after_ack(
            with_notice_if_slow(work, responder, chart_is_coming()) if whole else work
        )
        return None
    if not text.strip() and Feature.DRAFTS not in services.features:
        return tone_help(services.commands, services.features)
    responder.require(Feature.DRAFTS)
    if not text.strip():
        empty = draft_dialog(DraftState(rules=rules), rewriter=services.rewriter_host)
        responder.after_ack(responder.open_dialog(empty))
        return None
    return await responder.in_ack_or_after(_check_draft(request, services, text, rules, links))


async def _check_draft(
    request: Request, services: Services, text: str, rules: str | None, links: list[str]
) -> b.Card:
    """Scores a draft. If it is little but `links`, the card says that they were not opened."""
    state = DraftState(rules=rules, rewriter=services.rewriter_host)
    result = await services.scorer.check(text, rules, request.user)
    if not links or result.cannot_tell:
        return draft_card(result, state)
    can_score = Feature.RECEIVED in services.features and any(map(is_slack_link, links))
    hint = link_hint(services.commands.tone if can_score else None)
    return b.notice(hint) if can_score and not result.score else draft_card(result, state, hint)


async def _check_linked(
    request: Request, services: Services, text: str, rules: str | None, *, whole: bool
) -> b.Card:
    def unread(reason: str) -> b.Card:
        can_paste = Feature.DRAFTS in services.features
        return paste_instead(reason, rules) if can_paste else b.notice(reason)

    [link] = parse_links(text, 1, f"{services.commands.tone} {'thread ' if whole else ''}LINK")
    try:
        copy = await services.threads.read(request.asker, link.thread(request.workspace.key))
    except UnreadableError as error:
        return unread(str(error))
    except SLACK_FAILURES as error:
        return unread(explain(error))
    thread = copy.thread
    messages = [
        message
        for message in (thread.parent, *thread.replies)
        if message.author and (whole or message.ts == link.ts)
    ]
    if not any(texts := [message.text for message in messages]):
        return unread("I found no text by a person there: it may be deleted.")
    if not whole:
        return received_card(await services.scorer.check(texts[0], rules, request.user))
    links = [
        request.workspace.link_to(thread.ref, None if message is thread.parent else message.ts)
        for message in messages
    ]
    return conversation_card(await services.scorer.check_many(texts, rules, request.user), links)
