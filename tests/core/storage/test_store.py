import asyncio
from datetime import UTC, datetime, timedelta

from core import Counts, Label
from core.counting.ratings import Click
from core.storage.summaries import PostedSummary
from core.storage.tables import SUMMARIES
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
    await store.label(THREAD, "U1", POSITIVE, sampling_up_to="1.9")
    await store.set_sharing(THREAD, "U1", True)
    for thread, rater in ((THREAD, "U2"), (ELSEWHERE, "U1")):
        _, change, counts = await store.label(thread, rater, NEGATIVE)
        assert (change.replaced, counts) == (None, Counts(negative=1))
        assert not (await store.progress(thread, rater)).sample_start
    assert await store.others_labels(ELSEWHERE, "U1") == {}
    assert await store.sharing(ELSEWHERE) == set()
    assert await store.forget(workspace="T2") == 1
    assert await store.others_labels(THREAD, "U2") == {"U1": {"1.1": Label.POSITIVE}}
    assert (await store.progress(THREAD, "U1")).sample_start


async def test_recent_threads_come_newest_first(store):
    threads = [THREAD._replace(ts=f"{n}.0") for n in range(3)]
    for n in (0, 1, 2, 0):
        await store.label(threads[n], "U1", Click(f"{n}.1", Label.POSITIVE))
    assert await store.recent_threads("T1", "U1", 5) == [threads[0], threads[2], threads[1]]
    assert [*await store.labelled_threads("T1", "U1")] == [threads[0], threads[2], threads[1]]


async def test_one_holder_at_a_time_may_post_until_its_lock_times_out(store):
    assert await store.lock_summary(THREAD, "U1", "a", MINUTE) == PostedSummary()
    assert await store.lock_summary(THREAD, "U1", "b", MINUTE) is None
    await store.unlock_summary(THREAD, "U1", "a", PostedSummary("5.5"))
    assert await store.lock_summary(THREAD, "U1", "b", MINUTE) == PostedSummary("5.5")
    assert await store.lock_summary(THREAD, "U1", "c", timedelta(0)) == PostedSummary("5.5")


async def test_a_lock_leaves_no_row_if_nothing_was_posted_or_its_rater_is_forgotten(store):
    def summaries():
        with store.database.engine.connect() as db:
            return db.execute(SUMMARIES.select()).all()

    await store.lock_summary(THREAD, "U1", "a", MINUTE)
    await store.unlock_summary(THREAD, "U1", "a", PostedSummary())
    assert not summaries()
    await store.lock_summary(THREAD, "U1", "a", MINUTE)
    await store.forget(rater="U1")
    await store.renew_summary_lock(THREAD, "U1", "a")
    await store.unlock_summary(THREAD, "U1", "a", PostedSummary("5.5"))
    assert not summaries()


async def test_undo_keeps_a_deleted_reply_out_of_the_counts(store):
    await store.label(THREAD, "U1", POSITIVE)
    second = await store.label(THREAD, "U1", NEGATIVE)
    await store.flag_replies(THREAD, ["1.1"], deleted=True)
    assert await store.undo(THREAD, "U1", second.change) == Counts()
