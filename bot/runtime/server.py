"""Running the bot: starting up, the two ways in from Slack, and stopping cleanly."""

import asyncio
import gc
import logging
import signal
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from datetime import UTC, datetime, timedelta

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.socket_mode.request import SocketModeRequest

from bot.app import build_app
from bot.dispatch.request import Services
from bot.runtime.scoring import Scorer
from bot.runtime.tasks import Tasks, alongside
from bot.settings import Settings
from bot.slack import client as slack
from bot.slack.manifest import EVENTS_PATH
from bot.slack.threads import Threads
from core.errors import InputError, StorageError
from core.storage.database import Database
from core.storage.store import Store

logger = logging.getLogger(__name__)

_GRACE_SECONDS = 25  # orchestrators commonly allow 30
_PING_SECONDS = 2
_EXPIRE_EVERY_SECONDS = 3600


async def serve(settings: Settings) -> None:
    async with running(settings):
        gc.freeze()  # what start-up loaded stays for good, so the collector need not walk it
        await until_stopped()
        logger.info("stopping, after the work in hand")


async def until_stopped() -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: loop.call_soon_threadsafe(stop.set))
    await stop.wait()


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[Services]:
    """Everything that can be wrong is found here, before the first request."""
    settings.require_slack()
    commands = settings.commands
    async with AsyncExitStack() as stack:
        scorer = stack.enter_context(closing(Scorer(settings.load_rules())))
        database = stack.enter_context(closing(Database(settings.database_url)))
        await asyncio.to_thread(database.migrate)
        client = await stack.enter_async_context(slack.connect(settings))
        bot = Services(
            store=Store(database),
            slack=client,
            threads=Threads(client.client),
            scorer=scorer,
            tasks=Tasks(),
            commands=commands,
            identity=await client.identify(),
        )
        if days := settings.tonecheck_retention_days:
            stack.enter_context(alongside(_keep_expiring(bot.store, timedelta(days))))
        app = build_app(bot, settings.slack_signing_secret)
        way_in = _over_http if settings.uses_http else _over_socket
        await stack.enter_async_context(way_in(app, bot, settings))
        yield bot


@asynccontextmanager
async def listening(site: web.Application, host: str, port: int) -> AsyncIterator[int]:
    """Serve a site, and give the port that it got."""
    runner = web.AppRunner(site, access_log=None, shutdown_timeout=5)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, backlog=1024).start()
        except OSError:
            raise InputError(
                f"Cannot listen on {host} port {port}: stop what uses it, or change HOST or PORT."
            ) from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


@asynccontextmanager
async def _over_http(app: AsyncApp, bot: Services, settings: Settings) -> AsyncIterator[None]:
    async def events(request: web.Request) -> web.Response:
        # Bolt parses a body before it checks the signature, and fails on a stamp that is no number.
        if not request.headers.get("X-Slack-Request-Timestamp", "0").isdecimal():
            return web.Response(status=401)
        try:
            parsed = await to_bolt_request(request)
        except (ValueError, TypeError, AttributeError):
            return web.Response(status=400)
        return await to_aiohttp_response(await app.async_dispatch(parsed))

    async def health(_: web.Request) -> web.Response:
        try:
            await bot.store.ping()
        except StorageError as error:
            return web.Response(status=503, text=str(error))
        return web.Response(text="ok")

    site = web.Application(client_max_size=4 * 2**20)
    site.add_routes([web.post(EVENTS_PATH, events), web.get("/healthz", health)])
    try:
        async with listening(site, settings.host, settings.port) as port:
            logger.info("ready on http://%s:%d%s", settings.host, port, EVENTS_PATH)
            yield
    finally:
        await bot.tasks.finish(_GRACE_SECONDS)


@asynccontextmanager
async def _over_socket(app: AsyncApp, bot: Services, settings: Settings) -> AsyncIterator[None]:
    url = await bot.slack.socket_url()
    handler = AsyncSocketModeHandler(app, settings.slack_app_token, ping_interval=_PING_SECONDS)
    client = handler.client
    client.proxy, client.wss_uri = bot.slack.client.proxy, url

    async def take(_: object, envelope: SocketModeRequest) -> None:
        bot.tasks.start(handler.handle(client, envelope))

    async def drop_used_urls() -> None:
        # A socket URL works once, and after a failed connection the SDK would retry it for ever.
        while True:
            await asyncio.sleep(_PING_SECONDS)
            client.wss_uri = None

    client.socket_mode_request_listeners = [take]
    try:
        with alongside(drop_used_urls()):
            await client.connect()
            logger.info("ready in Socket Mode")
            yield
    finally:
        client.socket_mode_request_listeners = []
        await bot.tasks.finish(_GRACE_SECONDS)
        await client.close()


async def _keep_expiring(store: Store, retention: timedelta) -> None:
    while True:
        try:
            logger.info("expired labels=%d", await store.expire(datetime.now(UTC) - retention))
        except StorageError:
            logger.exception("could not expire old labels")
        await asyncio.sleep(_EXPIRE_EVERY_SECONDS)
