"""Putting a thread from Slack together with a rater's stored labels."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import replace
from decimal import Decimal

from bot.slack.client import SLACK_FAILURES, error_code, explain
from bot.slack.threads import Threads, UnreadableError
from bot.slack.workspace import Asker
from core.counting.progress import Progress
from core.storage.store import Store
from core.threads import Thread, ThreadRef

_READS_AT_ONCE = 4  # Slack allows bursts, but short ones


class ProgressReader:
    def __init__(self, store: Store, threads: Threads) -> None:
        self._store = store
        self._threads = threads

    async def read(self, asker: Asker, ref: ThreadRef, *, fresh: bool = True) -> Progress:
        """Read the thread and the asker's labels. If Slack fails, return the labels alone.

        Unless `fresh`, a cached copy of the thread will do.
        """
        # Read the labels first: a later one could be on a reply newer than the thread's copy.
        progress = await self._stored(asker, ref)
        try:
            thread = (await self._threads.read(asker, ref, fresh=fresh)).thread
        except UnreadableError as error:
            return await self.without_thread(asker, ref, str(error))
        except SLACK_FAILURES as error:
            own_counts = await self.without_thread(asker, ref, explain(error))
            return replace(own_counts, is_rate_limited=error_code(error) == "ratelimited")
        if thread.ref != ref:
            return await self.with_thread(asker, thread)
        progress = replace(progress, thread=thread)
        unseen = (rating for ts, rating in progress.stored.items() if ts not in thread.positions)
        if fresh:
            await self._note_deletions(progress)
        elif any(not rating.reply_deleted for rating in unseen):
            return await self.read(asker, ref)  # a label for a reply newer than the copy
        return progress

    async def read_all(
        self,
        asker: Asker,
        refs: Iterable[ThreadRef],
        on_read: Callable[[Progress], None],
        *,
        fresh: bool = True,
    ) -> list[Progress]:
        """Return each thread once, oldest first, however many of its messages were named."""
        turns = asyncio.Semaphore(_READS_AT_ONCE)

        async def read(ref: ThreadRef) -> Progress:
            async with turns:
                on_read(progress := await self.read(asker, ref, fresh=fresh))
            return progress

        threads = await asyncio.gather(*map(read, refs))
        # Concurrent reads can use up each other's retries, so repeat rate-limited ones singly.
        for i, progress in enumerate(threads):
            if progress.is_rate_limited:
                threads[i] = await self.read(asker, progress.ref, fresh=fresh)
                if threads[i].is_rate_limited:
                    break
        unique = {each.ref: each for each in threads}
        return [unique[ref] for ref in sorted(unique, key=lambda ref: Decimal(ref.ts))]

    async def with_thread(self, asker: Asker, thread: Thread) -> Progress:
        """Return the asker's progress on a thread that has already been read."""
        return replace(await self._stored(asker, thread.ref), thread=thread)

    async def without_thread(
        self, asker: Asker, ref: ThreadRef, problem: str | None = None
    ) -> Progress:
        """Return the asker's progress from the database alone."""
        ref = await self._store.thread_of(ref, asker.user)
        return replace(await self._stored(asker, ref), problem=problem)

    async def _stored(self, asker: Asker, ref: ThreadRef) -> Progress:
        progress = await self._store.progress(ref, asker.user)
        return replace(progress, url=asker.workspace.link_to(ref))

    async def _note_deletions(self, progress: Progress) -> None:
        """Flag deleted replies, so that counts from the database alone agree with the card."""
        for deleted in (True, False):
            changed = [
                ts
                for ts, rating in progress.stored.items()
                if (ts not in progress.ratings) == deleted and rating.reply_deleted != deleted
            ]
            if changed:
                await self._store.flag_replies(progress.ref, changed, deleted=deleted)
