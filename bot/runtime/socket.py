"""The way in over Socket Mode. Nothing else leans on the SDK's socket client."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
from slack_bolt.adapter.socket_mode.async_internals import run_async_bolt_app, send_async_response
from slack_bolt.async_app import AsyncApp
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from yarl import URL

from bot.runtime.tasks import GRACE_SECONDS, Tasks, alongside
from bot.slack.client import Slack
from core.errors import ToneCheckError

logger = logging.getLogger(__name__)

_PING_SECONDS = 10  # Bolt's. With less, a short stall forces a reconnection
_OPEN_SECONDS = 10
_LOOK_SECONDS = 0.5
_RETRY_SECONDS = 3


class SocketError(ToneCheckError):
    """The websocket is down, or cannot be opened."""


class SocketMode(SocketModeClient):
    """The SDK's client retries for ever, without a word, and with a URL that works only once.

    This one makes each attempt itself, and says why it failed.
    """

    def __init__(self, slack: Slack) -> None:
        sdk_log = logging.Logger("slack_sdk.socket_mode", logging.ERROR)
        sdk_log.parent = logging.getLogger("slack_sdk")
        sdk_log.addFilter(self._overhear)
        super().__init__("", sdk_log, slack.client, ping_interval=_PING_SECONDS)
        self.proxy = slack.client.proxy
        self._slack = slack
        self._attempt = asyncio.timeout(None)
        self._failure: BaseException | None = None
        self._said: str | None = None

    @asynccontextmanager
    async def serving(self, app: AsyncApp, tasks: Tasks) -> AsyncIterator[None]:
        """A refused token ends the start. A blocked websocket is tried until it opens."""

        async def answer(envelope: SocketModeRequest) -> None:
            await send_async_response(self, envelope, await run_async_bolt_app(app, envelope), 0)

        async def take(_: object, envelope: SocketModeRequest) -> None:
            tasks.start(answer(envelope))

        self.socket_mode_request_listeners = [take]
        await self._open_and_say(bearing=SocketError)
        with alongside(self._stay_open()):
            try:
                yield
            finally:
                self.socket_mode_request_listeners = []
                await tasks.finish(GRACE_SECONDS)

    async def aclose(self) -> None:
        await self.close()  # type: ignore[no-untyped-call]

    async def open(self) -> None:
        async with self.connect_operation_lock:
            self.wss_uri = url = await self._slack.socket_url()
            self._failure = self.last_ping_pong_time = None
            try:
                async with asyncio.timeout(_OPEN_SECONDS) as self._attempt:
                    await self.connect()  # type: ignore[no-untyped-call]
            except TimeoutError:
                raise SocketError(
                    f"Slack's API answers, but the websocket to {URL(url).host} "
                    f"{_in_words(self._failure)}. Have the proxy or firewall allow websockets "
                    "to that host, or use HTTP mode."
                ) from None

    def is_up(self) -> bool:
        """The SDK marks a socket stale when its pings go unanswered."""
        return bool(self.current_session and not self.current_session.closed and not self.stale)

    async def require_up(self) -> None:
        if not self.is_up():
            raise SocketError("The websocket to Slack is down.")

    async def connect_to_new_endpoint(self, force: bool = False) -> None:
        """Forced when Slack asks for a new connection. `_stay_open` makes it."""
        self.stale |= force

    async def _stay_open(self) -> None:
        while True:
            await asyncio.sleep(_RETRY_SECONDS if self._said else _LOOK_SECONDS)
            if not self.is_up():
                await self._open_and_say(bearing=Exception)

    async def _open_and_say(self, bearing: type[Exception]) -> None:
        """A failure of the kind that it is `bearing` is logged, once, and not raised."""
        try:
            await self.open()
        except bearing as error:
            if str(error) != self._said:
                logger.warning("%s Trying again every %d seconds.", error, _RETRY_SECONDS)
            self._said = str(error)
        else:
            logger.info("ready in Socket Mode")
            self._said = None

    def _overhear(self, record: logging.LogRecord) -> bool:
        """The SDK tells of a failed attempt only in its log. End the attempt there."""
        if record.funcName != "connect" or self._attempt.expired():
            return True
        if record.exc_info and str(record.msg).startswith("Failed to connect"):
            self._failure = record.exc_info[1]
            self._attempt.reschedule(0)
        return False


def _in_words(failure: BaseException | None) -> str:
    match failure:
        case aiohttp.ClientResponseError(status=status):
            return f"was refused with HTTP {status}"
        case aiohttp.ClientSSLError():
            return "has a certificate that this machine does not trust"
        case None:
            return f"did not open in {_OPEN_SECONDS} seconds"
    return "was cut off or could not be reached"
