"""How sharp each sentence of a draft is to a tuned head, and in what way."""

from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from core.text.markup import Span
from core.tone.detectors.model.encoder import Encoder
from core.tone.detectors.model.sentences import tokenised
from core.tone.detectors.model.weights import Floats
from core.tone.draft import Draft


class Scored(NamedTuple):
    span: Span
    log_odds: float
    kind_logits: Floats


def scored_sentences(
    drafts: Sequence[Draft], encoder: Encoder, output: Floats
) -> Iterator[list[Scored]]:
    by_draft = [list(tokenised(draft, encoder.vocabulary)) for draft in drafts]
    vectors = iter(encoder.embed([sentence.tokens for each in by_draft for sentence in each]))
    for sentences in by_draft:
        logits = [(span, np.append(next(vectors), 1) @ output) for span, _ in sentences]
        yield [Scored(span, float(z[0]) - _allowance(len(logits)), z[1:]) for span, z in logits]


def _allowance(sentences: int) -> float:
    """Each sentence is a chance of a false alarm, so past three a draft needs longer odds.

    It is capped, or a long enough draft would hide any barb.
    """
    return min(2 * log(max(sentences / 3, 1)), 2)
