"""Reading a thread from Slack, for someone who is allowed to see it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from slack_sdk.errors import SlackApiError

from bot.slack import cache
from bot.slack.client import Pages, error_code
from bot.slack.ids import BlockId
from bot.slack.membership import Membership
from bot.slack.people import People
from bot.slack.workspace import Asker, Workspace
from core.errors import ToneCheckError
from core.messages import RawMessage, thread_from
from core.threads import Thread, ThreadRef

# Long enough that a run of clicks shares one read. Then the text is dropped from memory.
KEEP_SECONDS = 120

_CACHE_BYTES = 40_000_000
_BYTES_PER_MESSAGE = 500  # apart from its text
_PAGE = 1000

DIRECT_MESSAGE = "Apps cannot read direct messages between people."
# The same answer whether the bot or the asker is outside, so that it reveals neither.
NO_ACCESS = (
    "I can read a thread only if you and I are both in its channel. "
    "If you are, invite me there with /invite @tonecheck."
)
DELETED = "That message or its thread has been deleted."
IN_PART = "Slack gave me only part of that thread, so any total would be wrong."


class UnreadableError(ToneCheckError):
    """The thread is deleted, or this person or the bot may not read it."""


@dataclass(frozen=True)
class ThreadCopy:
    """A thread as it was read from Slack, and the summaries that the bot has posted in it."""

    thread: Thread
    summaries: Mapping[str, str]  # rater → the summary's ts


class Threads:
    """Reads threads through a cache that all askers share."""

    def __init__(self, people: People) -> None:
        self._people = people
        self._membership = Membership()
        self._copies = cache.SingleFlightCache(KEEP_SECONDS, _CACHE_BYTES, _size)

    async def read(
        self, asker: Asker, ref: ThreadRef, *, fresh: bool = True, to_post: bool = False
    ) -> ThreadCopy:
        """Read the thread that holds the message `ref`, if the asker is in its channel.

        `fresh` bypasses the cached thread, and `to_post` the cached membership.
        """
        if ref.channel.startswith("D") or ref.channel == asker.group_message:
            raise UnreadableError(DIRECT_MESSAGE)
        since = cache.now() if fresh else -math.inf
        try:
            if not await self._membership.includes(asker, ref.channel, afresh=to_post):
                raise UnreadableError(NO_ACCESS)
            return await self._copy(asker.workspace, ref, since)
        except SlackApiError as error:
            match error_code(error):
                case "not_in_channel" | "channel_not_found":
                    raise UnreadableError(NO_ACCESS) from None
                case "missing_scope" if error.response.get("needed", "").startswith("mpim:"):
                    raise UnreadableError(DIRECT_MESSAGE) from None
                case "thread_not_found" | "message_not_found":
                    raise UnreadableError(DELETED) from None
            raise

    async def _copy(self, workspace: Workspace, ref: ThreadRef, since: float) -> ThreadCopy:
        found = await self._copies.get(ref, lambda: self._fetch(workspace, ref), since=since)
        return found if isinstance(found, ThreadCopy) else await self._copy(workspace, found, since)

    async def _fetch(self, workspace: Workspace, ref: ThreadRef) -> ThreadCopy | ThreadRef:
        """Fetch the thread. If `ref` names a reply, return its parent's ref instead."""
        client = workspace.slack.client
        pages = Pages(
            await client.conversations_replies(channel=ref.channel, ts=ref.ts, limit=_PAGE)
        )
        messages = {message["ts"]: message async for page in pages for message in page["messages"]}
        if ref.ts not in messages:
            raise UnreadableError(DELETED)
        if (parent_ts := messages[ref.ts].get("thread_ts", ref.ts)) != ref.ts:
            return ref._replace(ts=parent_ts)
        if not pages.are_whole:
            raise UnreadableError(IN_PART)
        summaries = _summaries(messages.values())
        others = (raw for ts, raw in messages.items() if ts not in summaries.values())
        people = await self._people.behind_apps(workspace, others)
        return ThreadCopy(thread_from(ref, messages, people), summaries)


def _summaries(messages: Iterable[RawMessage]) -> dict[str, str]:
    return {
        block["block_id"].partition(":")[2]: raw["ts"]
        for raw in messages
        if raw.get("bot_id")
        for block in raw.get("blocks") or ()
        if block.get("block_id", "").startswith(f"{BlockId.SUMMARY}:")
    }


def _size(found: ThreadCopy | ThreadRef) -> int:
    messages = (found.thread.parent, *found.thread.replies) if isinstance(found, ThreadCopy) else ()
    return _BYTES_PER_MESSAGE + sum(_BYTES_PER_MESSAGE + len(each.whole) for each in messages)
