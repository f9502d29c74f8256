"""Deleting what has been kept for long enough."""

import asyncio
import logging
from datetime import UTC, datetime, timedelta

from core.errors import StorageError
from core.storage.store import Store

logger = logging.getLogger(__name__)

_EXPIRE_EVERY_SECONDS = 3600


async def keep_expiring(store: Store, retention: timedelta) -> None:
    while True:
        try:
            logger.info("expired labels=%d", await store.expire(datetime.now(UTC) - retention))
        except StorageError:
            logger.exception("could not expire old labels")
        await asyncio.sleep(_EXPIRE_EVERY_SECONDS)
