import asyncio
import sqlite3
from contextlib import closing, suppress

import aiohttp
import psycopg
import pytest
from yarl import URL

from core.errors import StorageError
from core.storage import database
from tests.harness import until, words

pytestmark = pytest.mark.logs(errors=[StorageError])


async def fails_and_then_recovers(slack, cause, mend):
    thread = slack.thread(2)
    card = words(await slack.ana.label(thread, "+"))
    assert "Your label was not saved" in card and cause in card
    await mend()
    assert "0 positive · 0 neutral · 1 negative" in words(await slack.ana.label(thread, ".-"))


async def test_a_locked_sqlite_file(stand_in):
    async with stand_in.bot("socket"):  # whose stand-in gives up on an ack after 3 seconds
        with closing(sqlite3.connect(stand_in.database_file, check_same_thread=False)) as other:
            other.execute("BEGIN IMMEDIATE")
            await stand_in.ben.triage(stand_in.thread(1))
            dialog = words(await stand_in.ben.press("triage_positive"))
            assert "not saved" in dialog and "Reply 1 of 1" in dialog
            await fails_and_then_recovers(
                stand_in, "locked", lambda: asyncio.to_thread(other.rollback)
            )


async def test_a_full_sqlite_file(stand_in):
    async with stand_in.bot() as bot:

        def allow(pages):
            pragma = f"PRAGMA max_page_count = {pages}"
            return bot.store.database.run(lambda db: db.exec_driver_sql(pragma).all())

        await allow(1)
        thread = stand_in.thread(200)
        for ts in thread.replies:
            await stand_in.ana.use("label_positive", thread.channel, ts)
            if "not saved" in words(stand_in.ana.card):
                break
        assert "disk is full" in words(stand_in.ana.card)
        await allow(10_000)
        await stand_in.ana.use("label_positive", thread.channel, ts)
        assert f"{thread.replies.index(ts) + 1} positive" in words(stand_in.ana.card)


async def test_a_locked_postgres_table(stand_in, postgres_url):
    async with stand_in.bot("socket", database_url=postgres_url):
        with psycopg.connect(postgres_url) as other:
            other.execute("LOCK TABLE labels")
            await fails_and_then_recovers(
                stand_in, "locked", lambda: asyncio.to_thread(other.rollback)
            )


class Relay:
    """Stands between the bot and PostgreSQL, to cut it off or to hold up what it sends."""

    def __init__(self, real):
        self.url = ""
        self.is_reachable = True
        self.freeze_at = None
        self.frozen, self.thawed = asyncio.Event(), asyncio.Event()
        self._real, self._links = real, []

    def cut(self):
        self.is_reachable = False
        for link in self._links:
            link.close()

    def thaw(self):
        self.freeze_at = None
        self.thawed.set()

    async def serve(self, reader, writer):
        if not self.is_reachable:
            writer.close()
            return
        self._links.append(writer)
        far_reader, far_writer = await asyncio.open_connection(self._real.host, self._real.port)
        with suppress(asyncio.CancelledError):  # as the test ends
            await asyncio.gather(self._pipe(reader, far_writer), self._pipe(far_reader, writer))

    async def _pipe(self, source, sink):
        with closing(sink), suppress(ConnectionError):
            while data := await source.read(65_536):
                if self.freeze_at and self.freeze_at in data:
                    self.frozen.set()
                    await self.thawed.wait()
                sink.write(data)


@pytest.fixture
async def relay(postgres_url):
    relay = Relay(real := URL(postgres_url))
    async with await asyncio.start_server(relay.serve, "127.0.0.1", 0) as server:
        relay.url = str(real.with_host("127.0.0.1").with_port(server.sockets[0].getsockname()[1]))
        yield relay
        relay.thaw()


@pytest.fixture
def _short_deadlines(monkeypatch):
    monkeypatch.setattr(database, "_ANSWER_BY", 0.7)


async def test_an_unreachable_postgres(stand_in, relay):
    async def restore():
        async with aiohttp.request("GET", f"http://127.0.0.1:{stand_in.port}/healthz") as health:
            assert health.status == 503
        relay.is_reachable = True

    async with stand_in.bot(database_url=relay.url):
        relay.cut()
        await fails_and_then_recovers(stand_in, "cannot be reached", restore)


@pytest.mark.usefixtures("_short_deadlines")
@pytest.mark.parametrize(
    ("frozen_at", "said", "stored"), [(b"INSERT", "not saved", 0), (b"COMMIT", "cannot tell", 1)]
)
async def test_not_saved_is_said_only_where_it_is_true(
    stand_in, relay, postgres_url, frozen_at, said, stored
):
    async with stand_in.bot(database_url=relay.url) as bot:
        await bot.store.ping()
        relay.freeze_at = b"INSERT"
        labelling = asyncio.create_task(stand_in.ana.label(stand_in.thread(1), "+"))
        await relay.frozen.wait()
        if frozen_at == b"COMMIT":  # the label's own, and not an earlier one
            relay.freeze_at, thawed, relay.thawed = frozen_at, relay.thawed, asyncio.Event()
            thawed.set()
        card = words(await labelling)
        relay.thaw()
        await until(lambda: not bot.store.database.engine.pool.checkedout())
    assert said in card and ("not saved" in card) == (not stored)
    with psycopg.connect(postgres_url) as other:
        assert other.execute("SELECT count(*) FROM labels").fetchone() == (stored,)


async def test_sigterm_ends_the_process_while_postgres_is_frozen(stand_in, relay):
    async with stand_in.process(database_url=relay.url) as process:
        relay.freeze_at = b"INSERT"
        labelling = asyncio.create_task(stand_in.ana.label(stand_in.thread(1), "+"))
        await relay.frozen.wait()
        process.terminate()
        try:
            assert await asyncio.wait_for(process.wait(), 20) == 0
        finally:
            relay.thaw()
        assert "not saved" in words(await labelling)


@pytest.mark.parametrize("redraw", ["refused", "throttled"])
async def test_not_saved_arrives_where_the_dialog_cannot_show_it(slack, monkeypatch, redraw):
    await slack.ana.triage(slack.thread(3))
    held = asyncio.Event()

    async def hold(answer):
        await held.wait()
        return await answer()

    async def fail(*_):
        raise StorageError("The database is not available.")

    slack.faults["views.update"] = [hold if redraw == "throttled" else "internal_error"]
    if redraw == "throttled":
        await slack.ana.press("triage_positive", wait=False)
        await until(lambda: not slack.faults["views.update"])
    monkeypatch.setattr(slack.bots[0].store.database, "run", fail)
    await slack.ana.press("triage_negative", wait=False)
    held.set()
    await slack.settle()
    assert "not saved" in words(slack.posted("DUANA")[0])
