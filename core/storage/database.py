"""Connecting, migrating, and running each transaction off the event loop."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError, SQLAlchemyError

from core.errors import InputError, StorageError
from core.storage.workers import Workers

T = TypeVar("T")

# Deadlines in seconds. Slack waits 3 for an ack, so a failure must be known well before then. The
# last second is left for the network, and for a busy machine with many failures to answer at once.
_LOCK_WAIT = 1.4
_COMMIT_BY = 1.6
_ANSWER_BY = 1.9
_CLOSE_BY = 0.5
_PATIENT_LOCK_WAIT = 60
_POSTGRES_CONNECTIONS = 4
_MIGRATION_LOCK = 0x746F6E65

_CAUSES = {
    "it is locked or busy": ("locked", "timeout", "deadlock"),
    "its disk is full": ("full", "no space", "disk i/o"),
    "it is read-only": ("readonly", "read-only"),
    "the file is not a database": ("not a database", "malformed"),
    "it refused the user or password": ("authentication", "password", "permission", "role "),
    "it does not exist": ("does not exist", "no such table"),
    "it cannot be reached": ("connect", "unable to open", "resolve"),
}


class InDoubtError(StorageError):
    """A commit was sent and not answered, so it may yet take effect."""


class Database:
    def __init__(self, url: str) -> None:
        self.engine = _engine(_parse(url))
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self.file = Path(self.engine.url.database or "").absolute() if self.is_sqlite else None
        # SQLite has one writer at a time, and a queue is fairer than its sleep-and-retry.
        self._workers = Workers(1 if self.is_sqlite else _POSTGRES_CONNECTIONS)

    def __str__(self) -> str:
        if self.file:
            return str(self.file)
        return self.engine.url.set(query={}).render_as_string(hide_password=True)

    @property
    def waiting(self) -> int:
        """How many transactions are queued for a connection."""
        return self._workers.waiting

    def is_current(self) -> bool:
        """Whether there is nothing to migrate. It changes nothing."""
        if self.file and not self.file.exists():
            return False
        try:
            with self.engine.connect() as connection:
                return _is_current(connection)
        except SQLAlchemyError as error:
            raise self._cannot_open(_cause(error)) from error

    def migrate(self) -> None:
        """Bring the schema up to date. Replicas that start together take turns."""
        try:
            if self.file:
                self.file.parent.mkdir(parents=True, exist_ok=True)
            if not self.is_current():
                self._upgrade()
            if self.is_sqlite:
                # A replica that starts at the same moment may be making the same switch.
                with self.engine.connect() as connection, suppress(OperationalError):
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        except OSError as error:
            raise self._cannot_open(f"its folder cannot be made ({error.strerror})") from error
        except SQLAlchemyError as error:
            raise self._cannot_open(_cause(error)) from error

    async def run(self, work: Callable[[Connection], T], *, patient: bool = False) -> T:
        """Commit `work` in time for an ack, or roll it back. `patient` removes the deadline.

        After any `StorageError` but `InDoubtError`, nothing was committed and nothing will be.
        """
        commit_by = None if patient else time.monotonic() + _COMMIT_BY
        # The worker takes this lock to commit, and this call takes it to time out. Only one can.
        fate = Lock()
        done = self._workers.submit(partial(self._transact, work, commit_by, fate))
        try:
            async with asyncio.timeout(None if patient else _ANSWER_BY):
                return await asyncio.wrap_future(done)
        except (SQLAlchemyError, TimeoutError) as error:
            in_doubt = not fate.acquire(blocking=False) and _went_unanswered(error)
            kind = InDoubtError if in_doubt else StorageError
            raise kind(f"The database is not available: {_cause(error)}.") from error

    def close(self) -> None:
        self._workers.stop(_CLOSE_BY)
        self.engine.dispose()

    def _transact(
        self, work: Callable[[Connection], T], commit_by: float | None, fate: "Lock"
    ) -> T:
        with self.engine.begin() as connection:
            if commit_by is None and not self.is_sqlite:
                connection.exec_driver_sql("SET LOCAL statement_timeout = 0")
            result = work(connection)
            if (commit_by and time.monotonic() > commit_by) or not fate.acquire(blocking=False):
                raise TimeoutError
            return result

    def _upgrade(self) -> None:
        with self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {_PATIENT_LOCK_WAIT * 1000}")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql("SET LOCAL statement_timeout = 0")
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
            if not _is_current(connection):
                command.upgrade(_alembic(connection), "head")
        self.engine.dispose()  # so that no connection keeps the long wait

    def _cannot_open(self, cause: str) -> StorageError:
        return StorageError(f"Check DATABASE_URL: {self} cannot be used, because {cause}.")


def _parse(url: str) -> URL:
    drivers = {"sqlite": "sqlite", "postgres": "postgresql+psycopg"}
    drivers["postgresql"] = drivers["postgres"]
    with suppress(ArgumentError, KeyError, ValueError):
        parsed = make_url(url)
        parsed = parsed.set(drivername=drivers[parsed.get_backend_name()])
        if parsed.drivername != "sqlite":
            return parsed
        if parsed.database and parsed.database != ":memory:" and not parsed.host:
            return parsed.set(database=str(Path(parsed.database).expanduser()))
    raise InputError(
        "Set DATABASE_URL to sqlite:///path/to/file.db or postgresql://user:password@host/name."
    )


def _engine(url: URL) -> Engine:
    if url.drivername == "sqlite":
        engine = create_engine(url, hide_parameters=True, connect_args={"timeout": _LOCK_WAIT})
        setup = "PRAGMA secure_delete = ON"
    else:
        engine = create_engine(
            url,
            hide_parameters=True,
            pool_size=_POSTGRES_CONNECTIONS,
            pool_pre_ping=True,
            connect_args={"connect_timeout": 2, "tcp_user_timeout": 10_000},
        )
        setup = f"SET statement_timeout = {int(_LOCK_WAIT * 1000)}"

    @event.listens_for(engine, "connect")
    def set_up(connection: Any, _: object) -> None:
        connection.execute(setup)
        connection.commit()

    return engine


def _alembic(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "migrations:.")
    return config


def _is_current(connection: Connection) -> bool:
    scripts = ScriptDirectory.from_config(_alembic(connection))
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise StorageError(
            f"The database is from a newer release (schema {revision}) and was left untouched: "
            "upgrade tonecheck, or restore a backup."
        )
    return revision == scripts.get_current_head()


def _went_unanswered(error: Exception) -> bool:
    return not isinstance(error, DBAPIError) or error.connection_invalidated


def _cause(error: Exception) -> str:
    """Describe the error in our own words, since a driver's can hold addresses and values."""
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    said = str(getattr(error, "orig", error)).lower()
    known = (cause for cause, signs in _CAUSES.items() if any(sign in said for sign in signs))
    return next(known, "it reported an error")
