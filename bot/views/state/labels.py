"""What the controls for labelling carry. Aliases read buttons that release 0.1 drew."""

from datetime import UTC, datetime
from typing import Annotated, Any, Self

from pydantic import AliasChoices, AliasPath, BeforeValidator, Field, PlainSerializer

from bot.views.state import CarriedState, OnThread
from core.counting.ratings import Change, Rating

_UNDO_DEPTH = 20  # as many changes as a dialog's metadata holds


def _from_step(change: Any) -> Any:
    """Read a change as release 0.1 carried it, with no version and no date."""
    if not isinstance(change, dict):
        return change
    replaced = change.get("replaced") and [*change["replaced"], datetime.now(UTC)]
    return change["reply"], change["given"][0], 0, replaced


def _shortened(change: Change) -> tuple[Any, ...]:
    """Leave out the fields of the replaced rating that Undo can do without, to save room."""
    needed = Rating._fields.index("reason_id") + 1
    return *change[:3], change.replaced and change.replaced[:needed]


CarriedChange = Annotated[Change, BeforeValidator(_from_step), PlainSerializer(_shortened)]


class UndoState(OnThread):
    """`opening` is the start of the reply, for a card to name it by."""

    opening: str = ""
    change: CarriedChange | None = Field(None, validation_alias=AliasChoices("change", "step"))


class ReplyState(OnThread):
    """The reply that a button labels or goes to, so a late click still reaches the right one."""

    reply: str | None = Field(
        None, validation_alias=AliasChoices("reply", AliasPath("step", "reply"))
    )
    edited_ts: str | None = Field(
        None, validation_alias=AliasChoices("edited_ts", AliasPath("step", "given", 1))
    )
    sampling_up_to: str | None = None  # in a sample: the newest reply that the dialog knew of


class SharingState(OnThread):
    share: bool


class ForgetState(OnThread):
    """The labels that the rater was asked about. On a card from 0.1, all that 0.1 stored."""

    labels: int | None = None
    version: int = 0

    def covers(self, labels: int, version: int) -> bool:
        return version <= self.version and (self.labels is None or labels <= self.labels)


class TriageState(CarriedState):
    """The labelling dialog's metadata: the changes that Undo can take back, and its order."""

    history: tuple[CarriedChange, ...] = ()
    shuffled: bool = False  # go in the sample's order, if the rater has a sample
    starts_sample: bool = False  # go in that order even before their first label in it

    def after(self, change: Change) -> Self:
        return self.model_copy(update={"history": (*self.history, change)[-_UNDO_DEPTH:]})

    def without(self, change: Change) -> Self:
        rest = tuple(each for each in self.history if each[:3] != change[:3])
        return self.model_copy(update={"history": rest})
