"""What the dialog for reasons and its buttons carry."""

from typing import Self, TypeAlias

from bot.views.state import OnThread
from core.counting.labels import Label
from core.counting.ratings import ReasonChange, Rename

Step: TypeAlias = ReasonChange | tuple[Rename, ...]

_UNDO_DEPTH = 20
_ROOM = 1_900  # a button's value holds 2,000 characters, and Undo carries the last step


class ReasonTarget(OnThread):
    """The reply that a button goes to, or gives a reason to, as it was drawn."""

    label: Label | None = None
    reply: str | None = None
    reason_id: str | None = None
    name: str | None = None  # of a reason that is offered from another thread


class ReasonUndo(OnThread):
    step: Step | None = None


class ReasonsState(OnThread):
    """The reply on show, for a typed name to go to, and the steps that Undo can take back."""

    label: Label | None = None
    reply: str | None = None
    history: tuple[Step, ...] = ()

    def after(self, step: Step) -> Self:
        state = self.model_copy(update={"history": (*self.history, step)[-_UNDO_DEPTH:]})
        while len(state.pack()) > _ROOM:
            state = state.model_copy(update={"history": state.history[1:]})
        return state

    def without(self, step: Step) -> Self:
        return self.model_copy(update={"history": tuple(s for s in self.history if s != step)})
