"""Running an encoder on ONNX Runtime."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import numpy as np
import onnxruntime
from joblib import cpu_count

from core.tone.detectors.model.download import EncoderFiles
from core.tone.detectors.model.graph_cache import graph_file
from core.tone.detectors.model.heads import Adapters, Floats
from core.tone.detectors.model.windows import Window, WindowReader

_MOST_THREADS = 4
_TOKENS_A_BATCH = 128


class Encoder:
    """A pretrained encoder with a head's adapters. Many threads can use one at once."""

    def __init__(self, files: EncoderFiles, adapters: Adapters) -> None:
        self.reader = WindowReader(files)
        self.threads = min(cpu_count(), _MOST_THREADS)  # joblib counts a container's quota
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a batch on each core is faster than a share of each
        with graph_file(files, adapters) as graph:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def sentence_vectors(self, windows: Sequence[Window]) -> list[list[Floats]]:
        """For each window, the mean token vector of each of its sentences."""
        vectors: dict[int, list[Floats]] = {}
        batches = list(_batches(windows))
        with ThreadPoolExecutor(self.threads, "encoder") as threads:
            results = threads.map(self._run, ([windows[i] for i in batch] for batch in batches))
            for batch, result in zip(batches, results, strict=True):
                vectors.update(zip(batch, result, strict=True))
        return [vectors[i] for i in range(len(windows))]

    def _run(self, batch: Sequence[Window]) -> list[list[Floats]]:
        tokens = np.array([window.tokens for window in batch], np.int64)
        inputs = {"tokens": tokens, "positions": np.arange(tokens.shape[1], dtype=np.int64)}
        [vectors] = self._session.run(None, inputs)
        return [
            [by_token[sentence.tokens].mean(axis=0) for sentence in window.sentences]
            for by_token, window in zip(vectors, batch, strict=True)
        ]


def _batches(windows: Sequence[Window]) -> Iterator[list[int]]:
    """Positions of windows of equal length. With no padding, one cannot affect another."""
    lengths = [len(window.tokens) for window in windows]
    by_length = sorted(range(len(windows)), key=lengths.__getitem__)
    for length, group in groupby(by_length, lengths.__getitem__):
        positions, size = list(group), max(_TOKENS_A_BATCH // length, 1)
        yield from (positions[i : i + size] for i in range(0, len(positions), size))
