import asyncio
from datetime import UTC, datetime, timedelta

from core import Counts, Label
from core.counting.ratings import Click
from core.storage.summaries import Post
from core.threads import ThreadRef

THREAD = ThreadRef("T1", "C1", "1700000000.000100")
ELSEWHERE = THREAD._replace(workspace="T2")
POSITIVE = Click("1.1", Label.POSITIVE)
NEGATIVE = Click("1.1", Label.NEGATIVE, "1700000009.000000")
MINUTE = timedelta(minutes=1)


async def test_a_new_label_replaces_the_old_and_undo_puts_it_back_as_it_was(store):
    first = await store.label(THREAD, "U1", NEGATIVE)
    assert (first.change.replaced, first.counts) == (None, Counts(negative=1))
    [rating] = (await store.progress(THREAD, "U1")).stored.values()
    assert rating[:2] == (Label.NEGATIVE, NEGATIVE.edited_ts)
    assert datetime.now(UTC) - rating.labelled_at < MINUTE
    second = await store.label(THREAD, "U1", POSITIVE)
    assert (second.change.replaced, second.counts) == (rating, Counts(positive=1))
    assert await store.undo(THREAD, "U1", first.change) is None
    assert await store.undo(THREAD, "U1", second.change) == Counts(negative=1)
    assert (await store.progress(THREAD, "U1")).stored == {"1.1": rating}


async def test_racing_labels_leave_one_row(store):
    await asyncio.gather(*(store.label(THREAD, "U1", Click("1.1", each)) for each in [*Label] * 5))
    assert (await store.holding("T1", "U1")).labels == 1


async def test_raters_and_workspaces_never_mix(store):
    await store.label(THREAD, "U1", POSITIVE)
    await store.set_sharing(THREAD, "U1", True)
    await store.choose_sample(THREAD, "U1")
    for thread, rater in ((THREAD, "U2"), (ELSEWHERE, "U1")):
        _, change, counts = await store.label(thread, rater, NEGATIVE)
        assert (change.replaced, counts) == (None, Counts(negative=1))
        assert not (await store.progress(thread, rater)).is_sample
    assert await store.others_labels(ELSEWHERE, "U1") == {}
    assert await store.sharing(ELSEWHERE) == set()
    assert await store.forget(workspace="T2") == 1
    assert await store.others_labels(THREAD, "U2") == {"U1": {"1.1": Label.POSITIVE}}
    assert (await store.progress(THREAD, "U1")).is_sample


async def test_recent_threads_come_newest_first(store):
    threads = [THREAD._replace(ts=f"{n}.0") for n in range(3)]
    for n in (0, 1, 2, 0):
        if n == 2:
            since = datetime.now(UTC)
        await store.label(threads[n], "U1", Click(f"{n}.1", Label.POSITIVE))
    assert await store.recent_threads("T1", "U1", 5) == [threads[0], threads[2], threads[1]]
    assert await store.recent_threads("T1", "U1", 5, since) == [threads[0], threads[2]]


async def test_one_holder_at_a_time_may_post_until_its_lease_ends(store):
    assert await store.claim_summary(THREAD, "U1", "a", MINUTE) == Post()
    assert await store.claim_summary(THREAD, "U1", "b", MINUTE) is None
    await store.release_summary(THREAD, "U1", "a", Post("5.5"))
    assert await store.claim_summary(THREAD, "U1", "b", MINUTE) == Post("5.5")
    assert await store.claim_summary(THREAD, "U1", "c", timedelta(0)) == Post("5.5")
