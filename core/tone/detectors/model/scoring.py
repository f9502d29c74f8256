"""How sharp each passage of a draft is, and in which of its sentences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.text.markup import Span
from core.tone.detectors.model.encoder import Encoder
from core.tone.detectors.model.passages import Sentence, passages, tokenised
from core.tone.detectors.model.weights import Floats
from core.tone.draft import Draft

# Each further sentence is another chance of a false alarm, so a long draft must be sharper.
_LENGTH_ALLOWANCE = 0.3


class Sharpest(NamedTuple):
    span: Span
    log_odds: float
    kind_chances: list[float]


def sharpest_sentences(
    drafts: Sequence[Draft], encoder: Encoder, output: Floats
) -> list[list[Sharpest]]:
    """For each draft, the sharpest sentence of each of its passages."""
    by_draft = [passages(tokenised(draft, encoder.vocabulary.tokens)) for draft in drafts]
    every = [(i, p) for i, each in enumerate(by_draft) for p in each if any(s.judged for s in p)]
    lengths = [sum(s.judged for passage in each for s in passage) for each in by_draft]
    tokens = [[token for sentence in passage for token in sentence.tokens] for _, passage in every]
    found: list[list[Sharpest]] = [[] for _ in drafts]
    for position, vectors in encoder.encode(tokens):
        i, passage = every[position]
        logits = _features(passage, vectors) @ output
        log_odds = np.where([sentence.judged for sentence in passage], logits[:, 0], -np.inf)
        best = log_odds.argmax()
        kind_odds = np.exp(logits[best, 1:])
        allowed = float(log_odds[best] - _LENGTH_ALLOWANCE * np.log(lengths[i]))
        found[i].append(Sharpest(passage[best].span, allowed, list(kind_odds / kind_odds.sum())))
    return found


def _features(passage: Sequence[Sentence], vectors: Floats) -> Floats:
    ends = np.cumsum([len(sentence.tokens) for sentence in passage])
    whole = vectors.mean(axis=0)
    sentences = np.split(vectors[1:-1], ends[:-1])
    return np.array([np.r_[each.mean(axis=0), whole, 1] for each in sentences], np.float32)
