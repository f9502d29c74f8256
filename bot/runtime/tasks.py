"""Work that outlives its request, kept track of so that a shutdown can wait for it."""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

GRACE_SECONDS = 20


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def count(self) -> int:
        return len(self._running)

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._running.discard)

    async def finish(self, seconds: float) -> int:
        """Wait for the work in hand and all that it starts. Past `seconds`, cancel the rest.

        Returns how many were cancelled.
        """
        try:
            async with asyncio.timeout(seconds):
                while self._running:
                    await asyncio.wait(self._running)
        except TimeoutError:
            for task in self._running:
                task.cancel()
        return len(self._running)


@contextmanager
def alongside(work: Coroutine[Any, Any, None]) -> Iterator[None]:
    """Keep an endless chore running for as long as the block does."""
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        task.cancel()
