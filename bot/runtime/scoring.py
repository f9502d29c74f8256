"""Running the text methods without holding up other people."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from core.errors import ToneCheckError
from core.tone.engine import Pack
from core.tone.loading import load_pack
from core.tone.result import ToneResult

T = TypeVar("T")

# Up to here, the rules take a few milliseconds, which the event loop can spare.
QUICK_LENGTH = 1_000
SHORT_LENGTH = 3_000  # what a dialog holds

_BATCH_LENGTH = 6_000  # a fraction of a second's work for the model


class _Queue:
    """One thread, and a refusal when it is full: better than an answer minutes late."""

    def __init__(self, room: int) -> None:
        self.depth = 0
        self._room = room
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="scoring")

    def require_room(self) -> None:
        if self.depth >= self._room:
            raise ToneCheckError("I am too busy to read that now. Please try again in a minute.")

    async def run(self, work: Callable[[], T]) -> T:
        self.require_room()
        self.depth += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(work))
        finally:
            self.depth -= 1

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)


@dataclass
class _Check:
    pack: Pack
    text: str
    result: ToneResult | None = None


class Scorer:
    """`rules` names a built-in pack, or is None for the install's own rules."""

    def __init__(self, own: Pack) -> None:
        self._packs: dict[str | None, Pack] = {"classic": load_pack("classic")}
        # Two queues, so that a short draft never waits behind a long one.
        self.short = _Queue(room=1_000)
        self.long = _Queue(room=50)
        self._unread: deque[_Check] = deque()
        self.use(own)

    @property
    def own(self) -> Pack:
        return self._packs[None]

    def use(self, own: Pack) -> None:
        """Checks that have begun end under the old rules."""
        own.check("Warming up.")  # loads TextBlob now, and not on someone's first command
        self._packs[None] = own

    def is_quick(self, text: str, rules: str | None) -> bool:
        return len(text) <= QUICK_LENGTH and not self._packs[rules].uses_model

    async def check(self, text: str, rules: str | None) -> ToneResult:
        pack = self._packs[rules]
        if self.is_quick(text, rules):
            return await _in_step(pack, text)
        if len(text) > SHORT_LENGTH or not pack.uses_model:
            return await self.aside(pack.check, text)
        self.short.require_room()
        self._unread.append(check := _Check(pack, text))
        return await self.short.run(lambda: self._read(check))

    async def check_many(self, texts: Sequence[str], rules: str | None) -> list[ToneResult]:
        return await self.long.run(lambda: list(self._packs[rules].check_many(texts)))

    async def aside(self, method: Callable[[str], T], text: str) -> T:
        queue = self.short if len(text) <= SHORT_LENGTH else self.long
        return await queue.run(lambda: method(text))

    def close(self) -> None:
        self.short.close()
        self.long.close()

    def _read(self, check: _Check) -> ToneResult:
        """At its turn, a check takes along those waiting behind it: a model reads many faster."""
        if check.result is None and (batch := self._next_batch()):
            # If one text fails, each is read alone at its turn, and only that one fails.
            with suppress(Exception):
                results = batch[0].pack.check_many([each.text for each in batch])
                for each, result in zip(batch, results, strict=True):
                    each.result = result
        return check.result or check.pack.check(check.text)

    def _next_batch(self) -> list[_Check]:
        batch: list[_Check] = []
        length = 0
        while self._unread and length < _BATCH_LENGTH:
            if batch and self._unread[0].pack is not batch[0].pack:
                break
            batch.append(self._unread.popleft())
            length += len(batch[-1].text)
        return batch


async def _in_step(pack: Pack, text: str) -> ToneResult:
    """With a turn of the loop on each side, checks that came together run back to back.

    Between two HTTP requests, a check finds the processor's caches cold and takes far longer.
    """
    await asyncio.sleep(0)
    result = pack.check(text)
    await asyncio.sleep(0)
    return result
