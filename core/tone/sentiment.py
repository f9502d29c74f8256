"""TextBlob's polarity and subjectivity."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple, cast

from core.text.markup import OPAQUE

# TextBlob peels punctuation off a word one mark at a time, which is slow on long runs.
_LONG_PUNCTUATION = re.compile(r"((?:[^\w\s]\s*+){3})(?:[^\w\s]\s*+)+")
_BLANKS = re.compile(r"[ \t]{2,}")


class Sentiment(NamedTuple):
    polarity: float
    subjectivity: float


def sentiment_of(text: str) -> Sentiment:
    """The same figures as `TextBlob(text).sentiment`, which builds a class for every text."""
    return Sentiment(*_analyser()(text))


@cache
def _analyser() -> Callable[[str], tuple[float, float]]:
    # Imported here because it brings in NLTK, which only a tone check should wait for.
    from textblob._text import PUNCTUATION, find_tokens, replacements
    from textblob.en import sentiment

    marks = frozenset(PUNCTUATION)

    def tokenize(text: str) -> object:
        """It tries every mark on every word, so it is told only of those that occur."""
        present = "".join(marks.intersection(text))
        return find_tokens(text, punctuation=present, replace=replacements if "'" in text else {})

    # TextBlob's lexicon asks at every look-up whether it is loaded yet. This copy knows it is.
    look_ups = {"__contains__": dict.__contains__, "__getitem__": dict.__getitem__}
    loaded = type("Loaded", (type(sentiment),), look_ups)()
    dict.update(loaded, sentiment.items())
    vars(loaded).update(vars(sentiment), tokenizer=tokenize)
    return cast(Callable[[str], tuple[float, float]], loaded)


def sentiment_of_prose(prose: str) -> Sentiment:
    return sentiment_of(_LONG_PUNCTUATION.sub(r"\1 ", tidy(prose)))


def tidy(prose: str) -> str:
    """Prose with the gaps closed where markup was blanked out."""
    return _BLANKS.sub(" ", prose.replace(OPAQUE, " ")).replace("…", "...").strip()
