from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import inspect

from core import InputError
from core.errors import StorageError
from core.storage.database import Database
from core.storage.tables import SCHEMA


def test_the_models_and_the_migrations_agree(store):
    with store.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SCHEMA) == []
        for name, table in SCHEMA.tables.items():
            key = inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()


async def test_replicas_that_start_together_migrate_once(database_url):
    context = get_context("fork")
    with ProcessPoolExecutor(3, context, meet, [context.Barrier(3)]) as replicas:
        list(replicas.map(migrate, [database_url] * 3))
    with closing(Database(database_url)) as database, database.engine.connect() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM alembic_version").scalar() == 1
        assert database.is_current()


def meet(barrier):
    barrier.wait()


def migrate(url):
    with closing(Database(url)) as database:
        database.migrate()


def test_a_database_from_a_newer_release_is_refused_untouched(database_url):
    with closing(Database(database_url)) as database:
        with database.engine.begin() as connection:
            connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32))")
            connection.exec_driver_sql("INSERT INTO alembic_version VALUES ('9999')")
        before = database.file and database.file.read_bytes()
        with pytest.raises(StorageError, match="newer release"):
            database.migrate()
        assert inspect(database.engine).get_table_names() == ["alembic_version"]
        assert before == (database.file and database.file.read_bytes())


def test_the_short_postgres_scheme_works(postgres_url):
    with closing(Database(postgres_url.replace("postgresql:", "postgres:"))) as database:
        database.migrate()
        assert database.is_current()


@pytest.mark.parametrize("url", ["labels.db", "mysql://u:secret@127.0.0.1/x", "sqlite://"])
def test_an_unusable_url_is_explained_without_being_repeated(url):
    with pytest.raises(InputError, match=r"^Set DATABASE_URL to sqlite") as error:
        Database(url)
    assert "secret" not in str(error.value)
