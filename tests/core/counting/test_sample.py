import random
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import Counts, Denominator, Label
from core.counting.sample import Sample, random_order
from core.counting.scope import Scope, span
from core.counting.tally import Tally

LETTERS = dict(zip("+=-s.", [*Label, None], strict=True))


def sample_of(letters):
    return Sample.of([LETTERS[letter] for letter in letters])


@pytest.mark.parametrize(
    ("counts", "total", "intervals"),
    [
        ((30, 20, 10, 0), 300, ["38.9–61.1%", "61.5–84.9%"]),
        ((45, 0, 5, 5), 100, ["83.0–94.3%", "83.0–94.3%"]),
        ((0, 0, 20, 0), 1000, ["0.0–15.9%", "0.0–15.9%"]),
        ((20, 0, 0, 0), 1000, ["84.1–100.0%", "84.1–100.0%"]),
        ((0, 20, 0, 0), 1000, ["0.0–15.9%", None]),
        ((0, 0, 0, 20), 1000, [None, None]),
        ((10, 0, 9, 0), 1000, [None, None]),
        ((30, 20, 10, 0), 60, [None, None]),
    ],
)
def test_worked_examples(counts, total, intervals):
    found = map(Sample(Counts(*counts), total).interval, Denominator)
    assert [each and span(each) for each in found] == intervals


@settings(max_examples=30)
@given(st.builds(Counts, *[st.integers(5, 10**6)] * 4), st.integers(1, 10**6))
def test_the_interval_holds_the_share_and_narrows_as_less_is_left(counts, left):
    for denominator in Denominator:
        wide = Sample(counts, counts.labelled + left).interval(denominator)
        narrow = Sample(counts, counts.labelled + 1).interval(denominator)
        share = Fraction(100 * counts.positive, denominator.size(counts))
        assert 0 <= wide.low <= narrow.low <= narrow.high <= wide.high <= 100
        assert Fraction(narrow.low) - Fraction(1, 20) <= share <= Fraction(narrow.high) + 0.05


def test_the_interval_covers_the_truth_about_95_times_in_100():
    """Threads that sour as they go on, where the first replies would mislead."""
    chance, covered, trials = random.Random(15), Counter(), 1000
    for rater in range(trials):
        total = chance.choice([40, 100, 300])
        weights = [chance.uniform(1, 8), chance.uniform(1, 4), chance.uniform(1, 8), 0.5]
        labels = sorted(chance.choices(list(Label), weights, k=total), key=list(Label).index)
        order = random_order(map(str, range(total)), "thread", str(rater))
        size = chance.randint(20, min(total - 5, 100))
        sample = Sample(Counts.of(labels[int(each)] for each in order[:size]), total)
        truth = Counts.of(labels)
        for each in Denominator:
            low, high = sample.interval(each)
            covered[each] += low <= Fraction(100 * truth.positive, each.size(truth)) <= high
    assert all(0.93 < covered[each] / trials < 0.97 for each in Denominator), covered


def test_the_order_depends_on_the_seed_alone_and_makes_room_for_a_newcomer():
    ids = [str(number) for number in range(8)]
    order = random_order(ids, "thread", "ana")
    assert "".join(order) == "46713520"  # stored labels rely on it, so no release may change it
    assert order == random_order(reversed(ids), "thread", "ana")
    assert order != random_order(ids, "thread", "ben")
    assert [each for each in random_order([*ids, "new"], "thread", "ana") if each in ids] == order


@pytest.mark.parametrize(
    ("letters", "size", "gaps"),
    [
        ("+s-=......", 4, 0),
        ("+s-=...+..", 4, 0),
        ("+.-=+.....", 1, 1),
        ("..+++.+...", 0, 3),
        ("......+..+", 0, 0),
        ("++", 2, 0),
        ("", 0, 0),
    ],
)
def test_the_sample_is_the_unbroken_run(letters, size, gaps):
    sample = sample_of(letters)
    assert (sample.size, sample.gaps, sample.total) == (size, gaps, len(letters))


def test_labels_outside_the_sample_are_in_the_counts_alone():
    sampled = {(Label.POSITIVE, True): 30, (Label.NEUTRAL, True): 20, (Label.NEGATIVE, True): 10}
    tally = Tally.of(sampled | {(Label.NEGATIVE, False): 40, (None, False): 200})
    record = tally.as_json()
    assert record["counts"]["negative"] == 50
    assert (record["estimate"]["sampled"], record["estimate"]["of"]) == (60, 300)
    assert span(record["estimate"]["of_all"]) == "38.9–61.1%"
    assert "40 labels outside the sample are in the counts and not" in Scope(tally).lines()[-1]


@pytest.mark.parametrize(
    ("labelled", "total", "sampled", "said"),
    [
        (10, 300, None, "A partial count, and no random sample: 10 of 300 replies may not stand"),
        (10, 300, 0, "A partial count"),
        (10, None, None, "Perhaps a partial count"),
        (19, 300, 19, "sample of 19 of 300 replies. Under 20 there is no interval, and it may not"),
        (20, 1000, 20, "95% interval: 84.1–100.0% positive, of every counted reply"),
        (30, 30, 30, ""),
        (30, 30, None, ""),
    ],
)
def test_only_a_whole_count_goes_without_a_word(labelled, total, sampled, said):
    sample = None if sampled is None else Sample(Counts(sampled), total)
    scope = Scope(Tally(Counts(labelled), total, sample))
    assert said in " ".join(scope.lines())
    assert bool(scope.lines()) == bool(scope.brief) == bool(said)
    assert ("estimate" in scope.tally.as_json()) == (sampled is not None and bool(said))
