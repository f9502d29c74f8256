"""The features that an install can turn on, and the names of its slash commands."""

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
    """The names of the slash commands. They are settings, since another app may own one."""

    tone: str = "/tonecheck"
    mood: str = "/mood"
    ratio: str = "/ratio"
