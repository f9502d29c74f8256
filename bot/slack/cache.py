"""A short-lived cache of Slack's answers, shared by all who ask."""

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
class _CachedValue(Generic[V]):
    value: V
    fetched_at: float  # when the fetch began


@dataclass
class _Flight:
    """The lock on fetching one key, and the error that the last fetch raised."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    failure: Exception | None = None


def now() -> float:
    """The clock that a `since` is read from."""
    return time.monotonic()


class SingleFlightCache(Generic[V]):
    """A cache in which callers who want the same key at once share one fetch.

    Values expire after `seconds`. Their total `size` stays within `capacity`.
    """

    def __init__(
        self, seconds: float, capacity: int, size: Callable[[V], int] = lambda _: 1
    ) -> None:
        self._values: TTLCache[Hashable, _CachedValue[V]] = TTLCache(
            capacity, seconds, lambda: now(), lambda cached: size(cached.value)
        )
        self._flights: WeakValueDictionary[Hashable, _Flight] = WeakValueDictionary()

    async def get(
        self, key: Hashable, fetch: Callable[[], Awaitable[V]], *, since: float = -math.inf
    ) -> V:
        """Return the key's value, fetching it unless one fetched at `since` or later is cached."""
        if cached := self._cached(key, since):
            return cached.value
        flight = self._flights.setdefault(key, _Flight())
        earlier_failure = flight.failure
        async with flight.lock:
            if cached := self._cached(key, since):
                return cached.value
            if flight.failure and flight.failure is not earlier_failure:
                raise flight.failure  # or each caller in turn would wait out the same timeout
            fetched_at = now()
            try:
                value = await fetch()
            except Exception as error:
                self._values.pop(key, None)
                flight.failure = error
                raise
            self._store(key, _CachedValue(value, fetched_at))
            return value

    def _cached(self, key: Hashable, since: float) -> _CachedValue[V] | None:
        cached = self._values.get(key)
        return cached if cached and cached.fetched_at >= since else None

    def _store(self, key: Hashable, cached: _CachedValue[V]) -> None:
        self._values.pop(key, None)
        with suppress(ValueError):  # larger than the whole cache
            self._values[key] = cached
        # TTLCache evicts only when it is next used, and message text must leave memory on time.
        asyncio.get_running_loop().call_later(self._values.ttl * 1.01, self._values.expire)
