"""What the parts of the store share: transactions, the clock, and rows' keys."""

from collections.abc import Callable, Coroutine
from datetime import UTC, datetime
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection
from sqlalchemy.dialects import postgresql, sqlite

from core.storage.database import Database
from core.threads import ThreadRef


class StorePart:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._insert = sqlite.insert if database.is_sqlite else postgresql.insert


P = ParamSpec("P")
R = TypeVar("R", bound=StorePart)
T = TypeVar("T")


def transaction(
    method: Callable[Concatenate[R, Connection, P], T],
) -> Callable[Concatenate[R, P], Coroutine[Any, Any, T]]:
    """Turn a method that takes a connection into a coroutine that commits in time for an ack."""

    async def run(part: R, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await part.database.run(lambda db: method(part, db, *args, **kwargs))

    return run


def key(thread: ThreadRef | None = None, **columns: str | None) -> dict[str, str]:
    """Return columns and their values, for `filter_by` or a new row. None matches anything."""
    if thread:
        columns |= {"workspace": thread.workspace, "channel": thread.channel}
        columns["thread_ts"] = thread.ts
    return {name: value for name, value in columns.items() if value is not None}


def now() -> datetime:
    return datetime.now(UTC)
