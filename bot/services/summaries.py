"""Keeping a rater to one posted summary a thread, across presses and replicas."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.runtime.tasks import alongside
from bot.slack.client import error_code
from bot.views.blocks import Card
from core.errors import StorageError
from core.storage.store import Store
from core.storage.summaries import Post
from core.threads import ThreadRef

# A claim is renewed while its holder lives, so this is how long a crash holds up the next press.
LEASE = timedelta(seconds=10)
_POLL_SECONDS = 0.2
_CANNOT_UPDATE = ("message_not_found", "cant_update_message", "edit_window_closed")


@dataclass
class Lease:
    """Where the summary is posted. What this says when the lease ends is stored."""

    message_ts: str | None


class Summaries:
    def __init__(self, store: Store) -> None:
        self._store = store

    @asynccontextmanager
    async def lease(self, ref: ThreadRef, rater: str) -> AsyncIterator[Lease]:
        """The sole right to post this summary, once any other holder has finished."""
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
        lease = Lease(held.message_ts)
        try:
            with alongside(keep_claiming()):
                yield lease
        finally:
            with suppress(StorageError):  # then the lease runs out by itself
                await self._store.release_summary(ref, rater, holder, Post(lease.message_ts))


async def publish(client: AsyncWebClient, ref: ThreadRef, earlier: str | None, card: Card) -> str:
    if earlier:
        try:
            await client.chat_update(channel=ref.channel, ts=earlier, **card._asdict())
            return earlier
        except SlackApiError as error:
            if error_code(error) not in _CANNOT_UPDATE:
                raise
    posted = await client.chat_postMessage(channel=ref.channel, thread_ts=ref.ts, **card._asdict())
    return str(posted["ts"])
