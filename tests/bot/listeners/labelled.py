"""Many labels at once, put straight into the bot's store."""

from core.counting.labels import Label
from core.counting.ratings import Click
from core.counting.sample import random_order
from core.threads import ThreadRef

_LETTERS = dict(zip("+=-s", Label, strict=True))


async def give_labels(slack, thread, letters, replies=None):
    ref = ThreadRef(slack.workspace.team, thread.channel, thread.ts)
    for letter, ts in zip(letters, replies or thread.replies, strict=False):
        await slack.bots[0].store.label(ref, "UANA", Click(ts, _LETTERS[letter]))


async def label_a_sample(slack, thread, letters):
    """Returns all the replies, in the sample's order."""
    ref = ThreadRef(slack.workspace.team, thread.channel, thread.ts)
    await slack.bots[0].store.choose_sample(ref, "UANA")
    order = random_order(thread.replies, thread.channel, thread.ts, "UANA")
    await give_labels(slack, thread, letters, order)
    return order
