"""Giving a label and taking it back, from a shortcut or from the dialog."""

from core.counting.labels import Counts, Label
from core.counting.progress import Mark
from core.errors import StorageError
from core.storage.store import Labelled, Store
from core.threads import ThreadRef


class Labelling:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def give(self, thread: ThreadRef, rater: str, reply_ts: str, mark: Mark) -> Labelled:
        try:
            return await self._store.label(thread, rater, reply_ts, mark)
        except StorageError as error:
            raise StorageError(f"Your label was not saved. {error} Please try again.") from error

    async def take_back(
        self, thread: ThreadRef, rater: str, reply_ts: str, given: Label, replaced: Mark | None
    ) -> Counts | None:
        return await self._store.undo(thread, rater, reply_ts, given, replaced)
