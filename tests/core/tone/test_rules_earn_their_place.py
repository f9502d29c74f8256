"""Take any pattern, guard or fix out of a built-in rule, and one of its own examples fails."""

import tomllib
from functools import cache

import pytest

from core import load_pack
from core.tone.detectors.phrases import PhraseDetector
from core.tone.detectors.structures.detector import StructureDetector
from core.tone.draft import Draft
from core.tone.fixes import apply_together
from core.tone.loading import BUILT_IN
from core.tone.matching import Index
from core.tone.patterns import Parser
from core.tone.rules import PhraseRule

RULES = load_pack("workplace").rules | load_pack("british").rules
LISTS = tomllib.loads(BUILT_IN["workplace"].read_text(encoding="utf-8"))["lists"]
PARSER = Parser(LISTS)
PARSER.parse, draft_of = cache(PARSER.parse), cache(Draft)
each_rule = pytest.mark.parametrize("rule", RULES.values(), ids=RULES)


def finder(rule):
    kind = PhraseDetector if isinstance(rule, PhraseRule) else StructureDetector
    detector = kind([rule], PARSER, ())
    return lambda text: next(iter(*detector.detect([draft_of(text)])), None)


def without(rule, key, part):
    return rule.model_copy(update={key: tuple(x for x in getattr(rule, key) if x != part)})


@each_rule
def test_each_pattern_has_a_text_that_only_it_catches(rule):
    index = Index()
    for pattern in rule.patterns:
        index.add([PARSER.parse(pattern)], pattern)
    catchers = [{pattern for pattern, *_ in index.search(draft_of(text))} for text in rule.examples]
    assert [pattern for pattern in rule.patterns if {pattern} not in catchers] == []


@each_rule
def test_each_guard_has_a_text_that_only_it_decides(rule):
    texts = rule.near_misses + rule.softened + rule.examples

    def weights(variant):
        return [found and found.weight for found in map(finder(variant), texts)]

    whole, lean = weights(rule), rule.model_copy(update={"fixes": ()})
    idle = [
        guard
        for key in ("needs", "unless", "except_in", "softened_by")
        for guard in getattr(rule, key)
        if weights(without(lean, key, guard)) == whole
    ]
    assert idle == []


@each_rule
def test_each_fix_has_a_text_that_only_it_mends(rule):
    for fix in rule.fixes:
        found = finder(without(rule, "fixes", fix))(fix.before)
        assert apply_together(fix.before, found.fixes) != fix.after
