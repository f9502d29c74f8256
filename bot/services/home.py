"""Publishing a person's Home tab."""

import asyncio
from collections.abc import Collection
from weakref import WeakValueDictionary

from bot.features import Commands, Feature
from bot.services.progress import ProgressReader
from bot.slack.workspace import Asker
from bot.views.home import home_view
from core.counting.progress import Progress
from core.storage.store import Store
from core.threads import ThreadRef

_THREADS = 10
_READ_SECONDS = 10


class Home:
    def __init__(
        self,
        store: Store,
        reader: ProgressReader,
        commands: Commands,
        features: Collection[Feature],
    ) -> None:
        self._store = store
        self._reader = reader
        self._commands = commands
        self._features = features
        # A lock for each person, so that a slow, older view cannot replace a newer one.
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def open(self, asker: Asker) -> None:
        """Publish at once from the database, and again when the threads have been read."""
        async with self._turns.setdefault(asker.user, asyncio.Lock()):
            threads = await self._threads(asker)
            stored = [await self._reader.without_thread(asker, each) for each in threads]
            await self._show(asker, stored)
        if threads:
            await self.publish(asker)

    async def publish(self, asker: Asker) -> None:
        async with self._turns.setdefault(asker.user, asyncio.Lock()):
            reads = (self._progress(asker, each) for each in await self._threads(asker))
            await self._show(asker, await asyncio.gather(*reads))

    async def _threads(self, asker: Asker) -> list[ThreadRef]:
        if Feature.LABELS not in self._features:
            return []
        return await self._store.recent_threads(asker.workspace.key, asker.user, _THREADS)

    async def _progress(self, asker: Asker, thread: ThreadRef) -> Progress:
        try:
            async with asyncio.timeout(_READ_SECONDS):
                return await self._reader.read(asker, thread, fresh=False)
        except TimeoutError:
            return await self._reader.without_thread(asker, thread, "Slack is slow to answer.")

    async def _show(self, asker: Asker, threads: list[Progress]) -> None:
        view = home_view(threads, self._commands, self._features)
        await asker.workspace.slack.client.views_publish(user_id=asker.user, view=view)
