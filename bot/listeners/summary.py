"""Posting a rater's summary into the thread: the one thing that is ever public."""

import asyncio
import secrets
from contextlib import suppress
from datetime import timedelta

from slack_sdk.errors import SlackApiError

from bot.dispatch.request import Request, Services
from bot.dispatch.router import Router, after_ack
from bot.listeners.ratio import card_state
from bot.runtime.tasks import alongside
from bot.services.reports import read, report_with
from bot.slack.client import error_code
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.ratio import posted_summary
from core.errors import InputError, StorageError
from core.storage.store import Claim
from core.threads import ThreadRef

# A claim is renewed while its holder lives, so this is how long a crash holds up the next press.
LEASE = timedelta(seconds=10)
_POLL_SECONDS = 0.2
_CANNOT_UPDATE = ("message_not_found", "cant_update_message", "edit_window_closed")


def register(app: Router) -> None:
    app.action(Action.POST_SUMMARY, after_ack(post_summary))


async def post_summary(request: Request, bot: Services) -> b.Card:
    state = card_state(request)
    ref, holder = state.ref(request.workspace), secrets.token_hex(8)

    async def claim() -> Claim | None:
        return await bot.store.claim_summary(ref, request.user, holder, LEASE)

    async def keep_claiming() -> None:
        while True:
            await asyncio.sleep(LEASE.total_seconds() / 4)
            with suppress(StorageError):
                await claim()

    while not (held := await claim()):
        await asyncio.sleep(_POLL_SECONDS)
    message_ts = held.message_ts
    try:
        with alongside(keep_claiming()):
            reading = await read(request, bot, ref)
            report = await report_with(request, bot, reading.thread)
            if not report.progress.counts.counted:
                raise InputError("None of your labels on that thread count, so nothing was posted.")
            # The thread knows best: a post can land although its answer was lost.
            earlier = reading.summaries.get(request.user, message_ts)
            message_ts = await _publish(bot, ref, earlier, posted_summary(report, state.lead))
    finally:
        with suppress(StorageError):  # then the lease runs out by itself
            await bot.store.release_summary(ref, request.user, holder, message_ts)
    if message_ts == earlier:
        return b.notice("Updated your summary in the thread.")
    return b.notice("Posted your summary in the thread. Pressing again updates it.")


async def _publish(bot: Services, ref: ThreadRef, earlier: str | None, card: b.Card) -> str:
    client = bot.slack.client
    if earlier:
        try:
            await client.chat_update(channel=ref.channel, ts=earlier, **card._asdict())
            return earlier
        except SlackApiError as error:
            if error_code(error) not in _CANNOT_UPDATE:
                raise
    posted = await client.chat_postMessage(channel=ref.channel, thread_ts=ref.ts, **card._asdict())
    return str(posted["ts"])
