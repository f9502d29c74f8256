"""The health check and the Prometheus metrics. Neither names a person, a channel or a score."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from itertools import product

from aiohttp import web
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.exposition import choose_encoder

from bot.runtime.server import listening
from core.errors import ToneCheckError

logger = logging.getLogger(__name__)

_ACK_BUCKETS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 3)  # Slack gives up at 3


class Health:
    """Answers `/healthz` with 200, or with 503 and the reason if one of the checks raises."""

    def __init__(self, *checks: Callable[[], Awaitable[None]]) -> None:
        self._checks = checks

    async def answer(self, _: web.Request) -> web.Response:
        try:
            for check in self._checks:
                await check()
        except ToneCheckError as error:
            return web.Response(status=503, text=str(error))
        return web.Response(text="ok")


class Metrics:
    """Collects the metrics, and answers `/metrics`."""

    def __init__(self, features: Iterable[str], results: Iterable[str]) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "tonecheck_requests", "Requests from Slack", ["feature", "result"], registry=registry
        )
        self._acks = Histogram(
            "tonecheck_ack_seconds", "Time to the ack", buckets=_ACK_BUCKETS, registry=registry
        )
        self._errors = Counter(
            "tonecheck_slack_errors", "Calls to Slack that failed", ["code"], registry=registry
        )
        self._throttled = Counter(
            "tonecheck_slack_throttled", "Calls that Slack answered with 429", registry=registry
        )
        self._depths = Gauge(
            "tonecheck_queue_depth", "Work that is waiting or running", ["queue"], registry=registry
        )
        for labels in product(features, results):  # start at 0, so a first failure is a rise
            self._requests.labels(*labels)

    def count_request(self, feature: str, result: str, ack_seconds: float | None) -> None:
        self._requests.labels(feature, result).inc()
        if ack_seconds is not None:
            self._acks.observe(ack_seconds)

    def count_slack_error(self, code: str) -> None:
        (self._throttled if code == "ratelimited" else self._errors.labels(code)).inc()

    def watch_queues(self, **depths: Callable[[], int]) -> None:
        for queue, depth in depths.items():
            self._depths.labels(queue).set_function(depth)

    def watch(self, name: str, meaning: str, value: Callable[[], float]) -> None:
        Gauge(f"tonecheck_{name}", meaning, registry=self._registry).set_function(value)

    async def answer(self, request: web.Request) -> web.Response:
        encode, content_type = choose_encoder(request.headers.get("Accept", ""))
        return web.Response(body=encode(self._registry), headers={"Content-Type": content_type})


@asynccontextmanager
async def monitoring(health: Health, metrics: Metrics, host: str, port: int) -> AsyncIterator[None]:
    site = web.Application()
    site.router.add_get("/healthz", health.answer)
    site.router.add_get("/metrics", metrics.answer)
    async with listening(site, host, port, "TONECHECK_MONITOR_PORT") as bound:
        logger.info("monitoring on http://%s:%d/metrics", host, bound)
        yield
