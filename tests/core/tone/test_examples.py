from pathlib import Path

import pytest

from core import Pack, load_pack
from core.tone.detectors import Finding
from core.tone.examples import example_library
from core.tone.rules import ModelRule

PACK = load_pack("workplace")
ENTRIES = example_library().entries
MODEL = ModelRule(id="model", name="Sharp", weight=15, head=Path("x"), fair="Could you look?")


class LastSentence:
    """A model that finds the last sentence sharp."""

    def __init__(self, **reading):
        self.reading = reading

    def detect(self, drafts):
        for draft in drafts:
            yield [Finding(MODEL, (draft.sentence_span(draft.sentences[-1]),), 15, **self.reading)]


def example_for(text, **reading):
    models = [LastSentence(**reading)]
    pack = Pack("ours", [MODEL], lists={}, allow=(), as_given=False, models=models)
    [signal] = pack.check(text).signals
    return signal.example and signal.example.before


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("try going behind my back again and see what happens", "threat", "over my head"),
        ("I'd think twice, your appraisal is next week.", "threat", "your review"),
        ("Shall I get the crayons out?", "condescension", "any crayons"),
        ("I vouched for you, and this is how you repay me.", "guilt", "After all I've done"),
        ("Our apprentices write better summaries than you.", "comparison", "The intern"),
    ],
)
def test_the_example_makes_the_same_move(text, kind, words):
    assert words in example_for(text, kind=kind)


def test_the_kind_decides_between_moves_with_the_same_words():
    text = "So professional of you to contradict me in front of the client."
    assert example_for(text, kind="threat").startswith("Correct me")
    assert example_for(text, kind_chances={"sarcasm": 0.7, "threat": 0.3}).startswith("Thanks for")


def test_there_is_no_example_when_nothing_is_close():
    assert example_for("The heron has opinions of the moon.", kind="threat") is None
    assert example_for("Such a cosy exhibition, Helen.", kind="sarcasm") is None


def test_one_shared_word_is_enough_only_with_a_sure_kind_or_a_rule():
    text = "I could fetch some crayons."
    assert "crayons" in example_for(text, kind="condescension")
    assert example_for(text, kind_chances={"condescension": 0.4, "sarcasm": 0.6}) is None
    [signal] = PACK.check("What an absolute clown").signals
    assert signal.example.before == "You're an idiot."


def test_a_general_example_yields_to_a_closer_one():
    general = {entry.kind: entry.example.before for entry in ENTRIES if entry.is_general}
    assert general.keys() == {entry.kind for entry in ENTRIES}
    assert example_for("You're a kettle with a diary.", kind="insult") == general["insult"]
    assert example_for("You're a liar and a cheat.", kind="insult") == "You're a liar."


def test_the_sharp_sentence_chooses_and_its_neighbour_only_helps():
    assert example_for("I brought crayons. You know why.", kind="condescension") is None
    unsure = {"kind_chances": {"threat": 0.6, "dismissal": 0.1}}
    assert example_for("Mind the door.", **unsure) is None
    assert "new job" in example_for("Is your CV on LinkedIn? Mind the door.", **unsure)


def test_a_signal_has_an_example_only_if_it_has_no_fix():
    [fixed] = PACK.check("Per my last email, it is due.").signals
    [unfixed] = PACK.check("It is due, per my last email.").signals
    assert (fixed.example, bool(unfixed.example)) == (None, True)


def test_a_rule_that_fires_on_a_shape_has_its_own_example():
    [signal] = PACK.check("STOP CHANGING THE SCHEMA").signals[:1]
    assert signal.example.before.isupper()


def test_a_teams_own_wording_is_not_displaced():
    rule = '[rules.ours]\nweight = 9\nphrases = ["crayons"]\n'
    text = "Get the crayons and the flash cards and draw a picture, in big letters"
    for fair, has_example in (("", True), ('fair = "Shall I show you?"', False)):
        Path("team.toml").write_text(rule + fair)
        [signal] = load_pack("team.toml").check(text).signals
        assert bool(signal.example) == has_example


def test_every_built_in_rule_has_an_example_and_every_example_names_real_rules():
    named = {rule for entry in ENTRIES for rule in entry.rules}
    assert named == PACK.rules.keys() | load_pack("british").rules.keys()


def test_every_example_is_short_and_can_be_found():
    for entry in ENTRIES:
        assert max(map(len, entry.example)) <= 90
        assert entry.rules or entry.cues
        assert all(len(cue) <= 5 for cue in entry.cues)


@pytest.mark.parametrize("pack", ["british", pytest.param("semantic", marks=pytest.mark.slow)])
def test_every_rewording_passes_the_check(pack):
    results = load_pack(pack).check_many(entry.example.after for entry in ENTRIES)
    assert [result.text for result in results if result.score] == []
