"""Keeping built graphs beside the downloads, since building one takes seconds and a gigabyte."""

import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from huggingface_hub import constants

from core.tone.detectors.model.download import EncoderFiles
from core.tone.detectors.model.heads import Adapters

_GRAPH_VERSION = 1  # raise it when `build_graph` changes
_GRAPHS_KEPT = 4


def graph_key(files: EncoderFiles, adapters: Adapters) -> str:
    """A name for the graph, which changes whenever its weights file or its adapters do."""
    status = files.weights.stat()
    source = _GRAPH_VERSION, files.pretrained, files.weights, status.st_size, int(status.st_mtime)
    digest = sha256(repr((source, list(adapters))).encode())
    for down, up in adapters.values():
        digest.update(down.tobytes() + up.tobytes())
    return digest.hexdigest()[:16]


@contextmanager
def graph_file(files: EncoderFiles, adapters: Adapters) -> Iterator[Path]:
    """The graph's file, built if need be. Where the cache is read-only, it is a temporary one."""
    cache, key = Path(constants.HF_ASSETS_CACHE, "tonecheck"), graph_key(files, adapters)
    try:
        cached = _intact(cache, key) or _build_once(cache, key, files, adapters)
    except OSError:
        cached = None
    if cached:
        yield cached
    else:
        with TemporaryDirectory() as folder:
            yield _build_once(Path(folder), key, files, adapters)


def _intact(folder: Path, key: str) -> Path | None:
    """The graph with this key, if its content still has the checksum that is in its name."""
    return next((p for p in folder.glob(f"{key}-*.onnx") if p.name == _name(key, p)), None)


def _name(key: str, graph: Path) -> str:
    checksum = 0
    with graph.open("rb") as file:
        while chunk := file.read(2**20):
            checksum = zlib.crc32(chunk, checksum)
    return f"{key}-{checksum:08x}.onnx"


def _build_once(folder: Path, key: str, files: EncoderFiles, adapters: Adapters) -> Path:
    """Of processes that start together, one builds and the others wait for its file."""
    # The onnx library is slow to import, and most starts do without it.
    from core.tone.detectors.model.graph import build_graph
    from core.tone.detectors.model.weights import read_weights

    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "build.lock"):
        if built := _intact(folder, key):
            return built
        weights = read_weights(files)
        if files.pretrained.is_quantised:
            print(f"Preparing {files.pretrained.name}, which takes some seconds…", file=sys.stderr)
        partial = folder / "partial"
        partial.write_bytes(build_graph(files.pretrained, weights, adapters))
        built = partial.replace(folder / _name(key, partial))
        for old in sorted(folder.glob("*.onnx"), key=lambda p: p.stat().st_mtime)[:-_GRAPHS_KEPT]:
            old.unlink()
        return built
