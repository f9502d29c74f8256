"""Loading the rules again while the bot runs."""

import asyncio
import logging

from bot.runtime.scoring import Scorer
from bot.settings import RuleSettings
from core.errors import InputError

logger = logging.getLogger(__name__)


async def keep_reloading(scorer: Scorer, asked: asyncio.Event) -> None:
    while await asked.wait():
        asked.clear()
        try:
            await asyncio.to_thread(reload, scorer)
        except InputError as error:
            logger.warning("kept the old rules: %s", error)
        except Exception:
            logger.exception("kept the old rules")


def reload(scorer: Scorer) -> None:
    pack = RuleSettings.read().load_rules(warn=logger.warning)
    if pack.fallback and scorer.own.uses_model:
        raise InputError("they have the model, and the new ones would not.")
    scorer.use(pack)
    logger.info("reloaded rules=%s count=%d", pack.name, len(pack.rules))
