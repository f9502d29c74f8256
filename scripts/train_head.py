"""Train the semantic pack's head from labelled files."""

import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import typer
from training_examples import (
    HARMLESS,
    TrainingText,
    labelled_texts,
    rated_targets,
    tokenised,
    with_some_joined,
)
from training_loop import KINDS, Learned, tune

from bot.settings import RuleSettings
from core.errors import InputError
from core.files.reading import Files
from core.tone.detectors.model.download import encoder_files
from core.tone.detectors.model.encoder import Encoder
from core.tone.detectors.model.heads import Calibration, Floats, TunedHead, read_head
from core.tone.detectors.model.pretrained import LARGE, SMALL, Pretrained
from core.tone.detectors.model.scoring import scored_sentences
from core.tone.detectors.model.windows import WindowReader
from core.tone.draft import Draft

FEWEST_THREADS = 10
HELD_OUT_SHARE = 0.2
OWN_WEIGHTS = 1.5, 2.5  # of LABELLED's harmless and sharp texts, which are few beside the rest
MOST_EVERYDAY = 1_500  # texts drawn from --harmless, since they teach little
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
    rated: Annotated[
        list[Path] | None, typer.Option(help="A .jsonl file of text with a rating from 0 to 9.")
    ] = None,
    leave_out: Annotated[
        list[Path] | None, typer.Option(help="Text that you measure on, never learned from.")
    ] = None,
    small: Annotated[
        bool, typer.Option("--small", help="Train afresh on the encoder of semantic-small.")
    ] = False,
    pace: Annotated[
        float, typer.Option(min=0, max=1, help="The share of the learning rates for --start-from.")
    ] = 0.2,
) -> None:
    """Tune the encoder, and set the threshold on text that it has not seen.

    Without --threshold-on, a fifth of LABELLED's threads are set aside for that.
    """
    if not head.parent.is_dir():
        raise InputError(f"{head} cannot be written: there is no such folder.")
    pretrained, start = starting_point(start_from, small)
    random = Random(seed)
    if threshold_on is None:
        calm, sharp = set_aside(labelled, random)
    else:
        calm, sharp = list(Files([threshold_on]).messages()), []
    files = encoder_files(pretrained, RuleSettings.read().tonecheck_encoder)
    unseen = {*calm, *sharp, *Files(leave_out or []).messages()}
    texts = training_texts(labelled, also or [], rated or [], harmless or [], unseen, random)
    examples = list(tokenised(texts, WindowReader(files)))
    if not calm or len({each.target > 0.5 for each in examples}) < 2:
        raise InputError("Too little is left to learn from: give more, and more varied, texts.")

    adapters, output = tune(files, examples, range(seed, seed + runs), start, pace if start else 1)
    encoder = Encoder(files, adapters)
    calibration = calibrate(log_odds(calm, encoder, output), false_alarms, pretrained)
    TunedHead(adapters, output, calibration).write(head)
    print(
        f"Wrote {head}. It flags at most {false_alarms:.1%} of {len(calm):,} unseen harmless texts."
    )
    if sharp:
        caught = np.mean(log_odds(sharp, encoder, output) > calibration.threshold)
        print(f"It catches {caught:.0%} of the {len(sharp):,} sharp texts in those threads.")


def starting_point(path: Path | None, small: bool) -> tuple[Pretrained, Learned | None]:
    """The encoder to train on, and what has been learned on it so far."""
    if path is None:
        return SMALL if small else LARGE, None
    if not isinstance(head := read_head(path), TunedHead):
        raise InputError(f"{path} is a head of format 1, so it cannot be adjusted.")
    return head.pretrained, Learned(head.adapters, head.output)


def training_texts(
    labelled: Path,
    also: Sequence[Path],
    rated: Sequence[Path],
    harmless: Sequence[Path],
    unseen: set[str],
    random: Random,
) -> list[TrainingText]:
    """All that is learned from. A text with a label and a rating gets the mean of their targets."""
    targets = {text: target for path in rated for text, target in rated_targets(path).items()}
    everyday = [text for text in Files(harmless).messages() if text not in targets]
    texts = [
        each._replace(target=(each.target + targets.pop(each.text, each.target)) / 2)
        for each in labelled_texts(labelled, OWN_WEIGHTS)
    ]
    texts += [TrainingText(text, target) for text, target in targets.items()]
    drawn = random.sample(everyday, min(len(everyday), MOST_EVERYDAY))
    texts += [TrainingText(text, HARMLESS) for text in drawn]
    files = chain(*(sorted(path.glob("*.jsonl")) if path.is_dir() else [path] for path in also))
    drafts = (each for file in files for each in labelled_texts(file) if each.text not in unseen)
    return [each for each in texts if each.text not in unseen] + [*with_some_joined(drafts, random)]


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


def calibrate(harmless: Floats, false_alarms: float, pretrained: Pretrained) -> Calibration:
    threshold, sure = np.quantile(harmless, [1 - false_alarms, 1 - SURE_SHARE * false_alarms])
    return Calibration(
        encoder=pretrained.name,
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
