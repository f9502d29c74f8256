"""A mock Slack that validates nothing, which leaves the cores to the server."""

import asyncio
import json
from collections.abc import Sequence

from aiohttp import web

TEAM, CHANNEL, THREAD_TS = "T1", "C1", "1700000000.000000"
LINK = f"https://example.slack.invalid/archives/{CHANNEL}/p{THREAD_TS.replace('.', '')}"
RESPONSE, FLOOD_RESPONSE = "respond", "respond-to-flood"

_PAGE = 1_000
_ANSWERS: dict[str, dict[str, object]] = {
    "auth.test": {"team_id": TEAM, "user_id": "UBOT", "bot_id": "B1"},
    "conversations.members": {"members": [f"U{n}" for n in range(200)]},
    "users.info": {"user": {"name": "someone"}},
}


def reply(number: int, text: str = "") -> dict[str, str]:
    ts = f"{1_700_000_000 + number}.000000"
    return {"ts": ts, "thread_ts": THREAD_TS, "user": "U9", "text": text}


class MinimalSlack:
    """Counts answers. One is good if it holds `expected`; with none expected, a bare ack is."""

    def __init__(self, expected: str = "", delay: float = 0) -> None:
        self.expected = expected.encode()
        self.url = ""  # known once it listens
        self.flood_answers = 0
        self.site = web.Application()
        self.site.router.add_route("*", "/api/{method}", self._answer_call)
        self._delay = delay
        self._pages: list[str] = []
        self._surprises: asyncio.Queue[bytes | None] = asyncio.Queue()

    def ways_back(self, respond_to: str) -> dict[str, str]:
        return {"response_url": f"{self.url}/api/{respond_to}", "trigger_id": "1.2.3"}

    def hold_thread(self, replies: Sequence[str]) -> None:
        messages = [reply(n, text) for n, text in enumerate(["The post", *replies])]
        self._pages = []
        for start in range(0, len(messages), _PAGE):
            has_more = start + _PAGE < len(messages)
            page = {"ok": True, "messages": messages[start : start + _PAGE], "has_more": has_more}
            cursor = {"next_cursor": str(len(self._pages) + 1) if has_more else ""}
            self._pages.append(json.dumps(page | {"response_metadata": cursor}))

    def show(self, answer: bytes) -> None:
        self._surprises.put_nowait(None if self.expected in answer else answer)

    async def served(self, requests: int) -> None:
        """Wait for this many answers, and raise if one is not good."""
        for _ in range(requests):
            if surprise := await asyncio.wait_for(self._surprises.get(), 120):
                raise RuntimeError(f"the bot did not say {self.expected!r}: {surprise[:500]!r}")

    def served_so_far(self) -> int:
        """Count the good answers since the last call."""
        return sum(not self._surprises.get_nowait() for _ in range(self._surprises.qsize()))

    async def _answer_call(self, request: web.Request) -> web.Response:
        method, body = request.match_info["method"], await request.read()
        await asyncio.sleep(self._delay)
        if method == "conversations.replies":
            arguments = {**request.query, **await request.post()}
            return web.json_response(text=self._pages[int(str(arguments.get("cursor") or 0))])
        if method == FLOOD_RESPONSE:
            self.flood_answers += 1
        elif method in (RESPONSE, "chat.postEphemeral"):
            self.show(body)
        elif method not in _ANSWERS:
            self.show(f"it called {method}, which this Slack lacks".encode())
        return web.json_response({"ok": True, **_ANSWERS.get(method, {})})
