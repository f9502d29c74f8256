import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import load_pack
from core.text.markup import OPAQUE, Span, editable, marked, prose, shown, written
from core.tone.draft import keys_of

PIECES = [
    *"<>|`*_~\"“”'’:.!?…\n @#&(",
    *("```", "&gt;", "&amp;", "<@U1>", "<#C1|fine>", "<!here>", "<https://a.example/x|a b>"),
    *("https://a.example", ":smile:", ":unamused:", ":+1::skin-tone-2:", "🙄", "İ", "\ud83d"),
    *("per my last email", "Fine", "I’m not mad", " you idiot ", "NOW", "k", "did you even"),
]
markup = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join)
WORKPLACE, CLASSIC = load_pack(), load_pack("classic")


@pytest.mark.parametrize(
    ("sent", "seen"),
    [
        ("<@U1|ana> <@U2> <#C1|ops> <!channel>", "@ana @someone #ops @channel"),
        (
            "<https://a.example?x=1&amp;y=2> <https://a.example|docs>",
            "https://a.example?x=1&y=2 docs",
        ),
        ("&lt;@U1&gt; &amp;lt;", "<@U1> &lt;"),
        ("<!date^1700000000^{date}|14 Nov>", "14 Nov"),
        (":+1::skin-tone-3: :our-logo: at 10:30:45", "👍🏼 :our-logo: at 10:30:45"),
    ],
)
def test_shown(sent, seen):
    assert shown(sent) == seen


def test_text_to_edit_keeps_a_links_address():
    assert editable("see <https://a.example|docs> &amp; go") == "see https://a.example & go"


@pytest.mark.parametrize(
    "text",
    [
        "keep `drop` keep",
        "keep ```\ndrop\n``` keep",
        "keep\n&gt; drop\nkeep",
        "keep keep\n&gt;&gt;&gt; drop\ndrop",
        "keep \"drop\" “drop” 'drop it’s drop' keep",
        "keep <https://drop.example|drop> www.drop.example @drop <@U1|drop> :drop: *keep*",
    ],
)
def test_prose_is_only_the_writers_own_words(text):
    assert prose(text).replace(OPAQUE, "").split() == ["keep", "keep"]


def test_apostrophes_and_inches_are_not_quotation_marks():
    text = "It's the users' 5\" screen, and it's 7\" wide"
    assert prose(text) == text


@given(markup)
def test_every_kept_letter_stays_in_its_place(text):
    for reading in (prose(text), written(text)):
        assert len(reading) == len(text)
        assert all(new == old for new, old in zip(reading, text, strict=True) if new.isalpha())


@given(markup, st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99))))
def test_marking_loses_nothing(text, pairs):
    spans = [Span(*sorted(min(n, len(text)) for n in pair)) for pair in pairs]
    pieces = list(marked(text, spans))
    assert bool(pieces) == bool(text)
    assert any(is_marked for _, is_marked in pieces) == any(a < b for a, b in spans)


@given(markup)
def test_every_span_points_at_the_words_it_claims(text):
    for signal in WORKPLACE.check(text).signals + CLASSIC.check(text).signals:
        assert signal.matched == signal.spans[0].of(text) != ""
        assert all(0 <= start < end <= len(text) for start, end in signal.spans)
    for signal in WORKPLACE.check(text).signals:
        if signal.id == "not-mad":
            assert keys_of(signal.spans[0].of(prose(text)))[:4] == ("i", "am", "not", "mad")


@given(st.lists(st.sampled_from(["<@U1>", "&amp;", "`x`", ":smile:", "İ", "*hi*", "<http://a|b>"])))
def test_markup_in_front_never_shifts_a_span(before):
    [signal] = WORKPLACE.check(" ".join([*before, "per my last email"])).signals
    assert signal.matched == "per my last email"
