import pytest

from core import read_mood

POSITIVE = (
    "happy good amazing fantastic positive great love excellent wonderful joy awesome glad "
    "delight brilliant"
)
NEGATIVE = (
    "depress negative awful pain bad cry hate sad terrible horrible angry upset worst hurt "
    "miserable"
)


@pytest.mark.parametrize(
    ("text", "verdict", "caution"),
    [
        ("We landed in Spain", "Negative", "“pain” is only inside “Spain”"),
        *(
            (word, "Negative", "only inside")
            for word in ("painting", "badge", "crystal", "whatever")
        ),
        ("unhappy", "Positive", "only inside “unhappy”"),
        *((text, "Positive", "“good” is negated") for text in ("not good", "isn’t good")),
        ("It was not very good", "Positive", "“good” is negated"),
        ("hardly amazing", "Positive", "“amazing” is negated"),
        ("never awful", "Negative", "“awful” is negated"),
        ("no pain", "Negative", "“pain” is negated"),
        *(
            (word, "Neutral", "not the same as calm")
            for word in ("furious", "thrilled", "superb", "grateful", "devastating", "appalling")
        ),
        ("यह बहुत अच्छा है", "Neutral", "the lists are English"),
    ],
)
def test_cautions(text, verdict, caution):
    result = read_mood(text)
    assert result.verdict == verdict
    assert caution in result.cautions[0]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Amazing, a third meeting about the meeting", "Positive"),
        ("The customer was upset and angry, and Sam handled it", "Negative"),
        ("depressing", "Negative"),
        ("badly", "Negative"),
        ("LOVED", "Positive"),
        ("good good good but bad", "Neutral"),
        ("Spain was a pain", "Negative"),
        ("No, it is good", "Positive"),
        ("not only good", "Positive"),
        ("Never been so happy", "Positive"),
        ("<https://a.example|great news>", "Positive"),
    ],
)
def test_no_caution_is_needed(text, verdict):
    result = read_mood(text)
    assert (result.verdict, result.cautions) == (verdict, ())


@pytest.mark.parametrize(
    "text",
    [
        "I don't think this is a good idea",
        "We do not really believe that the new rota will be good",
        "I wouldn’t say the launch went all that great",
        "I doubt the client will be happy",
        "Not sure that moving it would be a good plan",
        "Nobody thinks the old form was great",
        "It doesn't seem like a good fit",
        "I don't feel like a good manager",
        "That is not like a good review",
        "It isn&#39;t good",
        "anything but happy",
        "Nothing good came of it",
        "It's not that good",
        "It is not at all a very good plan",
        "It is not such a good idea",
    ],
)
def test_a_negation_is_seen_and_the_verdict_stays_exact(text):
    result = read_mood(text)
    assert (result.verdict, result.matches[0].negated) == ("Positive", True)


@pytest.mark.parametrize(
    "text",
    [
        "Nothing beats a good coffee",
        "There's nothing like a good walk",
        "You can't beat a great view",
        "nothing short of amazing",
        "It never fails to delight",
        "I can't stop crying",
        "Can't wait for the good weather",
        "I can't believe this is so good",
        "Isn't it great?",
        "I didn't expect such a good result",
        "Never underestimate a good plan",
        "Nothing tastes as good as coffee",
        "Don't you think it is a good idea?",
        "Without a doubt the worst",
        "If it's not raining I am happy",
        "I don't think so, it is good",
        "I don't think we need it but the idea is good",
        "I don't think I have ever been this happy",
    ],
)
def test_no_negation_is_invented(text):
    assert read_mood(text).cautions == ()


def test_each_entry_counts_once():
    result = read_mood(f"{POSITIVE} {NEGATIVE} " * 2)
    assert (result.positive, result.negative) == (tuple(POSITIVE.split()), tuple(NEGATIVE.split()))


@pytest.mark.parametrize(
    "text",
    [
        "<@UBAD123>",
        ":cry: 😢",
        "oh:cry:",
        "<https://bad.example|bad.example>",
        "https://x.example/sad",
    ],
)
def test_slacks_encoding_is_not_words(text):
    assert read_mood(text).matches == ()


def test_says_what_the_verdict_would_become_only_when_it_would_change():
    assert read_mood("not good").cautions[-1].endswith("would be Negative.")
    assert read_mood("Spain").cautions[-1].endswith("would be Neutral.")
    assert len(read_mood("Spain was awful").cautions) == 1


def test_quotes_the_sentence_of_each_match():
    result = read_mood("Lunch was great. The talk was not good. Bye")
    assert result.quotes == {"Lunch was great.": ["great"]}
    assert result.cautions[0].endswith("“The talk was not good.”")
