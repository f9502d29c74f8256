"""Waiting for signals, and making sure that a shutdown ends."""

import asyncio
import logging
import os
import signal
from threading import Timer

logger = logging.getLogger(__name__)

_EXIT_SECONDS = 24  # orchestrators commonly allow 30


def event_on(*names: str) -> asyncio.Event:
    """Return an event that any of the named signals sets. Those the platform lacks are skipped."""
    event, loop = asyncio.Event(), asyncio.get_running_loop()
    for each in signal.Signals:
        if each.name in names:
            signal.signal(each, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(event.set))
    return event


async def until_stopped() -> None:
    await event_on("SIGINT", "SIGTERM").wait()


def exit_soon() -> None:
    """Start a timer that ends the process if the shutdown hangs, as on a frozen database."""

    def give_up() -> None:
        logger.warning("still not stopped after %d seconds: exiting now", _EXIT_SECONDS)
        os._exit(1)

    timer = Timer(_EXIT_SECONDS, give_up)
    timer.daemon = True
    timer.start()
