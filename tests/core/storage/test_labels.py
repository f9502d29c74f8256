"""The store against a model, and against itself from a second replica."""

import asyncio
import random
from itertools import permutations

from core import Counts, Label
from core.counting.ratings import Click
from core.threads import ThreadRef

THREAD = ThreadRef("T1", "C1", "1700000000.000100")
SECOND = 1_000_000


async def stored(store):
    return (await store.progress(THREAD, "U1")).stored


async def test_any_run_of_clicks_undos_and_forgetting_matches_a_stack(store, replica):
    """A reply's labels are a stack. A later click goes on top, and only the top can be undone."""
    dice = random.Random(13)
    stacks, changes, met = {"1.1": [], "1.2": []}, [], set()
    times = sorted(range(200), key=lambda time: time + dice.uniform(0, 12))  # some arrive late
    for time in times:
        either, roll = dice.choice([store, replica]), dice.random()
        if roll < 0.55 or not changes:
            click = Click(dice.choice([*stacks]), dice.choice([*Label]), at=time * SECOND)
            stack = stacks[click.reply_ts]
            wins = not stack or stack[-1][0] < time
            change = (await either.label(THREAD, "U1", click)).change
            assert bool(change) == wins
            if wins:
                stack.append((time, click.label, (await stored(store))[click.reply_ts].labelled_at))
                changes.append((time, change))
            met.add(("click", wins))
        elif roll < 0.94:
            given_at, change = dice.choice(changes[-4:])
            stack = stacks[change.reply_ts]
            is_on_top = bool(stack) and stack[-1][0] == given_at
            assert (await either.undo(THREAD, "U1", change) is not None) == is_on_top
            if is_on_top:
                stack.pop()
            met.add(("undo", is_on_top))
        else:
            await either.forget(rater="U1")
            stacks = {reply: [] for reply in stacks}
            met.add("forget")
        ratings = await stored(store)
        assert {reply: (rating.label, rating.labelled_at) for reply, rating in ratings.items()} == {
            reply: stack[-1][1:] for reply, stack in stacks.items() if stack
        }
    assert len(met) == 5


async def test_an_undo_that_crosses_a_newer_label_never_deletes_it(store, replica):
    for number in range(40):
        first = await store.label(THREAD, "U1", Click(f"1.{number}", Label.POSITIVE, at=SECOND))
        newer = Click(f"1.{number}", Label.NEGATIVE, at=2 * SECOND)
        await asyncio.gather(
            store.undo(THREAD, "U1", first.change), replica.label(THREAD, "U1", newer)
        )
    assert (await store.progress(THREAD, "U1")).counts == Counts(negative=40)


async def test_of_racing_clicks_the_latest_wins_and_each_knows_what_it_replaced(store, replica):
    dice = random.Random(13)
    for reply in (f"1.{number}" for number in range(10)):
        clicks = [Click(reply, label, at=at) for at, label in enumerate(Label, 1)]
        racing = zip([store, replica] * 2, dice.sample(clicks, 4), strict=True)
        results = await asyncio.gather(*(each.label(THREAD, "U1", click) for each, click in racing))
        changes = sorted(
            (r.change for r in results if r.change), key=lambda change: -change.version
        )
        assert (await stored(store))[reply].label == clicks[-1].label
        for change in changes:
            assert await store.undo(THREAD, "U1", change) is not None
    assert not await stored(store)


async def test_a_double_click_still_beats_a_click_that_came_between_its_halves(store):
    clicks = [(Label.POSITIVE, 1), (Label.NEGATIVE, 200_000), (Label.POSITIVE, 300_000)]
    for number, arrivals in enumerate(permutations(clicks)):
        for label, at in arrivals:
            await store.label(THREAD, "U1", Click(f"1.{number}", label, at=at))
    assert (await store.progress(THREAD, "U1")).counts == Counts(positive=6)
