"""A server under test, in a process of its own, and the clients that load it."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import aiohttp
import psutil
from slack_sdk.signature import SignatureVerifier

from benchmarks.slack import CHANNEL, FLOOD_RESPONSE, RESPONSE, TEAM, MinimalSlack, reply
from bot.runtime.server import listening
from bot.runtime.tasks import alongside

ACK_SECONDS = 3  # Slack's deadline
TONECHECK = ("bot", "serve")

_ROOT = Path(__file__).parents[1]
_SECRET = "benchmark"
# Enough of the environment to find the model, and no setting of a real install.
_INHERITED = ("HOME", "HF_", "PATH", "XDG_CACHE_HOME", "TONECHECK_ENCODER")


def peer(*arguments: str) -> tuple[str, ...]:
    return ("benchmarks.peers", *arguments)


@dataclass
class Load:
    """What one measurement served. A refusal or an apology does not count."""

    served: int = 0
    seconds: float = 0
    cpu_seconds: float = 0

    def __str__(self) -> str:
        milliseconds = self.cpu_seconds / max(self.served, 1) * 1000
        return f"{self.per_second:.0f} a second, {milliseconds:.2f} ms of CPU each"

    @property
    def per_second(self) -> float:
        return self.served / self.seconds


class Rig:
    """Sends signed requests to a server. `acks` and `peak_megabytes` cover its whole life."""

    def __init__(
        self, slack: MinimalSlack, session: aiohttp.ClientSession, server: psutil.Process
    ) -> None:
        self.acks: list[float] = []
        self.peak_megabytes = 0.0
        self._slack = slack
        self._session = session
        self._server = server

    def command(self, text: str, user: int, respond_to: str = RESPONSE) -> str:
        """The body of a `/tonecheck` request."""
        ids = {"team_id": TEAM, "user_id": f"U{user}", "channel_id": CHANNEL}
        typed = {"command": "/tonecheck", "text": text}
        return urlencode(ids | typed | self._slack.ways_back(respond_to))

    def label(self, number: int, user: int) -> str:
        """The body of a request that labels one reply of a thread."""
        payload = {
            "type": "message_action",
            "callback_id": "label_positive",
            "action_ts": f"{time.time():.6f}",
            "team": {"id": TEAM},
            "user": {"id": f"U{user}"},
            "channel": {"id": CHANNEL},
            "message": reply(number + 1, "Hi"),
        }
        return urlencode({"payload": json.dumps(payload | self._slack.ways_back(RESPONSE))})

    async def answer(self, body: str) -> float:
        """Send one request, and return the seconds until its answer reaches Slack."""
        return (await self.burst([body])).seconds

    async def burst(self, bodies: Sequence[str]) -> Load:
        """Send requests all at once, and wait for every answer. A refusal raises."""
        with self._measuring() as load:
            await asyncio.gather(*map(self._send, bodies))
            await self._slack.served(len(bodies))
            load.served = len(bodies)
        return load

    async def load(self, body: Callable[[int], str], clients: int, seconds: float) -> Load:
        """Run clients that each send again as soon as they are acked."""
        numbers, end = count(), time.monotonic() + seconds

        async def client() -> None:
            while time.monotonic() < end:
                await self._send(body(next(numbers)))

        with self._measuring() as load:
            running = asyncio.gather(*(client() for _ in range(clients)))
            await asyncio.sleep(seconds)
            load.served = self._slack.served_so_far()
        await running
        await self._until_idle()
        self._slack.served_so_far()  # answers that came too late count in no later load
        return load

    async def flood(self, texts: Sequence[str], user: int) -> None:
        """Send one person's checks all at once. Their answers are only counted."""
        bodies = [self.command(text, user, FLOOD_RESPONSE) for text in texts]
        acks = await asyncio.gather(*map(self._post, bodies))
        self._slack.flood_answers += sum(map(bool, acks))

    async def watch_memory(self) -> None:
        while True:
            self.peak_megabytes = max(self.peak_megabytes, self._server.memory_info().rss / 1e6)
            await asyncio.sleep(0.05)

    async def _send(self, body: str) -> None:
        if (ack := await self._post(body)) or not self._slack.expected:
            self._slack.show(ack)

    async def _post(self, body: str) -> bytes:
        """Return the ack's body, and record its time. An HTTP error counts as a late ack."""
        stamp, start = str(int(time.time())), time.perf_counter()
        signature = SignatureVerifier(_SECRET).generate_signature(timestamp=stamp, body=body) or ""
        headers = {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": signature}
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        async with self._session.post("/slack/events", data=body, headers=headers) as response:
            ack = await response.read()
        self.acks.append(time.perf_counter() - start if response.ok else float("inf"))
        return ack

    async def _until_idle(self) -> None:
        self._server.cpu_percent()
        await asyncio.sleep(0.2)
        while self._server.cpu_percent() > 10:
            await asyncio.sleep(0.2)

    @contextmanager
    def _measuring(self) -> Iterator[Load]:
        load, start, cpu = Load(), time.perf_counter(), sum(self._server.cpu_times()[:2])
        yield load
        load.seconds = time.perf_counter() - start
        load.cpu_seconds = sum(self._server.cpu_times()[:2]) - cpu


@asynccontextmanager
async def rig(
    module: Sequence[str], slack: MinimalSlack, rules: str = "workplace"
) -> AsyncIterator[Rig]:
    """Start `python -m MODULE` as a server, in an empty folder, and kill it afterwards."""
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
            "DATABASE_URL": "sqlite:///labels.db",
            "TONECHECK_RULES": rules,
            "PORT": str(port),
            "PYTHONPATH": str(_ROOT),
        }
        log = Path(folder, "log")
        process = psutil.Popen(
            [sys.executable, "-m", *module],
            env={k: v for k, v in os.environ.items() if k.startswith(_INHERITED)} | settings,
            cwd=folder,
            stdout=stack.enter_context(log.open("w")),
            stderr=subprocess.STDOUT,
        )
        stack.callback(_kill, process)
        session = await stack.enter_async_context(
            aiohttp.ClientSession(
                f"http://127.0.0.1:{port}", connector=aiohttp.TCPConnector(limit=0)
            )
        )
        server = Rig(slack, session, process)
        stack.enter_context(alongside(server.watch_memory()))
        while not _is_listening(port):
            if process.poll() is not None:
                raise RuntimeError(f"the server did not start:\n{log.read_text()}")
            await asyncio.sleep(0.1)
        yield server


def _kill(process: psutil.Popen) -> None:
    if process.poll() is None:
        process.kill()
        process.wait()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", port))
