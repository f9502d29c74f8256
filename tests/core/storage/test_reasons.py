"""Reasons under crossing clicks, and every way of deleting or moving them."""

import asyncio
from datetime import UTC, datetime
from itertools import permutations

import pytest

from core import InputError, Label
from core.counting.ratings import Click, ReasonClick
from core.threads import ThreadRef

THREAD = ThreadRef("T1", "C1", "1700000000.000100")
MILLISECOND = 1_000


async def explain(store, reply, name, at=None, thread=THREAD):
    return await store.give_reason(thread, "U1", ReasonClick(reply, Label.NEGATIVE, None, name, at))


async def label(store, reply, label=Label.NEGATIVE, thread=THREAD):
    return (await store.label(thread, "U1", Click(reply, label))).change


async def reason_of(store, reply, thread=THREAD):
    return (await store.progress(thread, "U1")).reason_of(reply)


async def names(store, workspace="T1"):
    return sorted(await store.recent_reason_names(workspace, "U1"))


async def test_the_latest_click_wins_in_any_order_of_arrival(store):
    for number, clicks in enumerate(permutations([("a", 1), ("b", 200), ("a", 300)])):
        await label(store, reply := f"1.{number}")
        for name, at in clicks:
            await explain(store, reply, name, at * MILLISECOND)
        assert await reason_of(store, reply) == "a"


async def test_replicas_that_name_reasons_at_once_keep_to_the_limit(store, replica):
    for number in range(30):
        await label(store, f"1.{number}")
    racing = (explain([store, replica][n % 2], f"1.{n}", f"name {n // 2}") for n in range(30))
    results = await asyncio.gather(*racing, return_exceptions=True)
    assert {type(each) for each in results if isinstance(each, Exception)} == {InputError}
    assert len((await store.progress(THREAD, "U1")).names.by_id) == 12


async def test_a_label_that_crosses_a_reason_never_keeps_it_and_undo_never_loses_it(store, replica):
    for reply in (f"1.{number}" for number in range(20)):
        await label(store, reply)
        given, change = await asyncio.gather(
            explain(store, reply, "a"),
            label(replica, reply, Label.POSITIVE),
            return_exceptions=True,
        )
        assert await reason_of(store, reply) is None
        await store.undo(THREAD, "U1", change)
        assert await reason_of(store, reply) == (None if isinstance(given, InputError) else "a")


async def test_a_stale_undo_changes_nothing(store):
    await label(store, "1.1")
    first = await explain(store, "1.1", "a")
    renames = await store.rename_reasons(THREAD, "U1", {first.reason_id: "b"})
    await store.rename_reasons(THREAD, "U1", {first.reason_id: "c"})
    await explain(store, "1.1", "d")
    assert not await store.undo_reason(THREAD, "U1", first)
    assert not await store.undo_renames(THREAD, "U1", renames)
    assert (await reason_of(store, "1.1"), await names(store)) == ("d", ["c", "d"])


async def test_names_expire_with_their_labels_and_not_by_their_own_age(store):
    await label(store, "1.1")
    await explain(store, "1.1", "named early")
    await label(store, "1.2")
    cut = datetime.now(UTC)
    await explain(store, "1.2", "named late")
    await label(store, "1.3")
    await explain(store, "1.3", "named early")
    assert await store.expire(cut) == 2
    assert await names(store) == [await reason_of(store, "1.3")] == ["named early"]


async def test_names_go_with_a_forgotten_thread_or_the_last_label_undone(store):
    other = THREAD._replace(ts="2.0")
    change = await label(store, "1.1")
    await label(store, "2.1", thread=other)
    await explain(store, "1.1", "here")
    await explain(store, "2.1", "there", thread=other)
    await store.forget(rater="U1", thread=other)
    assert await names(store) == ["here"]
    await store.undo(THREAD, "U1", change)
    assert await names(store) == []


async def test_a_move_joins_two_lists_of_names(store):
    there = THREAD._replace(workspace="E1")
    for thread, reply, name in (
        (THREAD, "1.1", "Pay"),
        (there, "1.2", "pay"),
        (THREAD, "1.3", "x"),
    ):
        await label(store, reply, thread=thread)
        await explain(store, reply, name, thread=thread)
    await store.move("T1", "E1")
    tally = (await store.progress(there, "U1")).tally
    assert tally.reasons == (("negative", "Pay", 2), ("negative", "x", 1))
    assert await names(store) == []


async def test_undoing_a_label_that_changed_nothing_keeps_the_newer_reason(store):
    await label(store, "1.1")
    again = await label(store, "1.1")
    await explain(store, "1.1", "a")
    await store.undo(THREAD, "U1", again)
    assert await reason_of(store, "1.1") == "a"


async def test_a_merge_is_not_undone_once_its_room_has_been_used(store):
    await label(store, "1.1")
    changes = [await explain(store, "1.1", f"name {number}") for number in range(12)]
    merge = await store.rename_reasons(THREAD, "U1", {changes[0].reason_id: "name 1"})
    await explain(store, "1.1", "one more")
    with pytest.raises(InputError, match="holds 12 reasons"):
        await store.undo_renames(THREAD, "U1", merge)
