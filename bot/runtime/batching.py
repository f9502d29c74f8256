"""Doing in one go the calls that arrive together."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class Batcher(Generic[Item, Answer]):
    """Calls made in one turn of the event loop share one call to `work`, and its failure.

    Nothing waits for company: on a quiet loop, each batch is of one.
    """

    def __init__(
        self, work: Callable[[Sequence[Item]], Awaitable[Sequence[Answer]]], *, most: int
    ) -> None:
        self._work = work
        self._most = most
        self._open: tuple[list[Item], asyncio.Task[Sequence[Answer]]] | None = None

    async def __call__(self, item: Item) -> Answer:
        if not self._open or len(self._open[0]) == self._most:
            items: list[Item] = []
            self._open = items, asyncio.create_task(self._run(items))
        items, answers = self._open
        place = len(items)
        items.append(item)
        return (await asyncio.shield(answers))[place]

    async def _run(self, items: list[Item]) -> Sequence[Answer]:
        self._open = None
        return await self._work(items)
