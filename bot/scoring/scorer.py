"""Scoring text for the bot, without blocking the event loop."""

import logging
from collections.abc import Sequence
from functools import partial
from itertools import chain

from bot.scoring.scheduler import Scheduler
from bot.settings import RuleSettings
from core.errors import InputError
from core.mood import MoodResult, read_mood
from core.tone.engine import Pack
from core.tone.loading import load_pack
from core.tone.result import ToneResult

logger = logging.getLogger(__name__)

# Up to this length, the rules cost about as much as receiving the request, so they need no turn.
_QUICK_LENGTH = 300
_TEXTS_PER_STEP = 8  # enough to keep every core busy


class Scorer:
    """Checks texts with the loaded packs. Slow work waits for its `user`'s turn.

    `rules` names a built-in pack, or is None for the install's own rules.
    """

    def __init__(self, own: Pack) -> None:
        self.scheduler = Scheduler()
        self._packs: dict[str | None, Pack] = {"classic": load_pack("classic")}
        self._use(own)

    @property
    def own(self) -> Pack:
        return self._packs[None]

    def reload(self) -> None:
        """Read the install's rules again. Checks that were already sent use the old ones."""
        pack = RuleSettings.read().load_rules(warn=logger.warning)
        if _loses_a_model(self.own, pack):
            raise InputError("their model could not be loaded again.")
        self._use(pack)
        logger.info("reloaded rules=%s count=%d", pack.name, len(pack.rules))

    def is_quick(self, text: str, rules: str | None) -> bool:
        """Whether `check` answers at once, without waiting for a turn."""
        return len(text) <= _QUICK_LENGTH and not self._packs[rules].uses_model

    async def check(self, text: str, rules: str | None, user: str) -> ToneResult:
        if self.is_quick(text, rules):
            return self._packs[rules].check(text)
        [result] = await self.check_many([text], rules, user)
        return result

    async def check_many(
        self, texts: Sequence[str], rules: str | None, user: str
    ) -> list[ToneResult]:
        pack = self._packs[rules]

        def check_from(start: int) -> list[ToneResult]:
            return list(pack.check_many(texts[start : start + _TEXTS_PER_STEP]))

        def count_tokens() -> int:
            return sum(max(pack.token_count(text), _rough_tokens(text)) for text in texts)

        steps = (partial(check_from, start) for start in range(0, len(texts), _TEXTS_PER_STEP))
        return list(chain(*await self.scheduler.run(user, steps, count_tokens)))

    async def mood(self, text: str, user: str) -> MoodResult:
        if len(text) <= _QUICK_LENGTH:
            return read_mood(text)
        [result] = await self.scheduler.run(
            user, [partial(read_mood, text)], partial(_rough_tokens, text)
        )
        return result

    def close(self) -> None:
        self.scheduler.close()

    def _use(self, own: Pack) -> None:
        own.check("Warming up.")  # loads TextBlob now, and not on someone's first command
        self._packs[None] = own


def _loses_a_model(old: Pack, new: Pack) -> bool:
    """Whether `new` fell back to a smaller model than `old` has, or to none."""
    if not (new.fallback and old.uses_model):
        return False
    return not (old.fallback and new.uses_model)


def _rough_tokens(text: str) -> int:
    """What a text counts for when no model reads it."""
    return 10 + len(text) // 4
