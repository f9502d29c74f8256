"""Labelling a list of comments from anywhere, with progress kept on disk."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from core.counting.export import Row
from core.counting.labels import Counts, Label
from core.errors import InputError, StorageError

MAX_COMMENTS = 500


class _Saved(BaseModel):
    """Labels by a digest of their comment, so they follow it and no text is kept."""

    format: Literal[1] = 1
    labels: dict[str, Label] = {}


class Triage:
    def __init__(self, comments: Iterable[str], folder: Path, source: Path | None = None) -> None:
        """Resume the work on the file `source`, or on a paste of exactly these comments."""
        self.comments = list(islice(comments, MAX_COMMENTS + 1))
        if not self.comments:
            raise InputError("There are no comments to label.")
        if len(self.comments) > MAX_COMMENTS:
            raise InputError(
                f"There are more than {MAX_COMMENTS} comments. Split them into smaller lists."
            )
        self._keys = list(_keys(self.comments))
        name = str(source.resolve()) if source else " ".join(self._keys)
        self._path = folder / f"{_digest(name)}.json"
        self._saved = self._load()
        self._history: list[tuple[int, Label | None]] = []

    @property
    def labels(self) -> list[Label | None]:
        return [self._saved.labels.get(key) for key in self._keys]

    @property
    def counts(self) -> Counts:
        return Counts.of(label for label in self.labels if label)

    def next_unlabelled(self, after: int = -1) -> int | None:
        waiting = [position for position, label in enumerate(self.labels) if label is None]
        return min(waiting, key=lambda position: position <= after, default=None)

    def label(self, position: int, label: Label) -> None:
        previous = self.labels[position]
        self._save(position, label)
        self._history.append((position, previous))

    def undo(self) -> int | None:
        """Take back the last label, and return the position of its comment."""
        if not self._history:
            return None
        self._save(*self._history[-1])
        return self._history.pop()[0]

    def rows(self) -> Iterator[Row]:
        for comment, label in zip(self.comments, self.labels, strict=True):
            yield Row("", "", comment, label or "")

    def _load(self) -> _Saved:
        try:
            return _Saved.model_validate_json(self._path.read_bytes())
        except FileNotFoundError:
            return _Saved()
        except (OSError, ValidationError):
            raise StorageError(
                f"The progress in {self._path} is unreadable or from a newer release. "
                "Upgrade tonecheck, or move that file away to start again."
            ) from None

    def _save(self, position: int, label: Label | None) -> None:
        saved = self._load()  # another window may be open on the same list
        if label:
            saved.labels[self._keys[position]] = label
        else:
            saved.labels.pop(self._keys[position], None)
        draft = self._path.with_suffix(f".{os.getpid()}.tmp")
        try:
            draft.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("w", encoding="utf-8") as file:
                file.write(saved.model_dump_json())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._path)
        except OSError as error:
            raise StorageError(f"The label was not saved: {error.strerror}.") from None
        self._saved = saved


def _keys(comments: Iterable[str]) -> Iterator[str]:
    """Identical comments are told apart by their turn."""
    turns: Counter[str] = Counter()
    for comment in comments:
        digest = _digest(" ".join(comment.split()))
        turns[digest] += 1
        yield f"{digest}-{turns[digest]}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
