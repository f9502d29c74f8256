"""Scoring each sentence of a draft with a tuned head."""

from collections.abc import Iterator, Sequence
from math import inf, log
from typing import NamedTuple

import numpy as np

from core.text.markup import Span
from core.tone.detectors.model.encoder import Encoder
from core.tone.detectors.model.heads import Floats
from core.tone.detectors.model.windows import Window
from core.tone.draft import Draft

_USUAL_SENTENCES = 8  # a draft of more, or of several windows, is long
_MOST_ALLOWANCE = 2.0  # log-odds. With no cap, a long enough draft would hide any barb
_SUSPECT = -2.0  # log-odds, below any head's threshold


class ScoredSentence(NamedTuple):
    span: Span
    log_odds: float
    kind_logits: Floats


def scored_sentences(
    drafts: Sequence[Draft], encoder: Encoder, output: Floats
) -> Iterator[list[ScoredSentence]]:
    """Each draft's sentences, with how sharp they are and in what way.

    Every sentence risks a false positive, so a long draft needs more evidence.
    """
    by_draft = [encoder.reader.windows(draft) for draft in drafts]
    scored = _score(by_draft, encoder, output)
    for draft, windows, sentences in zip(drafts, by_draft, scored, strict=True):
        if not encoder.reader.pretrained.reads_context:
            yield _lowered(sentences, 2 * log(max(len(sentences) / 3, 1)))
        elif len(windows) > 1 or len(sentences) > _USUAL_SENTENCES:
            yield _lowered(_read_again(draft, sentences, encoder, output), 0.5 + log(len(windows)))
        else:
            yield sentences


def _score(
    by_draft: Sequence[Sequence[Window]], encoder: Encoder, output: Floats
) -> Iterator[list[ScoredSentence]]:
    vectors = iter(encoder.sentence_vectors([window for each in by_draft for window in each]))
    for windows in by_draft:
        logits = (
            (sentence.span, np.append(vector, 1) @ output)
            for window in windows
            for sentence, vector in zip(window.sentences, next(vectors), strict=True)
        )
        yield [ScoredSentence(span, float(z[0]), z[1:]) for span, z in logits]


def _read_again(
    draft: Draft, sentences: list[ScoredSentence], encoder: Encoder, output: Floats
) -> list[ScoredSentence]:
    """Read each suspect sentence alone too, and keep its lower score.

    A long draft changes the subject, and praise that follows unrelated bad news looks sarcastic.
    """
    suspects = list(dict.fromkeys(each.span for each in sentences if each.log_odds > _SUSPECT))
    windows = [encoder.reader.windows(Draft(span.of(draft.prose))) for span in suspects]
    alone = {
        span: max((each.log_odds for each in scored), default=_SUSPECT)
        for span, scored in zip(suspects, _score(windows, encoder, output), strict=True)
    }
    return [s._replace(log_odds=min(s.log_odds, alone.get(s.span, inf))) for s in sentences]


def _lowered(sentences: list[ScoredSentence], allowance: float) -> list[ScoredSentence]:
    allowance = min(allowance, _MOST_ALLOWANCE)
    return [each._replace(log_odds=each.log_odds - allowance) for each in sentences]
