"""Giving a label and taking it back, from a shortcut or from the dialog."""

from bot.runtime.batching import Batcher
from core.counting.labels import Counts
from core.counting.ratings import Change, Click
from core.errors import StorageError
from core.storage.database import InDoubtError
from core.storage.labels import Labelled
from core.storage.store import Store
from core.threads import ThreadRef

_LABELS_A_COMMIT = 50
_IN_DOUBT = "The database stopped answering at the last moment, so I cannot tell whether"


class Labelling:
    def __init__(self, store: Store) -> None:
        self._store = store
        # SQLite commits one at a time. PostgreSQL does not, and one locked row would fail a batch.
        most = _LABELS_A_COMMIT if store.database.is_sqlite else 1
        self._label = Batcher(store.label_all, most=most)

    async def give(self, thread: ThreadRef, rater: str, click: Click) -> Labelled:
        try:
            return await self._label((thread, rater, click))
        except InDoubtError as error:
            raise StorageError(
                f"{_IN_DOUBT} it has your label. Give it again, to be sure."
            ) from error
        except StorageError as error:
            raise StorageError(f"Your label was not saved. {error} Please try again.") from error

    async def take_back(self, thread: ThreadRef, rater: str, change: Change) -> Counts | None:
        try:
            return await self._store.undo(thread, rater, change)
        except InDoubtError as error:
            raise StorageError(f"{_IN_DOUBT} that was undone. Pressing again is safe.") from error
        except StorageError as error:
            raise StorageError(f"Nothing was undone. {error} Please try again.") from error
