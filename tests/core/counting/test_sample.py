import random
from collections import Counter
from datetime import timedelta
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import Counts, Denominator, Label
from core.counting.progress import Progress, SampleStart
from core.counting.ratings import Rating
from core.counting.reasons import ReasonNames
from core.counting.route import Route
from core.counting.sample import Sample, longest_run, random_order
from core.counting.tally import RowCounter, Tally
from core.files.reading import LabelledRow
from core.reporting.summary import Summary
from core.threads import Message, Thread, ThreadRef, time_of

LETTERS = dict(zip("+=-s.", [*Label, None], strict=True))


def sample_of(letters):
    return longest_run([LETTERS[each] for each in letters], range(len(letters)), [len(letters)])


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
    assert [each and str(each) for each in found] == intervals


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
    ("letters", "size"),
    [
        ("+s-=......", 4),
        ("+s-=...+..", 4),
        ("+.-=+.....", 1),
        ("..+++.+...", 0),
        ("++", 2),
        ("", 0),
    ],
)
def test_the_sample_is_the_unbroken_run(letters, size):
    sample = sample_of(letters)
    assert (sample.size, sample.total) == (size, len(letters))


class GrowingThread:
    """A rater who samples a thread as the dialog leads them, while replies arrive."""

    def __init__(self, rater, labels):
        self.rater, self.clock, self.truth, self.stored, self.start = rater, 10**9, {}, {}, None
        self.arrive(labels)

    def arrive(self, labels):
        for label in labels:
            self.clock += 50
            self.truth[f"{self.clock}.000100"] = label

    def label(self, number):
        route, given = Route(self.progress, shuffled=True), 0
        self.start = self.start or SampleStart(time_of(f"{self.clock}"), max(self.truth))
        for reply in (each for each in route.replies if each.ts not in self.stored):
            if (given := given + 1) <= number:
                self.clock += 5
                rating = Rating(self.truth[reply.ts], None, time_of(f"{self.clock}"))
                # Half of the raters store what 0.2.0 did, with no newest reply.
                newest = max(self.truth) if self.rater[-1] in "02468" else None
                self.stored[reply.ts] = rating._replace(sampled_up_to=newest)

    @property
    def progress(self):
        ref = ThreadRef("T1", "C1", "1.0")
        thread = Thread(ref, None, tuple(Message(ts, None, "") for ts in self.truth))
        return Progress(ref, self.rater, dict(self.stored), ReasonNames(), self.start, None, thread)


def test_new_replies_never_shrink_a_sample_and_sampling_on_takes_them_in():
    chance = random.Random(23)
    for rater in range(40):
        thread, size = GrowingThread(str(rater), [Label.POSITIVE] * 60), 0
        for _ in range(8):
            thread.label(chance.randint(1, 6))
            before = thread.progress.tally.sample
            thread.arrive([Label.NEGATIVE] * (late := chance.randint(1, 8)))
            after = thread.progress.tally.sample
            assert after == Sample(before.counts, before.total, before.newer + late)
            assert size <= (size := after.size)
        order = Route(thread.progress, shuffled=True).replies
        last = max(place for place, reply in enumerate(order) if reply.ts in thread.stored)
        thread.label(sum(reply.ts not in thread.stored for reply in order[:last]) or 1)
        assert thread.progress.tally.sample.total == len(order)


def test_a_reply_that_the_dialog_had_not_yet_seen_shrinks_nothing():
    thread = GrowingThread("ana", [Label.POSITIVE] * 30)
    thread.label(28)
    thread.arrive([Label.NEGATIVE] * 2)
    assert {30, 31} < set(thread.progress.sample_order[:28])
    seen, unseen = list(thread.truth)[30:]
    thread.stored[seen] = Rating(Label.NEGATIVE, None, time_of(unseen) + timedelta(seconds=5))
    assert thread.progress.tally.sample == Sample(Counts(28, 0, 1), total=31, newer=1)


def test_replies_labelled_in_order_are_never_taken_for_an_older_sample():
    thread = GrowingThread("ana", [Label.POSITIVE] * 80)
    for ts in list(thread.truth)[:25]:
        thread.stored[ts] = Rating(Label.POSITIVE, None, time_of(ts))
    thread.label(3)
    assert thread.progress.tally.sample.total == 80


def coverage_while_replies_arrive(trials):
    """Later replies are far more negative, which is the hard case."""
    chance, covered, intervals = random.Random(23), 0, 0
    for rater in range(trials):
        early = [chance.uniform(3, 8), 2, chance.uniform(1, 4), 0.5]
        thread = GrowingThread(
            str(rater), chance.choices([*Label], early, k=chance.randint(70, 150))
        )
        for _ in range(chance.randint(2, 4)):
            thread.label(chance.randint(10, 20))
            thread.arrive(chance.choices([*Label], [1, 1, 6, 0.5], k=chance.randint(0, 15)))
        tally = thread.progress.tally
        if interval := tally.interval():
            truth = Counts.of(list(thread.truth.values())[: tally.sample.total])
            covered += (
                interval.low <= Fraction(100 * truth.positive, truth.counted) <= interval.high
            )
            intervals += 1
    return covered / intervals


@pytest.mark.slow
def test_the_interval_still_covers_about_95_in_100_while_replies_arrive():
    assert 0.93 < coverage_while_replies_arrive(2_000) < 0.97


def test_beside_an_interval_the_figures_are_the_samples_alone():
    rows = [("+", True)] * 30 + [("=", True)] * 20 + [("-", True)] * 10
    rows += [("-", False)] * 40 + [(".", False)] * 200
    tally = RowCounter().add(LabelledRow("", LETTERS[each], mark) for each, mark in rows).tally()
    record, summary = tally.as_json(), Summary(tally)
    assert (record["ratio"], record["share"]["of_all"], record["split"]["positive"]) == (
        "3 : 1",
        50,
        50,
    )
    assert (record["counts"]["negative"], record["outside_sample"]["negative"]) == (10, 40)
    assert (record["estimate"]["sampled"], record["estimate"]["of"]) == (60, 300)
    assert str(record["estimate"]["of_all"]) == "38.9–61.1%"
    assert summary.headline.startswith("50.0%") and len(summary.bar[Label.POSITIVE]) == 12
    assert summary.basis[-1].startswith("40 labels outside the sample are not in these figures")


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
    summary = Summary(Tally(Counts(labelled), total, sample))
    assert said in " ".join(summary.basis)
    assert bool(summary.basis) == bool(summary.brief_basis) == bool(said)
    assert ("estimate" in summary.tally.as_json()) == (sampled is not None and bool(said))
