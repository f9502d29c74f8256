"""Making a pack from rule files, each laid over the one that it extends."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from core.errors import InputError
from core.tone.draft import keys_of
from core.tone.engine import Pack
from core.tone.naming import id_of, suggest_rule
from core.tone.rule_files import cause_of, read_rule_file
from core.tone.rules import ModelRule, Rule, RuleFile, rule_from
from core.wording import listed, quoted

if TYPE_CHECKING:
    from core.tone.detectors.model.loading import LoadedModel

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("packs").glob("*.toml"))}

_WITH_MODEL = re.compile(r" ?\+ ?model ?$", re.IGNORECASE)
_MOST_FILES = 64
_MOST_RULES = 2_000
# A file adds to these lists of an inherited rule. It replaces any other key.
_ADDITIVE = ("phrases", "patterns", "words", "needs", "unless", "except_in", "softened_by")
_TRIGGERS = {"phrases", "patterns", "structure", "head"}


def load_pack(name_or_file: str | Path = "workplace", *, encoder: Path | None = None) -> Pack:
    """Load a built-in pack by name, or a team's TOML file. `+model` after either adds the model.

    `encoder` is a folder to read the model's encoder from, instead of downloading it. Where only
    the small encoder can be had, its model stands in, and the pack's `fallback` says so.
    """
    layers = _Layers()
    path = layers.read(str(name_or_file), Path())
    rules = [rule for rule in layers.rules.values() if rule.weight]
    models = [_model(rule, encoder) for rule in rules if isinstance(rule, ModelRule)]
    try:
        pack = Pack(
            layers.name,
            rules,
            lists=layers.lists,
            allow=layers.allow,
            as_given=layers.as_given,
            models=[model.detector for model in models],
        )
    except InputError as error:
        raise InputError(f"{path}: {error}.") from None
    pack.fallback = next((model.fallback for model in models if model.fallback), None)
    return pack


def default_pack(encoder: Path | None = None) -> Pack:
    """The pack that the bot and the commands use when none is named.

    It is `semantic`, or `workplace` if no model can be had.
    """
    try:
        return load_pack("semantic", encoder=encoder)
    except InputError as error:
        pack = load_pack("workplace")
        pack.fallback = f"{error} Going on with phrase rules only."
        return pack


@dataclass
class _Layers:
    name: str = ""
    as_given: bool = False
    rules: dict[str, Rule] = field(default_factory=dict)
    lists: dict[str, tuple[str, ...]] = field(default_factory=dict)
    allow: tuple[str, ...] = ()
    opened: list[Path] = field(default_factory=list)

    def read(self, name_or_file: str, folder: Path) -> Path:
        """Lay down a pack or file, on top of all that it extends."""
        base = _WITH_MODEL.sub("", name_or_file)
        path = _locate(base, folder)
        file = self._open(path)
        if not file.standalone:
            self.read(file.extends, path.parent)
        for part in (path.parent / name for name in file.include):
            self._lay(self._open(part), part)
        self._lay(file, path)
        self.name = file.name or path.stem
        has_model = any(isinstance(rule, ModelRule) for rule in self.rules.values())
        if base != name_or_file and not has_model:
            self._lay(read_rule_file(BUILT_IN["semantic"]), BUILT_IN["semantic"])
            self.name += "+model"
        return path

    def _open(self, path: Path) -> RuleFile:
        if path.resolve() in self.opened:
            raise InputError(f"{path}: it extends itself, directly or through another file.")
        if len(self.opened) == _MOST_FILES:
            raise InputError(f"{path}: a pack can be made of {_MOST_FILES} files at most.")
        self.opened.append(path.resolve())
        return read_rule_file(path)

    def _lay(self, file: RuleFile, path: Path) -> None:
        if len(self.rules.keys() | file.rules.keys()) > _MOST_RULES:
            raise InputError(f"{path}: a pack can have {_MOST_RULES:,} rules at most.")
        self.as_given = self.as_given if file.as_given is None else file.as_given
        self.allow += file.allow
        if allowed := [_spelled(phrase) for phrase in file.allow]:
            self.rules = {id: _excused(rule, allowed) for id, rule in self.rules.items()}
        for name, entries in file.lists.items():
            self.lists[name] = self.lists.get(name, ()) + entries
        for name, changes in file.rules.items():
            is_new = "weight" in changes and not _TRIGGERS.isdisjoint(changes)
            rule_id = name if is_new else id_of(name, self.rules) or name
            self.rules[rule_id] = self._changed(rule_id, changes, path)
        for name in dict.fromkeys(file.mute):
            if not (muted := id_of(name, self.rules)):
                hint = (
                    suggest_rule(name, self.rules) or " To let a phrase pass, list it under allow."
                )
                raise InputError(f"{path}: there is no rule {quoted(name)} to mute.{hint}")
            self.rules[muted] = self.rules[muted].model_copy(update={"weight": 0})

    def _changed(self, rule_id: str, changes: dict[str, Any], path: Path) -> Rule:
        base = self.rules.get(rule_id)
        keys = base.model_dump(exclude_unset=True) if base else {"name": rule_id.replace("-", " ")}
        if "weight" in changes:
            for other in ("alone_weight", "sure_weight"):
                keys.pop(other, None)  # a new weight holds wherever the rule fires
        for key, value in changes.items():
            if key in _ADDITIVE and isinstance(value, list):
                value = (*keys.get(key, ()), *value)
            elif key == "fixes" and isinstance(value, list):
                value = (*value, *keys.get(key, ()))  # the first that fits is used
            elif key == "head" and isinstance(value, str):
                value = path.parent / value
            keys[key] = value
        try:
            return rule_from(keys | {"id": rule_id})
        except ValidationError as error:
            hint = "" if base else suggest_rule(rule_id, self.rules)
            cause = cause_of(error, ModelRule.model_fields)
            raise InputError(f"{path}: rule {quoted(rule_id)}: {cause}{hint}") from None


def _locate(name_or_file: str, folder: Path) -> Path:
    try:
        path = (
            BUILT_IN.get(name_or_file.strip().lower()) or folder / Path(name_or_file).expanduser()
        )
        if path.is_file():
            return path
    except (OSError, RuntimeError):  # too long for a path, or in the home of nobody
        pass
    raise InputError(
        f"There are no rules called {quoted(name_or_file, 200)}: "
        f"use {listed(BUILT_IN, 'or')}, or the path of a TOML file."
    )


def _excused(rule: Rule, allowed: list[str]) -> Rule:
    """An inherited rule, less the examples that a file has just allowed."""

    def stands(example: str) -> bool:
        return not any(map(_spelled(example).__contains__, allowed))

    untested = {"before": "", "after": ""}
    fixes = (fix if stands(fix.before) else fix.model_copy(update=untested) for fix in rule.fixes)
    texts = {key: tuple(filter(stands, getattr(rule, key))) for key in ("examples", "softened")}
    return rule.model_copy(update=texts | {"fixes": tuple(fixes)})


def _spelled(text: str) -> str:
    return f" {' '.join(keys_of(text))} "


def _model(rule: ModelRule, encoder: Path | None) -> "LoadedModel":
    from core.tone.detectors.model.loading import load_model  # slow, so only when wanted

    return load_model(rule, encoder)
