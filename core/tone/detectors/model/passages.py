"""A draft as the model is given it, in training and in use."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from core.text.markup import Span
from core.tone.draft import Draft
from core.tone.sentiment import tidy

MOST_TOKENS = 96

_EMOJI = re.compile("([\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff])\\1*")


class Sentence(NamedTuple):
    """A single word is too little to judge: it is only context, and is left to the rules."""

    span: Span
    tokens: list[int]
    judged: bool


def own_sentences(draft: Draft) -> Iterator[tuple[Span, str]]:
    for sentence in draft.sentences:
        span = draft.sentence_span(sentence)
        yield span, tidy(span.of(draft.prose))


def tokenised(draft: Draft, tokens_of: Callable[[str], list[int]]) -> Iterator[Sentence]:
    """The writer's own sentences. One that is too long for a passage comes in pieces."""
    for span, text in own_sentences(draft):
        tokens = tokens_of(_EMOJI.sub(_name, text))
        for start in range(0, len(tokens), MOST_TOKENS):
            yield Sentence(span, tokens[start : start + MOST_TOKENS], judged=" " in text)


def passages(sentences: Iterable[Sentence]) -> list[list[Sentence]]:
    """Runs of sentences that are read together, so that each has its neighbours for context."""
    runs: list[list[Sentence]] = []
    room = 0
    for sentence in sentences:
        if len(sentence.tokens) > room:
            runs.append([])
            room = MOST_TOKENS
        runs[-1].append(sentence)
        room -= len(sentence.tokens)
    return runs


def _name(emoji: re.Match[str]) -> str:
    """The encoder has no tokens for emoji, but it knows the words in their names."""
    return f" {unicodedata.name(emoji[1], '')} "
