"""Receiving Slack's requests over a Socket Mode websocket.

The SDK's own client retries for ever with a URL that works only once, and reports a failure only
in its log. So the websocket is aiohttp's, and the SDK reads and writes the envelopes.
"""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import aiohttp
from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.response import SocketModeResponse
from yarl import URL

from bot.runtime.tasks import GRACE_SECONDS, Tasks, alongside
from bot.slack.client import Slack
from core.errors import ToneCheckError

logger = logging.getLogger(__name__)

_PING_SECONDS = 10  # Bolt's default. With less, a short stall forces a reconnection
_OPEN_SECONDS = 10
_CLOSE_SECONDS = 1
_REOPEN_SECONDS = 0.25
_RETRY_SECONDS = 3
_ACK_SECONDS = 3  # Slack's deadline


class SocketError(ToneCheckError):
    """The websocket is down, or cannot be opened."""


class SocketMode:
    """A websocket to Slack that reconnects when it drops, and logs why if it cannot."""

    def __init__(self, slack: Slack) -> None:
        self._slack = slack
        self._session = aiohttp.ClientSession()
        self._socket: aiohttp.ClientWebSocketResponse | None = None
        self._up = asyncio.Event()
        self._last_failure: str | None = None

    @asynccontextmanager
    async def serving(self, app: AsyncApp, tasks: Tasks) -> AsyncIterator[None]:
        """Pass requests to `app`. A refused token raises, but a blocked websocket is retried."""
        is_stopping = False

        def take(envelope: SocketModeRequest) -> None:
            if not is_stopping:
                tasks.start(self._answer(app, envelope))

        await self._try_to_open(tolerate=SocketError)
        with alongside(self._keep_receiving(take)):
            try:
                yield
            finally:
                is_stopping = True
                await tasks.finish(GRACE_SECONDS)

    async def open(self) -> None:
        """Make one attempt to connect."""
        url = await self._slack.socket_url()
        try:
            async with asyncio.timeout(_OPEN_SECONDS):
                self._socket = await self._session.ws_connect(
                    url,
                    heartbeat=_PING_SECONDS,
                    proxy=self._slack.client.proxy,
                    timeout=aiohttp.ClientWSTimeout(ws_close=_CLOSE_SECONDS),
                )
        except (aiohttp.ClientError, TimeoutError) as error:
            raise SocketError(
                f"Slack's API answers, but the websocket to {URL(url).host} {_describe(error)}. "
                "Have the proxy or firewall allow websockets to that host, or use HTTP mode."
            ) from None
        self._up.set()

    def is_up(self) -> bool:
        return self._up.is_set()

    async def require_up(self) -> None:
        if not self.is_up():
            raise SocketError("The websocket to Slack is down.")

    async def aclose(self) -> None:
        await self._disconnect()
        await self._session.close()

    async def _keep_receiving(self, take: Callable[[SocketModeRequest], None]) -> None:
        while True:
            try:
                await self._receive(take)
            except Exception:
                logger.exception("could not read the websocket: reconnecting")
            await self._disconnect()  # first, because Slack allows an app only ten
            await asyncio.sleep(_RETRY_SECONDS if self._last_failure else _REOPEN_SECONDS)
            await self._try_to_open(tolerate=Exception)

    async def _receive(self, take: Callable[[SocketModeRequest], None]) -> None:
        """Read until the websocket closes, misses a ping, or Slack asks for a new one."""
        if self._socket is None:
            return
        async for frame in self._socket:
            if frame.type is not aiohttp.WSMsgType.TEXT or not frame.data.startswith("{"):
                continue
            message = frame.json()
            if message.get("type") == "disconnect":
                return
            if envelope := SocketModeRequest.from_dict(message):
                take(envelope)

    async def _answer(self, app: AsyncApp, envelope: SocketModeRequest) -> None:
        answer = await app.async_dispatch(
            AsyncBoltRequest(mode="socket_mode", body=envelope.payload)
        )
        if answer.status != 200:
            return  # without an ack, Slack sends an event again
        ack = SocketModeResponse(envelope.envelope_id, json.loads(answer.body or "null"))
        try:
            async with asyncio.timeout(_ACK_SECONDS):
                await self._up.wait()  # it may be reconnecting
            if self._socket:
                await self._socket.send_json(ack.to_dict())
        except (ConnectionError, TimeoutError):
            logger.warning("lost an ack: the websocket is down")

    async def _try_to_open(self, tolerate: type[Exception]) -> None:
        """Connect. An error of the tolerated kind is logged instead, unless it is a repeat."""
        try:
            await self.open()
        except tolerate as error:
            if str(error) != self._last_failure:
                logger.warning("%s Trying again every %d seconds.", error, _RETRY_SECONDS)
            self._last_failure = str(error)
        else:
            logger.info("ready in Socket Mode")
            self._last_failure = None

    async def _disconnect(self) -> None:
        self._up.clear()
        socket, self._socket = self._socket, None
        if socket:
            await socket.close()


def _describe(failure: Exception) -> str:
    match failure:
        case aiohttp.ClientResponseError(status=status):
            return f"was refused with HTTP {status}"
        case aiohttp.ClientSSLError():
            return "has a certificate that this machine does not trust"
        case TimeoutError():
            return f"did not open in {_OPEN_SECONDS} seconds"
    return "was cut off or could not be reached"
