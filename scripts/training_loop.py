"""The recipe: what is learned, in what order and how fast."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from tqdm import trange
from training_examples import Example
from training_network import Batch, Network

from core.tone.detectors.model.encoder import Adapter
from core.tone.detectors.model.weights import Floats, read_weights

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

EPOCHS = 3
BATCH = 32
FEWEST_STEPS = 12  # so that a small file is learned too
# The output layer must learn well ahead of the adapters, or they flatten every vector into one.
ADAPTER_RATE, OUTPUT_RATE = 6.5e-4, 7e-3
PACE_FROM_A_HEAD = 0.2  # of those rates, and for one epoch, so that it keeps what it knew
SMOOTHING = 0.03
CHAT_SHARE = 0.6  # of the unlabelled harmless text, drawn afresh for each epoch
SENTENCE_WEIGHT, KIND_WEIGHT = 0.2, 0.5


class Learned(NamedTuple):
    adapters: list[Adapter]
    output: Floats


def tune(
    model_file: Path,
    labelled: Sequence[Example],
    chat: Sequence[Example],
    seeds: Sequence[int],
    start: Learned | None = None,
) -> Learned:
    """The mean of one run for each seed. They run side by side, and share the cores."""
    run = partial(_run, model_file, labelled, chat, start)
    if len(seeds) == 1:
        return run(seeds[0])
    threads = max(torch.get_num_threads() // len(seeds), 1)
    with ProcessPoolExecutor(
        len(seeds), get_context("spawn"), torch.set_num_threads, (threads,)
    ) as processes:
        return mean_of(list(processes.map(run, seeds)))


def mean_of(runs: Sequence[Learned]) -> Learned:
    """Each run has false alarms of its own, which the mean of their weights evens out."""
    adapters = [
        Adapter(np.hstack([a.down for a in same]), np.vstack([a.up for a in same]) / len(runs))
        for same in zip(*(run.adapters for run in runs), strict=True)
    ]
    return Learned(adapters, np.mean([run.output for run in runs], axis=0))


def _run(
    model_file: Path,
    labelled: Sequence[Example],
    chat: Sequence[Example],
    start: Learned | None,
    seed: int,
) -> Learned:
    torch.manual_seed(seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network = Network(read_weights(model_file), 1 + len(KINDS), device)
    if start:
        network.restore(*start)
    epochs, pace = (1, PACE_FROM_A_HEAD) if start else (EPOCHS, 1)
    order = _order(labelled, chat, epochs, Random(seed))
    steps = len(order) // BATCH
    adapters = {"params": network.adapted.parameters(), "lr": pace * ADAPTER_RATE}
    output = {"params": [network.output], "lr": pace * OUTPUT_RATE}
    optimiser = torch.optim.AdamW([adapters, output], fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 0.1, (steps - step) / 0.9) / steps
    )
    for step in trange(steps, desc="Training", mininterval=5):
        examples = order[step * BATCH : (step + 1) * BATCH]
        batch = Batch([sentence for each in examples for sentence in each.sentences], device)
        _loss(network(batch), examples).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return Learned(network.adapters(), network.output.numpy(force=True))


def _order(
    labelled: Sequence[Example], chat: Sequence[Example], epochs: int, random: Random
) -> list[Example]:
    order: list[Example] = []
    drawn = int(CHAT_SHARE * len(chat))
    while len(order) < max(epochs * (len(labelled) + drawn), FEWEST_STEPS * BATCH):
        epoch = [*labelled, *random.sample(chat, drawn)]
        random.shuffle(epoch)
        order += epoch
    return order


def _loss(logits: Tensor, examples: Sequence[Example]) -> Tensor:
    """A text is as sharp as its sharpest suspect. Its other sentences are harmless."""
    rows = [
        (number, i in each.suspects, KINDS.index(each.kind) if each.kind in KINDS else -1)
        for number, each in enumerate(examples)
        for i in range(len(each.sentences))
    ]
    numbers, suspect, kinds = torch.tensor(rows, device=logits.device).T
    labels, weights = logits.new_tensor([(bool(e.suspects), e.weight) for e in examples]).T
    own = functional.one_hot(numbers).T.bool()  # for each example, which sentences are its own
    log_odds = logits[:, 0]

    sharpest = log_odds.where(own & (suspect == labels[:, None]), -torch.inf).amax(dim=1)
    by_text = weights * _cross_entropy(sharpest, labels)
    innocent = functional.normalize((own & (suspect == 0)).float(), p=1)
    by_sentence = innocent @ _cross_entropy(log_odds, torch.zeros_like(log_odds))
    by_kind = functional.cross_entropy(
        logits[:, 1:], kinds.where(suspect == 1, -1), ignore_index=-1, reduction="sum"
    )
    return (by_text.sum() + SENTENCE_WEIGHT * by_sentence.sum() + KIND_WEIGHT * by_kind) / BATCH


def _cross_entropy(log_odds: Tensor, labels: Tensor) -> Tensor:
    smoothed = SMOOTHING + (1 - 2 * SMOOTHING) * labels
    return functional.binary_cross_entropy_with_logits(log_odds, smoothed, reduction="none")
