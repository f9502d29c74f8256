import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Counts, InputError, parse_counts


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("60,30,10", (60, 30, 10)),
        ("60,30, 10", (60, 30, 10)),
        ("positive=60 negative=10", (60, 0, 10)),
        ("Negative: 10, POS: 1,200", (1200, 0, 10)),
        ("6 positive · 3 neutral · 1 negative · 2 skipped", (6, 3, 1, 2)),
        ("42", (42, 0, 0)),
        ("1,200 30 10", (1200, 30, 10)),
        ("1,200, 300, 50", (1200, 300, 50)),
        ("1,000", (1000, 0, 0)),
        ("1,000,000,000 0 0", (10**9, 0, 0)),
    ],
)
def test_reads(text, counts):
    assert parse_counts(text) == Counts(*counts)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("-3 1 1", "“-3” is not a count"),
        ("1 2.5 1", "“2.5” is not a count"),
        ("many", "“many” is not a count"),
        ("2,5 3", "“2,5” is not a count"),
        ("positive=many", "“many” is not a count"),
        ("60 10", "Two numbers are ambiguous"),
        ("1,200", "“1,200” is ambiguous"),
        ("1,200 30", "“1,200” is ambiguous"),
        ("100,200,300", "is ambiguous"),
        ("1 2 3 4", "only three"),
        ("1000000001 0 0", "over the limit"),
        ("9" * 5000, "over the limit"),
        ("positive=1 positive=2", "given twice"),
        ("positive=1 angry=2", "“angry” is not positive"),
        ("positive=1 5", "“5” lacks a name"),
    ],
)
def test_refuses(text, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_counts(text)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("100,200,300", [Counts(100, 200, 300), Counts(100_200_300)]),
        ("1,200", [Counts(60, 30, 10), Counts(1200)]),
    ],
)
def test_the_advice_on_commas_leads_to_each_reading(text, readings):
    with pytest.raises(InputError) as refusal:
        parse_counts(text)
    assert list(map(parse_counts, re.findall(r"as in (.+?)\.", str(refusal.value)))) == readings


@given(st.tuples(*[st.integers(0, 10**9)] * 3), st.sampled_from([" ", "/", ", ", " / ", "\t", ";"]))
def test_any_three_counts_read_back(numbers, separator):
    for style in ("", ","):
        assert parse_counts(separator.join(format(n, style) for n in numbers)) == Counts(*numbers)


@given(
    st.lists(st.sampled_from(["1", "200", ",", " ", "=", "pos", "-", ".", "²", "/"])).map("".join)
)
def test_it_fails_only_with_a_message(text):
    with suppress(InputError):
        assert parse_counts(text).labelled >= 0
