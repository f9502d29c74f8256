"""The detectors for a rule that fires where a trained head finds a sentence sharp."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.tone.detectors import Finding
from core.tone.detectors.model.encoder import Encoder
from core.tone.detectors.model.heads import PlainHead, TunedHead
from core.tone.detectors.model.scoring import ScoredSentence, scored_sentences
from core.tone.detectors.model.windows import Window, sentences_by_line
from core.tone.draft import Draft
from core.tone.rules import ModelRule

SURE_OF_KIND = 0.8
SURELY_HARMLESS = 1.5  # how far below the threshold, in log-odds

_PLAIN_TOKENS = 254


class TunedDetector:
    """Finds sharp sentences with a head of format 2 or 3."""

    def __init__(self, rule: ModelRule, head: TunedHead, encoder: Encoder) -> None:
        self._rule = rule
        self._output, self._calibration = head.output, head.calibration
        self._encoder = encoder

    def detect(self, drafts: Sequence[Draft]) -> Iterator[list[Finding]]:
        threshold = self._calibration.threshold
        for sentences in scored_sentences(drafts, self._encoder, self._output):
            sharp = [self._finding(each) for each in sentences if each.log_odds > threshold]
            yield sharp + self._surely_harmless(sentences)

    def _surely_harmless(self, sentences: list[ScoredSentence]) -> list[Finding]:
        """A finding of weight 0, with the sentences that are far below the threshold."""
        if not self._encoder.reader.pretrained.reads_context:
            return []
        limit = self._calibration.threshold - SURELY_HARMLESS
        doubtful = {each.span for each in sentences if each.log_odds >= limit}
        spans = tuple(each.span for each in sentences if each.span not in doubtful)
        return [Finding(self._rule, spans, 0)] if spans else []

    def token_count(self, draft: Draft) -> int:
        return sum(len(window.tokens) for window in self._encoder.reader.windows(draft))

    def _finding(self, sentence: ScoredSentence) -> Finding:
        odds = np.exp(sentence.kind_logits)
        chances = dict(zip(self._calibration.kinds, map(float, odds / odds.sum()), strict=True))
        kind = next((kind for kind, chance in chances.items() if chance > SURE_OF_KIND), None)
        confidence = round(float(1 / (1 + np.exp(-sentence.log_odds))), 2)
        weight = self._weight(sentence.log_odds)
        return Finding(self._rule, (sentence.span,), weight, confidence, kind, kind_chances=chances)

    def _weight(self, log_odds: float) -> int:
        """From two thirds of the rule's weight up to all of it, and then its `sure_weight`."""
        threshold, sure = self._calibration.threshold, self._calibration.sure
        if log_odds >= sure:
            return (self._calibration.proven and self._rule.sure_weight) or self._rule.weight
        return round(self._rule.weight * (2 + (log_odds - threshold) / (sure - threshold)) / 3)


class PlainDetector:
    """Finds sharp sentences with a head of format 1, which gives no kind or confidence."""

    def __init__(self, rule: ModelRule, head: PlainHead, encoder: Encoder) -> None:
        self._rule = rule
        self._threshold, self._weights = head.threshold, np.array(head.weights, np.float32)
        self._encoder = encoder

    def token_count(self, draft: Draft) -> int:
        return sum(len(window.tokens) for window in self._windows(draft))

    def detect(self, drafts: Sequence[Draft]) -> Iterator[list[Finding]]:
        for windows in map(self._windows, drafts):
            vectors = (vector for [vector] in self._encoder.sentence_vectors(windows))
            scores = np.array([each @ self._weights / np.linalg.norm(each) for each in vectors])
            sharp = (windows[i] for i in np.argsort(-scores) if scores[i] > self._threshold)
            yield [Finding(self._rule, (w.sentences[0].span,), self._rule.weight) for w in sharp]

    def _windows(self, draft: Draft) -> list[Window]:
        reader = self._encoder.reader
        return [
            reader.alone(span, reader.tokens(text)[:_PLAIN_TOKENS])
            for span, text in sentences_by_line(draft)
        ]
