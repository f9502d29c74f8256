"""A server under test, and the clients that load it."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import urlencode

import aiohttp
import psutil
from slack_sdk.signature import SignatureVerifier

from benchmarks.slack import CHANNEL, CLIENTS, TEAM, MinimalSlack, reply
from bot.runtime.server import listening
from bot.runtime.tasks import alongside

ROOT = Path(__file__).parents[1]
_RELEASE = "8b4aa18"  # 0.1.0
_SECRET = "benchmark"


class Server(NamedTuple):
    arguments: tuple[str, ...] = ("bot", "serve")
    source: Path = ROOT


def released(folder: Path) -> Server:
    """tonecheck 0.1, out of this clone's history."""
    if not (source := folder / "released").exists():
        source.mkdir()
        archive = subprocess.check_output(["git", "archive", _RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=source, check=True)
    return Server(source=source)


@dataclass
class Load:
    """`served` counts the answers that were expected, and so no refusal or apology."""

    served: int = 0
    seconds: float = 0
    cpu_seconds: float = 0
    acks: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)

    def __str__(self) -> str:
        late = sum(seconds > 3 for seconds in self.acks)
        return (
            f"{self.per_second:.0f}/s, {self.cpu_seconds / max(self.served, 1) * 1000:.2f} ms of "
            f"CPU each; {late:,} of {len(self.acks):,} acks late, the slowest "
            f"{max(self.acks):.2f} s; {self.megabytes[len(self.megabytes) // 2]:.0f} MB halfway, "
            f"{max(self.megabytes):.0f} MB at most"
        )

    @property
    def per_second(self) -> float:
        return self.served / self.seconds


class Rig:
    def __init__(
        self, slack: MinimalSlack, session: aiohttp.ClientSession, server: psutil.Process
    ) -> None:
        self.slack = slack
        self._session = session
        self._server = server

    def command(self, command: str, text: str, user: int = 0) -> str:
        ids = {"team_id": TEAM, "user_id": f"U{user}", "channel_id": CHANNEL}
        return urlencode(ids | {"command": command, "text": text} | self.slack.ways_back)

    def shortcut(self, number: int) -> str:
        payload = {
            "type": "message_action",
            "callback_id": "label_positive",
            "action_ts": f"{time.time():.6f}",
            "team": {"id": TEAM},
            "user": {"id": f"U{number % CLIENTS}"},
            "channel": {"id": CHANNEL},
            "message": reply(number + 1, "Hi"),
        }
        return urlencode({"payload": json.dumps(payload | self.slack.ways_back)})

    async def answer(self, body: str) -> float:
        """Seconds until the answer reaches Slack."""
        start = time.perf_counter()
        await self._ack(body)
        await self.slack.served(1)
        return time.perf_counter() - start

    async def load(self, body: Callable[[int], str], seconds: float) -> Load:
        """Each client sends again once acked."""
        numbers, end = count(), time.monotonic() + seconds

        async def client(load: Load) -> None:
            while time.monotonic() < end:
                load.acks.append(await self._ack(body(next(numbers))))

        async with self._measuring() as load:
            clients = asyncio.gather(*(client(load) for _ in range(CLIENTS)))
            await asyncio.sleep(seconds)
            load.served = self.slack.served_so_far()
        await clients
        await self._idle()
        self.slack.served_so_far()  # answers that came too late count in no later load
        return load

    async def burst(self, bodies: Iterable[str], apart: float = 0) -> Load:
        """Each is sent without waiting for the others, and all must be answered."""
        async with self._measuring() as load:
            acks: list[Awaitable[float]] = []
            for body in bodies:
                acks.append(asyncio.create_task(self._ack(body)))
                await asyncio.sleep(apart)
            load.acks, load.served = await asyncio.gather(*acks), len(acks)
            await self.slack.served(load.served)
        return load

    async def _idle(self) -> None:
        self._server.cpu_percent()
        await asyncio.sleep(0.2)
        while self._server.cpu_percent() > 10:
            await asyncio.sleep(0.2)

    async def _ack(self, body: str) -> float:
        """Seconds until the ack, which is infinite for a refusal."""
        stamp, start = str(int(time.time())), time.perf_counter()
        signature = SignatureVerifier(_SECRET).generate_signature(timestamp=stamp, body=body) or ""
        headers = {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": signature}
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        async with self._session.post("/slack/events", data=body, headers=headers) as response:
            if (answer := await response.read()) or not self.slack.expected:
                self.slack.show(answer)
        return time.perf_counter() - start if response.ok else float("inf")

    @asynccontextmanager
    async def _measuring(self) -> AsyncIterator[Load]:
        async def watch_memory() -> None:
            while True:
                load.megabytes.append(self._server.memory_info().rss / 1e6)
                await asyncio.sleep(0.05)

        load, start, cpu = Load(), time.perf_counter(), sum(self._server.cpu_times()[:2])
        with alongside(watch_memory()):
            yield load
        load.seconds = time.perf_counter() - start
        load.cpu_seconds = sum(self._server.cpu_times()[:2]) - cpu


@asynccontextmanager
async def rig(
    server: Server, slack: MinimalSlack, rules: str = "workplace", database: Path | None = None
) -> AsyncIterator[Rig]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        slack_port = await stack.enter_async_context(listening(slack.site, "127.0.0.1", 0))
        slack.url = f"http://127.0.0.1:{slack_port}"
        settings = {
            "SLACK_BOT_TOKEN": "xoxb-benchmark",
            "SLACK_SIGNING_SECRET": _SECRET,
            "SLACK_API_URL": f"{slack.url}/api/",
            "DATABASE_URL": f"sqlite:///{database or 'labels.db'}",
            "TONECHECK_RULES": rules,
            "PORT": str(port),
            "PYTHONPATH": str(server.source),
        }
        # Started elsewhere and with little environment, so no real setting can reach it.
        inherited = {k: v for k, v in os.environ.items() if k.startswith(("HOME", "HF_", "PATH"))}
        log = Path(folder, "log")
        process = psutil.Popen(
            [sys.executable, "-m", *server.arguments],
            env=inherited | settings,
            cwd=folder,
            stdout=stack.enter_context(log.open("w")),
            stderr=subprocess.STDOUT,
        )
        stack.callback(process.wait)
        stack.callback(process.kill)
        while not _is_listening(port):
            if process.poll() is not None:
                raise RuntimeError(f"the server did not start:\n{log.read_text()}")
            await asyncio.sleep(0.1)
        unlimited = aiohttp.TCPConnector(limit=0)
        async with aiohttp.ClientSession(
            f"http://127.0.0.1:{port}", connector=unlimited
        ) as session:
            yield Rig(slack, session, process)


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", port))
