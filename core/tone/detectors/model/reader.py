"""A logistic regression over each sentence's embedding. The sharpest sentence decides."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from core.errors import InputError
from core.text.markup import Span
from core.tone.detectors.model.encoder import DIMENSIONS, Encoder
from core.tone.draft import Draft
from core.tone.sentiment import tidy


class Head(BaseModel):
    """All that training produces, as plain numbers in JSON."""

    format: Literal[1] = 1
    threshold: FiniteFloat
    weights: list[FiniteFloat] = Field(min_length=DIMENSIONS, max_length=DIMENSIONS)


class SemanticReader:
    def __init__(self, head: Head, encoder: Encoder) -> None:
        self._threshold = head.threshold
        self._weights = np.array(head.weights, np.float32)
        self._encoder = encoder

    @classmethod
    def load(cls, head_file: Path, encoder_folder: Path | None) -> Self:
        try:
            head = Head.model_validate_json(head_file.read_bytes())
        except (OSError, ValidationError):
            raise InputError(
                f"{head_file} is missing or is not a trained head: "
                "make one with scripts/train_head.py."
            ) from None
        return cls(head, Encoder(encoder_folder))

    def __call__(self, drafts: Sequence[Draft]) -> list[Span | None]:
        sentences = [sentences_of(draft) for draft in drafts]
        texts = list({text: None for each in sentences for text in each})
        scores = dict(zip(texts, self._encoder.embed(texts) @ self._weights, strict=True))
        sharpest = (max(each, key=scores.__getitem__, default=None) for each in sentences)
        return [
            each[text] if text and scores[text] > self._threshold else None
            for each, text in zip(sentences, sharpest, strict=True)
        ]


def sentences_of(draft: Draft) -> dict[str, Span]:
    """The writer's own sentences. A single word is too little to read, and is left to the rules."""
    spans = (draft.sentence_span(sentence) for sentence in draft.sentences)
    return {text: span for span in spans if " " in (text := tidy(span.of(draft.prose)))}
