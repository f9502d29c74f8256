"""Seeded chat: about twenty words a message, with some markup and a few barbs."""

import random
from collections.abc import Sequence
from itertools import cycle, islice

_OPENERS = [
    "I think",
    "It looks like",
    "Do you know if",
    "Not sure, but",
    "<@U012AB3CD>",
    "FYI",
    "So",
]
_SUBJECTS = ["the new build", "`config.toml`", "your change", "the API", "our last release", "it"]
_VERBS = ["still needs", "doesn't handle", "is really good at", "might break", "should include"]
_OBJECTS = ["the retry logic", "large uploads", "<https://example.com/a|this case>", "a review"]
_ENDINGS = [".", "?", " :smile:", ", thanks!", " on Windows.", " before Friday.", "..."]
_SHORT = ["Sounds good!", "ok", "Thanks :+1:", "Fine.", "Per my last message, yes.", "LGTM"]


def generated(count: int) -> list[str]:
    pick = random.Random(0)

    def sentence() -> str:
        parts = map(pick.choice, (_OPENERS, _SUBJECTS, _VERBS, _OBJECTS))
        return f"{' '.join(parts)} in step {pick.randrange(10_000)}{pick.choice(_ENDINGS)}"

    def message() -> str:
        return " ".join(sentence() for _ in range(pick.choice((0, 1, 1, 1, 2, 2, 3))))

    return [message() or pick.choice(_SHORT) for _ in range(count)]


def repeated(messages: Sequence[str], count: int) -> list[str]:
    return list(islice(cycle(messages), count))
