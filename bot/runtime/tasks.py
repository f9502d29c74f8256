"""Background tasks, tracked so that a shutdown can wait for them."""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

GRACE_SECONDS = 15
_APOLOGY_SECONDS = 5


class Tasks:
    """The work of requests that is still unfinished."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def count(self) -> int:
        return len(self._running)

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._running.discard)

    async def finish(self, seconds: float) -> int:
        """Wait for the tasks and all that they start, and return how many had to be cancelled.

        A task that is cancelled after `seconds` gets a few more to tell the person who asked.
        """
        cancelled = await self._wait_then_cancel(seconds)
        await self._wait_then_cancel(_APOLOGY_SECONDS)
        return cancelled

    async def _wait_then_cancel(self, seconds: float) -> int:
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
    """Run a background task for as long as the `with` block does, then cancel it."""
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        task.cancel()
