from dataclasses import replace
from pathlib import Path

import pytest

from core import InputError, Pack, ToneResult, load_pack
from core.tone import loading
from core.tone.detectors import Finding
from core.tone.detectors.model.loading import LoadedModel
from core.tone.evaluation import evaluate
from core.tone.rules import Kind, ModelRule

PACK = load_pack()
BLAME = Kind(name="Blame", why="It blames.", instead="Ask.", fair="Could you look?")
MODEL = ModelRule(id="model", name="Sharp", weight=15, head=Path("x"), kinds={"blame": BLAME})
RULES = [PACK.rules["fine"], PACK.rules["short-period"], MODEL]


class EverySentence:
    """A model that finds every sentence sharp, and the earlier ones most surely."""

    def __init__(self, rule):
        self.rule = rule

    def detect(self, drafts):
        for draft in drafts:
            spans = enumerate(map(draft.sentence_span, draft.sentences), 2)
            yield [Finding(self.rule, (span,), 15, 1 / n, "blame") for n, span in spans]


def loaded_model(rule, _encoder):
    return LoadedModel(EverySentence(rule))


def pack_with(**model):
    return Pack("ours", RULES, lists={}, allow=(), as_given=False, **model)


def test_a_model_adds_one_signal_and_only_where_no_rule_has():
    pack = pack_with(models=[EverySentence(MODEL)])
    assert [pack.check(text).score for text in ("Fine.", "Eres un idiota")] == [35, 0]
    result = pack.check("Fine. Look at this. And this.")
    signal = result.signals[0]
    assert (result.score, signal.matched, signal.confidence) == (25, "Look at this.", 1 / 3)
    assert (signal.kind, signal.name, signal.fair) == ("blame", "Blame", "Could you look?")
    assert signal.drop.apply(result.text) == "Fine. And this."


def test_a_models_signal_marks_every_sharp_sentence_the_sharpest_first():
    class RisingWeights(EverySentence):
        def detect(self, drafts):
            for found in super().detect(drafts):
                twice = found + found[:1]  # a long sentence is read in pieces
                yield [replace(each, weight=10 + n) for n, each in enumerate(twice)]

    result = pack_with(models=[RisingWeights(MODEL)]).check("One here. Two here. Three here.")
    [signal] = result.signals
    marked = [span.of(result.text) for span in signal.spans]
    assert (result.score, marked) == (13, ["One here.", "Three here.", "Two here."])


UPDATE = "The deploy finished, and the report is in the shared folder."


@pytest.mark.parametrize(
    "foreign", ["Eres un idiota.", "Idiota.", "Ta gueule!", "No me importa tu opinión.", "Ты идиот"]
)
def test_a_foreign_sentence_is_named_and_there_is_no_all_clear(foreign):
    result = PACK.check(f"{UPDATE} {foreign}")
    assert [span.of(result.text) for span in result.unread_spans] == [foreign]
    assert result.headline == "Cannot tell: part of this does not look like English"
    assert result.cannot_tell and result.read and "1 sentence went unread" in result.note


def test_the_english_beside_a_foreign_sentence_is_still_scored():
    result = pack_with(models=[EverySentence(MODEL)]).check(f"Eres un idiota. {UPDATE}")
    assert [span.of(result.text) for span in result.spans] == [UPDATE]
    assert result.headline == "Mild shade · 15/100" and "went unread" in result.note


def test_in_a_foreign_text_only_a_plainly_english_sentence_is_read():
    spanish = ["Hola a todos.", "Como ya te dije, esto no es mi problema.", "Vale."]
    result = pack_with(models=[EverySentence(MODEL)]).check(" ".join([*spanish, "Look at this."]))
    assert [span.of(result.text) for span in result.unread_spans] == spanish
    assert [span.of(result.text) for span in result.spans] == ["Look at this."]


@pytest.mark.parametrize(
    "english", ["Thanks, José.", "Déjà vu.", "sudo systemctl nginx redis grafana kubelet", "cc Ana"]
)
def test_names_loan_words_and_jargon_are_not_foreign_sentences(english):
    assert PACK.check(f"{UPDATE} {english}").unread_spans == ()
    assert load_pack("classic").check(f"{UPDATE} Eres un idiota.").unread_spans == ()


def test_a_program_can_still_give_its_model_as_a_function():
    pack = pack_with(readers={"model": lambda drafts: [each.span(0, 1) for each in drafts]})
    [signal] = pack.check("Look at this").signals
    assert (signal.name, signal.matched, signal.kind) == ("Sharp", "Look at", None)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("&gt; You idiot", "there is only quoted text"),
        ("```per my last email```", "there is only code"),
        ("<https://example.com>", "there is only a link"),
        ("<@U1>", "there is only a mention"),
        ("🎉", "there are no words"),
        ("Eres un idiota", "this does not look like English"),
    ],
)
def test_a_zero_on_nothing_read_is_no_verdict(text, reason):
    result = PACK.check(text)
    assert (result.score, result.verdict, result.read) == (0, "Clean", False)
    assert result.headline == f"Cannot tell: {reason}"
    assert "all-clear" not in result.note


def test_what_was_read():
    assert all(PACK.check(text).read for text in ("🙄", "???", '"Send it over"'))
    assert "no all-clear" in PACK.check("Sounds good").note
    assert PACK.check("Fine.").note is None
    assert ToneResult("Hola", "ours", (), 0, 0, "Not English").cannot_tell


def test_the_default_has_the_model_or_says_that_it_has_not(monkeypatch):
    monkeypatch.setattr(loading, "_model", loaded_model)
    pack = loading.default_pack()
    assert (pack.fallback, pack.check("Hello there").checked_with) == (None, "semantic rules")

    def offline(*_):
        raise InputError("It could not be downloaded.")

    monkeypatch.setattr(loading, "_model", offline)
    pack = loading.default_pack()
    assert pack.fallback == "It could not be downloaded. Going on with phrase rules only."
    assert pack.check("Fine.").checked_with == "workplace rules · phrase rules only"
    assert PACK.check("Fine.").checked_with == "workplace rules"


def test_a_result_says_when_a_smaller_model_stood_in():
    pack = pack_with(models=[EverySentence(MODEL)])
    pack.fallback = "The larger model could not be downloaded."
    result = pack.check("Hello there")
    assert (result.checked_with, result.phrase_rules_only) == ("ours rules · small model", False)


def test_any_pack_can_take_the_model(monkeypatch):
    monkeypatch.setattr(loading, "_model", loaded_model)
    Path("team.toml").write_text('extends = "Classic + model"\nmute = ["sure"]')
    pack = load_pack("team.toml")
    assert [signal.id for signal in pack.check("Make sure").signals] == ["model-reading"]
    assert load_pack("classic+model").name == "classic+model"


def test_an_evaluation_counts_only_scores_above_each_threshold():
    texts = ["Hello", "Must be nice", "Fine."]
    assert [PACK.check(text).score for text in texts] == [0, 20, 35]
    evaluation = evaluate(PACK, [(text, True) for text in texts] + [("Must be nice", False)])
    assert (evaluation.caught(0), evaluation.caught(20)) == ((2, 3), (1, 3))
    assert (evaluation.false_alarms(0), evaluation.false_alarms(20)) == ((1, 1), (0, 1))


def test_a_models_guards_apply_to_each_sentence():
    guarded = MODEL.model_copy(update={"unless": ("i apologise",)})
    models = [EverySentence(guarded)]
    pack = Pack("ours", [guarded], lists={}, allow=(), as_given=False, models=models)
    result = pack.check("Look at this. I apologise for it. And this.")
    assert [span.of(result.text) for span in result.spans] == ["Look at this.", "And this."]


def test_an_evaluation_can_keep_the_texts_that_it_got_wrong():
    labelled = [("Fine.", True), ("Hello", True), ("Hi", False), ("K", False)]
    errors = evaluate(PACK, labelled, keep_errors=True).errors
    assert [(e.position, e.should_flag, e.result.text) for e in errors] == [
        (2, True, "Hello"),
        (4, False, "K"),
    ]
