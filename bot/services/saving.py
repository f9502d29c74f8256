"""Turn a database failure into a message that says whether the click was saved."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from core.errors import StorageError
from core.storage.database import InDoubtError

_IN_DOUBT = "The database stopped answering at the last moment, so I cannot tell whether"


def saving(thing: str) -> AbstractContextManager[None]:
    return _explained(
        failed=f"Your {thing} was not saved.",
        in_doubt=f"it has your {thing}. Give it again, to be sure.",
    )


def undoing() -> AbstractContextManager[None]:
    return _explained("Nothing was undone.", in_doubt="that was undone. Pressing again is safe.")


@contextmanager
def _explained(failed: str, in_doubt: str) -> Iterator[None]:
    try:
        yield
    except InDoubtError as error:
        raise StorageError(f"{_IN_DOUBT} {in_doubt}") from error
    except StorageError as error:
        raise StorageError(f"{failed} {error} Please try again.") from error
