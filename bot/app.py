"""The one place that wires the store, the rules and the listeners into Bolt."""

import asyncio
import gc
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from datetime import timedelta

from bot.dispatch.router import Router
from bot.listeners import (
    agreement,
    draft,
    export,
    forget,
    home,
    labels,
    mood,
    ratio,
    summary,
    tone,
    triage,
    uninstall,
)
from bot.runtime.bolt import bolt_app
from bot.runtime.http import over_http
from bot.runtime.retention import keep_expiring
from bot.runtime.scoring import Scorer
from bot.runtime.server import until_stopped
from bot.runtime.socket import SocketMode
from bot.runtime.tasks import alongside
from bot.services import Services
from bot.settings import Settings
from bot.slack.client import connect
from bot.slack.workspace import Install
from core.storage.database import Database
from core.storage.store import Store

logger = logging.getLogger(__name__)

# Bolt tries listeners in order, so the busiest come first.
LISTENERS = (
    tone,
    labels,
    mood,
    draft,
    triage,
    ratio,
    summary,
    export,
    agreement,
    forget,
    home,
    uninstall,
)


async def serve(settings: Settings) -> None:
    async with running(settings):
        gc.freeze()  # what start-up loaded stays for good, so the collector need not walk it
        await until_stopped()
        logger.info("stopping, after the work in hand")


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[Services]:
    """Everything that can be wrong is found here, before the first request."""
    settings.require_slack()
    commands = settings.commands
    async with AsyncExitStack() as stack:
        scorer = stack.enter_context(closing(Scorer(settings.load_rules(warn=logger.warning))))
        database = stack.enter_context(closing(Database(settings.database_url)))
        await asyncio.to_thread(database.migrate)
        slack = await stack.enter_async_context(connect(settings))
        install = Install(slack, await slack.identify())
        services = Services(Store(database), scorer, commands, settings.tonecheck_features)
        if days := settings.tonecheck_retention_days:
            stack.enter_context(alongside(keep_expiring(services.store, timedelta(days))))
        app = bolt_app(slack.client.base_url, settings.slack_signing_secret)
        router = Router(app, install, services)
        for listeners in LISTENERS:
            listeners.register(router.serving(*listeners.FEATURES))
        if settings.uses_http:
            way_in = over_http(app, services.store, services.tasks, settings)
        else:
            way_in = SocketMode(app, settings.slack_app_token, slack, services.tasks).connected()
        await stack.enter_async_context(way_in)
        yield services
