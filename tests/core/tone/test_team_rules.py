import re
from pathlib import Path

import pytest

from core import InputError, load_pack
from core.tone.rules import FixRule, Kind, ModelRule, RuleFile
from core.tone.self_test import run_examples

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
    assert pack.check("That is one for the backlog").mended == "That is not planned"
    assert run_examples(pack).failures == []  # its own, and all that it inherits from british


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


TEAM_FIX = """
[rules.ping]
weight = 9
phrases = ["ping me"]
examples = ["Ping me later"]
near_misses = ["The ping is slow"]
[[rules.ping.fixes]]
replacement = "let me know"
before = "Ping me when it is done."
after = "Let me know when it is done."
"""


def test_a_teams_rule_can_carry_a_fix_and_its_examples_are_run():
    pack = team(f"standalone = true\n{TEAM_FIX}")
    assert pack.check("Done? If so, ping me.").mended == "Done? If so, let me know."
    assert run_examples(pack) == (3, [])


def test_each_failed_example_is_reported():
    wrong = TEAM_FIX.replace("Ping me later", "Pong me").replace("The ping is", "Ping me if")
    failures = run_examples(team("standalone = true\n" + wrong.replace("Let me", "Do let me")))
    assert list(map(str, failures.failures)) == [
        "ping: “Pong me” should fire, but does not.",
        "ping: “Ping me if slow” should not fire, but does on “Ping me”.",
        "ping: “Ping me when it is done.” should become “Do let me know when it is done.”, "
        "but becomes “Let me know when it is done.”.",
    ]


def test_a_fix_that_lowers_nothing_is_not_offered():
    pack = team("standalone = true\n" + TEAM_FIX.replace('"let me know"', '"do ping me"'))
    result = pack.check("Ping me later")
    assert (result.score, result.fixes, result.mended) == (9, [], None)


def test_softening_never_raises_a_weight():
    pack = team("[rules.handle-it-myself]\nweight = 3")
    assert pack.check("Go home and rest up. I'll finish it myself.").score == 3


def test_a_card_s_name_stands_for_its_rule():
    pack = team('mute = ["trailing off"]\n[rules."Lone K"]\nweight = 3')
    assert [pack.check(text).score for text in ("Okay...", "K")] == [0, 3]
    with pytest.raises(InputError, match=r"no rule “An insult” to mute\. Did you mean “insult”"):
        team('mute = ["An insult"]')
    with pytest.raises(InputError, match="Did you mean “per-my-last-email”, “not-mad”"):
        team('extends = "classic"\nmute = ["Stock phrase"]')


@pytest.mark.parametrize("table", [RuleFile, ModelRule, FixRule, Kind])
def test_every_key_of_a_rule_file_is_in_the_manual(table):
    manual = (DOCS / "rules.md").read_text(encoding="utf-8")
    for key in table.model_fields.keys() - {"id"}:
        assert re.search(rf"[`\[\n]{key}\b", manual), key


def test_choices_are_never_tried_twice():
    # Tried one way at a time, these would take 2 ** 40 steps.
    patterns = ["[_] " * 40 + "stop", "go " + "[go|_] " * 40 + "on", "go " + "[(|)] " * 40 + "up"]
    pack = team(f"standalone = true\n[rules.x]\nweight = 3\npatterns = {patterns}")
    scores = [pack.check("go really " * 200 + end).score for end in ("stop", "on", "up", "by")]
    assert scores == [3, 3, 3, 0]


RULE = "[rules.x]\nweight = 3\n"


@pytest.mark.parametrize(
    ("toml", "complaint"),
    [
        ("#" * 500_001, "too large: a rule file can have 500,000 bytes"),
        ("mute = " + "[" * 5_000, "too deeply"),
        ("a." * 100_000 + "a = 1", "too deeply"),
        ("format = " + "9" * 5_000, "not valid TOML"),
        (RULE + f"patterns = ['{'(' * 2_000}a{')' * 2_000}']", "more than 20 deep"),
        (RULE + f"patterns = ['{'_ ' * 101}']", "more than 100 words"),
        (RULE + f"phrases = ['{'a ' * 101}']", "more than 100 words"),
        (f"[lists]\na = {['b c'] * 900}\n{RULE}patterns = ['{'{a}|' * 900}d']", "500,000 words"),
        ("".join(f"[rules.r{n}]\n" for n in range(2_001)), "2,000 rules at most"),
        (RULE + "phrases = ['a']\n[[rules.x.fixes]]\nreplacment = 'b'", "fix 1: .*“replacement”"),
        (RULE + "phrases = ['a']\n[[rules.x.fixes]]\naction = 'replace'", "needs either"),
        (RULE + "phrases = ['a']\nfixes = ['b']", "as a table of its own"),
        (RULE + "structure = 'nope'", "no structure named nope"),
        ("include = ['nope.toml']", "nope.toml cannot be read"),
    ],
    ids=lambda value: value[:40],
)
def test_a_huge_deep_or_unusable_file_is_refused_in_a_sentence(toml, complaint):
    with pytest.raises(InputError, match=complaint) as refusal:
        team("standalone = true\n" + toml)
    assert len(str(refusal.value)) < 250


def test_a_long_chain_of_files_is_refused():
    for n in range(70):
        Path(f"{n}.toml").write_text(f'extends = "{n + 1}.toml"')
    with pytest.raises(InputError, match="64 files at most"):
        load_pack("0.toml")
