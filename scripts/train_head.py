"""Train the semantic pack's head from labelled files."""

import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import typer
from training_examples import harmless_example, labelled_examples
from training_loop import KINDS, Learned, tune
from training_network import LAYERS

from bot.settings import RuleSettings
from core.errors import InputError
from core.files.reading import Files
from core.tone.detectors.model.download import encoder_files
from core.tone.detectors.model.encoder import Encoder, Vocabulary
from core.tone.detectors.model.heads import Calibration, TunedHead, read_head
from core.tone.detectors.model.scoring import scored_sentences
from core.tone.detectors.model.weights import Floats
from core.tone.draft import Draft

FEWEST_THREADS = 10
HELD_OUT_SHARE = 0.2
OWN_WEIGHTS = 1.5, 4  # of LABELLED's harmless and sharp texts, which are few beside the rest
SURE_SHARE = 1 / 8  # of the false alarms, the share that may get the rule's `sure_weight`
ENOUGH_TO_PROVE = 1_000  # harmless texts
LOWEST_THRESHOLD, LOWEST_SURE = -1.5, 2.0  # log-odds: a confidence of 0.18, and of 0.88

_NOTHING_TO_READ = -20.0


def main(
    labelled: Annotated[
        Path, typer.Argument(help="text, label (1 or 0) and thread, in .csv or .jsonl")
    ],
    head: Annotated[Path, typer.Argument(help="The file to write, such as ours.safetensors.")],
    also: Annotated[
        list[Path] | None, typer.Option(help="More text and label, or a folder of such files.")
    ] = None,
    harmless: Annotated[
        list[Path] | None, typer.Option(help="Everyday text with no labels, to learn from.")
    ] = None,
    threshold_on: Annotated[
        Path | None, typer.Option(help="Everyday text to set the threshold on, never learned from.")
    ] = None,
    false_alarms: Annotated[
        float, typer.Option(min=0, max=1, help="The share of harmless text that the head may flag.")
    ] = 0.08,
    seed: int = 0,
    runs: Annotated[
        int, typer.Option(min=1, max=4, help="Train this many at once, and take their mean.")
    ] = 1,
    start_from: Annotated[
        Path | None, typer.Option(help="A head to adjust, which takes minutes.")
    ] = None,
) -> None:
    """Tune the encoder, and set the threshold on text that it has not seen.

    Without --threshold-on, a fifth of LABELLED's threads are set aside for that.
    """
    if not head.parent.is_dir():
        raise InputError(f"{head} cannot be written: there is no such folder.")
    start = starting_point(start_from) if start_from else None
    if threshold_on is None:
        calm, sharp = set_aside(labelled, Random(seed))
    else:
        calm, sharp = list(Files([threshold_on]).messages()), []
    files = encoder_files(RuleSettings.read().tonecheck_encoder)
    vocabulary, unseen = Vocabulary(files.tokenizer), frozenset(calm + sharp)
    examples = list(labelled_examples(labelled, vocabulary, weights=OWN_WEIGHTS, leave_out=unseen))
    for path in also or ():
        for file in sorted(path.glob("*.jsonl")) if path.is_dir() else [path]:
            examples += labelled_examples(file, vocabulary, leave_out=unseen)
    if not calm or len({bool(each.suspects) for each in examples}) < 2:
        raise InputError("Too little is left to learn from: give more, and more varied, texts.")
    everyday = (text for text in Files(harmless or []).messages() if text not in unseen)
    chat = [each for text in everyday for each in harmless_example(text, vocabulary)]

    adapters, output = tune(files.model, examples, chat, range(seed, seed + runs), start)
    encoder = Encoder(files, adapters)
    calibration = calibrate(log_odds(calm, encoder, output), false_alarms)
    TunedHead(adapters, output, calibration).write(head)
    print(
        f"Wrote {head}. It flags at most {false_alarms:.1%} of {len(calm):,} unseen harmless texts."
    )
    if sharp:
        caught = np.mean(log_odds(sharp, encoder, output) > calibration.threshold)
        print(f"It catches {caught:.0%} of the {len(sharp):,} sharp texts in those threads.")


def starting_point(path: Path) -> Learned:
    head = read_head(path)
    if not isinstance(head, TunedHead) or head.layers != LAYERS:
        raise InputError(
            f"{path} is not a head of {LAYERS} tuned layers, so it cannot be adjusted."
        )
    return Learned(head.adapters, head.output)


def set_aside(labelled: Path, random: Random) -> tuple[list[str], list[str]]:
    """The harmless and the sharp texts of some whole threads, since near-twins sit in each."""
    rows = list(Files([labelled]).examples("thread"))
    for label in (False, True):
        if len({row.extras for row in rows if row.should_flag == label}) < FEWEST_THREADS:
            raise InputError(f"Each label must occur in at least {FEWEST_THREADS} threads.")
    threads = sorted({row.extras for row in rows})
    chosen = set(random.sample(threads, round(HELD_OUT_SHARE * len(threads))))
    held = [row for row in rows if row.extras in chosen]
    return [r.text for r in held if not r.should_flag], [r.text for r in held if r.should_flag]


def calibrate(harmless: Floats, false_alarms: float) -> Calibration:
    threshold, sure = np.quantile(harmless, [1 - false_alarms, 1 - SURE_SHARE * false_alarms])
    return Calibration(
        threshold=round(max(threshold, LOWEST_THRESHOLD), 3),
        sure=round(max(sure, LOWEST_SURE), 3),
        proven=len(harmless) >= ENOUGH_TO_PROVE,
        kinds=KINDS,
    )


def log_odds(texts: Sequence[str], encoder: Encoder, output: Floats) -> Floats:
    """Each text's sharpest sentence, scored just as the product scores it."""
    found = scored_sentences([Draft(text) for text in texts], encoder, output)
    scores = [max((s.log_odds for s in each), default=_NOTHING_TO_READ) for each in found]
    return np.array(scores, np.float32)


if __name__ == "__main__":
    try:
        typer.run(main)
    except InputError as error:
        sys.exit(str(error))
