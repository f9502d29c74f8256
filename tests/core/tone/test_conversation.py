import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import trend_of
from core.tone.conversation import chart


@pytest.mark.parametrize(
    ("scores", "said"),
    [
        ([0, 0, 12, 25, 45], "rising from message 3"),
        ([0, 0, 0, 20, 55], "rising from message 4"),
        ([0, 15, 35], "rising from message 2"),
        ([0, 0, 0, 30, 0, 40], "rising from message 4"),
        ([0, 0, 0, 8, 60], "steady"),
        ([0, 0, 15, 0, 0, 0, 60], "steady"),
        ([50, 47, 0, 0], "easing from message 3"),
        ([60, 40, 0, 0], "easing from message 2"),
        ([0, 0, 60, 0, 0], "steady"),
        ([25, 25, 25], "steady"),
        ([0, 0, 8], "steady"),
        ([90], "steady"),
    ],
)
def test_trend(scores, said):
    assert str(trend_of(scores)) == f"The tone is {said}"


@given(st.integers(0, 30), st.integers(0, 30), st.integers(0, 40), st.integers(41, 100))
def test_one_sharp_message_is_never_a_trend(before, after, usual, sharp):
    assert trend_of([usual] * before + [sharp] + [usual] * after).direction == "steady"


@given(st.lists(st.integers(0, 100), min_size=1, max_size=200))
def test_a_trend_starts_inside_the_exchange_and_the_chart_hides_no_signal(scores):
    assert 2 <= (trend_of(scores).from_message or 2) <= max(len(scores), 2)
    bars, _ = chart(scores)
    assert len(bars) <= 30
    assert (set(bars) == {"▁"}) == (not any(scores))


def test_unread_messages_keep_their_places_and_are_no_trend():
    assert str(trend_of([40, 45, 40, None, None, None])) == "The tone is steady"
    assert str(trend_of([None, 0, None, 0, 12, 25, 45])) == "The tone is rising from message 5"
    assert str(trend_of([None] * 4)) == "The tone is steady"


def test_the_chart_draws_an_unread_message_as_a_dot():
    bars, caption = chart([0, None, 100])
    assert bars == "▁·█" and caption.endswith("A dot was not read.")
    assert chart([None, 100, 0, None], width=2) == chart([100, 100, 0, 0], width=2)
