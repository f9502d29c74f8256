"""Finding a rule by its id, or by the name that a card gives it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache

from core.tone.rules import ModelRule, Rule
from core.wording import listed


def id_of(name: str, rules: Mapping[str, Rule]) -> str | None:
    """The one rule with this id or name, whatever its letter case and punctuation."""
    if name in rules:
        return name
    wanted = _plain(name)
    by_id = [rule.id for rule in rules.values() if _plain(rule.id) == wanted]
    found = by_id or [rule.id for rule in rules.values() if _plain(rule.name) == wanted]
    return found[0] if len(found) == 1 else None


def suggest_rule(name: str, rules: Mapping[str, Rule]) -> str:
    """A "Did you mean…?" to add to an error message, or "" if no rule's name is close."""
    ids: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for rule in rules.values():
        kinds = rule.kinds.values() if isinstance(rule, ModelRule) else ()
        for label in (rule.id, rule.name, *rule.name.split(":"), *(kind.name for kind in kinds)):
            ids[_plain(label)][rule.id] = None
    return _did_you_mean(each for close in _closest(name, ids) for each in ids[close])


def suggest(name: str, known: Iterable[str]) -> str:
    return _did_you_mean(_closest(name, known))


def _closest(name: str, known: Iterable[str]) -> list[str]:
    return get_close_matches(_plain(name)[:80], [each[:80] for each in known], n=1, cutoff=0.75)


def _did_you_mean(names: Iterable[str]) -> str:
    few = [f"“{name}”" for name in names][:5]
    return f" Did you mean {listed(few, 'or')}?" if few else ""


@lru_cache(4096)
def _plain(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.lower()))
