"""What the benchmark sends, and how much of it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Self

ONE_LINE = "Could you send me the figures by Friday, or is that too much to ask?"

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


@dataclass(frozen=True)
class Workload:
    messages: Sequence[str]
    people: int = 200
    seconds: float = 12  # of load on each server
    rounds: int = 3
    flood_size: int = 20
    probes: int = 8  # a colleague's checks during each flood
    longest_text: int = 39_000
    file_length: int = 20_000

    @classmethod
    def tiny(cls, messages: Sequence[str]) -> Self:
        return cls(
            messages[:100],
            people=5,
            seconds=1,
            rounds=1,
            flood_size=2,
            probes=1,
            longest_text=2_000,
            file_length=50,
        )

    def take(self, count: int) -> list[str]:
        """The first messages, repeated if there are too few."""
        return list(islice(cycle(self.messages), count))

    def prose(self, length: int) -> str:
        """The messages run together into one text."""
        return " ".join(self.take(length))[:length]


def generated(count: int) -> list[str]:
    """Seeded chat: about twenty words a message, with some markup and a few barbs."""
    pick = random.Random(0)

    def sentence() -> str:
        parts = map(pick.choice, (_OPENERS, _SUBJECTS, _VERBS, _OBJECTS))
        return f"{' '.join(parts)} in step {pick.randrange(10_000)}{pick.choice(_ENDINGS)}"

    def message() -> str:
        return " ".join(sentence() for _ in range(pick.choice((0, 1, 1, 1, 2, 2, 3))))

    return [message() or pick.choice(_SHORT) for _ in range(count)]
