"""Take any pattern, guard or fix out of a built-in rule, and one of its own examples fails."""

import tomllib
from functools import cache

import pytest

from core import load_pack
from core.tone.detectors.phrases import PhraseDetector
from core.tone.detectors.structures import StructureDetector
from core.tone.draft import Draft
from core.tone.fixes.fixer import Fixer, apply_together
from core.tone.loading import BUILT_IN
from core.tone.matching import Index
from core.tone.patterns import Parser
from core.tone.rules import PhraseRule

RULES = load_pack("workplace").rules | load_pack("british").rules
LISTS = tomllib.loads(BUILT_IN["workplace"].read_text(encoding="utf-8"))["lists"]
PARSER = Parser(LISTS)
PARSER.parse, draft_of = cache(PARSER.parse), cache(Draft)


@cache
def index_of(patterns):
    index = Index()
    for pattern in patterns:
        index.add([PARSER.parse(pattern)], pattern)
    return index


def catching(rule, text):
    return {pattern for pattern, *_ in index_of(rule.patterns).search(draft_of(text))}


def findings(rule, texts):
    """What the rule finds on its own. It is built from only the patterns that matter, for speed."""
    used = tuple({pattern for text in texts for pattern in catching(rule, text)})
    kind = PhraseDetector if isinstance(rule, PhraseRule) else StructureDetector
    detector = kind([rule.model_copy(update={"patterns": used})], PARSER, ())
    return [next(iter(found), None) for found in detector.detect(list(map(draft_of, texts)))]


def without(rule, key, part):
    return rule.model_copy(update={key: tuple(x for x in getattr(rule, key) if x != part)})


def test_each_pattern_has_a_text_that_only_it_catches():
    idle = [
        (rule.id, pattern)
        for rule in RULES.values()
        for catchers in [[catching(rule, text) for text in rule.examples]]
        for pattern in rule.patterns
        if {pattern} not in catchers
    ]
    assert idle == []


@pytest.mark.parametrize(
    ("key", "examples"),
    [
        ("unless", "near_misses"),
        ("except_in", "near_misses"),
        ("softened_by", "softened"),
        ("needs", "examples"),
    ],
)
def test_each_guard_has_a_text_that_only_it_decides(key, examples):
    def weights(rule):
        texts = getattr(rule, examples) + (rule.near_misses if key == "needs" else ())
        return [found and found.weight for found in findings(rule, texts)]

    guarded = [
        rule.model_copy(update={"fixes": ()}) for rule in RULES.values() if getattr(rule, key)
    ]
    idle = [
        (rule.id, guard)
        for rule in guarded
        for whole in [weights(rule)]
        for guard in getattr(rule, key)
        if weights(without(rule, key, guard)) == whole
    ]
    assert guarded and idle == []


def test_each_fix_has_a_text_that_only_it_mends():
    for rule in RULES.values():
        for fix in rule.fixes:
            lesser = without(rule, "fixes", fix)
            fixer = Fixer([lesser], PARSER)
            [found] = fixer.with_fixes(draft_of(fix.before), findings(lesser, [fix.before]))
            assert apply_together(fix.before, found.fixes) != fix.after
