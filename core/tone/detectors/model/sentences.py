"""A draft as the model is given it, in training and in use."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from core.text.markup import Span
from core.tone.detectors.model.encoder import Vocabulary
from core.tone.draft import Draft
from core.tone.sentiment import tidy

MOST_TOKENS = 96

_EMOJI = re.compile("([\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff])\\1*")


class Sentence(NamedTuple):
    span: Span
    tokens: list[int]


def own_sentences(draft: Draft) -> Iterator[tuple[Span, str]]:
    """The writer's own sentences. A single word is too little to read, and is left to the rules."""
    spans = (draft.sentence_span(sentence) for sentence in draft.sentences)
    return ((span, text) for span in spans if " " in (text := tidy(span.of(draft.prose))))


def tokenised(draft: Draft, vocabulary: Vocabulary) -> Iterator[Sentence]:
    """A very long sentence comes in pieces, so that its end is read too."""
    for span, text in own_sentences(draft):
        # Chat leaves out the full stop and is mostly harmless, which would be a false clue.
        stop = "" if text.endswith((".", "!", "?")) else "."
        tokens = vocabulary.tokens(_EMOJI.sub(_name, text) + stop)
        for start in range(0, len(tokens), MOST_TOKENS):
            yield Sentence(span, tokens[start : start + MOST_TOKENS])


def _name(emoji: re.Match[str]) -> str:
    """The encoder has no tokens for emoji, but it knows the words in their names."""
    return f" {unicodedata.name(emoji[1], '')} "
