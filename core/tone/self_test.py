"""Running the examples, near misses and fix examples that a pack's rules carry."""

from collections.abc import Iterator
from typing import NamedTuple

from core.tone.engine import Pack
from core.tone.fixes.fixer import apply_together
from core.tone.result import Signal
from core.tone.rules import FixRule, Rule
from core.wording import listed, quoted

_SHOWN = 200


class Failure(NamedTuple):
    rule: str
    text: str
    problem: str

    def __str__(self) -> str:
        return f"{self.rule}: {quoted(self.text, _SHOWN)} {self.problem}"


class SelfTest(NamedTuple):
    ran: int
    failures: list[Failure]


def run_examples(pack: Pack) -> SelfTest:
    """Runs every example in a pack, and returns how many ran and which failed."""
    rules_alone = pack.without_models()  # or a model could overrule a light rule's example
    outcomes = [
        (rule.id, *each)
        for rule in pack.rules.values()
        for each in _run(pack if rule.head else rules_alone, rule)
    ]
    return SelfTest(len(outcomes), [Failure(*outcome) for outcome in outcomes if outcome[2]])


def _run(pack: Pack, rule: Rule) -> Iterator[tuple[str, str]]:
    """Each text, and what went wrong with it, if anything."""
    for text in rule.examples:
        yield text, "" if _signal(pack, rule, text) else _silence(pack, text)
    for text in rule.near_misses:
        signal = _signal(pack, rule, text)
        yield text, f"should not fire, but does on {quoted(signal.matched)}." if signal else ""
    for text in rule.softened:
        signal = _signal(pack, rule, text)
        is_soft = (signal.weight if signal else 0) == rule.soft_weight
        yield text, "" if is_soft else f"should weigh {rule.soft_weight}, but does not."
    for fix in rule.fixes:
        if fix.before:
            yield fix.before, _fault(pack, rule, fix)


def _fault(pack: Pack, rule: Rule, fix: FixRule) -> str:
    if not (signal := _signal(pack, rule, fix.before)):
        return _silence(pack, fix.before)
    mended = apply_together(fix.before, signal.fixes)
    if mended == fix.after:
        return ""
    wanted = f"should become {quoted(fix.after, _SHOWN)}"
    if not signal.fixes:
        return f"{wanted}, but no fix both fits it and lowers its score."
    return f"{wanted}, but becomes {quoted(mended, _SHOWN)}."


def _signal(pack: Pack, rule: Rule, text: str) -> Signal | None:
    return next((signal for signal in pack.check(text).signals if signal.id == rule.id), None)


def _silence(pack: Pack, text: str) -> str:
    others = [f"“{signal.id}”" for signal in pack.check(text).signals]
    return "should fire, but does not." + (f" It sets off {listed(others)}." if others else "")
