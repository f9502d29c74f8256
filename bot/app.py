"""Starting the bot: its store, rules, listeners and transport, wired into Bolt."""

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
    reasons,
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
from bot.runtime.retention import expire_once, keep_expiring
from bot.runtime.signals import event_on, exit_soon, until_stopped
from bot.runtime.socket import SocketMode
from bot.runtime.tasks import alongside
from bot.scoring.scorer import Scorer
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
    reasons,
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
    """Run the bot until SIGINT or SIGTERM. SIGHUP reloads the rules."""
    reload_asked = event_on("SIGHUP")  # first, so that one during start-up is acted on later
    async with running(settings) as services:
        with alongside(_keep_reloading(services.scorer, reload_asked)):
            await until_stopped()
        exit_soon()
        logger.info("stopping, once the unfinished requests are answered")


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[Services]:
    """Run the bot inside a `with` block. A wrong setting raises before the first request."""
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
            transport = over_http(app, health, services.tasks, settings)
        else:
            socket = await stack.enter_async_context(aclosing(SocketMode(slack)))
            metrics.watch("socket_connected", "1 while the websocket is up", socket.is_up)
            health = Health(socket.require_up, services.store.ping)
            transport = socket.serving(app, services.tasks)
        if (port := settings.tonecheck_monitor_port) is not None:
            await stack.enter_async_context(monitoring(health, metrics, settings.host, port))
        await stack.enter_async_context(transport)
        yield services


async def _keep_reloading(scorer: Scorer, asked: asyncio.Event) -> None:
    while await asked.wait():
        asked.clear()
        try:
            await asyncio.to_thread(scorer.reload)
        except InputError as error:
            logger.warning("kept the old rules: %s", error)
        except Exception:
            logger.exception("kept the old rules")


async def _install(slack: Slack, store: Store, settings: Settings) -> Install:
    try:
        identity = await slack.identify()
    except InputError:
        await expire_once(store, settings.retention)  # an uninstalled bot stops here
        raise
    if lack := lacking_scopes(identity.scopes, settings.tonecheck_features):
        logger.warning("The bot's token %s", lack)
    return Install(slack, identity)


def _measuring(services: Services, metrics: Metrics) -> Callable[[Outcome], None]:
    """Register the gauges, and return the function that counts each finished request."""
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
