"""Serving an aiohttp site on a port."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from core.errors import InputError


@asynccontextmanager
async def listening(
    site: web.Application, host: str, port: int, setting: str = "PORT"
) -> AsyncIterator[int]:
    """Serve a site and yield its port. If that is taken, the error says to change `setting`."""
    runner = web.AppRunner(site, access_log=None, shutdown_timeout=3)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, backlog=1024).start()
        except OSError:
            raise InputError(
                f"Cannot listen on {host} port {port}: "
                f"stop what uses it, or change HOST or {setting}."
            ) from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
