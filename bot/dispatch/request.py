"""One request from Slack: who is asking, and the ways to answer them privately."""

import logging
import time
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any

from bot.runtime.scoring import Scorer
from bot.runtime.tasks import Tasks
from bot.slack.client import SLACK_FAILURES, Identity, Slack, error_code, explain
from bot.slack.ids import Commands, Dialog
from bot.slack.links import permalink
from bot.slack.threads import Threads
from bot.views import blocks as b
from core.errors import StorageError, ToneCheckError
from core.storage.store import Store
from core.threads import ThreadRef

logger = logging.getLogger(__name__)

FAILED = "Something went wrong on my side, and that failed. Please try again."


@dataclass(frozen=True)
class Services:
    store: Store
    slack: Slack
    threads: Threads
    scorer: Scorer
    tasks: Tasks
    commands: Commands
    identity: Identity

    def link_to(self, thread: ThreadRef, reply_ts: str | None = None) -> str:
        return permalink(self.identity.url, thread, reply_ts)


class Request:
    def __init__(self, name: str, body: dict[str, Any], context: Any, bot: Services) -> None:
        self.name = name
        self.body = body
        self.workspace: str = (
            context.enterprise_id if context.is_enterprise_install else context.team_id
        )
        self.user: str = context.user_id
        self.channel: str | None = context.channel_id
        self.view: b.Block | None = body.get("view")
        self._bot = bot
        self._started = time.perf_counter()

    @property
    def text(self) -> str:
        return str(self.body.get("text") or "")

    @property
    def action(self) -> dict[str, Any]:
        return dict(self.body["actions"][0])

    @property
    def in_dialog(self) -> bool:
        return bool(self.view and self.view.get("type") != "home")

    def is_from_group_message(self, channel: str) -> bool:
        """A group DM's id looks like a channel's. Only its name gives it away."""
        name = self.body.get("channel_name") or (self.body.get("channel") or {}).get("name") or ""
        return channel == self.channel and name.startswith("mpdm-")

    def after_ack(self, work: Coroutine[Any, Any, b.Card | None]) -> None:
        """Do slow work once Slack has its ack, then tell the person what it returns."""
        self._bot.tasks.start(self._finish(work))

    async def tell(self, card: b.Card) -> None:
        """Privately, where the request came from."""
        if self.in_dialog and self.view:
            if not await self.update_dialog(b.with_notice(self.view, card)):
                await self._send(card, replace=False)
        elif self.view:
            await self.open_dialog(b.modal(Dialog.CARD, "tonecheck", card.blocks))
        else:
            await self._send(card, replace=False)

    async def replace(self, card: b.Card) -> None:
        """In place of the card that holds the control that was used."""
        if self.view:
            await self.update_dialog(b.with_card(self.view, card))
        else:
            await self._send(card, replace=True)

    async def open_dialog(self, view: b.Block) -> None:
        """From here on, answers go to the dialog."""
        if self.in_dialog:
            await self.update_dialog(view)
        else:
            client = self._bot.slack.client
            opened = await client.views_open(trigger_id=self.body["trigger_id"], view=view)
            self.view = view | {"id": opened["view"]["id"]}

    async def update_dialog(self, view: b.Block, *, retry: bool = True) -> bool:
        """Whether the dialog was still open."""
        assert self.view
        slack = self._bot.slack
        try:
            client = slack.client if retry else slack.without_retries
            await client.views_update(view_id=self.view["id"], view=view)
        except SLACK_FAILURES as error:
            if error_code(error) == "not_found":
                return False
            raise
        self.view = view | {"id": self.view["id"]}
        return True

    def failure(self, error: Exception) -> b.Card:
        """Log what kind of thing went wrong, and word it for the person."""
        if isinstance(error, ToneCheckError):
            level = logging.ERROR if isinstance(error, StorageError) else logging.DEBUG
            self.log(level, type(error).__name__, error)
            return b.notice(str(error))
        if isinstance(error, SLACK_FAILURES):
            self.log(logging.WARNING, f"slack={error_code(error)}")
            return b.notice(explain(error))
        self.log(logging.ERROR, "failed", error)
        return b.notice(FAILED)

    def log(self, level: int, outcome: str, error: Exception | None = None) -> None:
        elapsed = (time.perf_counter() - self._started) * 1000
        line = "%s %s workspace=%s channel=%s user=%s ms=%.1f"
        ids = (self.workspace, self.channel, self.user)
        logger.log(level, line, self.name, outcome, *ids, elapsed, exc_info=error)

    async def _finish(self, work: Coroutine[Any, Any, b.Card | None]) -> None:
        try:
            if card := await work:
                await self.tell(card)
        except Exception as error:
            await self._apologise(self.failure(error))
        self.log(logging.INFO, "finished")

    async def _apologise(self, card: b.Card) -> None:
        if "event" in self.body:
            return
        try:
            if self.in_dialog:
                await self.tell(card)
            else:
                await self._send(card, replace=False)
        except SLACK_FAILURES as error:
            self.log(logging.WARNING, f"unanswered slack={error_code(error)}")

    async def _send(self, card: b.Card, *, replace: bool) -> None:
        slack = self._bot.slack
        message: dict[str, Any] = card._asdict()
        source = self.body.get("message") or self.body.get("container") or {}
        if thread_ts := source.get("thread_ts"):
            message["thread_ts"] = thread_ts
        if url := self.body.get("response_url"):
            private = {"response_type": "ephemeral", "replace_original": replace}
            if await slack.respond(url, message | private):
                return
        if self.channel:
            try:
                await slack.client.chat_postEphemeral(
                    channel=self.channel, user=self.user, **message
                )
                return
            except SLACK_FAILURES as error:
                self.log(logging.DEBUG, f"no-ephemeral slack={error_code(error)}")
        await slack.client.chat_postMessage(channel=await self.direct_channel(), **card._asdict())

    async def direct_channel(self) -> str:
        opened = await self._bot.slack.client.conversations_open(users=self.user)
        return str(opened["channel"]["id"])
