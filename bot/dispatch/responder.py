"""The ways to answer a request. Every one of them is private."""

import logging
from collections import deque
from collections.abc import Coroutine
from typing import Any

from bot.dispatch.request import Request
from bot.slack.client import SLACK_FAILURES, error_code
from bot.slack.ids import Dialog
from bot.views import blocks as b

logger = logging.getLogger(__name__)

Work = Coroutine[Any, Any, b.Card | None]


class Responder:
    def __init__(self, request: Request) -> None:
        self.waiting: deque[Work] = deque()
        self._request = request
        self._slack = request.workspace.slack
        self._view = request.view

    @property
    def in_dialog(self) -> bool:
        return bool(self._view) and self._view.get("type") != "home"

    def after_ack(self, work: Work) -> None:
        """Do slow work once Slack has its ack, then tell the person what it returns."""
        self.waiting.append(work)

    async def tell(self, card: b.Card) -> None:
        """Where the request came from."""
        if self.in_dialog:
            if not await self.update_dialog(b.with_notice(self._view, card)):
                await self._send(card, replace=False)
        elif self._view:
            await self.open_dialog(b.modal(Dialog.CARD, "tonecheck", card.blocks))
        else:
            await self._send(card, replace=False)

    async def replace(self, card: b.Card) -> None:
        """In place of the card that holds the control that was used."""
        if self._view:
            await self.update_dialog(b.with_card(self._view, card))
        else:
            await self._send(card, replace=True)

    async def apologise(self, card: b.Card) -> None:
        """Tell of a failure, if there is anyone to tell and any way to."""
        if "event" in self._request.body:
            return
        try:
            await (self.tell(card) if self.in_dialog else self._send(card, replace=False))
        except SLACK_FAILURES as error:
            logger.warning("unanswered slack=%s", error_code(error))

    async def open_dialog(self, view: b.Block) -> None:
        """From here on, answers go to the dialog."""
        if self.in_dialog:
            await self.update_dialog(view)
        else:
            trigger = self._request.body["trigger_id"]
            opened = await self._slack.client.views_open(trigger_id=trigger, view=view)
            self._view = view | {"id": opened["view"]["id"]}

    async def update_dialog(self, view: b.Block, *, retry: bool = True) -> bool:
        """Whether the dialog was still open."""
        client = self._slack.client if retry else self._slack.without_retries
        try:
            await client.views_update(view_id=self._view["id"], view=view)
        except SLACK_FAILURES as error:
            if error_code(error) == "not_found":
                return False
            raise
        self._view = view | {"id": self._view["id"]}
        return True

    async def direct_channel(self) -> str:
        opened = await self._slack.client.conversations_open(users=self._request.user)
        return str(opened["channel"]["id"])

    async def _send(self, card: b.Card, *, replace: bool) -> None:
        request, client = self._request, self._slack.client
        message: dict[str, Any] = card._asdict()
        source = request.body.get("message") or request.body.get("container") or {}
        if thread_ts := source.get("thread_ts"):
            message["thread_ts"] = thread_ts
        if url := request.body.get("response_url"):
            private = {"response_type": "ephemeral", "replace_original": replace}
            if await self._slack.respond(url, message | private):
                return
        if request.channel:
            try:
                await client.chat_postEphemeral(
                    channel=request.channel, user=request.user, **message
                )
                return
            except SLACK_FAILURES as error:
                logger.debug("no-ephemeral slack=%s", error_code(error))
        await client.chat_postMessage(channel=await self.direct_channel(), **card._asdict())
