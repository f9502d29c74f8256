"""Being told to stop, or to load the rules again."""

import asyncio
import logging
import os
import signal
from threading import Timer

logger = logging.getLogger(__name__)

_EXIT_SECONDS = 24  # orchestrators commonly allow 30


def event_on(*names: str) -> asyncio.Event:
    """Set by any of these signals that the platform has."""
    event, loop = asyncio.Event(), asyncio.get_running_loop()
    for each in signal.Signals:
        if each.name in names:
            signal.signal(each, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(event.set))
    return event


def exit_soon() -> None:
    """Whatever hangs from here on, such as a thread that waits on a frozen database."""

    def give_up() -> None:
        logger.warning("still not stopped after %d seconds: exiting now", _EXIT_SECONDS)
        os._exit(1)

    timer = Timer(_EXIT_SECONDS, give_up)
    timer.daemon = True
    timer.start()
