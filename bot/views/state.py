"""What controls and dialogs carry back, so that any replica can answer any click."""

from typing import Self

from pydantic import BaseModel, ConfigDict

from core.counting.figures import Denominator
from core.counting.labels import Counts, Label
from core.counting.progress import Mark
from core.threads import ThreadRef


class State(BaseModel):
    model_config = ConfigDict(frozen=True)

    def pack(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    @classmethod
    def unpack(cls, packed: str | None) -> Self:
        return cls.model_validate_json(packed or "{}")


class OnThread(State):
    """The workspace is never carried: it comes from the request."""

    thread: tuple[str, str] | None = None

    def ref(self, workspace: str) -> ThreadRef:
        assert self.thread, "this control is only drawn for a thread"
        return ThreadRef(workspace, *self.thread)


def place(ref: ThreadRef) -> tuple[str, str]:
    return ref.channel, ref.ts


class DraftState(State):
    text: str = ""
    classic: bool = False
    last_score: int | None = None


class RatioState(OnThread):
    """A thread, or else typed counts."""

    typed: tuple[int, int, int, int] = (0, 0, 0, 0)
    lead: Denominator = Denominator.ALL

    @property
    def counts(self) -> Counts:
        return Counts(*self.typed)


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
