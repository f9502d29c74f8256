"""A server under test, with a Slack that checks nothing so that the cores go to the server."""

import asyncio
import json
import os
import socket
import subprocess
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from urllib.parse import urlencode

import aiohttp
import psutil
from aiohttp import web
from slack_sdk.signature import SignatureVerifier

from bot.runtime.server import listening

CLIENTS = 200
THREAD_TS = "1700000000.000000"
_SECRET = "benchmark"
_FAILURES = (b"not saved", b"went wrong", b"too busy")


@dataclass
class Load:
    per_second: float = 0
    acks: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)

    def __str__(self) -> str:
        late = sum(seconds > 3 for seconds in self.acks)
        return f"{self.per_second:.0f}/s ({late:,} of {len(self.acks):,} acks late or failed)"

    @property
    def memory(self) -> str:
        halfway = self.megabytes[len(self.megabytes) // 2]
        return f"{halfway:.0f} MB halfway, {max(self.megabytes):.0f} MB at most"


class Rig:
    def __init__(self, session: aiohttp.ClientSession, delay: float) -> None:
        self.replies: Sequence[str] = ()
        self.slack_url = self.bot_url = ""
        self.server = psutil.Process()
        self._session = session
        self._delay = delay
        self._answers: asyncio.Queue[bool] = asyncio.Queue()

    async def slack(self, request: web.Request) -> web.Response:
        body = await request.read()
        await asyncio.sleep(self._delay)
        if request.path == "/respond":
            self._answers.put_nowait(not any(failure in body for failure in _FAILURES))
            return web.Response(text="ok")
        messages = [
            {"ts": reply_ts(n), "thread_ts": THREAD_TS, "user": "U9", "text": text}
            for n, text in enumerate(["The post", *self.replies])
        ]
        who = {"team_id": "T1", "user_id": "UBOT", "bot_id": "B1", "members": ["U0"]}
        return web.json_response({"ok": True, "messages": messages} | who)

    def command(self, command: str, text: str) -> str:
        ids = {"team_id": "T1", "user_id": "U0", "channel_id": "C1"}
        return urlencode(
            ids | {"command": command, "text": text, "response_url": f"{self.slack_url}/respond"}
        )

    def shortcut(self, number: int) -> str:
        message = {"ts": reply_ts(number + 1), "thread_ts": THREAD_TS, "user": "U9", "text": "Hi"}
        payload = {
            "type": "message_action",
            "callback_id": "label_positive",
            "team": {"id": "T1"},
            "user": {"id": f"U{number % CLIENTS}"},
            "channel": {"id": "C1"},
            "message": message,
            "response_url": f"{self.slack_url}/respond",
        }
        return urlencode({"payload": json.dumps(payload)})

    async def ack(self, body: str) -> float:
        """Seconds until the ack, which is infinite for a refusal."""
        stamp, start = str(int(time.time())), time.perf_counter()
        signature = SignatureVerifier(_SECRET).generate_signature(timestamp=stamp, body=body) or ""
        headers = {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": signature}
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        async with self._session.post(self.bot_url, data=body, headers=headers) as response:
            await response.read()
        return time.perf_counter() - start if response.ok else float("inf")

    async def answer(self, body: str) -> float:
        """Seconds until the answer reaches the response URL."""
        start = time.perf_counter()
        await self.ack(body)
        if not await asyncio.wait_for(self._answers.get(), 120):
            raise RuntimeError("the bot answered with a failure")
        return time.perf_counter() - start

    async def load(self, body: Callable[[int], str], seconds: int, *, answered: bool) -> Load:
        """Each client sends again once acked. With `answered`, the rate counts answers."""
        load, numbers, end = Load(), count(), time.monotonic() + seconds

        async def client() -> None:
            while time.monotonic() < end:
                load.acks.append(await self.ack(body(next(numbers))))

        clients = asyncio.gather(*(client() for _ in range(CLIENTS)))
        while time.monotonic() < end:
            await asyncio.sleep(0.1)
            load.megabytes.append(self.server.memory_info().rss / 1e6)
        answers = sum(self._answers.get_nowait() for _ in range(self._answers.qsize()))
        load.per_second = (answers if answered else len(load.acks)) / seconds
        await clients
        return load


def reply_ts(number: int) -> str:
    return f"{1_700_000_000 + number}.000000"


@asynccontextmanager
async def rig(
    command: Sequence[str], database: Path, delay: float = 0, rules: str = "workplace"
) -> AsyncIterator[Rig]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        made, site = Rig(session, delay), web.Application()
        site.router.add_route("*", "/{path:.*}", made.slack)
        async with listening(site, "127.0.0.1", 0) as slack_port:
            made.slack_url = f"http://127.0.0.1:{slack_port}"
            made.bot_url = f"http://127.0.0.1:{port}/slack/events"
            settings = {
                "SLACK_BOT_TOKEN": "xoxb-benchmark",
                "SLACK_SIGNING_SECRET": _SECRET,
                "SLACK_API_URL": f"{made.slack_url}/api/",
                "DATABASE_URL": f"sqlite:///{database}",
                "TONECHECK_RULES": rules,
                "PORT": str(port),
                "PYTHONPATH": str(Path(__file__).parents[1]),
            }
            # Started elsewhere and with little environment, so no real setting can reach it.
            inherited = {
                k: v for k, v in os.environ.items() if k.startswith(("HOME", "HF_", "PATH"))
            }
            made.server = psutil.Popen(
                command,
                env=inherited | settings,
                cwd=database.parent,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            try:
                await _until_listening(port)
                yield made
            finally:
                made.server.kill()
                made.server.wait()


async def _until_listening(port: int) -> None:
    async with asyncio.timeout(120):
        while True:
            await asyncio.sleep(0.1)
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return
