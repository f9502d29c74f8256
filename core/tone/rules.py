"""What a rule is. These models are also the format of a rule file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

from core.errors import InputError

Weight = Annotated[int, Field(ge=0, le=100, strict=True)]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Kind(_Table):
    """What a card says of one kind of sharpness that a model can name."""

    name: str
    why: str
    instead: str
    fair: str


class FixRule(_Table):
    """An edit to the words that fired, or to a `pattern` that overlaps them."""

    action: Literal[
        "delete", "delete-aside", "delete-opening", "replace", "lower-case", "plain-ending"
    ]
    replacement: str = Field("", max_length=200)
    pattern: str = ""
    within: str = ""
    before: str = ""
    after: str = ""

    @model_validator(mode="before")
    @classmethod
    def _infer_action(cls, keys: Any) -> Any:
        if isinstance(keys, dict) and "replacement" in keys:
            return {"action": "replace" if keys["replacement"] else "delete"} | keys
        return keys

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (self.action == "replace") != bool(self.replacement.strip()):
            raise ValueError('it needs either a replacement, or an action such as "delete"')
        if bool(self.before) != bool(self.after):
            raise ValueError("its example needs both a before and an after")
        return self


class RuleKeys(_Table):
    """Every key that a rule can have. Which of them it fires on makes it one kind of `Rule`."""

    id: str
    name: str
    weight: Weight
    why: str = "Your team has listed this wording as one that can read badly."
    instead: str = "Say what you need in plain words."
    fair: str = ""
    fixes: tuple[FixRule, ...] = ()

    phrases: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    alone_weight: Weight | None = None
    only_alone: bool = False

    structure: str | None = None
    words: tuple[str, ...] = ()

    head: Path | None = None

    needs: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    except_in: tuple[str, ...] = ()
    softened_by: tuple[str, ...] = ()
    soft_weight: Weight = 0

    examples: tuple[str, ...] = ()
    near_misses: tuple[str, ...] = ()
    softened: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        kinds = [self.phrases or self.patterns, self.structure, self.head]
        if sum(map(bool, kinds)) > 1:
            raise ValueError("phrases, a structure and a head cannot share a rule")
        if not any(kinds):
            raise ValueError("it has no phrases to look for")
        return self


class PhraseRule(RuleKeys):
    structure: None = None
    head: None = None

    def weight_when(self, alone: bool) -> int:
        if alone:
            return self.weight if self.alone_weight is None else self.alone_weight
        return 0 if self.only_alone else self.weight


class StructureRule(RuleKeys):
    structure: str


class ModelRule(RuleKeys):
    head: Path
    sure_weight: Weight | None = None
    kinds: dict[str, Kind] = {}


Rule: TypeAlias = PhraseRule | StructureRule | ModelRule


def rule_from(keys: Mapping[str, Any]) -> Rule:
    if "head" in keys:
        return ModelRule.model_validate(keys)
    return (StructureRule if "structure" in keys else PhraseRule).model_validate(keys)


@contextmanager
def naming(rule: Rule) -> Iterator[None]:
    """Say which rule a mistake is in."""
    try:
        yield
    except InputError as error:
        raise InputError(f"rule “{rule.id}”: {error}") from None


class RuleFile(_Table):
    """Its rules may be partial: they are checked once laid over the pack that it extends."""

    format: Literal[1] = 1
    name: str | None = None
    extends: str = "workplace"
    standalone: bool = False
    include: tuple[str, ...] = ()
    as_given: bool | None = None
    mute: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    lists: dict[str, tuple[str, ...]] = {}
    rules: dict[str, dict[str, Any]] = {}
