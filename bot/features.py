"""What an install offers, and under which names."""

from enum import StrEnum
from typing import NamedTuple


class Feature(StrEnum):
    DRAFTS = "drafts"
    RECEIVED = "received"  # scoring what others wrote
    MOOD = "mood"
    LABELS = "labels"


class Commands(NamedTuple):
    """Another app may own one of these names, so they are settings."""

    tone: str = "/tonecheck"
    mood: str = "/mood"
    ratio: str = "/ratio"
