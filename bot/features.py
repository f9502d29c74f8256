"""What an install offers, and under which names."""

from enum import StrEnum
from typing import NamedTuple


class Feature(StrEnum):
    DRAFTS = "drafts"
    RECEIVED = "received"
    MOOD = "mood"
    LABELS = "labels"

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


_MEANINGS = {
    Feature.DRAFTS: "checking your own drafts",
    Feature.RECEIVED: "scoring what others wrote",
    Feature.MOOD: "the word-list verdict",
    Feature.LABELS: "labelling and counting replies",
}
ALL_FEATURES = frozenset(Feature)


class Commands(NamedTuple):
    """Another app may own one of these names, so they are settings."""

    tone: str = "/tonecheck"
    mood: str = "/mood"
    ratio: str = "/ratio"
