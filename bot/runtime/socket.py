"""The way in over Socket Mode. Nothing else leans on the SDK's socket client."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.socket_mode.request import SocketModeRequest

from bot.runtime.tasks import GRACE_SECONDS, Tasks, alongside
from bot.slack.client import Slack

logger = logging.getLogger(__name__)

_PING_SECONDS = 2


class SocketMode:
    def __init__(self, app: AsyncApp, app_token: str | None, slack: Slack, tasks: Tasks) -> None:
        self._handler = AsyncSocketModeHandler(app, app_token, ping_interval=_PING_SECONDS)
        self._client = self._handler.client
        self._client.proxy = slack.client.proxy
        self._slack = slack
        self._tasks = tasks

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        try:
            self._client.wss_uri = await self._slack.socket_url()
            self._client.socket_mode_request_listeners = [self._take]
            with alongside(self._drop_used_urls()):
                await self._client.connect()
                logger.info("ready in Socket Mode")
                yield
        finally:
            self._client.socket_mode_request_listeners = []
            await self._tasks.finish(GRACE_SECONDS)
            await self._client.close()

    async def _take(self, _: object, envelope: SocketModeRequest) -> None:
        self._tasks.start(self._handler.handle(self._client, envelope))

    async def _drop_used_urls(self) -> None:
        # A socket URL works once, and after a failed connection the SDK would retry it for ever.
        while True:
            await asyncio.sleep(_PING_SECONDS)
            self._client.wss_uri = None
