"""A rule that fires where a trained head finds a sentence sharp."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from core.tone.detectors import Finding, ModelDetector
from core.tone.detectors.model.download import EncoderFiles, encoder_files
from core.tone.detectors.model.encoder import Encoder
from core.tone.detectors.model.heads import PlainHead, TunedHead, read_head
from core.tone.detectors.model.scoring import Scored, scored_sentences
from core.tone.detectors.model.sentences import own_sentences, tokenised
from core.tone.draft import Draft
from core.tone.rules import ModelRule

SURE_OF_KIND = 0.8

_PLAIN_TOKENS = 254

# Rules that are loaded again share the encoder of those in use, or memory would double.
_encoders: WeakValueDictionary[tuple[EncoderFiles, bytes], Encoder] = WeakValueDictionary()


def load_detector(rule: ModelRule, encoder_folder: Path | None) -> ModelDetector:
    head = read_head(rule.head)
    files = encoder_files(encoder_folder)
    key = files, sha256(rule.head.read_bytes()).digest()
    adapters = head.adapters if isinstance(head, TunedHead) else []
    encoder = _encoders[key] = _encoders.get(key) or Encoder(files, adapters)
    if isinstance(head, TunedHead):
        return TunedDetector(rule, head, encoder)
    return PlainDetector(rule, head, encoder)


class TunedDetector:
    def __init__(self, rule: ModelRule, head: TunedHead, encoder: Encoder) -> None:
        self._rule = rule
        self._output, self._calibration = head.output, head.calibration
        self._encoder = encoder

    def detect(self, drafts: Sequence[Draft]) -> Iterator[list[Finding]]:
        threshold = self._calibration.threshold
        for sentences in scored_sentences(drafts, self._encoder, self._output):
            yield [self._finding(each) for each in sentences if each.log_odds > threshold]

    def token_count(self, draft: Draft) -> int:
        return sum(len(each.tokens) + 2 for each in tokenised(draft, self._encoder.vocabulary))

    def _finding(self, sentence: Scored) -> Finding:
        odds = np.exp(sentence.kind_logits)
        chances = zip(self._calibration.kinds, odds / odds.sum(), strict=True)
        kind = next((kind for kind, chance in chances if chance > SURE_OF_KIND), None)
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
    """A format-1 head knows no kinds and no confidence."""

    def __init__(self, rule: ModelRule, head: PlainHead, encoder: Encoder) -> None:
        self._rule = rule
        self._threshold, self._weights = head.threshold, np.array(head.weights, np.float32)
        self._encoder = encoder

    def token_count(self, draft: Draft) -> int:
        return sum(len(each.tokens) + 2 for each in tokenised(draft, self._encoder.vocabulary))

    def detect(self, drafts: Sequence[Draft]) -> Iterator[list[Finding]]:
        for draft in drafts:
            sentences = list(own_sentences(draft))
            tokens = (self._encoder.vocabulary.tokens(text) for _, text in sentences)
            vectors = self._encoder.embed([each[:_PLAIN_TOKENS] for each in tokens])
            scores = vectors @ self._weights / np.linalg.norm(vectors, axis=1)
            sharp = (sentences[i][0] for i in np.argsort(-scores) if scores[i] > self._threshold)
            yield [Finding(self._rule, (span,), self._rule.weight) for span in sharp]
