import json
from pathlib import Path

import numpy as np
import pytest

from core import InputError, load_pack
from core.tone.detectors.model.detector import TunedDetector
from core.tone.detectors.model.download import encoder_files
from core.tone.detectors.model.encoder import Encoder
from core.tone.detectors.model.heads import Calibration, TunedHead, read_head
from core.tone.detectors.model.pretrained import LARGE, SMALL
from core.tone.detectors.model.scoring import scored_sentences
from core.tone.draft import Draft
from core.tone.self_test import run_examples
from tests.harness import words

PROBES = json.loads(Path(__file__).with_name("harmless_probes.json").read_text())["probes"]
SHARP = "Your so-called expertise has only ever held this project back."
FILLER = [
    "The build finished at noon.",
    "I moved the notes into the shared folder.",
    "The venue has confirmed the room for Thursday.",
    "Could you add your dates to the sheet when you get a chance?",
    "We had twelve sign-ups this week.",
]


@pytest.fixture(scope="module", params=["semantic", "semantic-small"])
def pack(request):
    return load_pack(request.param)


@pytest.fixture(scope="module")
def encoder():
    return Encoder(encoder_files(SMALL, None), {})


def findings(rule, encoder, *, logits, proven=True, text=FILLER[0]):
    """What a head finds if it gives every sentence these logits."""
    output = np.vstack([np.zeros((SMALL.dimensions, 3)), logits])
    cut = Calibration(threshold=0, sure=2, proven=proven, kinds=("blame", "guilt"))
    [found] = TunedDetector(rule, TunedHead({}, output, cut), encoder).detect([Draft(text)])
    return found


def test_it_names_the_sentence(pack):
    result = pack.check(f"<@U1> The build finished at noon. {SHARP} The logs are attached.")
    [signal] = result.signals
    assert (signal.id, signal.matched) == ("model-reading", SHARP)
    assert 0.5 < signal.confidence <= 1


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Cross me on this and your bonus will be the first thing to go.", "threat"),
        ("Everyone else on the floor gets twice as much done as you.", "comparison"),
    ],
)
def test_a_kind_brings_its_own_reason_and_advice(pack, text, kind):
    [signal] = pack.check(text).signals
    wording = pack.rules["model-reading"].kinds[kind]
    assert (signal.kind, signal.why, signal.instead) == (kind, wording.why, wording.instead)


@pytest.mark.parametrize(("logits", "kind"), [([1, 0, 2], "guilt"), ([1, 2, 1.8], None)])
def test_it_names_a_kind_only_when_sure_of_it(pack, encoder, logits, kind):
    [finding] = findings(pack.rules["model-reading"], encoder, logits=logits)
    assert (finding.kind, finding.confidence) == (kind, 0.73)


def test_every_kind_has_wording_and_a_fair_example_that_passes(pack):
    rule = pack.rules["model-reading"]
    assert tuple(rule.kinds) == read_head(rule.head).calibration.kinds
    fair = [rule.fair, *(kind.fair for kind in rule.kinds.values())]
    assert [result.text for result in pack.check_many(fair) if result.score] == []


@pytest.mark.parametrize(
    ("log_odds", "proven", "weights"),
    [(-0.1, True, []), (0.1, True, [10]), (1.9, True, [15]), (2.1, True, [25]), (9, False, [15])],
)
def test_its_weight_follows_its_confidence(pack, encoder, log_odds, proven, weights):
    found = findings(pack.rules["model-reading"], encoder, logits=[log_odds, 0, 0], proven=proven)
    assert [finding.weight for finding in found] == weights


def test_it_adds_nothing_where_a_rule_has_spoken(pack):
    assert pack.check("Fine.").score == 35
    assert "model-reading" not in [s.id for s in pack.check("You are an idiot.").signals]


def test_length_alone_is_not_flagged_and_hides_no_barb(pack):
    long = " ".join(FILLER * 8)
    assert pack.check(long).score == 0
    assert [signal.matched for signal in pack.check(f"{long} {SHARP} {long}").signals] == [SHARP]


def test_a_full_stop_changes_nothing(pack):
    with_stop, without = pack.check_many([SHARP, SHARP.rstrip(".")])
    assert with_stop.signals[0].confidence == without.signals[0].confidence


def test_loading_it_again_builds_no_second_encoder(pack, monkeypatch):
    monkeypatch.delattr("onnxruntime.InferenceSession")
    assert load_pack(pack.name).check(SHARP) == pack.check(SHARP)


def test_every_rule_passes_its_own_examples_beside_the_model(pack):
    assert run_examples(pack).failures == []


def test_an_apology_excuses_only_its_own_sentence(pack):
    [signal] = pack.check(f"I feel awful about wasting your afternoon. {SHARP}").signals
    assert signal.matched == SHARP


@pytest.mark.parametrize(
    "text", [f"&gt; {SHARP}", f"`{SHARP}`", "", "🎉", "Ты ничего не понимаешь", "[PAD] \ud83d ok"]
)
def test_it_reads_only_the_writers_own_english(pack, text):
    assert pack.check(text).score == 0


@pytest.mark.parametrize(("kind", "most"), list(zip(PROBES, (0, 0, 1, 1), strict=True)))
def test_harmless_kinds_are_seldom_flagged(pack, kind, most):
    assert len([result for result in pack.check_many(PROBES[kind]) if result.score]) <= most


@pytest.mark.parametrize(("label", "least", "most"), [(1, 0.85, 1), (0, 0, 0.08)])
@pytest.mark.slow
def test_it_catches_barbed_drafts_and_lets_harmless_ones_be(pack, label, least, most):
    lines = (Path(__file__).parents[2] / "probes/drafts.jsonl").read_text("utf-8").splitlines()
    texts = [row["text"] for row in map(json.loads, lines) if row["label"] == label]
    assert least <= np.mean([result.score > 0 for result in pack.check_many(texts)]) <= most


def test_a_batch_agrees_with_one_at_a_time(pack):
    texts = [SHARP, "", "Fine.", *(f"{each} {SHARP}" for each in FILLER), SHARP]
    assert list(pack.check_many(texts)) == [pack.check(text) for text in texts]


async def test_the_bot_uses_it(stand_in):
    async with stand_in.bot(tonecheck_rules="semantic"):
        assert "A model " in words(await stand_in.ana.run(f"/tonecheck {SHARP}"))


@pytest.mark.parametrize(("log_odds", "is_flagged"), [(1.9, False), (2.1, True)])
def test_a_long_draft_needs_longer_odds_up_to_a_limit(pack, encoder, log_odds, is_flagged):
    rule, long = pack.rules["model-reading"], " ".join(FILLER * 4)
    assert bool(findings(rule, encoder, logits=[log_odds, 0, 0], text=long)) == is_flagged


@pytest.mark.parametrize("length", [0, 100, 100_000])
def test_a_head_that_was_cut_short_is_named(pack, length):
    Path("cut.safetensors").write_bytes(pack.rules["model-reading"].head.read_bytes()[:length])
    with pytest.raises(InputError, match=r"cut\.safetensors is missing or is not a trained head"):
        read_head(Path("cut.safetensors"))


def test_a_head_whose_adapters_end_inside_a_layer_is_refused(pack):
    head = read_head(pack.rules["model-reading"].head)
    head._replace(adapters=dict(list(head.adapters.items())[:-1])).write(Path("odd.safetensors"))
    with pytest.raises(InputError, match="not a trained head"):
        read_head(Path("odd.safetensors"))


def test_a_head_is_as_readable_as_any_other_new_file(pack):
    read_head(pack.rules["model-reading"].head).write(head := Path("ours.safetensors"))
    (other := Path("other")).touch()
    assert head.stat().st_mode == other.stat().st_mode


@pytest.mark.parametrize("text", ["Thanks man....", "Thanks mate. Shit happens!"])
def test_a_light_rule_yields_only_to_the_large_model(pack, text):
    assert 0 < load_pack("workplace").check(text).score <= 20
    assert (pack.check(text).score == 0) == (pack.name == "semantic")


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("Fine.", 35),
        ("K", 30),
        ("Can you send it???", 15),
        ("Sounds good, I'll take care of it!", 0),
        ("Per my last email, I've attached the document again. No worries.", 37),
        ("Friendly reminder: timesheets are due on Friday.", 15),
    ],
)
def test_stock_phrases_and_pressing_marks_keep_their_scores(pack, text, score):
    assert pack.check(text).score == score


def test_a_teams_own_light_rule_never_yields():
    Path("team.toml").write_text(
        'extends = "semantic"\n[rules.synergy]\nweight = 5\nphrases = ["synergy"]'
    )
    assert load_pack("team.toml").check("Thanks, the synergy slides are in the folder.").score == 5


def test_every_overruled_id_is_a_light_rule(pack):
    assert all(pack.rules[id].weight <= 20 for id in pack.rules["model-reading"].overrules)


def test_in_a_long_draft_a_sentence_must_also_be_sharp_alone(monkeypatch):
    def sharp_only_in_company(_, windows):
        return [[np.full(1, 9.0 * (len(w.sentences) > 1) - 3)] * len(w.sentences) for w in windows]

    head = read_head(load_pack("semantic").rules["model-reading"].head)
    encoder, output = Encoder(encoder_files(LARGE, None), head.adapters), np.array([[1.0], [0.0]])
    monkeypatch.setattr(Encoder, "sentence_vectors", sharp_only_in_company)
    drafts = [Draft(" ".join(FILLER * times)) for times in (1, 2)]
    short, long = scored_sentences(drafts, encoder, output)
    assert ({each.log_odds for each in short}, {each.log_odds for each in long}) == ({6}, {-3.5})
