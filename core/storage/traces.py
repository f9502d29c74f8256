"""Erasing the copies of deleted rows that SQLite keeps, even with `secure_delete` on."""

import asyncio
from contextlib import suppress

from sqlalchemy import Connection

from core.errors import StorageError
from core.storage.database import Database

# Labels wait for as long as either step takes.
_MOST_BYTES_TO_REBUILD = 20_000_000
_READER_WAIT_MS = 100
_TRIES = 5


async def rebuild(database: Database) -> None:
    """VACUUM a small database, since a page that was once split can hold stale copies of rows."""
    if database.file and database.file.stat().st_size <= _MOST_BYTES_TO_REBUILD:
        with suppress(StorageError):  # no room, or locked: the rows are deleted all the same
            await database.run(lambda db: db.exec_driver_sql("VACUUM").close(), patient=True)


async def empty_log(database: Database) -> None:
    """Truncate the write-ahead log. A long reader, such as a backup, defers it to the next call."""
    for _ in range(_TRIES if database.is_sqlite else 0):
        if await database.run(_truncate_log, patient=True):
            return
        await asyncio.sleep(_READER_WAIT_MS / 1000)


def _truncate_log(db: Connection) -> bool:
    usual_wait = db.exec_driver_sql("PRAGMA busy_timeout").scalar()
    db.exec_driver_sql(f"PRAGMA busy_timeout = {_READER_WAIT_MS}")
    try:
        return not db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy
    finally:
        db.exec_driver_sql(f"PRAGMA busy_timeout = {usual_wait}")
