"""What the controls for labelling carry. Aliases read the values that 0.1 drew."""

from datetime import UTC, datetime
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AliasChoices, AliasPath, BeforeValidator, Field

from bot.views.state import OnThread, State
from core.counting.ratings import Change

_UNDO_DEPTH = 20  # as many changes as a dialog's metadata holds


def _from_step(change: Any) -> Any:
    """0.1 carried a step, with no version and no date."""
    if not isinstance(change, dict):
        return change
    replaced = change.get("replaced") and [*change["replaced"], datetime.now(UTC)]
    return change["reply"], change["given"][0], 0, replaced


CarriedChange = Annotated[Change, BeforeValidator(_from_step)]


class Press(NamedTuple):
    """`at` is by Slack's clock, in microseconds."""

    action: str
    at: int | None


class Guarded(State):
    """`pressed` is when this button was pressed, if that press is what redrew it."""

    pressed: int | None = None


class UndoState(OnThread, Guarded):
    """`opening` is the start of the reply, for a card to name it by."""

    opening: str = ""
    change: CarriedChange | None = Field(None, validation_alias=AliasChoices("change", "step"))


class ReplyState(OnThread, Guarded):
    """The reply that a button labels or goes to, as drawn, so a late click is still right."""

    reply: str | None = Field(
        None, validation_alias=AliasChoices("reply", AliasPath("step", "reply"))
    )
    edited_ts: str | None = Field(
        None, validation_alias=AliasChoices("edited_ts", AliasPath("step", "given", 1))
    )


class SharingState(OnThread, Guarded):
    share: bool


class ForgetState(OnThread, Guarded):
    """What the question was about. From 0.1, it is any number of the labels that 0.1 stored."""

    labels: int | None = None
    version: int = 0

    def covers(self, labels: int, version: int) -> bool:
        return version <= self.version and (self.labels is None or labels <= self.labels)


class TriageState(State):
    """`shuffled` says that the dialog goes in the sample's order."""

    history: tuple[CarriedChange, ...] = ()
    shuffled: bool = False

    def after(self, change: Change) -> Self:
        return self.model_copy(update={"history": (*self.history, change)[-_UNDO_DEPTH:]})

    def without(self, change: Change) -> Self:
        rest = tuple(each for each in self.history if each[:3] != change[:3])
        return self.model_copy(update={"history": rest})
