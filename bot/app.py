"""The one place that wires the store, the rules and the listeners into Bolt."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, closing

from bot.dispatch.outcome import Outcome, Result
from bot.dispatch.router import Router
from bot.listeners import (
    agreement,
    draft,
    export,
    forget,
    home,
    labels,
    menu,
    mood,
    ratio,
    report,
    summary,
    tone,
    triage,
    uninstall,
)
from bot.rewriter.client import Rewriter
from bot.runtime.bolt import bolt_app
from bot.runtime.http import over_http
from bot.runtime.monitor import Health, Metrics, monitoring
from bot.runtime.reloading import keep_reloading
from bot.runtime.retention import expire_once, keep_expiring
from bot.runtime.scoring import Scorer
from bot.runtime.server import until_stopped
from bot.runtime.signals import event_on, exit_soon
from bot.runtime.socket import SocketMode
from bot.runtime.tasks import alongside
from bot.services import Services
from bot.settings import Settings
from bot.slack.client import Slack, connect
from bot.slack.manifest import lacking_scopes
from bot.slack.workspace import Install
from core.errors import InputError
from core.storage.database import Database
from core.storage.store import Store

logger = logging.getLogger(__name__)

# Bolt tries listeners in order, so the busiest come first.
LISTENERS = (
    tone,
    labels,
    mood,
    draft,
    menu,
    triage,
    ratio,
    report,
    summary,
    export,
    agreement,
    forget,
    home,
    uninstall,
)


async def serve(settings: Settings) -> None:
    reload_asked = event_on("SIGHUP")  # first, so that one during the start is not fatal
    async with running(settings) as services:
        with alongside(keep_reloading(services.scorer, reload_asked)):
            await until_stopped()
        exit_soon()
        logger.info("stopping, after the work in hand")


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[Services]:
    """Everything that can be wrong is found here, before the first request."""
    settings.require_slack()
    commands, features = settings.commands, settings.tonecheck_features
    metrics = Metrics(features, Result)
    async with AsyncExitStack() as stack:
        scorer = stack.enter_context(closing(Scorer(settings.load_rules(warn=logger.warning))))
        database = stack.enter_context(closing(Database(settings.database_url)))
        await asyncio.to_thread(database.migrate)
        slack = await stack.enter_async_context(connect(settings, metrics.count_slack_error))
        rewriter = Rewriter.from_settings(settings)
        services = Services(Store(database), scorer, commands, features, rewriter)
        install = await _install(slack, services.store, settings)
        stack.enter_context(alongside(keep_expiring(services.store, settings.retention, slack)))
        app = bolt_app(slack.client.base_url, settings.slack_signing_secret)
        router = Router(app, install, services, _measuring(services, metrics))
        for listeners in LISTENERS:
            listeners.register(router.serving(*listeners.FEATURES))
        if settings.uses_http:
            health = Health(services.store.ping)
            way_in = over_http(app, health, services.tasks, settings)
        else:
            socket = await stack.enter_async_context(aclosing(SocketMode(slack)))
            metrics.watch("socket_connected", "1 while the websocket is up", socket.is_up)
            health = Health(socket.require_up, services.store.ping)
            way_in = socket.serving(app, services.tasks)
        if (port := settings.tonecheck_monitor_port) is not None:
            await stack.enter_async_context(monitoring(health, metrics, settings.host, port))
        await stack.enter_async_context(way_in)
        yield services


async def _install(slack: Slack, store: Store, settings: Settings) -> Install:
    try:
        identity = await slack.identify()
    except InputError:
        await expire_once(store, settings.retention)  # once uninstalled, it gets no further
        raise
    if lack := lacking_scopes(identity.scopes, settings.tonecheck_features):
        logger.warning("The bot's token %s", lack)
    return Install(slack, identity)


def _measuring(services: Services, metrics: Metrics) -> Callable[[Outcome], None]:
    scorer = services.scorer
    metrics.watch("model_loaded", "1 while checks use the model", lambda: scorer.own.uses_model)
    metrics.watch("scoring_tokens", "Tokens waiting or being read", scorer.scheduler.waiting_tokens)
    metrics.watch_queues(
        short_texts=lambda: scorer.scheduler.short.jobs,
        long_texts=lambda: scorer.scheduler.long.jobs,
        database=lambda: services.store.database.waiting,
        requests=services.tasks.count,
    )
    return lambda ended: metrics.count_request(ended.feature, ended.result, ended.ack_seconds)
