import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import load_pack
from core.text.wrapping import unwrapped


@pytest.mark.parametrize(
    "text",
    [
        "Per my last\nemail, it is due.",
        "Could you send it to\nPriya?",
        "we moved the launch because the vendor\r\nwas late",
        "The figures for the second quarter were checked last night by\nFinance and Legal.",
    ],
)
def test_a_break_in_mid_sentence_becomes_a_space(text):
    assert "\n" not in unwrapped(text)


@pytest.mark.parametrize(
    "text",
    [
        "ok\nwhatever",
        "Thanks for the notes\nSee you Monday",
        "Things that we need to bring to the\n- tent\n- stove",
        "The steps that we agreed on Monday are\n1. build\n2. ship",
        "&gt; I think that we should move it to the\nfine",
        "Here is what she wrote to\n> the client",
        "This was sent to the\n\nclient",
    ],
)
def test_a_break_that_ends_something_stays(text):
    assert unwrapped(text) == text


@given(st.text("aA the.>-\n\r ", max_size=80))
def test_only_line_breaks_change_and_nothing_moves(text):
    pairs = zip(text, unwrapped(text), strict=True)
    assert all(old == new or (old in "\r\n" and new == " ") for old, new in pairs)


@pytest.mark.parametrize("width", range(40, 81, 4))
def test_wrapping_changes_no_score(width):
    text = (
        "I have looked at the figures that you sent over on Friday and they are fine. As I "
        'already said, the client wrote "this is the worst report, you idiot" and we must answer.'
    )
    whole, wrapped = load_pack().check_many([text, textwrap.fill(text, width)])
    assert wrapped.spans == whole.spans != []
