"""Finding the encoder's files. The model comes to the text, and no text leaves."""

import logging
import time
from concurrent.futures import Future, wait
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from huggingface_hub import (
    constants,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from tqdm import tqdm

from core.errors import InputError

MODEL = "Xenova/all-MiniLM-L6-v2"
PATIENCE = 8.0  # seconds without a byte, after which the hub counts as out of reach

_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # the one that heads are trained on
_NAMES = ("tokenizer.json", "onnx/model.onnx")


class EncoderUnavailableError(InputError):
    """The encoder is not on this machine, and could not be downloaded."""


class EncoderFiles(NamedTuple):
    tokenizer: Path
    model: Path


def encoder_files(folder: Path | None) -> EncoderFiles:
    """The files in `folder`, or in the hub's cache, downloading them the first time."""
    return EncoderFiles(*(_in_folder(folder, n) if folder else _from_hub(n) for n in _NAMES))


def _in_folder(folder: Path, name: str) -> Path:
    if not (path := folder.expanduser() / name).is_file():
        raise InputError(f"Set TONECHECK_ENCODER to a copy of {MODEL}: {path} is missing.")
    return path


def _from_hub(name: str) -> Path:
    if isinstance(cached := try_to_load_from_cache(MODEL, name, revision=_REVISION), str):
        return Path(cached)
    try:
        return _download(name)
    except Exception as error:  # the hub passes on whatever its HTTP client raises
        raise EncoderUnavailableError(
            f"{MODEL} could not be downloaded from huggingface.co: check the network, "
            "or set TONECHECK_ENCODER to a folder that holds a copy."
        ) from error


def _download(name: str) -> Path:
    """The hub's own time-outs and retries add up to minutes, so it is watched from outside."""
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # it warns at every retry
    # It reports progress 10 MB at a time, or in bursts over Xet: a slow line would look dead.
    constants.DOWNLOAD_CHUNK_SIZE, constants.HF_HUB_DISABLE_XET = 16 * 1024, True
    heard_at = time.monotonic()
    path: Future[str] = Future()

    class Progress(tqdm):  # type: ignore[misc]
        def __init__(self, *, total: int | None, initial: int = 0, **_: object) -> None:
            title = f"Downloading {MODEL}/{name}"
            super().__init__(desc=title, total=total, initial=initial, unit="B", unit_scale=True)

        def update(self, n: float = 1) -> None:
            nonlocal heard_at
            heard_at = time.monotonic()
            super().update(n)

    def fetch() -> None:
        try:
            # This asks once, so a refusal is known at once. The download would keep trying.
            get_hf_file_metadata(hf_hub_url(MODEL, name, revision=_REVISION))
            path.set_result(hf_hub_download(MODEL, name, revision=_REVISION, tqdm_class=Progress))
        except Exception as error:
            path.set_exception(error)

    Thread(target=fetch, daemon=True).start()  # an executor's thread would hold up the exit
    while not path.done() and (left := heard_at + PATIENCE - time.monotonic()) > 0:
        wait([path], left)
    return Path(path.result(timeout=0))
