"""Train the semantic pack's head from a labelled file."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

from bot.settings import RuleSettings
from bot.terminal.files import read_examples, read_threads
from core.errors import InputError
from core.tone.detectors.model.encoder import Encoder
from core.tone.detectors.model.reader import Head, sentences_of
from core.tone.draft import Draft

FOLDS = 5
REGULARISATION = 0.5


class Example(NamedTuple):
    sentences: NDArray[np.float32]
    label: bool


def main(
    labelled: Annotated[
        Path, typer.Argument(help="text, label (1 or 0) and thread, in .csv or .jsonl")
    ],
    head: Annotated[Path, typer.Argument(help="The JSON file to write.")],
    also: Annotated[
        Path | None, typer.Option(help="More text and label, only to learn from.")
    ] = None,
    false_alarms: Annotated[
        float, typer.Option(min=0, max=1, help="The share of label 0 that the head may flag.")
    ] = 0.08,
    seed: int = 0,
) -> None:
    """Fit the head, and set its threshold on threads that each trial fit has not seen."""
    threads = list(read_threads(labelled))
    encoder = Encoder(RuleSettings.read().tonecheck_encoder)
    examples, extra = embed(labelled, encoder), embed(also, encoder) if also else []
    for label in (True, False):
        if (
            len({t for t, each in zip(threads, examples, strict=True) if each.label == label})
            < 2 * FOLDS
        ):
            raise InputError(f"Each label must occur in at least {2 * FOLDS} threads.")

    scores = np.zeros(len(examples))
    for seen, unseen in GroupKFold(FOLDS, shuffle=True, random_state=seed).split(
        threads, groups=threads
    ):
        weights, bias = fit([examples[i] for i in seen] + extra)
        scores[unseen] = [(examples[i].sentences @ weights).max(initial=-99) + bias for i in unseen]
    labels = np.array([each.label for each in examples])
    threshold = np.quantile(scores[~labels], 1 - false_alarms)

    weights, bias = fit(examples + extra)
    trained = Head(threshold=round(threshold - bias, 4), weights=weights.round(4).tolist())
    head.write_text(trained.model_dump_json() + "\n", encoding="utf-8")
    print(
        f"Cross-validated by thread: AUC {roc_auc_score(labels, scores):.2f}, "
        f"{(scores[labels] > threshold).mean():.0%} caught at {false_alarms:.0%} false alarms."
    )


def embed(path: Path, encoder: Encoder) -> list[Example]:
    rows = [(list(sentences_of(Draft(text))), label) for text, label in read_examples(path)]
    vectors = encoder.embed([sentence for sentences, _ in rows for sentence in sentences])
    ends = np.cumsum([len(sentences) for sentences, _ in rows], dtype=int)
    return [
        Example(vectors[end - len(s) : end], label)
        for (s, label), end in zip(rows, ends, strict=True)
    ]


def fit(examples: Sequence[Example]) -> tuple[NDArray[Any], float]:
    """Every sentence takes its message's label."""
    sentences = np.vstack([each.sentences for each in examples]).astype(float)
    labels = [each.label for each in examples for _ in each.sentences]
    model = LogisticRegression(C=REGULARISATION, class_weight="balanced", max_iter=1000)
    model.fit(sentences, labels)
    return model.coef_[0], float(model.intercept_[0])


if __name__ == "__main__":
    try:
        typer.run(main)
    except InputError as error:
        sys.exit(str(error))
