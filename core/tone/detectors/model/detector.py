"""A rule that fires where a trained head finds a sentence sharp."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from core.tone.detectors import Detector, Finding
from core.tone.detectors.model.download import encoder_files
from core.tone.detectors.model.encoder import Encoder
from core.tone.detectors.model.heads import PlainHead, TunedHead, read_head
from core.tone.detectors.model.passages import own_sentences
from core.tone.detectors.model.scoring import Sharpest, sharpest_sentences
from core.tone.draft import Draft
from core.tone.rules import ModelRule

SURE_OF_KIND = 0.6

_PLAIN_TOKENS = 254


def load_detector(rule: ModelRule, encoder_folder: Path | None) -> Detector:
    head = read_head(rule.head)
    files = encoder_files(encoder_folder)
    if isinstance(head, PlainHead):
        return PlainDetector(rule, head, Encoder(files))
    return TunedDetector(rule, head, Encoder(files, head.adapters))


class TunedDetector:
    def __init__(self, rule: ModelRule, head: TunedHead, encoder: Encoder) -> None:
        self._rule = rule
        self._output, self._calibration = head.output, head.calibration
        self._encoder = encoder

    def detect(self, drafts: Sequence[Draft]) -> Iterator[list[Finding]]:
        threshold = self._calibration.threshold
        for sentences in sharpest_sentences(drafts, self._encoder, self._output):
            yield [self._finding(each) for each in sentences if each.log_odds > threshold]

    def _finding(self, sentence: Sharpest) -> Finding:
        chances = dict(zip(self._calibration.kinds, sentence.kind_chances, strict=True))
        kind = next((kind for kind, chance in chances.items() if chance > SURE_OF_KIND), None)
        confidence = round(float(1 / (1 + np.exp(-sentence.log_odds))), 2)
        weight = self._weight(sentence.log_odds)
        return Finding(self._rule, (sentence.span,), weight, confidence, kind)

    def _weight(self, log_odds: float) -> int:
        """From two thirds of the rule's weight up to all of it, and then its `sure_weight`."""
        threshold, sure = self._calibration.threshold, self._calibration.sure
        if log_odds >= sure:
            return (self._calibration.proven and self._rule.sure_weight) or self._rule.weight
        return round(self._rule.weight * (2 + (log_odds - threshold) / (sure - threshold)) / 3)


class PlainDetector:
    """A format-1 head reads each sentence alone, and knows no kinds and no confidence."""

    def __init__(self, rule: ModelRule, head: PlainHead, encoder: Encoder) -> None:
        self._rule = rule
        self._threshold, self._weights = head.threshold, np.array(head.weights, np.float32)
        self._encoder = encoder

    def detect(self, drafts: Sequence[Draft]) -> Iterator[list[Finding]]:
        for draft in drafts:
            spans = {text: span for span, text in own_sentences(draft) if " " in text}
            tokens = [self._encoder.vocabulary.tokens(text)[:_PLAIN_TOKENS] for text in spans]
            sums = {i: vectors.sum(axis=0) for i, vectors in self._encoder.encode(tokens)}
            scores = {
                span: sums[i] @ self._weights / np.linalg.norm(sums[i])
                for i, span in enumerate(spans.values())
            }
            sharp = [span for span in scores if scores[span] > self._threshold]
            sharp.sort(key=scores.__getitem__, reverse=True)
            yield [Finding(self._rule, (span,), self._rule.weight) for span in sharp]
