import re
from pathlib import Path

import pytest

from core import InputError, load_pack

DOCS = Path(__file__).parents[3] / "docs"


def team(toml, name="team.toml", encoding="utf-8"):
    Path(name).write_text(toml, encoding=encoding)
    return load_pack(name)


def test_the_file_in_the_manual_does_what_it_says():
    pack = team(re.search(r"```toml\n(.*?)```", (DOCS / "rules.md").read_text(), re.DOTALL)[1])
    assert pack.name == "team"
    assert pack.check("OK, let’s PARK that for now").score == 15
    assert pack.check("sure").score == 4
    assert pack.check("Okay...").score == 0
    assert pack.check("Gentle reminder to vote").score == 0
    assert pack.check("Friendly reminder to vote").score == 15
    assert pack.check("As per the runbook, no").score == 25


def test_phrases_are_never_patterns():
    pack = team('[rules.ours]\nweight = 9\nphrases = ["quick (tiny) win?", "a|b"]')
    assert [pack.check(text).score for text in ("a quick (tiny) win", "quick win", "a")] == [
        9,
        0,
        0,
    ]


def test_a_file_saved_on_windows_can_extend_another():
    team('extends = "classic"\nmute = ["sure"]', "base.toml")
    pack = team('extends = "base.toml"\r\n[rules.fine]\r\nweight = 1\r\n', encoding="utf-8-sig")
    assert pack.check("ensure, refine").score == 1


@pytest.mark.parametrize(
    ("toml", "complaint"),
    [
        ("[rules.x", "not valid TOML.*"),
        ('extends = "klingon"', "no rules called “klingon”"),
        ('extends = "team.toml"', "extends itself"),
        ('mute = ["elipsis"]', "no rule “elipsis” to mute. Did you mean “ellipsis”"),
        ('[rules.x]\nphrases = ["a"]', "rule “x”: it needs a weight"),
        ("[rules.shure]\nweight = 3", "rule “shure”: it has no phrases.*Did you mean “sure”"),
        ('[rules.x]\nwieght = 3\nphrases = ["a"]', "“wieght” is not a known key. Did you mean"),
        ('[rules.x]\nweight = 300\nphrases = ["a"]', "rule “x”: weight: .* 100"),
        ('[rules.x]\nweight = 3\nphrases = "a"', "phrases must be a list"),
        ('[rules.x]\nweight = 3\nphrases = ["..."]', "rule “x”: the phrase “...” has no words"),
        ('[rules.x]\nweight = 3\npatterns = ["(a|b"]', r"rule “x”: .* closing \) is missing"),
        ('[rules.x]\nweight = 3\npatterns = ["{nope}"]', "no list named {nope}"),
        ('[rules.x]\nweight = 3\npatterns = ["[a]"]', "needs at least one word"),
        ('[rules.x]\nweight = 3\npatterns = ["(a+)+"]', "“a\\+” is not a word"),
        ('[[rules]]\nid = "x"', r"as in \[rules.my-rule\]"),
        ("format = 2", "format 2 is not one"),
    ],
)
def test_a_mistake_is_reported_with_its_cause(toml, complaint):
    with pytest.raises(InputError, match=complaint):
        team(toml)
