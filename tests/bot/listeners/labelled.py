"""Many labels and reasons at once, put straight into the bot's store."""

from core.counting.labels import Label
from core.counting.ratings import Click, ReasonClick
from core.counting.sample import random_order
from core.threads import ThreadRef

_LETTERS = dict(zip("+=-s", Label, strict=True))


def ref_of(slack, thread):
    return ThreadRef(slack.workspace.team, thread.channel, thread.ts)


async def give_labels(slack, thread, letters, replies=None, sampling_up_to=None):
    for letter, ts in zip(letters, replies or thread.replies, strict=False):
        click = Click(ts, _LETTERS[letter])
        await slack.bots[0].store.label(ref_of(slack, thread), "UANA", click, sampling_up_to)


async def label_a_sample(slack, thread, letters):
    """Returns all the replies, in the sample's order."""
    order = random_order(thread.replies, thread.channel, thread.ts, "UANA")
    await give_labels(slack, thread, letters, order, thread.replies[-1])
    return order


async def give_reasons(slack, thread, names, label=Label.NEGATIVE):
    """One name for each reply that has the label, oldest first."""
    store, ref = slack.bots[0].store, ref_of(slack, thread)
    ratings = (await store.progress(ref, "UANA")).stored
    replies = sorted(ts for ts, rating in ratings.items() if rating.label == label)
    for name, ts in zip(names, replies, strict=False):
        await store.give_reason(ref, "UANA", ReasonClick(ts, label, name=name))
