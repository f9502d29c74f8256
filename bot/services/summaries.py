"""Keeping a rater to one posted summary a thread, across presses and replicas."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

from aiohttp import ClientConnectorError
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.runtime.tasks import alongside
from bot.slack.client import error_code
from bot.views.blocks import Card
from core.errors import InputError, StorageError
from core.storage import rows
from core.storage.store import Store
from core.storage.summaries import Post
from core.threads import ThreadRef
from core.wording import counted

# A claim is renewed while its holder lives, so this is how long a crash holds up the next press.
LEASE = timedelta(seconds=10)
# How long Slack may still take to accept a post after the bot has given up on its answer.
DOUBT = timedelta(minutes=2)
_POLL_SECONDS = 0.2
_CANNOT_UPDATE = ("message_not_found", "cant_update_message", "edit_window_closed")


@dataclass
class Lease:
    """The sole right to post one summary. What `post` says when the lease ends is stored."""

    store: Store
    ref: ThreadRef
    rater: str
    post: Post

    async def publish(self, client: AsyncWebClient, card: Card, found_ts: str | None) -> bool:
        """Whether an earlier summary was updated. `found_ts` is the one seen in the thread."""
        if found_ts:  # the thread knows best: a post can land although its answer was lost
            self.post = Post(found_ts)
        if self.post.message_ts and await self._update(client, card, self.post.message_ts):
            return True
        if self.post.doubted_at and (now := rows.now()) < (until := self.post.doubted_at + DOUBT):
            wait = counted((until - now).seconds + 1, "second")
            raise InputError(
                "Slack never answered your last post, which may still appear. So that it cannot "
                f"appear twice, I sent nothing. Press again in {wait}."
            )
        await self._post(client, card)
        return False

    async def _update(self, client: AsyncWebClient, card: Card, ts: str) -> bool:
        try:
            await client.chat_update(channel=self.ref.channel, ts=ts, **card._asdict())
        except SlackApiError as error:
            if error_code(error) in _CANNOT_UPDATE:
                return False
            raise
        return True

    async def _post(self, client: AsyncWebClient, card: Card) -> None:
        await self.store.doubt_summary(self.ref, self.rater)
        try:
            posted = await client.chat_postMessage(
                channel=self.ref.channel, thread_ts=self.ref.ts, **card._asdict()
            )
        except BaseException as error:  # a shutdown's cancellation too
            self.post = Post(doubted_at=rows.now() if _may_yet_land(error) else None)
            raise
        self.post = Post(posted["ts"])


class Summaries:
    def __init__(self, store: Store) -> None:
        self._store = store

    @asynccontextmanager
    async def lease(self, ref: ThreadRef, rater: str) -> AsyncIterator[Lease]:
        """It waits until any other holder has finished."""
        holder = secrets.token_hex(8)

        async def claim() -> Post | None:
            return await self._store.claim_summary(ref, rater, holder, LEASE)

        async def keep_claiming() -> None:
            while True:
                await asyncio.sleep(LEASE.total_seconds() / 4)
                with suppress(StorageError):
                    await claim()

        while not (held := await claim()):
            await asyncio.sleep(_POLL_SECONDS)
        lease = Lease(self._store, ref, rater, held)
        try:
            with alongside(keep_claiming()):
                yield lease
        finally:
            with suppress(StorageError):  # then the lease runs out by itself
                await self._store.release_summary(ref, rater, holder, lease.post)


def _may_yet_land(error: BaseException) -> bool:
    return error_code(error) == "unreachable" and not isinstance(error, ClientConnectorError)
