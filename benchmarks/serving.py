"""The server: under load, and as its data grows."""

import logging
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.files import PEER, TONECHECK
from benchmarks.messages import repeated
from benchmarks.rig import THREAD_TS, Load, reply_ts, rig
from core.storage.database import Database

SERVE = (*TONECHECK, "serve")
_LINK = f"https://example.slack.invalid/archives/C1/p{THREAD_TS.replace('.', '')}"


async def measure(messages: Sequence[str], folder: Path, seconds: int) -> None:
    logging.getLogger("aiohttp").setLevel(logging.CRITICAL)  # a killed server leaves calls hanging
    ours = await _drafts(SERVE, messages, folder, seconds)
    print(f"/tonecheck: {ours}, slowest ack {max(ours.acks):.2f} s, {ours.memory}")
    for mode in ("default", "tuned"):
        peer = await _drafts((*PEER, "only_acks", mode), messages, folder, seconds)
        print(f"  only acking, {mode}: {peer}: {ours.per_second / peer.per_second:.0%}")

    ours, peer = [await _labels(c, folder, seconds) for c in (SERVE, (*PEER, "synchronous_labels"))]
    print(f"labels: {ours}, synchronous {peer}: {ours.per_second / peer.per_second:.1f}x")
    print(f"  slowest ack {max(ours.acks):.2f} s, {ours.memory}")

    few, many = [await _ratio(messages, folder, labels) for labels in (1_000, 1_000_000)]
    print(f"/ratio with 1,000,000 labels against 1,000: {many * 1000:.1f} ms, {many / few:.2f}x")

    async with rig(SERVE, folder / "threads.db") as bot:
        for command, text in (("/ratio", _LINK), ("/tonecheck", f"thread {_LINK}")):
            times = []
            for replies in (100, 1_000):
                bot.replies = repeated(messages, replies)
                times.append(
                    median([await bot.answer(bot.command(command, text)) for _ in range(9)])
                )
            print(f"{command} on 1,000 replies against 100: {times[1] / times[0]:.1f}x the time")


async def measure_semantic(messages: Sequence[str], folder: Path, seconds: int) -> None:
    async with rig(SERVE, folder / "semantic.db", rules="semantic") as bot:
        await bot.answer(bot.command("/tonecheck", " ".join(repeated(messages, 5_000))[:39_000]))
        load = await bot.load(
            lambda n: bot.command("/tonecheck", messages[n % len(messages)]), seconds, answered=True
        )
    print(f"/tonecheck with semantic: {load}, {load.memory}")


async def _drafts(
    command: Sequence[str], messages: Sequence[str], folder: Path, seconds: int
) -> Load:
    async with rig(command, folder / "drafts.db") as bot:
        bodies = [bot.command("/tonecheck", text) for text in messages]
        await bot.ack(bodies[0])
        return await bot.load(lambda n: bodies[n % len(bodies)], seconds, answered=False)


async def _labels(command: Sequence[str], folder: Path, seconds: int) -> Load:
    async with rig(command, folder / f"{command[-1]}.db", delay=0.15) as bot:
        await bot.answer(bot.shortcut(0))
        return await bot.load(bot.shortcut, seconds, answered=True)


async def _ratio(messages: Sequence[str], folder: Path, labels: int) -> float:
    """100 raters have labelled threads of 100 replies. The asker's latest is the first."""
    path = folder / f"{labels}.db"
    with closing(Database(f"sqlite:///{path}")) as database:
        database.migrate()
    rows = (
        (f"C{1 + n // 10_000}", reply_ts(n % 100 + 1), f"U{n // 100 % 100}", THREAD_TS, -n)
        for n in range(labels)
    )
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executemany(
            "INSERT INTO labels VALUES "
            "('T1', ?, ?, ?, ?, 'positive', NULL, datetime(1700000000 + ?, 'unixepoch'), 0, 0)",
            rows,
        )
    async with rig(SERVE, path) as bot:
        bot.replies = repeated(messages, 100)
        return median([await bot.answer(bot.command("/ratio", "")) for _ in range(200)])
