"""Delivering answers, always so that only the person who asked can see them."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Coroutine
from contextlib import suppress
from typing import Any

from bot.dispatch.request import Request
from bot.features import Feature
from bot.slack.client import SLACK_FAILURES, error_code
from bot.slack.ids import Dialog
from bot.views import blocks as b
from core.errors import InputError

logger = logging.getLogger(__name__)

_HOLD_ACK_SECONDS = 1


class Responder:
    """Answers one request, and holds the work that its listener leaves for after the ack."""

    def __init__(self, request: Request, feature: Feature, features: Collection[Feature]) -> None:
        self.feature = feature
        self._features = features
        self.waiting: deque[Awaitable[b.Card | None]] = deque()
        self._request = request
        self._slack = request.workspace.slack
        self._view = request.view

    @property
    def in_dialog(self) -> bool:
        return bool(self._view) and self._view.get("type") != "home"

    def after_ack(self, work: Awaitable[b.Card | None]) -> None:
        """Do slow work once Slack has its ack, then tell the person what it returns."""
        self.waiting.append(work)

    async def in_ack_or_after(self, work: Coroutine[Any, Any, b.Card | None]) -> b.Card | None:
        """Return the work's card if it is ready within a second, or else send it after the ack."""
        task = asyncio.create_task(work)
        await asyncio.wait([task], timeout=_HOLD_ACK_SECONDS)
        if task.done():
            return task.result()
        self.after_ack(task)
        return None

    def require(self, feature: Feature) -> None:
        """Refuse unless the feature is on. The request then counts under it."""
        self.feature = feature
        if feature not in self._features:
            raise InputError(f"An admin has turned off {feature.meaning} in this install.")

    async def tell(self, card: b.Card) -> None:
        """Show a card where the request came from, or else wherever the person will see it."""
        if self.in_dialog:
            with suppress(*SLACK_FAILURES):
                if await self.update_dialog(b.with_notice(self._view, card), retry=False):
                    return
            await self.tell_by_message(card)
        elif self._thread_ts:  # a response URL would put it in the channel, out of sight
            await self._by_first_way(card, self._in_channel, self._in_new_dialog)
        else:
            await self._by_first_way(card, self._by_url, self._in_channel, self._in_new_dialog)

    async def tell_by_message(self, card: b.Card) -> None:
        """Show a card as a message, which stays after a dialog is closed."""
        await self._by_first_way(card, self._by_url, self._in_channel)

    async def replace(self, card: b.Card) -> None:
        """Show a card in place of the one whose control was used."""
        if self._view:
            await self.update_dialog(b.with_card(self._view, card))
        elif not await self._by_url(card, replace=True):
            await self.tell(card)

    async def apologise(self, card: b.Card) -> None:
        """Report a failure to the person who asked. If Slack fails too, that is only logged."""
        if "event" in self._request.body:
            return
        try:
            await self.tell(card)
        except SLACK_FAILURES as error:
            logger.warning("unanswered slack=%s", error_code(error))

    async def open_dialog(self, view: b.Block) -> None:
        """Open a dialog, or redraw the open one. Later answers go to it."""
        if self.in_dialog:
            await self.update_dialog(view)
        else:
            trigger = self._request.body["trigger_id"]
            opened = await self._slack.client.views_open(trigger_id=trigger, view=view)
            self._view = view | opened["view"]

    async def update_dialog(
        self, view: b.Block, *, retry: bool = True, unless_changed: bool = False
    ) -> bool:
        """Redraw the dialog. Returns False if it has closed or, with `unless_changed`, changed."""
        client = self._slack.client if retry else self._slack.without_retries
        last_seen = self._view.get("hash") if unless_changed else None
        try:
            answer = await client.views_update(view_id=self._view["id"], view=view, hash=last_seen)
        except SLACK_FAILURES as error:
            if error_code(error) in ("not_found", "hash_conflict"):
                return False
            raise
        self._view = self._view | view | (answer.get("view") or {})
        return True

    async def direct_channel(self) -> str:
        opened = await self._slack.client.conversations_open(users=self._request.user)
        return str(opened["channel"]["id"])

    @property
    def _thread_ts(self) -> str | None:
        """The thread that the request came from. A thread's parent counts as the channel."""
        source = self._request.body.get("message") or self._request.body.get("container") or {}
        thread_ts: str | None = source.get("thread_ts")
        return None if thread_ts == source.get("ts") else thread_ts

    async def _by_first_way(self, card: b.Card, *ways: Callable[[b.Card], Awaitable[bool]]) -> None:
        for way in ways:
            try:
                if await way(card):
                    return
            except SLACK_FAILURES as error:
                logger.debug("undelivered way=%s slack=%s", way.__name__, error_code(error))
        channel = await self.direct_channel()
        await self._slack.client.chat_postMessage(channel=channel, **card._asdict())

    async def _by_url(self, card: b.Card, *, replace: bool = False) -> bool:
        if not (url := self._request.body.get("response_url")):
            return False
        private = {"response_type": "ephemeral", "replace_original": replace}
        return await self._slack.respond(url, card._asdict() | private)

    async def _in_channel(self, card: b.Card) -> bool:
        if channel := self._request.channel:
            await self._slack.client.chat_postEphemeral(
                channel=channel,
                user=self._request.user,
                thread_ts=self._thread_ts,
                **card._asdict(),
            )
        return bool(channel)

    async def _in_new_dialog(self, card: b.Card) -> bool:
        if can_open := "trigger_id" in self._request.body:
            await self.open_dialog(b.modal(Dialog.CARD, "tonecheck", card.blocks))
        return can_open
