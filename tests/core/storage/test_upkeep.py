import asyncio
import random
from contextlib import closing
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from core import Counts, Label
from core.counting.ratings import Click, ReasonClick
from core.storage import upkeep
from core.storage.database import Database
from core.storage.store import Store
from core.storage.summaries import PostedSummary
from core.storage.tables import SCHEMA
from core.threads import ThreadRef
from tests.harness import until

THREAD = ThreadRef("T1", "C1", "1700000000.000100")
ORGANISATION = THREAD._replace(workspace="E1")
MINUTE = timedelta(minutes=1)


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(upkeep, "BATCH", 2)


async def fill(store, rater, thread=THREAD, labels=5, label=Label.POSITIVE, summary="5.5"):
    """A row in every table of raters' rows."""
    for n in range(labels):
        await store.label(thread, rater, Click(f"1.{n}", label), sampling_up_to="1.9")
    await store.set_sharing(thread, rater, True)
    await store.give_reason(thread, rater, ReasonClick("1.0", label, name="Why"))
    await store.lock_summary(thread, rater, "a", MINUTE)
    await store.unlock_summary(thread, rater, "a", PostedSummary(summary))


def tables_with(store, value):
    with store.database.engine.connect() as db:
        tables = SCHEMA.tables.items()
        return {
            name for name, table in tables for row in db.execute(table.select()) if value in row
        }


async def test_forgetting_and_expiry_cover_every_table(store):
    await fill(store, "UOLD")
    cut = datetime.now(UTC)
    await fill(store, "UGONE")
    await fill(store, "UKEPT")
    await store.note_departure("T1")
    assert tables_with(store, "T1") == set(SCHEMA.tables)
    assert await store.expire(cut) == 5
    assert await store.forget(rater="UGONE") == 5
    assert not tables_with(store, "UOLD") and not tables_with(store, "UGONE")
    assert tables_with(store, "UKEPT") == set(SCHEMA.tables) - {"departures"}
    assert await store.forget(workspace="T1") == 5
    assert not tables_with(store, "T1")


async def test_labels_are_saved_between_the_batches_of_a_deletion(store):
    await fill(store, "UOLD", labels=20)
    expiry = asyncio.create_task(store.expire(datetime.now(UTC)))
    left = set()
    while not expiry.done():
        await store.label(THREAD, "UNEW", Click("1.1", Label.SKIP))
        left.add((await store.holding("T1", "UOLD")).labels)
    assert await expiry == 20
    assert left - {0, 20}


async def test_a_forgotten_id_is_in_none_of_sqlites_files(tmp_path, monkeypatch):
    """Mixed labels in no order split pages, which leaves copies of rows in their free space."""
    monkeypatch.setattr(upkeep, "BATCH", 1_000)
    dice, raters = random.Random(1), [f"URATER{n}X" for n in range(10)]
    with closing(Database(f"sqlite:///{tmp_path}/labels.db")) as database:
        database.migrate()
        store = Store(database)
        for _ in range(300):
            click = Click(f"{dice.randrange(10**10)}.000100", Label.POSITIVE)
            await store.label(THREAD, dice.choice(raters), click)
        while raters:
            await store.forget(rater=(forgotten := raters.pop()))
            stored = b"".join(file.read_bytes() for file in tmp_path.glob("labels.db*"))
            assert forgotten.encode() not in stored
            assert all(rater.encode() in stored for rater in raters)


async def test_a_move_keeps_every_row_and_the_later_of_two_labels(store):
    await fill(store, "U1")
    await fill(store, "U1", ORGANISATION, labels=3, label=Label.NEGATIVE, summary=None)
    await store.label(THREAD, "U1", Click("1.0", Label.NEUTRAL))
    await fill(store, "U2")
    await fill(store, "U3", THREAD._replace(workspace="T2"))
    await store.note_departure("T1")
    before = await store.progress(THREAD, "U2")

    assert await store.move("T1", "E1") == (10, 3)
    assert not tables_with(store, "T1")
    assert (await store.progress(ORGANISATION, "U1")).counts == Counts(2, 1, 2)
    after = await store.progress(ORGANISATION, "U2")
    assert (after.stored, after.sample_start) == (before.stored, before.sample_start)
    assert after.reason_of("1.0") == "Why"
    assert await store.sharing(ORGANISATION) == {"U1", "U2"}
    assert await store.lock_summary(ORGANISATION, "U1", "b", MINUTE) == PostedSummary("5.5")
    assert await store.move("T1", "E1") == (0, 0)


async def test_expiry_spares_a_label_that_is_given_anew_while_it_waits(postgres_url):
    with closing(Database(postgres_url)) as database, psycopg.connect(postgres_url) as other:
        database.migrate()
        store = Store(database)
        await fill(store, "U1", labels=1)
        other.execute("UPDATE labels SET labelled_at = '2999-01-01'")
        expiry = asyncio.create_task(store.expire(datetime.now(UTC)))
        mine = "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        await until(lambda: other.execute(mine).fetchone())
        other.commit()
        assert await expiry == 0
