"""Finding an encoder's files, in a folder or on the hub. No text leaves the machine."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from filelock import FileLock
from huggingface_hub import (
    constants,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.file_download import repo_folder_name
from tqdm import tqdm

from core.errors import InputError
from core.tone.detectors.model.pretrained import Pretrained

PATIENCE = 8.0  # seconds without a byte, after which the hub counts as out of reach


class EncoderUnavailableError(InputError):
    """The encoder is not on this machine, and could not be downloaded."""


class EncoderFiles(NamedTuple):
    pretrained: Pretrained
    weights: Path
    tokenizer: Path

    @contextmanager
    def reporting_damage_to(self, file: Path) -> Iterator[None]:
        """Turn any failure to read this file into a message that says what to do."""
        try:
            yield
        except Exception as error:  # the libraries' errors share no narrower base
            raise InputError(
                f"{file} is damaged or is not from {self.pretrained.name}: "
                f"delete {file.resolve()} and download it again."
            ) from error


def encoder_files(pretrained: Pretrained, folder: Path | None) -> EncoderFiles:
    """The files in `folder`, or else in the hub's cache, downloaded the first time."""
    find = partial(_in_folder, folder=folder) if folder else _from_hub
    return EncoderFiles(pretrained, *(find(pretrained, name) for name in _file_names(pretrained)))


def is_on_this_machine(pretrained: Pretrained, folder: Path | None) -> bool:
    """Whether `encoder_files` would find the files without a download."""
    return all(
        (folder.expanduser() / name).is_file() if folder else _cached(pretrained, name)
        for name in _file_names(pretrained)
    )


def _file_names(pretrained: Pretrained) -> tuple[str, str]:
    return pretrained.weights_file, "tokenizer.json"


def _cached(pretrained: Pretrained, name: str) -> Path | None:
    cached = try_to_load_from_cache(pretrained.name, name, revision=pretrained.revision)
    return Path(cached) if isinstance(cached, str) else None


def _in_folder(pretrained: Pretrained, name: str, folder: Path) -> Path:
    if not (path := folder.expanduser().absolute() / name).is_file():
        raise EncoderUnavailableError(
            f"Set TONECHECK_ENCODER to a copy of {pretrained.name}: {path} is missing."
        )
    return path


def _from_hub(pretrained: Pretrained, name: str) -> Path:
    try:
        return _cached(pretrained, name) or _download_once(pretrained, name)
    except Exception as error:  # the hub passes on whatever its HTTP client raises
        raise EncoderUnavailableError(
            f"{pretrained.name} could not be downloaded from huggingface.co: check the network, "
            "or set TONECHECK_ENCODER to a folder that holds a copy."
        ) from error


def _download_once(pretrained: Pretrained, name: str) -> Path:
    """Of processes that start together, one downloads and the others wait for its file."""
    repository = repo_folder_name(repo_id=pretrained.name, repo_type="model")
    cache = Path(constants.HF_HUB_CACHE)
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / f".tonecheck-{repository}.lock"):
        try:
            return _cached(pretrained, name) or _download(pretrained, name)
        finally:  # a stalled or killed download leaves one, which the hub never resumes
            for unfinished in cache.glob(f"{repository}/blobs/*.incomplete"):
                with suppress(OSError):
                    unfinished.unlink()


def _download(pretrained: Pretrained, name: str) -> Path:
    """Download in a thread and watch it, since the hub's own time-outs add up to minutes."""
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # it warns at every retry
    constants.HF_HUB_DISABLE_TELEMETRY = True
    # It reports progress 10 MB at a time, or in bursts over Xet: a slow line would look dead.
    constants.DOWNLOAD_CHUNK_SIZE, constants.HF_HUB_DISABLE_XET = 16 * 1024, True
    repository, revision = pretrained.name, pretrained.revision
    heard_at = time.monotonic()
    path: Future[str] = Future()

    class ProgressBar(tqdm):  # type: ignore[misc]
        def __init__(self, *, total: int | None, initial: int = 0, **_: object) -> None:
            title = f"Downloading {repository}/{name}"
            super().__init__(desc=title, total=total, initial=initial, unit="B", unit_scale=True)

        def update(self, n: float = 1) -> None:
            nonlocal heard_at
            heard_at = time.monotonic()
            super().update(n)

    def fetch() -> None:
        try:
            # This asks once, so a refusal is known at once. The download would keep trying.
            get_hf_file_metadata(hf_hub_url(repository, name, revision=revision), token=False)
            path.set_result(
                hf_hub_download(
                    repository, name, revision=revision, token=False, tqdm_class=ProgressBar
                )
            )
        except Exception as error:
            path.set_exception(error)

    Thread(target=fetch, daemon=True).start()  # an executor's thread would hold up the exit
    while not path.done() and (left := heard_at + PATIENCE - time.monotonic()) > 0:
        wait([path], left)
    return Path(path.result(timeout=0))
