"""Reading one rule file, and saying plainly what is wrong with it."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

from pydantic import ValidationError

from core.errors import InputError
from core.tone.naming import suggest
from core.tone.rules import FixRule, Kind, RuleFile
from core.wording import clipped

_MOST_BYTES = 500_000
# tomllib's time and memory grow with the square of a dotted key's length.
_DEEP_KEY = re.compile(
    r"""(?:^|[\[{,])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){32}""",
    re.MULTILINE,
)


def read_rule_file(path: Path) -> RuleFile:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(f"{path} is too large: a rule file can have {_MOST_BYTES:,} bytes.")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8. Save it again as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    too_deep = InputError(f"{path} nests its tables or lists too deeply to be a rule file.")
    if _DEEP_KEY.search(text):
        raise too_deep
    try:
        return RuleFile.model_validate(tomllib.loads(text))
    except RecursionError:
        raise too_deep from None
    except ValidationError as error:
        raise InputError(f"{path}: {cause_of(error, RuleFile.model_fields)}") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {clipped(str(error), 200)}.") from None


def cause_of(error: ValidationError, known_keys: Iterable[str]) -> str:
    """Pydantic's error as one plain sentence."""
    # A misspelt key is also reported as a missing one, and the misspelling says more.
    problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    place = problem["loc"]
    if place[:1] == ("fixes",) and len(place) > 1:
        where, place, known_keys = f"fix {int(place[1]) + 1}: ", place[2:], FixRule.model_fields
    elif place[:1] == ("kinds",) and len(place) > 1:
        where, place, known_keys = f"kind “{place[1]}”: ", place[2:], Kind.model_fields
    else:
        where = ""
    key = clipped(".".join(map(str, place)), 80)
    match problem["type"]:
        case "extra_forbidden":
            cause = f"“{key}” is not a known key.{suggest(key, known_keys)}"
        case "missing":
            cause = f"it needs a {key}."
        case "tuple_type" | "model_type" if key == "fixes" or where.startswith("fix"):
            cause = "write each fix as a table of its own, as in [[rules.my-rule.fixes]]."
        case "tuple_type":
            cause = f'{key} must be a list, as in {key} = ["…"].'
        case "dict_type" if key.startswith("rules"):
            cause = "write each rule as a table of its own, as in [rules.my-rule]."
        case "literal_error" if key == "format":
            cause = f"format {problem['input']!s:.20} is not one that this release reads."
        case "value_error":
            cause = f"{problem['ctx']['error']}."
        case _:
            cause = f"{key}: {problem['msg'].lower()}."
    return where + cause
