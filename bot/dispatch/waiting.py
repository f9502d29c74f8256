"""Tells a person that a slow answer is on its way."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from bot.dispatch.responder import Responder
from bot.slack.client import SLACK_FAILURES
from bot.views import blocks as b

PATIENCE_SECONDS = 1.5


async def with_notice_if_slow(
    work: Coroutine[Any, Any, b.Card], responder: Responder, notice: b.Card
) -> b.Card:
    """Returns the work's card, after showing `notice` if the work is not done at once."""
    task = asyncio.create_task(work)
    try:
        await asyncio.wait([task], timeout=PATIENCE_SECONDS)
        if not task.done():
            with suppress(*SLACK_FAILURES):  # the card may still get through
                await responder.tell(notice)
        return await task
    finally:
        task.cancel()
