"""What the controls for labelling carry."""

from bot.views.state import OnThread, State
from core.counting.labels import Label
from core.counting.progress import Mark


class Step(State):
    """A label for one reply, with all that is needed to take it back."""

    reply: str
    given: Mark
    replaced: Mark | None = None

    @property
    def label(self) -> Label:
        return self.given.label


class StepState(OnThread):
    step: Step


class BackState(OnThread):
    reply: str


class SharingState(OnThread):
    share: bool


class TriageState(State):
    history: tuple[Step, ...] = ()
