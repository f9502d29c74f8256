"""The server: under load, and as its data grows."""

import sqlite3
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks.messages import repeated
from benchmarks.rig import Load, Rig, Server, released, rig
from benchmarks.slack import CLIENTS, LINK, TEAM, THREAD_TS, MinimalSlack, reply
from core.storage.database import Database

_OURS = Server()
_ROUNDS = 5


async def drafts(messages: Sequence[str], folder: Path, seconds: int) -> None:
    async def load(bot: Rig) -> Load:
        bodies = [bot.command("/tonecheck", text) for text in messages]
        await bot.answer(bodies[0])
        return await bot.load(lambda n: bodies[n % len(bodies)], seconds / _ROUNDS)

    async with (
        rig(_OURS, MinimalSlack("workplace rules")) as ours,
        rig(released(folder), MinimalSlack("workplace rules")) as earlier,
        rig(_peer("only_acks", "default"), MinimalSlack()) as default,
        rig(_peer("only_acks", "tuned"), MinimalSlack()) as tuned,
    ):
        first, *peers = await _in_turn(load, ours, earlier, default, tuned)
    print(f"/tonecheck: {first}")
    for name, peer in zip(("0.1", "only acking", "only acking, tuned"), peers, strict=True):
        _compare(first, name, peer)


async def labels(folder: Path, seconds: int) -> None:
    async def load(server: Server) -> Load:
        async with rig(server, MinimalSlack("Labelled", delay=0.15)) as bot:
            await bot.answer(bot.shortcut(0))
            return await bot.load(lambda n: bot.shortcut(n + 1), seconds)

    print(f"labels: {(ours := await load(_OURS))}")
    _compare(ours, "0.1", await load(released(folder)))
    _compare(ours, "synchronous", await load(_peer("synchronous_labels")))


async def model(messages: Sequence[str], folder: Path, seconds: int) -> None:
    texts, longest = repeated(messages, 20_000), " ".join(repeated(messages, 5_000))[:39_000]

    async def burst(bot: Rig) -> Load:
        return await bot.burst(bot.command("/tonecheck", t) for t in islice(unsent[bot], CLIENTS))

    async def load(bot: Rig) -> Load:
        bodies = [bot.command("/tonecheck", text) for text in texts]
        return await bot.load(lambda n: bodies[n % len(bodies)], seconds)

    async with (
        rig(_OURS, MinimalSlack("semantic rules"), "semantic") as ours,
        rig(released(folder), MinimalSlack("semantic rules"), "semantic") as earlier,
    ):
        unsent = {ours: iter(texts), earlier: iter(texts)}
        for bot in unsent:
            await bot.answer(bot.command("/tonecheck", longest))  # for the memory that it leaves
        at_once = await _in_turn(burst, ours, earlier)
        sustained = [await load(ours), await load(earlier)]
    for kind, (first, peer) in ((f"{CLIENTS} at once", at_once), ("sustained", sustained)):
        print(f"/tonecheck with semantic, {kind}: {first}")
        _compare(first, "0.1", peer)


async def askers(messages: Sequence[str], folder: Path) -> None:
    for name, server in (
        ("100 people ask about 5,000 replies", _OURS),
        ("  0.1", released(folder)),
    ):
        slack = MinimalSlack("5,000 replies", delay=0.15)
        slack.hold_thread(repeated(messages, 5_000))
        async with rig(server, slack) as bot:
            load = await bot.burst((bot.command("/ratio", LINK, n) for n in range(100)), apart=0.1)
        print(f"{name}: from {load.megabytes[0]:.0f} MB to {max(load.megabytes):.0f} MB at most")


async def many_labels(messages: Sequence[str], folder: Path) -> None:
    few, many = [await _ratio(messages, folder, labels) for labels in (1_000, 1_000_000)]
    print(f"/ratio with 1,000,000 labels against 1,000: {many * 1000:.1f} ms, {many / few:.2f}x")


async def long_threads(messages: Sequence[str]) -> None:
    asked = (("/ratio", LINK, " replies"), ("/tonecheck", f"thread {LINK}", " messages"))
    for command, text, expected in asked:
        async with rig(_OURS, MinimalSlack(expected)) as bot:
            times = []
            for replies in (100, 1_000):
                bot.slack.hold_thread(repeated(messages, replies))
                body = bot.command(command, text)
                times.append(median([await bot.answer(body) for _ in range(9)]))
        print(f"{command} on 1,000 replies against 100: {times[1] / times[0]:.1f}x the time")


async def _in_turn(measure: Callable[[Rig], Awaitable[Load]], *bots: Rig) -> list[Load]:
    """Each one's median round. They take turns, since shared cores change speed by the minute."""
    rounds = [[await measure(bot) for bot in bots] for _ in range(_ROUNDS)]
    by_bot = (
        sorted(loads, key=lambda each: each.per_second) for loads in zip(*rounds, strict=True)
    )
    return [loads[_ROUNDS // 2] for loads in by_bot]


def _peer(*arguments: str) -> Server:
    return Server(("benchmarks.peers", *arguments))


def _compare(ours: Load, name: str, peer: Load) -> None:
    print(f"  {ours.per_second / peer.per_second:.2f}x the rate of {name}: {peer}")


async def _ratio(messages: Sequence[str], folder: Path, labels: int) -> float:
    """100 raters have labelled threads of 100 replies. The asker's latest is the first."""
    path = folder / f"{labels}.db"
    with closing(Database(f"sqlite:///{path}")) as database:
        database.migrate()
    rows = (
        (TEAM, f"C{1 + n // 10_000}", reply(n % 100 + 1)["ts"], f"U{n // 100 % 100}", THREAD_TS, -n)
        for n in range(labels)
    )
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executemany(
            "INSERT INTO labels VALUES "
            "(?, ?, ?, ?, ?, 'positive', NULL, datetime(1700000000 + ?, 'unixepoch'), 0, 0)",
            rows,
        )
    async with rig(_OURS, MinimalSlack("100 of 100 replies"), database=path) as bot:
        bot.slack.hold_thread(repeated(messages, 100))
        return median([await bot.answer(bot.command("/ratio", "")) for _ in range(200)])
