"""The training recipe: which layers learn, how fast, and from what loss."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from tqdm import trange
from training_examples import TrainingExample
from training_network import Network

from core.tone.detectors.model.download import EncoderFiles
from core.tone.detectors.model.heads import Adapter, Adapters, Floats
from core.tone.detectors.model.pretrained import LARGE, SMALL, linear_layer_names
from core.tone.detectors.model.weights import read_weights

KINDS = (
    "sarcasm",
    "blame",
    "condescension",
    "impatience",
    "threat",
    "dismissal",
    "guilt",
    "insult",
    "comparison",
)


class Recipe(NamedTuple):
    layers: range  # those that get adapters. The ones above them never run, which saves time
    rank: int
    epochs: int
    adapter_rate: float
    output_rate: float  # well above the adapters', or they flatten every vector into one


RECIPES = {
    LARGE: Recipe(range(2, 10), rank=16, epochs=1, adapter_rate=4e-4, output_rate=2e-3),
    SMALL: Recipe(range(4), rank=24, epochs=3, adapter_rate=6.5e-4, output_rate=7e-3),
}
BATCH = 16
FEWEST_STEPS = 12  # so that a small file is learned too
WARM_UP = 0.06  # the share of the steps in which the rates rise. Then they fall to 0
SENTENCE_WEIGHT, KIND_WEIGHT = 0.2, 0.3


class Learned(NamedTuple):
    adapters: Adapters
    output: Floats


def tune(
    files: EncoderFiles,
    examples: Sequence[TrainingExample],
    seeds: Sequence[int],
    start: Learned | None,
    pace: float,
) -> Learned:
    """Train once for each seed, side by side, and take the mean of the runs.

    `pace` multiplies the learning rates. From a `start`, there is only one epoch.
    """
    run = partial(_run, files, examples, start, pace)
    if len(seeds) == 1:
        return run(seeds[0])
    threads = max(torch.get_num_threads() // len(seeds), 1)
    with ProcessPoolExecutor(
        len(seeds), get_context("spawn"), torch.set_num_threads, (threads,)
    ) as processes:
        return mean_of(list(processes.map(run, seeds)))


def mean_of(runs: Sequence[Learned]) -> Learned:
    """Average the runs' weights, which evens out the false positives that each has of its own."""
    adapters = {
        number: Adapter(
            np.hstack([run.adapters[number].down for run in runs]),
            np.vstack([run.adapters[number].up for run in runs]) / np.float32(len(runs)),
        )
        for number in runs[0].adapters
    }
    return Learned(adapters, np.mean([run.output for run in runs], axis=0))


def untrained(files: EncoderFiles, seed: int) -> Learned:
    """Adapters that change nothing yet, and an output layer of zeros."""
    layers, rank, *_ = RECIPES[files.pretrained]
    weights, random = read_weights(files), np.random.default_rng(seed)
    adapters = {}
    for number, name in enumerate(linear_layer_names(layers.stop)):
        if name not in linear_layer_names(layers.start):
            inputs, outputs = weights[f"{name}.weight"].shape
            down = random.uniform(-1, 1, (inputs, rank)) / inputs**0.5
            adapters[number] = Adapter(down.astype(np.float32), np.zeros((rank, outputs), "f4"))
    return Learned(adapters, np.zeros((files.pretrained.dimensions + 1, 1 + len(KINDS)), "f4"))


def _run(
    files: EncoderFiles,
    examples: Sequence[TrainingExample],
    start: Learned | None,
    pace: float,
    seed: int,
) -> Learned:
    recipe = RECIPES[files.pretrained]
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network = Network(files, *(start or untrained(files, seed)), device)
    order = _order(examples, 1 if start else recipe.epochs, Random(seed))
    steps = len(order) // BATCH
    adapters = {"params": network.adapted.parameters(), "lr": pace * recipe.adapter_rate}
    output = {"params": [network.output], "lr": pace * recipe.output_rate}
    optimiser = torch.optim.AdamW([adapters, output], fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP, (steps - step) / (1 - WARM_UP)) / steps
    )
    losses = []
    for step in (progress := trange(steps, desc="Training", mininterval=5)):
        batch = order[step * BATCH : (step + 1) * BATCH]
        loss = _loss(network([window for each in batch for window in each.windows]), batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        progress.set_postfix(loss=np.mean(losses[-100:]), refresh=False)
    return Learned(network.adapters(), network.output.numpy(force=True))


def _order(
    examples: Sequence[TrainingExample], epochs: int, random: Random
) -> list[TrainingExample]:
    order: list[TrainingExample] = []
    while len(order) < max(epochs * len(examples), FEWEST_STEPS * BATCH):
        order += random.sample(examples, len(examples))
    return order


def _loss(logits: Tensor, examples: Sequence[TrainingExample]) -> Tensor:
    """A text is as sharp as its sharpest suspect, and its other sentences are harmless."""
    loss = logits.new_zeros(())
    by_example = logits.split([len(example.suspects) for example in examples])
    for example, own in zip(examples, by_example, strict=True):
        suspects = torch.tensor(example.suspects, device=logits.device)
        log_odds, others = own[suspects, 0], own[~suspects, 0]
        loss += example.weight * _cross_entropy(log_odds.max(), example.target)
        if len(others):
            loss += SENTENCE_WEIGHT * _cross_entropy(others, 0)
        if example.kind in KINDS:
            loss -= (
                KIND_WEIGHT * own[suspects, 1:].log_softmax(1)[:, KINDS.index(example.kind)].mean()
            )
    return loss / len(examples)


def _cross_entropy(log_odds: Tensor, target: float) -> Tensor:
    return functional.binary_cross_entropy_with_logits(log_odds, torch.full_like(log_odds, target))
