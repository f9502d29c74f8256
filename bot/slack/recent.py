"""Answers from Slack, kept for a short while and shared by all who ask."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from cachetools import TTLCache

V = TypeVar("V")


@dataclass
class _Answer(Generic[V]):
    value: V
    asked_at: float


@dataclass
class _Queue:
    """Those who want one key, and the failure that the last of them to ask Slack met."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    failure: Exception | None = None


def now() -> float:
    return time.monotonic()


class Recent(Generic[V]):
    """One fetch at a time for a key, and one copy of its answer, within `room` by `size`."""

    def __init__(self, seconds: float, room: int, size: Callable[[V], int] = lambda _: 1) -> None:
        self._answers: TTLCache[Hashable, _Answer[V]] = TTLCache(
            room, seconds, lambda: now(), lambda answer: size(answer.value)
        )
        self._queues: WeakValueDictionary[Hashable, _Queue] = WeakValueDictionary()

    async def get(
        self, key: Hashable, fetch: Callable[[], Awaitable[V]], *, since: float = -math.inf
    ) -> V:
        """An answer that Slack was asked for at `since` or later."""
        if answer := self._kept(key, since):
            return answer.value
        queue = self._queues.setdefault(key, _Queue())
        earlier_failure = queue.failure
        async with queue.turn:
            if answer := self._kept(key, since):
                return answer.value
            if queue.failure and queue.failure is not earlier_failure:
                raise queue.failure  # or each in turn would wait out the same time-out
            asked_at = now()
            try:
                value = await fetch()
            except Exception as error:
                self._answers.pop(key, None)
                queue.failure = error
                raise
            self._keep(key, _Answer(value, asked_at))
            return value

    def _kept(self, key: Hashable, since: float) -> _Answer[V] | None:
        answer = self._answers.get(key)
        return answer if answer and answer.asked_at >= since else None

    def _keep(self, key: Hashable, answer: _Answer[V]) -> None:
        self._answers.pop(key, None)
        with suppress(ValueError):  # larger than the whole room
            self._answers[key] = answer
        # The cache drops an answer only when it is next used, and text must not wait for that.
        asyncio.get_running_loop().call_later(self._answers.ttl + 1, self._answers.expire)
