from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import load_pack
from core.text.markup import (
    OPAQUE,
    Span,
    editable,
    escaped,
    marked,
    mentioned_users,
    prose,
    shown,
    written,
)
from core.text.pieces import pieces
from core.text.protected import protected
from core.text.references import word_end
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
        ("<!date^0^Due {date_short} at {time}^https://a.example|Due 1 Jan>", "Due 1 Jan"),
        ("<!date^1700000000^{date} {time}>", "2023-11-14 22:13 UTC"),
        ("<!subteam^S1> <!subteam^S1|@web> <!here|here>", "@group @web @here"),
        (":large_green_circle: :flag-gb: :the_horns: :male-cook:", "🟢 🇬🇧 🤘 👨‍🍳"),
        (":egg: :beetle: :roll_eyes: :-1:", "🥚 🪲 🙄 👎"),
        ("it&#39;s &quot;ok&quot; &amp;#39; &notes;", 'it\'s "ok" &#39; &notes;'),
        (":+1::skin-tone-3: :our-logo: at 10:30:45", "👍🏼 :our-logo: at 10:30:45"),
    ],
)
def test_shown(sent, seen):
    assert shown(sent) == seen


def test_text_to_edit_keeps_a_links_address():
    assert editable("see <https://a.example|docs> &amp; go") == "see https://a.example & go"


def test_mentions_take_the_names_given():
    text, names = "<@U1> <@U2|bo> <@U3> <#C1>", {"U1": "Ana &amp; co"}
    assert shown(text, names) == editable(text, names) == "@Ana &amp; co @bo @someone #channel"
    assert mentioned_users(text) == {"U1", "U2", "U3"}


def test_escaped_text_is_shown_as_typed():
    assert shown(escaped("<!here> &amp; &#39;")) == "<!here> &amp; &#39;"


@pytest.mark.parametrize(
    "text",
    [
        "keep `drop` keep",
        "keep ```\ndrop\n``` keep",
        "keep\n&gt; drop\nkeep",
        "keep keep\n&gt;&gt;&gt; drop\ndrop",
        "keep \"drop\" “drop” 'drop it’s drop' keep",
        'keep „drop“ „drop” ‚drop‘ »drop« « drop » ‹drop› 「drop」 ”drop” “drop" keep',
        "keep &quot;drop it&quot; &#39;drop&#39; &ldquo;drop&rdquo; keep",
        "keep <!date^0^{date} drop|drop> keep",
        "“keep 'drop' keep”",
        '<@U1> *"keep keep"*',
        "keep <https://drop.example|drop> www.drop.example @drop <@U1|drop> :drop: *keep*",
    ],
)
def test_prose_is_only_the_writers_own_words(text):
    assert prose(text).replace(OPAQUE, "").split() == ["keep", "keep"]


def test_apostrophes_and_inches_are_not_quotation_marks():
    text = "It's the users' 5\" screen, and it's 7\" wide"
    assert prose(text) == text


@pytest.mark.parametrize(
    ("given_as", "read_as"),
    [("You&#39;re", "You're"), ("&eacute;t&#xE9;", "été"), ("rock&#8217;n&apos;", "rock'n")],
)
def test_a_word_with_references_is_read_whole_and_keeps_its_place(given_as, read_as):
    read = prose(f"so {given_as} then")
    assert read.startswith(f"so {read_as}") and read.index("then") == 4 + len(given_as)
    assert word_end(read, 3 + len(read_as)) == 3 + len(given_as.removesuffix("&apos;"))


def test_a_reference_that_someone_typed_in_slack_is_not_resolved():
    assert "'" not in prose("You&amp;#39;re") + written("You&amp;#39;re")


@given(markup)
def test_pieces_cover_the_text_and_protected_parts_never_overlap(text):
    assert "".join(piece.span.of(text) for piece in pieces(text)) == text
    assert all(one.span.end <= other.span.start for one, other in pairwise(protected(text)))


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


def test_a_bare_address_ends_at_an_escaped_bracket():
    assert shown("&lt;https://a.example/?a&amp;b&gt; x") == "<https://a.example/?a&b> x"
