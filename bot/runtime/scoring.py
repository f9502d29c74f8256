"""Running the text methods without holding up other people."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from core.errors import ToneCheckError
from core.tone.engine import Pack
from core.tone.loading import load_pack
from core.tone.result import ToneResult

T = TypeVar("T")

# Up to here, the rules take a few milliseconds, which the event loop can spare.
QUICK_LENGTH = 1_000


class _Queue:
    """One thread, and a refusal when it is full: better than an answer minutes late."""

    def __init__(self, room: int) -> None:
        self._room = asyncio.Semaphore(room)
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="scoring")

    async def run(self, work: Callable[[], T]) -> T:
        if self._room.locked():
            raise ToneCheckError("I am too busy to read that now. Please try again in a minute.")
        async with self._room:
            return await asyncio.wrap_future(self._thread.submit(work))

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)


class Scorer:
    """`rules` names a built-in pack, or is None for the install's own rules."""

    def __init__(self, own: Pack) -> None:
        self._packs = {None: own, "classic": load_pack("classic")}
        # Two queues, so that a short draft never waits behind a long one.
        self._short = _Queue(room=200)
        self._long = _Queue(room=50)
        own.check("Warming up.")  # loads TextBlob now, and not on someone's first command

    def is_quick(self, text: str, rules: str | None) -> bool:
        return len(text) <= QUICK_LENGTH and not self._packs[rules].uses_model

    async def check(self, text: str, rules: str | None) -> ToneResult:
        if self.is_quick(text, rules):
            return self._packs[rules].check(text)
        return await self.aside(self._packs[rules].check, text)

    async def check_many(self, texts: Sequence[str], rules: str | None) -> list[ToneResult]:
        return await self._long.run(lambda: list(self._packs[rules].check_many(texts)))

    async def aside(self, method: Callable[[str], T], text: str) -> T:
        # A dialog holds 3,000 characters, and its answer is due with the ack.
        queue = self._short if len(text) <= 3 * QUICK_LENGTH else self._long
        return await queue.run(lambda: method(text))

    def close(self) -> None:
        self._short.close()
        self._long.close()
