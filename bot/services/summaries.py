"""Posting a rater's summary, at most once a thread.

A replica locks the summary's row while it posts, so two presses cannot post twice.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

from aiohttp import ClientConnectorError
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.runtime.tasks import alongside
from bot.slack.client import error_code
from bot.views.blocks import Card
from bot.views.summary import Posting, superseding, superseding_key
from core.errors import InputError, StorageError
from core.storage import rows
from core.storage.store import Store
from core.storage.summaries import PostedSummary
from core.threads import ThreadRef
from core.wording import counted

# A running replica keeps renewing its lock, so this is how long a crash delays the next press.
LOCK_TIMEOUT = timedelta(seconds=10)
# How long Slack may still take to accept a post after the bot has given up on its answer.
DOUBT = timedelta(minutes=2)
_POLL_SECONDS = 0.2
_CANNOT_EDIT = ("cant_update_message", "edit_window_closed")


@dataclass
class LockedSummary:
    """A summary whose row is locked. Whatever `posted` says at the end is stored."""

    store: Store
    ref: ThreadRef
    rater: str
    posted: PostedSummary

    async def publish(
        self, client: AsyncWebClient, card: Card, in_thread: Mapping[str, str]
    ) -> Posting:
        """Update the earlier summary, or else post. `in_thread` are the summaries seen there."""
        if found_ts := in_thread.get(self.rater):  # a post can land although its answer was lost
            self.posted = PostedSummary(found_ts)
        posting = Posting.NEW
        if ts := self.posted.message_ts:
            is_a_replacement = ts == in_thread.get(superseding_key(self.rater))
            update = superseding(card, self.rater) if is_a_replacement else card
            try:
                await client.chat_update(channel=self.ref.channel, ts=ts, **update._asdict())
                return Posting.UPDATED
            except SlackApiError as error:
                if error_code(error) in _CANNOT_EDIT:
                    posting, card = Posting.SUPERSEDED, superseding(card, self.rater)
                elif error_code(error) != "message_not_found":
                    raise
        doubted_at = self.posted.doubted_at
        if doubted_at and (now := rows.now()) < (until := doubted_at + DOUBT):
            wait = counted((until - now).seconds + 1, "second")
            raise InputError(
                "Slack never answered your last post, which may still appear. So that it cannot "
                f"appear twice, I sent nothing. Press again in {wait}."
            )
        await self._post(client, card)
        return posting

    async def _post(self, client: AsyncWebClient, card: Card) -> None:
        await self.store.doubt_summary(self.ref, self.rater)
        try:
            answer = await client.chat_postMessage(
                channel=self.ref.channel, thread_ts=self.ref.ts, **card._asdict()
            )
        except BaseException as error:  # a shutdown's cancellation too
            self.posted = PostedSummary(doubted_at=rows.now() if _may_yet_land(error) else None)
            raise
        self.posted = PostedSummary(answer["ts"])


@asynccontextmanager
async def locked_summary(store: Store, ref: ThreadRef, rater: str) -> AsyncIterator[LockedSummary]:
    """Lock a rater's summary, waiting until any other holder has finished."""
    holder = secrets.token_hex(8)

    async def keep_renewing() -> None:
        while True:
            await asyncio.sleep(LOCK_TIMEOUT.total_seconds() / 4)
            with suppress(StorageError):
                await store.renew_summary_lock(ref, rater, holder)

    while not (posted := await store.lock_summary(ref, rater, holder, LOCK_TIMEOUT)):
        await asyncio.sleep(_POLL_SECONDS)
    summary = LockedSummary(store, ref, rater, posted)
    try:
        with alongside(keep_renewing()):
            yield summary
    finally:
        with suppress(StorageError):  # then the lock times out by itself
            await store.unlock_summary(ref, rater, holder, summary.posted)


def _may_yet_land(error: BaseException) -> bool:
    return error_code(error) == "unreachable" and not isinstance(error, ClientConnectorError)
