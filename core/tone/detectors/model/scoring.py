"""Scoring each sentence of a draft with a tuned head."""

from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from core.text.markup import Span
from core.tone.detectors.model.encoder import Encoder
from core.tone.detectors.model.heads import Floats
from core.tone.draft import Draft


class ScoredSentence(NamedTuple):
    span: Span
    log_odds: float
    kind_logits: Floats


def scored_sentences(
    drafts: Sequence[Draft], encoder: Encoder, output: Floats
) -> Iterator[list[ScoredSentence]]:
    """Each draft's sentences, with how sharp they are and in what way."""
    by_draft = [encoder.reader.windows(draft) for draft in drafts]
    vectors = iter(encoder.sentence_vectors([window for each in by_draft for window in each]))
    for windows in by_draft:
        logits = [
            (sentence.span, np.append(vector, 1) @ output)
            for window in windows
            for sentence, vector in zip(window.sentences, next(vectors), strict=True)
        ]
        allowance = _length_allowance(len(windows), encoder.reader.pretrained.reads_context)
        yield [ScoredSentence(span, float(z[0]) - allowance, z[1:]) for span, z in logits]


def _length_allowance(windows: int, reads_context: bool) -> float:
    """How far a long draft's log-odds are lowered, since each window risks a false positive.

    It is capped, or a long enough draft would hide any barb.
    """
    usual_windows = 1 if reads_context else 3
    return min(2 * log(max(windows / usual_windows, 1)), 2)
