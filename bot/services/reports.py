"""Putting a thread from Slack together with a rater's stored labels."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal

from bot.slack.client import SLACK_FAILURES, error_code, explain
from bot.slack.threads import Threads, UnreadableError
from bot.slack.workspace import Asker
from core.counting.progress import Progress
from core.counting.reports import Report
from core.storage.store import Store
from core.threads import Thread, ThreadRef

_READS_AT_ONCE = 4  # Slack allows bursts, but short ones


class Reports:
    def __init__(self, store: Store, threads: Threads) -> None:
        self._store = store
        self._threads = threads

    async def refresh(self, asker: Asker, ref: ThreadRef, *, fresh: bool = True) -> Report:
        """Read the thread, and note what has gone from it. Failing that, the asker's own counts."""
        # Labels first: one given during the read may be for a reply that the read did not see.
        progress = await self._store.progress(ref, asker.user)
        stored = progress.stored
        try:
            thread = (await self._threads.read(asker, ref, fresh=fresh)).thread
        except UnreadableError as error:
            return await self.stored(asker, ref, str(error))
        except SLACK_FAILURES as error:
            own_counts = await self.stored(asker, ref, explain(error))
            return replace(own_counts, is_rate_limited=error_code(error) == "ratelimited")
        if thread.ref != ref:
            return await self.on(asker, thread)
        progress = replace(progress, thread=thread)
        if fresh:
            await self._note_deletions(progress)
        elif any(ts not in thread.positions and not r.reply_deleted for ts, r in stored.items()):
            return await self.refresh(asker, ref)  # a label for a reply newer than the copy
        return _report(asker, progress)

    async def refresh_all(
        self,
        asker: Asker,
        refs: Iterable[ThreadRef],
        on_read: Callable[[Report], None],
        *,
        fresh: bool = True,
    ) -> list[Report]:
        """Oldest first, and each thread once, however many of its messages were named."""
        turns = asyncio.Semaphore(_READS_AT_ONCE)

        async def read(ref: ThreadRef) -> Report:
            async with turns:
                on_read(report := await self.refresh(asker, ref, fresh=fresh))
            return report

        reports = await asyncio.gather(*map(read, refs))
        # Under a rate limit a read can lose every retry to the others, so it gets a turn alone.
        for i, report in enumerate(reports):
            if report.is_rate_limited:
                reports[i] = await self.refresh(asker, report.progress.ref, fresh=fresh)
                if reports[i].is_rate_limited:
                    break
        unique = {each.progress.ref: each for each in reports}
        return [unique[ref] for ref in sorted(unique, key=lambda ref: Decimal(ref.ts))]

    async def on(self, asker: Asker, thread: Thread) -> Report:
        """On a thread in hand. It calls Slack for nothing, and changes nothing."""
        progress = await self._store.progress(thread.ref, asker.user)
        return _report(asker, replace(progress, thread=thread))

    async def stored(self, asker: Asker, ref: ThreadRef, problem: str | None = None) -> Report:
        """From the database alone."""
        ref = await self._store.thread_of(ref, asker.user)
        progress = await self._store.progress(ref, asker.user)
        return replace(_report(asker, progress), problem=problem)

    async def _note_deletions(self, progress: Progress) -> None:
        """So that the running counts, which never read the thread, agree with the card."""
        for deleted in (True, False):
            changed = [
                ts
                for ts, rating in progress.stored.items()
                if (ts not in progress.ratings) == deleted and rating.reply_deleted != deleted
            ]
            if changed:
                await self._store.flag_replies(progress.ref, changed, deleted=deleted)


def _report(asker: Asker, progress: Progress) -> Report:
    return Report(progress, asker.workspace.link_to(progress.ref), datetime.now(UTC))
