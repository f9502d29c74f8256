import json
from pathlib import Path

import pytest
from textblob import TextBlob

from core import InputError, Verdict, load_pack
from core.tone.self_test import run_examples

PACKS = {name: load_pack(name) for name in ("classic", "workplace", "british")}
RULES = [(name, rule) for name, pack in PACKS.items() for rule in pack.rules.values()]
RELEASED_IDS = """
    per-my-last-email as-i-mentioned already-told-you repeating-myself did-you-see reminder nudge
    finally still-waiting yet-again did-you-even loaded-question piled-questions condescension
    as-you-know disclaimer dismissing-feelings scolding blame incredulity handle-it-myself not-mad
    do-what-you-want whatever-you-think if-you-say-so i-guess its-fine interesting-choice
    must-be-nice good-for-you mock-praise escalation just-to-clarify going-forward office-stock
    bare-formality noted thanks-for-letting-me-know no-worries fine sure eye-roll upside-down
    bare-emoji insult contempt harsh-verdict demand swearing exasperation shutting-down short-period
    lone-k lone-sarcasm ellipsis piled-exclamations capitals shouting stacked-politeness
    contradiction greatest-respect hear-what-you-say brave-proposal understatement
"""
RELEASED_LISTS = """
    message earlier said reading nth several ages past boss so fool name foolish rubbish praise
    thanks warmth mine
"""
CLASSIC_PHRASES = {
    25: "per my last email; i'm not mad",
    22: "do what you want; i'll handle it myself",
    20: "as i mentioned; it's fine; interesting choice; must be nice",
    18: "just to clarify; good for you; whatever you think is best; if you say so",
    15: "going forward; noted; thanks for letting me know",
    12: "no worries",
    10: "fine",
    8: "sure",
}


def fired(pack, text):
    return {signal.id: signal.weight for signal in PACKS[pack].check(text).signals}


def score(text, pack="workplace"):
    return PACKS[pack].check(text).score


@pytest.mark.parametrize("pack", ["workplace", "classic"])
def test_each_rule_passes_its_examples_near_misses_and_fixes(pack):
    assert list(map(str, run_examples(PACKS[pack]).failures)) == []


def test_each_rule_explains_itself_and_has_a_fair_wording_that_is_clean():
    for _, rule in RULES:
        assert rule.examples and rule.near_misses
        assert {"name", "why", "instead", "fair"} <= rule.model_fields_set
        assert fired("british", rule.fair) == {}
        assert all(fix.before for fix in rule.fixes)


def test_every_released_rule_id_and_list_name_still_loads():
    patterns = [f"{{{name}}}" for name in RELEASED_LISTS.split()]
    Path("team.toml").write_text(
        f'extends = "british"\nmute = {RELEASED_IDS.split()}\n'
        f"[rules.ours]\nweight = 1\npatterns = {patterns}"
    )
    assert load_pack("team.toml").check("my").score == 1


def test_the_cases():
    fits = {
        "clean": range(1),
        "quiet": range(21),
        "flagged": range(1, 101),
        "barbed": range(21, 101),
        "=35": [35],
    }
    cases = map(json.loads, Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines())
    missed = [case for case in cases if score(case["text"]) not in fits[case["expect"]]]
    assert {case["kind"] for case in missed} <= {"sarcasm with no stock phrase"}  # the model's work


@pytest.mark.parametrize(
    ("text", "classic", "workplace", "polarity"),
    [
        ("Fine.", 35, 35, 0.42),
        ("Per my last email, I've attached the document again. No worries.", 37, 37, 0.0),
        ("Sounds good, I'll take care of it!", 0, 0, 0.88),
        ("K", 30, 30, 0.0),
        ("Thanks for finally getting back to me...", 15, 37, 0.07),
    ],
)
def test_worked_examples(text, classic, workplace, polarity):
    assert (score(text, "classic"), score(text)) == (classic, workplace)
    for pack in PACKS.values():
        result = pack.check(text)
        assert round(result.polarity, 2) == polarity
        assert (result.polarity, result.subjectivity) == TextBlob(text).sentiment


def test_every_classic_phrase_has_its_weight_and_lives_on_in_workplace():
    for weight, phrases in CLASSIC_PHRASES.items():
        for phrase in phrases.split("; "):
            assert max(fired("classic", f"x{phrase}x").values()) == weight
            assert score(phrase) > 0
    assert PACKS["classic"].rules.keys() <= PACKS["workplace"].rules.keys()


@pytest.mark.parametrize(
    ("text", "total"),
    [("it's fine", 30), ("Great.", 43), ("A AB CD EF", 12), ("AB AB AB AB", 0), ("`...`", 15)],
)
def test_classic_keeps_its_faults(text, total):
    assert score(text, "classic") == total


@pytest.mark.parametrize(
    "text",
    ["Fine. ", " _Fine._", "*Fine*.", "<@U1|ana>: Fine.", "@ana Fine.", "&gt; ready?\nFine.\n"],
)
def test_dressing_changes_nothing(text):
    assert score(text) == 35


@pytest.mark.parametrize(
    "text", ["I’m not mad", "im not mad", "I am really not mad", "*I'm* not  mad"]
)
def test_spelling_changes_nothing(text):
    assert score(text) == 25


@pytest.mark.parametrize(
    "text",
    [
        "Make sure the fine print is there",
        "See RFC 7231, the README and OPS-12",
        "GET /users returns 404 NOT FOUND",
        "He wrote “as per my last email” and I laughed",
        "```per my last email...```",
        "The weather is awful today",
        "Please stop the job when it finishes",
        "I'll do it myself, no trouble at all!",
        "Finally got the tests passing 🎉",
    ],
)
def test_everyday_chat_is_clean(text):
    assert fired("workplace", text) == {}


def test_a_signal_counts_once_and_the_heaviest_takes_shared_words():
    assert score("Per my last email. Per my last email.") == 25
    assert fired("workplace", "As I said in my last email, no") == {"per-my-last-email": 25}


def test_place_changes_the_weight():
    assert (
        score("sure") > score("Sure. I can look at it after the release") > score("make sure") == 0
    )


def test_british():
    assert (score("No worries."), score("No worries.", "british")) == (12, 0)
    assert score("I hear what you say", "british") > score("I hear what you say") == 0


def test_the_score_is_capped_and_the_bands_hold():
    text = "You idiot. Did you even read it??? Per my last email, it's not rocket science 🙄"
    assert score(text) == 100
    assert [Verdict.of(n) for n in (0, 1, 20, 21, 50, 51)] == [
        "Clean",
        *["Mild shade"] * 2,
        *["Passive-aggressive"] * 2,
        "Weaponized politeness",
    ]


@pytest.mark.parametrize(
    ("text", "is_foreign"),
    [
        ("Das ist nicht mein Problem", True),
        ("Como ya te dije, no es mi problema", True),
        ("Как я уже говорил", True),
        ("先日お伝えした通りです", True),
        ("Meet José and Zoë at the café", False),
        ("kubectl rollout restart", False),
        ("The label says `こんにちは世界`", False),
        ("λ", False),
    ],
)
def test_language_notice(text, is_foreign):
    result = PACKS["workplace"].check(text)
    assert bool(result.notice) == is_foreign
    assert ("Clean" in result.headline) != is_foreign


@pytest.mark.parametrize("unit", ["!", "(", "<", "`", ":a", "per my ", "'a ", "🙄"])
def test_the_length_limit(unit):
    text = (unit * 40_001)[:40_001]
    assert PACKS["workplace"].check(text[:-1]).text == text[:-1]
    with pytest.raises(InputError, match="40,001 characters"):
        PACKS["workplace"].check(text)
