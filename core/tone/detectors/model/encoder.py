"""all-MiniLM-L6-v2 on ONNX Runtime. The model comes to the text, and no text leaves."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from core.errors import InputError

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384

_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # the one that the head was trained on
_FILES = ("tokenizer.json", "onnx/model.onnx")
_MOST_TOKENS = 256
_TOKENS_A_BATCH = 512  # a larger batch is no faster, and ONNX Runtime keeps its memory


class Encoder:
    def __init__(self, folder: Path | None = None) -> None:
        """Read the model from `folder`, or from the hub's cache, downloading it the first time."""
        tokenizer_file, model_file = (
            _in_folder(folder, n) if folder else _fetch(n) for n in _FILES
        )
        options = onnxruntime.SessionOptions()
        # Spinning threads would take the processor from the event loop between texts.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        onnxruntime.disable_telemetry_events()
        try:
            tokenizer = Tokenizer.from_file(tokenizer_file)
            tokenizer.padding = None
            tokenizer.truncation = Truncation(max_length=_MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                model_file, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise InputError(
                f"The model in {Path(tokenizer_file).parent} is damaged: "
                f"delete that folder and download {MODEL} again."
            ) from error

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit vector for each text."""
        clean = [text.encode(errors="replace").decode() for text in texts]
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch(clean)]
        vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
        for batch in _batches([len(ids) for ids in tokens]):
            ids = np.zeros((len(batch), len(tokens[batch[-1]])), np.int64)
            for row, i in enumerate(batch):
                ids[row, : len(tokens[i])] = tokens[i]
            mask = (ids != 0).astype(np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            summed = (self._session.run(None, inputs)[0] * mask[..., None]).sum(axis=1)
            vectors[batch] = summed / np.linalg.norm(summed, axis=1, keepdims=True)
        return vectors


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


def _in_folder(folder: Path, name: str) -> str:
    if not (path := folder.expanduser() / name).is_file():
        raise InputError(f"Set TONECHECK_ENCODER to a copy of {MODEL}: {path} is missing.")
    return str(path)


def _fetch(name: str) -> str:
    if isinstance(cached := try_to_load_from_cache(MODEL, name, revision=_REVISION), str):
        return cached
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # it warns at every retry
    try:
        return hf_hub_download(MODEL, name, revision=_REVISION)
    except Exception as error:  # the hub passes on whatever its HTTP client raises
        raise InputError(
            f"{MODEL} could not be downloaded from huggingface.co: check the network, "
            "or set TONECHECK_ENCODER to a folder that holds a copy."
        ) from error
