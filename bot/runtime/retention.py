"""Deleting rows that are past their retention, and those of workspaces that removed the app."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from bot.slack.client import Slack
from core.errors import InputError, StorageError
from core.storage.store import Store
from core.storage.traces import empty_log

logger = logging.getLogger(__name__)

# How long a workspace's rows outlive an uninstall. Replacing a token looks like one, and Slack may
# uninstall an app when its installer leaves. Slack's policy allows 14 business days.
GRACE = timedelta(days=7)
_EXPIRE_EVERY_SECONDS = 3600


async def expire_once(store: Store, retention: timedelta | None) -> int:
    """Delete rows past `retention` and workspaces past their grace, and count the labels."""
    now = datetime.now(UTC)
    labels = await store.expire(now - retention) if retention else 0
    for workspace, left_at in (await store.departures()).items():
        if left_at + GRACE <= now:
            gone = await store.forget(workspace=workspace)
            logger.warning("deleted workspace=%s labels=%d", workspace, gone)
            labels += gone
    await empty_log(store.database)  # a long reader may have blocked an earlier attempt
    return labels


async def keep_expiring(store: Store, retention: timedelta | None, slack: Slack) -> None:
    while True:
        try:
            await _stay_if_still_installed(store, slack)
            if labels := await expire_once(store, retention):
                logger.info("expired labels=%d", labels)
        except StorageError:
            logger.exception("could not expire old labels")
        await asyncio.sleep(_EXPIRE_EVERY_SECONDS)


async def _stay_if_still_installed(store: Store, slack: Slack) -> None:
    """Cancel a departure if the token works. Replacing a token also looks like a departure."""
    if await store.departures():
        with suppress(InputError):  # the token does not work
            await store.cancel_departure((await slack.identify()).key)
