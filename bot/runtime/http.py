"""Receiving Slack's requests over signed HTTP."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.async_app import AsyncApp

from bot.runtime.monitor import Health
from bot.runtime.server import listening
from bot.runtime.tasks import GRACE_SECONDS, Tasks
from bot.settings import Settings
from bot.slack.manifest import EVENTS_PATH

logger = logging.getLogger(__name__)


@asynccontextmanager
async def over_http(
    app: AsyncApp, health: Health, tasks: Tasks, settings: Settings
) -> AsyncIterator[None]:
    """Pass requests to `app`. On leaving, stop listening and wait for the unfinished ones."""

    async def events(request: web.Request) -> web.Response:
        # Bolt raises on a malformed timestamp or body, before it has checked the signature.
        if not request.headers.get("X-Slack-Request-Timestamp", "0").isdecimal():
            return web.Response(status=401)
        try:
            parsed = await to_bolt_request(request)
        except (ValueError, TypeError, AttributeError):
            return web.Response(status=400)
        return await to_aiohttp_response(await app.async_dispatch(parsed))

    site = web.Application(client_max_size=4 * 2**20)
    site.add_routes([web.post(EVENTS_PATH, events), web.get("/healthz", health.answer)])
    try:
        async with listening(site, settings.host, settings.port) as port:
            logger.info("ready on http://%s:%d%s", settings.host, port, EVENTS_PATH)
            yield
    finally:
        await tasks.finish(GRACE_SECONDS)
