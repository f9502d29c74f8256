"""Write a file atomically, so that a full disk or a crash leaves the old one intact."""

import os
import shutil
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    if path.exists() and not path.is_file():  # a pipe or a device, which must not be replaced
        path.write_bytes(content)
        return
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".tonecheck-{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
