import asyncio
from datetime import UTC, datetime, timedelta

from core import Counts, Label
from core.counting.progress import Mark
from core.threads import ThreadRef

THREAD = ThreadRef("T1", "C1", "1700000000.000100")
ELSEWHERE = THREAD._replace(workspace="T2")
POSITIVE, NEGATIVE = Mark(Label.POSITIVE), Mark(Label.NEGATIVE, "1700000009.000000")
MINUTE = timedelta(minutes=1)


async def test_a_new_label_replaces_the_old_and_undo_puts_it_back(store):
    assert await store.label(THREAD, "U1", "1.1", NEGATIVE) == (None, Counts(negative=1))
    assert await store.label(THREAD, "U1", "1.1", POSITIVE) == (NEGATIVE, Counts(positive=1))
    assert await store.undo(THREAD, "U1", "1.1", Label.SKIP, None) is None
    assert await store.undo(THREAD, "U1", "1.1", Label.POSITIVE, NEGATIVE) == Counts(negative=1)
    [rating] = (await store.ratings(THREAD, "U1")).values()
    assert rating.mark == NEGATIVE
    assert datetime.now(UTC) - rating.labelled_at < MINUTE


async def test_racing_labels_leave_one_row(store):
    await asyncio.gather(*(store.label(THREAD, "U1", "1.1", Mark(each)) for each in [*Label] * 5))
    assert await store.count_labels("T1", "U1", None) == 1


async def test_raters_and_workspaces_never_mix(store):
    await store.label(THREAD, "U1", "1.1", POSITIVE)
    await store.set_sharing(THREAD, "U1", True)
    assert (await store.label(THREAD, "U2", "1.1", NEGATIVE)).counts == Counts(negative=1)
    assert await store.label(ELSEWHERE, "U1", "1.1", NEGATIVE) == (None, Counts(negative=1))
    assert await store.others_labels(ELSEWHERE, "U1") == {}
    assert await store.sharing(ELSEWHERE) == set()
    assert await store.forget(workspace="T2") == 1
    assert await store.others_labels(THREAD, "U2") == {"U1": {"1.1": Label.POSITIVE}}


async def test_recent_threads_come_newest_first(store):
    threads = [THREAD._replace(ts=f"{n}.0") for n in range(3)]
    for n in (0, 1, 2, 0):
        await store.label(threads[n], "U1", f"{n}.1", POSITIVE)
    assert await store.recent_threads("T1", "U1", 5) == [threads[0], threads[2], threads[1]]


async def test_one_holder_at_a_time_may_post_until_its_lease_ends(store):
    assert await store.claim_summary(THREAD, "U1", "a", MINUTE) == (None,)
    assert await store.claim_summary(THREAD, "U1", "b", MINUTE) is None
    await store.release_summary(THREAD, "U1", "a", "5.5")
    assert await store.claim_summary(THREAD, "U1", "b", MINUTE) == ("5.5",)
    assert await store.claim_summary(THREAD, "U1", "c", timedelta(0)) == ("5.5",)


async def test_expiry_takes_only_what_is_older(store):
    await store.label(THREAD, "U1", "1.1", POSITIVE)
    await store.set_sharing(THREAD, "U1", True)
    cut = datetime.now(UTC)
    await store.label(THREAD, "U1", "1.2", POSITIVE)
    assert await store.expire(cut) == 1
    assert list(await store.ratings(THREAD, "U1")) == ["1.2"]
    assert await store.sharing(THREAD) == set()
