"""The state in buttons' values and dialogs' metadata, which lets any replica answer a click."""

from typing import Self

from pydantic import BaseModel, ConfigDict

from core.threads import ThreadRef


class CarriedState(BaseModel):
    model_config = ConfigDict(frozen=True)

    def pack(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    @classmethod
    def unpack(cls, packed: str | None) -> Self:
        return cls.model_validate_json(packed or "{}")


class OnThread(CarriedState):
    """A thread's channel and timestamp. The workspace always comes from the request."""

    thread: tuple[str, str] | None = None

    def ref(self, workspace: str) -> ThreadRef:
        assert self.thread, "this control is only drawn for a thread"
        return ThreadRef(workspace, *self.thread)


def place(ref: ThreadRef) -> tuple[str, str]:
    return ref.channel, ref.ts
