"""What a rule is. These models are also the format of a rule file."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from core.tone.structures import STRUCTURES

Weight = Annotated[int, Field(ge=0, le=100, strict=True)]


class Rule(BaseModel):
    """Fires on phrases and patterns, on a named structure, or on a trained head's reading."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str
    name: str
    weight: Weight
    why: str = "Your team has listed this wording as one that can read badly."
    instead: str = "Say what you need in plain words."

    phrases: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    alone_weight: Weight | None = None
    only_alone: bool = False

    structure: str | None = None
    words: tuple[str, ...] = ()

    head: Path | None = None

    needs: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()

    examples: tuple[str, ...] = ()
    near_misses: tuple[str, ...] = ()

    @field_validator("structure")
    @classmethod
    def _is_known(cls, structure: str) -> str:
        if structure not in STRUCTURES:
            raise ValueError(f"there is no structure named {structure}")
        return structure

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        kinds = [self.phrases or self.patterns, self.structure, self.head]
        if sum(map(bool, kinds)) > 1:
            raise ValueError("phrases, a structure and a head cannot share a rule")
        if not any(kinds):
            raise ValueError("it has no phrases to look for")
        return self


class RuleFile(BaseModel):
    """Its rules may be partial: they are checked once laid over the pack that it extends."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    name: str | None = None
    extends: str = "workplace"
    standalone: bool = False
    as_given: bool | None = None
    mute: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    lists: dict[str, tuple[str, ...]] = {}
    rules: dict[str, dict[str, Any]] = {}
