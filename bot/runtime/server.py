"""Listening on a port, and waiting to be told to stop."""

import asyncio
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from aiohttp import web

from core.errors import InputError


async def until_stopped() -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: loop.call_soon_threadsafe(stop.set))
    await stop.wait()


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


async def serve(settings: Any) -> None:
    from bot import app

    await app.serve(settings)
