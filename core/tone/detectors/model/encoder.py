"""all-MiniLM-L6-v2 on ONNX Runtime, as it comes or with a head's adapters merged in."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from core.errors import InputError
from core.tone.detectors.model.download import MODEL, EncoderFiles
from core.tone.detectors.model.weights import Floats, linear_layers, read_graph, read_weights

DIMENSIONS = 384
START, END = 101, 102  # BERT's [CLS] and [SEP]. Its padding is 0

_TOKENS_A_BATCH = 128  # a larger batch loses more to padding than it gains
_THREADS = min(os.cpu_count() or 1, 4)


class Adapter(NamedTuple):
    """A low-rank change to one linear layer: `down @ up` is added to its matrix."""

    down: Floats
    up: Floats


class Vocabulary:
    def __init__(self, tokenizer_file: Path) -> None:
        with _undamaged(tokenizer_file):
            tokenizer = Tokenizer.from_file(str(tokenizer_file))
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()

    def tokens(self, text: str) -> list[int]:
        clean = text.encode(errors="replace").decode()
        encoding = self._tokenizer.encode(
            clean, add_special_tokens=False, encode_special_tokens=True
        )
        return list(encoding.ids)


class Encoder:
    def __init__(self, files: EncoderFiles, adapters: Sequence[Adapter] = ()) -> None:
        self.vocabulary = Vocabulary(files.tokenizer)
        with _undamaged(files.model):
            self._session = _session(files.model, adapters)

    def embed(self, texts: Sequence[Sequence[int]]) -> Floats:
        """Each text's mean token vector. It does not depend on what else is in the batch."""
        means = np.zeros((len(texts), DIMENSIONS), np.float32)
        batches = list(_batches([len(tokens) + 2 for tokens in texts]))
        with ThreadPoolExecutor(_THREADS, "encoder") as threads:
            read = threads.map(self._means, ([texts[i] for i in batch] for batch in batches))
            for batch, vectors in zip(batches, read, strict=True):
                means[batch] = vectors
        return means

    def _means(self, texts: Sequence[Sequence[int]]) -> list[Floats]:
        ids = np.zeros((len(texts), max(map(len, texts)) + 2), np.int64)
        for row, tokens in zip(ids, texts, strict=True):
            row[: len(tokens) + 2] = START, *tokens, END
        inputs = {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": 0 * ids}
        padded = zip(self._session.run(None, inputs)[0], texts, strict=True)
        return [vectors[: len(tokens) + 2].mean(axis=0) for vectors, tokens in padded]


def _session(model_file: Path, adapters: Sequence[Adapter]) -> onnxruntime.InferenceSession:
    """With adapters, it ends after the last layer that they adapt."""
    weights = read_weights(model_file)
    matrices = iter(linear_layers(weights))
    for (down, up), name in zip(adapters, matrices, strict=False):
        weights[name] = weights[name] + down @ up
    stop_before = next(matrices, None) if adapters else None
    graph, needed = read_graph(model_file, weights, stop_before)
    held = [onnxruntime.OrtValue.ortvalue_from_numpy(weights[name]) for name in needed]
    options = onnxruntime.SessionOptions()
    options.add_external_initializers(needed, held)  # the session makes its own copies
    options.intra_op_num_threads = 1  # a whole batch to each core beats a share of each
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Positions, grouped by length so that little time goes on padding."""
    batch: list[int] = []
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[i] > _TOKENS_A_BATCH:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch


@contextmanager
def _undamaged(file: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # these libraries' errors share no narrower base
        raise InputError(
            f"{file} is damaged or is not from {MODEL}: delete its folder and download that again."
        ) from error
