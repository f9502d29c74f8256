"""all-MiniLM-L6-v2 on ONNX Runtime, as it comes or with a head's adapters merged in."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from core.errors import InputError
from core.tone.detectors.model.download import MODEL, EncoderFiles
from core.tone.detectors.model.weights import Floats, linear_layers, read_weights

DIMENSIONS = 384
START, END = 101, 102  # BERT's [CLS] and [SEP]. Its padding is 0

_TOKENS_A_BATCH = 256  # a larger batch is no faster, and ONNX Runtime keeps its memory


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
        options = onnxruntime.SessionOptions()
        # Spinning threads would take the processor from the event loop between texts.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        onnxruntime.disable_telemetry_events()
        with _undamaged(files.model):
            # The session borrows these for as long as it lives.
            self._tuned = _merged(files.model, adapters) if adapters else {}
            for name, matrix in self._tuned.items():
                options.add_initializer(name, matrix)
            self._session = onnxruntime.InferenceSession(
                files.model,
                options,
                providers=["CPUExecutionProvider"],
                disabled_optimizers=["AttentionFusion"],  # it would join the untuned matrices
            )

    def embed(self, texts: Sequence[Sequence[int]]) -> Floats:
        """Each text's mean token vector. It does not depend on what else is in the batch."""
        means = np.zeros((len(texts), DIMENSIONS), np.float32)
        for batch in _batches([len(tokens) + 2 for tokens in texts]):
            ids = np.zeros((len(batch), len(texts[batch[-1]]) + 2), np.int64)
            for row, i in zip(ids, batch, strict=True):
                row[: len(texts[i]) + 2] = START, *texts[i], END
            inputs = {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": 0 * ids}
            for vectors, i in zip(self._session.run(None, inputs)[0], batch, strict=True):
                means[i] = vectors[: len(texts[i]) + 2].mean(axis=0)
        return means


def _merged(model_file: Path, adapters: Sequence[Adapter]) -> dict[str, onnxruntime.OrtValue]:
    weights = read_weights(model_file)
    return {
        name: onnxruntime.OrtValue.ortvalue_from_numpy(weights[name] + down @ up)
        for name, (down, up) in zip(linear_layers(weights), adapters, strict=True)
    }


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
