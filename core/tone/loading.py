"""Reading rule files, and laying each over the pack that it extends."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from core.errors import InputError
from core.tone.detectors import Detector
from core.tone.detectors.custom import CustomDetector
from core.tone.engine import Pack
from core.tone.rules import ModelRule, Rule, RuleFile, rule_from
from core.wording import listed, quoted

DEFAULT_PACK = "workplace"
BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("packs").glob("*.toml"))}

# A file adds to these lists of an inherited rule. It replaces any other key.
_ADDITIVE = ("phrases", "patterns", "words", "needs", "unless")


@dataclass
class _Layers:
    name: str = ""
    as_given: bool = False
    rules: dict[str, Rule] = field(default_factory=dict)
    lists: dict[str, tuple[str, ...]] = field(default_factory=dict)
    allow: tuple[str, ...] = ()


def load_pack(name_or_file: str | Path = DEFAULT_PACK, *, encoder: Path | None = None) -> Pack:
    """Load a built-in pack by name, or a team's TOML file.

    `encoder` is a folder to read the semantic pack's model from, instead of downloading it.
    """
    path = _locate(str(name_or_file), Path())
    layers = _read(path, ())
    rules = [rule for rule in layers.rules.values() if rule.weight]
    models = [_model(rule, encoder) for rule in rules if isinstance(rule, ModelRule)]
    try:
        return Pack(
            layers.name,
            rules,
            lists=layers.lists,
            allow=layers.allow,
            as_given=layers.as_given,
            models=models,
        )
    except InputError as error:
        raise InputError(f"{path}: {error}.") from None


def _locate(name_or_file: str, folder: Path) -> Path:
    path = BUILT_IN.get(name_or_file.strip().lower()) or folder / Path(name_or_file).expanduser()
    if not path.is_file():
        raise InputError(
            f"There are no rules called {quoted(name_or_file, 200)}: "
            f"use {listed(BUILT_IN, 'or')}, or the path of a TOML file."
        )
    return path


def _read(path: Path, extended_by: tuple[Path, ...]) -> _Layers:
    if path.resolve() in extended_by:
        raise InputError(f"{path}: it extends itself, directly or through another file.")
    file = _parse(path)
    if file.standalone:
        layers = _Layers()
    else:
        layers = _read(_locate(file.extends, path.parent), (*extended_by, path.resolve()))
    layers.name = file.name or path.stem
    layers.as_given = layers.as_given if file.as_given is None else file.as_given
    for name in file.include:
        _lay_file(layers, _parse(path.parent / name), path.parent / name)
    _lay_file(layers, file, path)
    return layers


def _lay_file(layers: _Layers, file: RuleFile, path: Path) -> None:
    layers.allow += file.allow
    for name, entries in file.lists.items():
        layers.lists[name] = layers.lists.get(name, ()) + entries
    for rule_id, changes in file.rules.items():
        layers.rules[rule_id] = _lay_over(layers.rules, rule_id, changes, path)
    for rule_id in file.mute:
        if rule_id not in layers.rules:
            hint = _hint(rule_id, layers.rules) or " To let a phrase pass, list it under allow."
            raise InputError(f"{path}: there is no rule “{rule_id}” to mute.{hint}")
        layers.rules[rule_id] = layers.rules[rule_id].model_copy(update={"weight": 0})


def _parse(path: Path) -> RuleFile:
    try:
        return RuleFile.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8. Save it again as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    except ValidationError as error:
        raise InputError(f"{path}: {_cause(error, RuleFile.model_fields)}") from None


def _lay_over(rules: dict[str, Rule], rule_id: str, changes: dict[str, Any], path: Path) -> Rule:
    base = rules.get(rule_id)
    fields = base.model_dump(exclude_unset=True) if base else {"name": rule_id.replace("-", " ")}
    if "weight" in changes:
        fields.pop("alone_weight", None)  # a new weight holds wherever the phrase stands
    for key, value in changes.items():
        if key in _ADDITIVE and isinstance(value, list):
            value = (*fields.get(key, ()), *value)
        elif key == "head" and isinstance(value, str):
            value = path.parent / value
        fields[key] = value
    try:
        return rule_from(fields | {"id": rule_id})
    except ValidationError as error:
        cause = _cause(error, ModelRule.model_fields) + ("" if base else _hint(rule_id, rules))
        raise InputError(f"{path}: rule “{rule_id}”: {cause}") from None


def _cause(error: ValidationError, known_keys: Iterable[str]) -> str:
    # A misspelt key is also reported as a missing one, and the misspelling says more.
    problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    key = ".".join(map(str, problem["loc"]))
    match problem["type"]:
        case "extra_forbidden":
            return f"“{key}” is not a known key.{_hint(key, known_keys)}"
        case "missing":
            return f"it needs a {key}."
        case "tuple_type":
            return f'{key} must be a list, as in {key} = ["…"].'
        case "dict_type" if key.startswith("rules"):
            return "write each rule as a table of its own, as in [rules.my-rule]."
        case "literal_error":
            return f"format {problem['input']} is not one that this release reads."
        case "value_error":
            return f"{problem['ctx']['error']}."
        case _:
            return f"{key}: {problem['msg'].lower()}."


def _hint(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name.lower(), list(known), n=1, cutoff=0.75)
    return f" Did you mean “{close[0]}”?" if close else ""


def _model(rule: ModelRule, encoder: Path | None) -> Detector:
    try:
        from core.tone.detectors.model.reader import SemanticReader
    except ImportError:
        raise InputError(
            "These rules need the semantic extra: install tonecheck again from its folder "
            'with `uv tool install ".[semantic]"`, or choose the workplace rules.'
        ) from None
    return CustomDetector(rule, SemanticReader.load(rule.head, encoder))
