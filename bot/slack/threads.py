"""Reading a thread from Slack, for someone who is allowed to see it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.slack.client import error_code
from bot.slack.ids import BlockId
from core.errors import ToneCheckError
from core.messages import is_by_a_person, message_from
from core.threads import Thread, ThreadRef

# Long enough that a run of clicks shares one read. Then the text is dropped from memory.
KEEP_SECONDS = 120

_PAGE = 1000

DIRECT_MESSAGE = "Apps cannot read direct messages between people."
# One sentence for "I am outside" and "you are outside", so that it reveals neither.
NO_ACCESS = (
    "I can read a thread only if you and I are both in its channel. "
    "If you are, invite me there with /invite @tonecheck."
)
DELETED = "That message or its thread has been deleted."


class UnreadableError(ToneCheckError):
    """The thread is gone, or is not for this person or this bot to read."""


@dataclass(frozen=True)
class Reading:
    thread: Thread
    summaries: Mapping[str, str]  # rater → the summary's ts


class Threads:
    def __init__(self, client: AsyncWebClient) -> None:
        self._client = client
        self._recent: dict[tuple[ThreadRef, str], asyncio.Future[Reading]] = {}

    async def read(self, ref: ThreadRef, asker: str, *, fresh: bool) -> Reading:
        """`ref` may name any message of the thread."""
        key = (ref, asker)
        if fresh or key not in self._recent:
            self._recent[key] = asyncio.ensure_future(self._read(ref, asker))
            # The timer holds only an id, so that a superseded reading is freed at once.
            loop = asyncio.get_running_loop()
            loop.call_later(KEEP_SECONDS, self._drop, key, id(self._recent[key]))
        reading = self._recent[key]
        try:
            return await asyncio.shield(reading)
        except Exception:
            self._drop(key, id(reading))
            raise

    def _drop(self, key: tuple[ThreadRef, str], reading_id: int) -> None:
        if id(self._recent.get(key)) == reading_id:
            del self._recent[key]

    async def _read(self, ref: ThreadRef, asker: str) -> Reading:
        if ref.channel.startswith("D"):
            raise UnreadableError(DIRECT_MESSAGE)
        try:
            if not await self._is_member(ref.channel, asker):
                raise UnreadableError(NO_ACCESS)
            messages = await self._messages(ref)
            parent_ts = messages.get(ref.ts, {}).get("thread_ts", ref.ts)
            if parent_ts != ref.ts:
                ref = ref._replace(ts=parent_ts)
                messages = await self._messages(ref)
        except SlackApiError as error:
            match error_code(error):
                case "not_in_channel" | "channel_not_found":
                    raise UnreadableError(NO_ACCESS) from None
                case "missing_scope" if error.response.get("needed", "").startswith("mpim:"):
                    raise UnreadableError(DIRECT_MESSAGE) from None
                case "thread_not_found" | "message_not_found":
                    raise UnreadableError(DELETED) from None
            raise
        if ref.ts not in messages:
            raise UnreadableError(DELETED)
        return _reading(ref, messages)

    async def _is_member(self, channel: str, user: str) -> bool:
        async for page in _pages(self._client.conversations_members, channel=channel):
            if user in page["members"]:
                return True
        return False

    async def _messages(self, ref: ThreadRef) -> dict[str, dict[str, Any]]:
        pages = _pages(self._client.conversations_replies, channel=ref.channel, ts=ref.ts)
        return {message["ts"]: message async for page in pages for message in page["messages"]}


async def _pages(
    method: Callable[..., Awaitable[AsyncSlackResponse]], **arguments: str
) -> AsyncIterator[AsyncSlackResponse]:
    cursor = None
    while True:
        page = await method(**arguments, limit=_PAGE, cursor=cursor)
        yield page
        if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
            return


def _reading(ref: ThreadRef, messages: dict[str, dict[str, Any]]) -> Reading:
    parent = message_from(messages.pop(ref.ts))
    ordered = [messages[ts] for ts in sorted(messages, key=Decimal)]
    replies = tuple(message_from(raw) for raw in ordered if is_by_a_person(raw))
    summaries = {
        block["block_id"].partition(":")[2]: raw["ts"]
        for raw in ordered
        if raw.get("bot_id")
        for block in raw.get("blocks") or ()
        if block.get("block_id", "").startswith(f"{BlockId.SUMMARY}:")
    }
    return Reading(Thread(ref, parent, replies), summaries)
