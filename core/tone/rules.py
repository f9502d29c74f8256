"""What a rule is. These models are also the format of a rule file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

from core.errors import InputError

Weight = Annotated[int, Field(ge=0, le=100, strict=True)]
FixAction = Literal[
    "delete", "delete-aside", "delete-opening", "replace", "lower-case", "plain-ending"
]


class _TomlTable(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Kind(_TomlTable):
    """What a card says of one kind of sharpness that a model can name."""

    name: str
    """The signal's title."""
    why: str
    """Why this kind may read badly."""
    instead: str
    """Advice on what to write in its place."""
    fair: str
    """An example of a fair wording, general enough for any sentence of this kind."""


class FixRule(_TomlTable):
    """An edit to the words that fired, or to a `pattern` that overlaps them."""

    action: FixAction
    """What to do to the words. With a `replacement`, it can be left out."""
    replacement: str = Field("", max_length=200)
    """The words to put in their place."""
    pattern: str = ""
    """The words to edit, which must overlap the match. If left out, the match itself."""
    within: str = ""
    """A pattern that the edited words must lie inside."""
    before: str = ""
    """An example text, which `tonecheck rules --test` runs."""
    after: str = ""
    """What the fix must make of `before`."""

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


class RuleKeys(_TomlTable):
    """Every key that a rule can have. It fires on phrases, a structure or a head, never on two."""

    id: str
    """The name of the rule's table in its file, as in [rules.my-rule]."""
    name: str
    """The signal's title on a card."""
    weight: Weight
    """What the rule adds to the score, once however often it fires. 0 switches it off."""
    why: str = "Your team has listed this wording as one that can read badly."
    """Why the wording may read badly."""
    instead: str = "Say what you need in plain words."
    """Advice on what to write in its place."""
    fair: str = ""
    """An example of a fair wording, for when there is no fix and no closer example."""
    fixes: tuple[FixRule, ...] = ()
    """Edits to offer. The first that fits is used."""

    phrases: tuple[str, ...] = ()
    """Plain phrases to fire on. Their letter case and punctuation are ignored."""
    patterns: tuple[str, ...] = ()
    """Phrases with choices in them, in the language of `core.tone.patterns`."""
    alone_weight: Weight | None = None
    """The weight when the match is the whole message."""
    only_alone: bool = False
    """Whether the rule fires only when the match is the whole message."""

    structure: str | None = None
    """The name of a test of the message's shape, to fire on in place of phrases."""
    words: tuple[str, ...] = ()
    """The words that the structure works with. Each structure says what it does with them."""

    head: Path | None = None
    """A trained model's file, to fire on in place of phrases. It is relative to the rule file."""

    needs: tuple[str, ...] = ()
    """Patterns of which one must be in the same sentence as the match."""
    unless: tuple[str, ...] = ()
    """Patterns of which none may be in the same sentence as the match."""
    except_in: tuple[str, ...] = ()
    """Patterns that excuse a match which they overlap."""
    softened_by: tuple[str, ...] = ()
    """Patterns that lower the weight to `soft_weight`, wherever in the draft they are."""
    soft_weight: Weight = 0
    """The weight when the rule is softened."""

    examples: tuple[str, ...] = ()
    """Texts on which the rule must fire, for `tonecheck rules --test`."""
    near_misses: tuple[str, ...] = ()
    """Texts on which it must not fire."""
    softened: tuple[str, ...] = ()
    """Texts on which it must have its soft weight."""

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
    """The trained model's file."""
    sure_weight: Weight | None = None
    """The weight when the model is sure."""
    overrules: tuple[str, ...] = ()
    """The ids of light rules that yield where the model is sure that their sentence is harmless."""
    kinds: dict[str, Kind] = {}
    """The card's wording for each kind of sharpness that the model can name."""


Rule: TypeAlias = PhraseRule | StructureRule | ModelRule


def rule_from(keys: Mapping[str, Any]) -> Rule:
    if "head" in keys:
        return ModelRule.model_validate(keys)
    return (StructureRule if "structure" in keys else PhraseRule).model_validate(keys)


@contextmanager
def errors_in(rule: Rule) -> Iterator[None]:
    """Prefix any `InputError` raised inside with the rule's id."""
    try:
        yield
    except InputError as error:
        raise InputError(f"rule “{rule.id}”: {error}") from None


class RuleFile(_TomlTable):
    """One TOML file. Its rules may be partial, and are validated once merged with their base."""

    format: Literal[1] = 1
    """The version of this file format."""
    name: str | None = None
    """The pack's name on a card. If left out, the file's name."""
    extends: str = "workplace"
    """The pack or file that this one builds on."""
    standalone: bool = False
    """Whether to build on nothing, whatever `extends` says."""
    include: tuple[str, ...] = ()
    """Other files whose rules and lists are part of this one."""
    as_given: bool | None = None
    """Whether to take polarity on the raw text and skip the language check, as `classic` does."""
    mute: tuple[str, ...] = ()
    """The ids or names of rules to switch off."""
    allow: tuple[str, ...] = ()
    """Phrases that no rule may fire on."""
    lists: dict[str, tuple[str, ...]] = {}
    """Named lists of words, which patterns use as {name}."""
    rules: dict[str, dict[str, Any]] = {}
    """New rules and changes to inherited ones, by id."""
