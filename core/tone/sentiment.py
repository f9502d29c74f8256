"""TextBlob's polarity and subjectivity."""

import re
from typing import NamedTuple

from core.text.markup import OPAQUE

# TextBlob peels punctuation off a word one mark at a time, which is slow on long runs.
_LONG_PUNCTUATION = re.compile(r"((?:[^\w\s]\s*+){3})(?:[^\w\s]\s*+)+")
_BLANKS = re.compile(r"[ \t]{2,}")


class Sentiment(NamedTuple):
    polarity: float
    subjectivity: float


def sentiment_of(text: str) -> Sentiment:
    """The same figures as `TextBlob(text).sentiment`, which builds a class for every text."""
    from textblob.en import sentiment  # it brings in NLTK, which only a tone check should wait for

    return Sentiment(*sentiment(text))


def sentiment_of_prose(prose: str) -> Sentiment:
    return sentiment_of(_LONG_PUNCTUATION.sub(r"\1 ", tidy(prose)))


def tidy(prose: str) -> str:
    """Prose with the gaps closed where markup was blanked out."""
    return _BLANKS.sub(" ", prose.replace(OPAQUE, " ")).replace("…", "...").strip()
