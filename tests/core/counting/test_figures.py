from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Counts, Denominator, compute_ratio
from core.counting.tally import Tally
from core.reporting.summary import Summary

count = st.integers(0, 12) | st.integers(0, 10**9)
counts = st.builds(Counts, count, count, count, count).filter(lambda each: each.counted)


@pytest.mark.parametrize(
    ("given_counts", "ratio", "shares", "split"),
    [
        ((42, 0, 7), "6 : 1", "85.7 85.7", "85.7 0.0 14.3"),
        ((60, 30, 10), "6 : 1", "60.0 85.7", "60.0 30.0 10.0"),
        ((1, 1, 1), "1 : 1", "33.3 50.0", "33.4 33.3 33.3"),
        ((4, 1, 1), "4 : 1", "66.7 80.0", "66.7 16.7 16.6"),
        ((10, 7, 10), "1 : 1", "37.0 50.0", "37.1 25.9 37.0"),
        ((1, 0, 300), "< 0.01 : 1", "0.3 0.3", "0.3 0.0 99.7"),
        ((1, 15, 0), None, "6.3 100.0", "6.3 93.7 0.0"),
        ((0, 5, 0), None, "0.0 None", "0.0 100.0 0.0"),
        ((0, 0, 3), "0 : 1", "0.0 0.0", "0.0 0.0 100.0"),
        ((1, 0, 8), "0.13 : 1", "11.1 11.1", "11.1 0.0 88.9"),
        ((1, 0, 200), "0.01 : 1", "0.5 0.5", "0.5 0.0 99.5"),
        ((100, 0, 1, 50), "100 : 1", "99.0 99.0", "99.0 0.0 1.0"),
    ],
)
def test_worked_examples(given_counts, ratio, shares, split):
    figures = compute_ratio(Counts(*given_counts))
    assert figures.ratio == ratio
    assert " ".join(map(str, figures.share.values())) == shares
    assert " ".join(map(str, figures.split.values())) == split


@given(counts)
def test_the_split_totals_100_and_each_part_is_within_a_tenth(counts):
    split = compute_ratio(counts).split
    assert sum(split.values()) == 100
    for label, part in split.items():
        assert abs(Fraction(part) - Fraction(100 * counts[label], counts.counted)) < Fraction(1, 10)
        assert counts[label] or not part


@given(counts)
def test_the_bar_keeps_its_width_and_shows_every_part_that_exists(counts):
    bar = Summary(Tally(counts)).bar
    assert len("".join(bar.values())) == 24
    assert all(bool(cells) == bool(counts[label]) for label, cells in bar.items())


def test_edge_cases_are_said_in_words():
    no_negatives = Summary(Tally(Counts(42))).sentence
    assert "No ratio (42 positive and no negative replies" in no_negatives
    only_neutral = Summary(Tally(Counts(0, 5)), Denominator.POSITIVE_AND_NEGATIVE)
    assert only_neutral.headline == "Nothing to compare: 5 neutral replies"
    assert "there are no such replies" in only_neutral.shares[0]


def test_a_note_explains_a_split_that_differs_from_the_share():
    assert "33.4% positive, not 33.3%" in Summary(Tally(Counts(1, 1, 1))).notes[0]
    assert Summary(Tally(Counts(4, 1, 1))).notes == []
