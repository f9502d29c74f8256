"""What a ratio card's controls carry."""

from typing import Any, Self

from bot.slack.ids import Action, BlockId
from bot.views.state import CarriedState, OnThread
from core.counting.figures import Denominator
from core.counting.labels import Counts
from core.threads import ThreadRef


class RatioState(OnThread):
    """A thread, or else typed counts."""

    typed: tuple[int, int, int, int] = (0, 0, 0, 0)
    lead: Denominator = Denominator.ALL

    @property
    def counts(self) -> Counts:
        return Counts(*self.typed)

    @classmethod
    def of_card(cls, action: dict[str, Any], inputs: dict[str, Any]) -> Self:
        """Read the state from the radio pair first: it can change before the card is redrawn."""
        radio = inputs.get(BlockId.DENOMINATOR, {}).get(Action.SET_DENOMINATOR, {})
        return cls.unpack((radio.get("selected_option") or action)["value"])


class ReportState(CarriedState):
    """A report's threads, the month that was asked for, and how many threads did not fit."""

    threads: tuple[tuple[str, str], ...]
    period: str = ""
    left_out: int = 0

    def refs(self, workspace: str) -> list[ThreadRef]:
        return [ThreadRef(workspace, *thread) for thread in self.threads]
