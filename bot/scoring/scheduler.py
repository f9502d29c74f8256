"""Sharing the worker threads fairly between people."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar
from weakref import WeakValueDictionary

from core.errors import ToneCheckError

T = TypeVar("T")

# How much work may wait, in tokens. The default model reads about 700 a second on each core.
TOKENS_PER_PERSON = 20_000
TOKENS_IN_ALL = 200_000

_WORKERS = 4
_WORKERS_FOR_LONG_JOBS = 2  # the rest stay free for short ones
_LONG_JOB_TOKENS = 250


class BusyError(ToneCheckError):
    """Too much work is waiting. A refusal is better than an answer minutes late."""


@dataclass
class _Backlog:
    """One person's unfinished work."""

    tokens: int = 0
    admitting: asyncio.Lock = field(default_factory=asyncio.Lock)
    running: asyncio.Lock = field(default_factory=asyncio.Lock)


@dataclass
class _Lane:
    """The workers that jobs of one size may use, and how many such jobs are unfinished."""

    workers: asyncio.Semaphore
    jobs: int = 0


class Scheduler:
    """Runs jobs in worker threads, round-robin between people.

    A person has one step running or queued for a worker at a time, so their flood delays only
    their own later jobs.
    """

    def __init__(self) -> None:
        self._workers = ThreadPoolExecutor(_WORKERS, thread_name_prefix="scoring")
        self.short = _Lane(asyncio.Semaphore(_WORKERS))
        self.long = _Lane(asyncio.Semaphore(_WORKERS_FOR_LONG_JOBS))
        self._backlogs: WeakValueDictionary[str, _Backlog] = WeakValueDictionary()

    def waiting_tokens(self) -> int:
        """The size of the jobs that are waiting or running."""
        return sum(backlog.tokens for backlog in self._backlogs.values())

    async def run(
        self, user: str, steps: Iterable[Callable[[], T]], count_tokens: Callable[[], int]
    ) -> Sequence[T]:
        """Run a job's steps in order and return their results, or raise `BusyError`.

        Other jobs get a turn between the steps. `count_tokens` runs in a worker too.
        """
        backlog = self._backlogs.setdefault(user, _Backlog())
        async with backlog.admitting:
            self._require_room(backlog)
            tokens = await self._in_worker(count_tokens)
            self._require_room(backlog)  # others may have been admitted meanwhile
        lane = self.long if tokens > _LONG_JOB_TOKENS else self.short
        lane.jobs += 1
        backlog.tokens += tokens
        try:
            results = []
            for step in steps:
                async with backlog.running, lane.workers:
                    results.append(await self._in_worker(step))
            return results
        finally:
            lane.jobs -= 1
            backlog.tokens -= tokens

    def close(self) -> None:
        self._workers.shutdown(wait=False, cancel_futures=True)

    def _require_room(self, backlog: _Backlog) -> None:
        if backlog.tokens >= TOKENS_PER_PERSON:
            raise BusyError(
                "I am still reading your earlier texts. Send this one again once I have answered."
            )
        # One job can be larger than the whole limit, so nobody counts for more than their share.
        shares = (min(each.tokens, TOKENS_PER_PERSON) for each in self._backlogs.values())
        if sum(shares) >= TOKENS_IN_ALL:
            raise BusyError("I am too busy to read that now. Please try again in a minute.")

    async def _in_worker(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._workers.submit(work))
