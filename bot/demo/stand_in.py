"""A mock Slack server: the Web API, response URLs, uploads and Socket Mode."""

import asyncio
import json
import secrets
import time
from dataclasses import dataclass

from aiohttp import web

from bot.demo.block_limits import check_message
from bot.demo.web_api import WebApi
from bot.demo.workspace import Json, MockWorkspace, RefusedError, new_id

ACK_SECONDS = 3
ACK_BYTES = 20_480  # Socket Mode drops a longer one


@dataclass
class _ResponseUrl:
    user: str
    channel: str
    source_ts: str | None
    expires: float
    uses_left: int = 5


class StandIn:
    """The mock server. It delivers payloads to the bot, and answers its calls."""

    def __init__(self, workspace: MockWorkspace) -> None:
        self.workspace = workspace
        self.api = WebApi(workspace, lambda file_id: f"{self.url}/upload/{file_id}")
        self.url = ""  # known once it listens
        # Slack did in 2024 (slackapi/bolt-js#2266), and may still. Tests try it both ways.
        self.refuses_prefilled_mentions = True
        self.bot_token = f"xoxb-{secrets.token_hex(16)}"
        self.app_token = f"xapp-{secrets.token_hex(16)}"
        self.response_urls: dict[str, _ResponseUrl] = {}
        self.sockets: list[web.WebSocketResponse] = []
        self._tickets: set[str] = set()
        self._acks: dict[str, asyncio.Future[Json]] = {}
        self.site = web.Application(client_max_size=64 * 2**20)
        self.site.add_routes(
            [
                web.route("*", "/api/{method}", self.answer_call),
                web.post("/respond/{id}", self.answer_response),
                web.post("/upload/{id}", self._upload),
                web.get("/socket/{ticket}", self._socket),
            ]
        )

    def new_response_url(self, user: str, channel: str, source_ts: str | None = None) -> str:
        id_ = new_id("")
        self.response_urls[id_] = _ResponseUrl(user, channel, source_ts, time.monotonic() + 30 * 60)
        return f"{self.url}/respond/{id_}"

    async def deliver(self, kind: str, payload: Json) -> Json:
        """Send the bot an envelope over its websocket, and return the body of its ack."""
        if not self.sockets:
            raise ConnectionError("the bot is not connected")
        envelope_id = new_id("")
        self._acks[envelope_id] = asyncio.get_running_loop().create_future()
        try:
            envelope = {"envelope_id": envelope_id, "type": kind, "payload": payload}
            await self.sockets[-1].send_json(envelope | {"accepts_response_payload": True})
            return await asyncio.wait_for(self._acks[envelope_id], ACK_SECONDS)
        finally:
            del self._acks[envelope_id]

    async def answer_call(self, request: web.Request) -> web.Response:
        try:
            answer = {"ok": True} | self.call(
                request.match_info["method"],
                request.headers.get("Authorization", "").removeprefix("Bearer "),
                await _arguments(request),
            )
        except RefusedError as refusal:
            answer = {"ok": False, "error": str(refusal)}
        return web.json_response(answer, headers={"x-oauth-scopes": ",".join(self.api.scopes)})

    def call(self, method: str, token: str, arguments: Json) -> Json:
        opens_socket = method == "apps.connections.open"
        if token != (self.app_token if opens_socket else self.bot_token):
            raise RefusedError("invalid_auth")
        if not opens_socket:
            return self.api.call(method, arguments)
        self._tickets.add(ticket := new_id(""))
        return {"url": f"{self.url.replace('http', 'ws', 1)}/socket/{ticket}"}

    async def answer_response(self, request: web.Request) -> web.Response:
        url = self.response_urls.get(request.match_info["id"])
        if not url or not url.uses_left or time.monotonic() > url.expires:
            return web.Response(status=404, text="expired_url")
        url.uses_left -= 1
        try:
            self.show_response(url.user, url.channel, await request.json(), url.source_ts)
        except RefusedError as refusal:
            return web.Response(status=400, text=str(refusal))
        return web.Response(text="ok")

    def show_response(
        self, user: str, channel: str, message: Json, source_ts: str | None = None
    ) -> None:
        check_message(message)
        if message.get("response_type") == "in_channel":
            raise RefusedError("in_channel")  # Slack would show the typed command to everyone
        replacing = source_ts if message.get("replace_original", True) else None
        # A new answer goes to the channel, whatever its `thread_ts`.
        self.workspace.whisper(user, channel, message | {"thread_ts": None}, replacing)

    async def _upload(self, request: web.Request) -> web.Response:
        self.workspace.files[request.match_info["id"]] = await request.read()
        return web.Response(text="OK")

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        if request.match_info["ticket"] not in self._tickets:
            raise web.HTTPForbidden
        self._tickets.remove(request.match_info["ticket"])
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.sockets.append(socket)
        try:
            await socket.send_json({"type": "hello"})
            async for frame in socket:
                fits = frame.type is web.WSMsgType.TEXT and len(frame.data.encode()) <= ACK_BYTES
                ack = frame.json() if fits else {}
                if (waiting := self._acks.get(ack.get("envelope_id", ""))) and not waiting.done():
                    waiting.set_result(ack.get("payload") or {})
        finally:
            self.sockets.remove(socket)
        return socket


async def _arguments(request: web.Request) -> Json:
    if request.content_type == "application/json":
        return dict(await request.json())
    arguments: Json = {**request.query, **await request.post()}
    return {
        k: json.loads(v) if k in ("files", "blocks", "view") else v for k, v in arguments.items()
    }
