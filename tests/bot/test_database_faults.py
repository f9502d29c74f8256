import asyncio
import sqlite3
from contextlib import closing, suppress

import aiohttp
import psycopg
import pytest
from yarl import URL

from core.errors import StorageError
from tests.harness import words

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


async def test_an_unreachable_postgres(stand_in, postgres_url):
    real, links, reachable = URL(postgres_url), [], asyncio.Event()

    async def pipe(source, sink):
        with closing(sink), suppress(ConnectionError):
            while data := await source.read(65_536):
                sink.write(data)

    async def relay(reader, writer):
        if not reachable.is_set():
            writer.close()
            return
        links.append(writer)
        far_reader, far_writer = await asyncio.open_connection(real.host, real.port)
        with suppress(asyncio.CancelledError):  # as the test ends
            await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    async def restore():
        async with aiohttp.request("GET", f"http://127.0.0.1:{stand_in.port}/healthz") as health:
            assert health.status == 503
        reachable.set()

    reachable.set()
    async with await asyncio.start_server(relay, "127.0.0.1", 0) as server:
        relayed = real.with_host("127.0.0.1").with_port(server.sockets[0].getsockname()[1])
        async with stand_in.bot(database_url=str(relayed)):
            reachable.clear()
            for link in links:
                link.close()
            await fails_and_then_recovers(stand_in, "cannot be reached", restore)
