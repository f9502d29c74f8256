"""Labelling a list of comments from anywhere, with progress kept on disk."""

from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from core.counting.comments import MAX_IN_A_FILE, Comment, digest, keys_of, require_few_enough
from core.counting.labels import Counts, Label
from core.counting.saving import write_whole
from core.errors import InputError, StorageError

MAX_COMMENTS = 500


class _Saved(BaseModel):
    """Labels by a digest of their comment, so they follow it and no text is kept."""

    format: Literal[1] = 1
    labels: dict[str, Label] = {}


class Triage:
    def __init__(
        self, comments: Iterable[Comment | str], folder: Path, source: Path | str | None = None
    ) -> None:
        """Resume the work on `source`, or on a paste of exactly these comments."""
        given = [
            Comment(each) if isinstance(each, str) else each
            for each in islice(comments, MAX_IN_A_FILE + 1)
        ]
        if not given:
            raise InputError("There are no comments to label.")
        require_few_enough(len(given), is_paste=source is None)
        self.comments = [comment.text for comment in given]
        self._came_with = [comment.label for comment in given]
        self._keys = [c.key or key for c, key in zip(given, keys_of(self.comments), strict=True)]
        name = source.resolve() if isinstance(source, Path) else source or " ".join(self._keys)
        self._path = folder / f"{digest(str(name))}.json"
        self._history: list[tuple[int, Label | None]] = []
        self._take(self._load())

    @property
    def counts(self) -> Counts:
        return Counts.of(filter(None, self.labels))

    @property
    def overruled(self) -> int:
        """How many of the labels that came with the comments differ from those given here."""
        pairs = zip(self._came_with, self.labels, strict=True)
        return sum(before not in (None, now) for before, now in pairs)

    def next_unlabelled(self, after: int = -1) -> int | None:
        round_trip = chain(range(after + 1, len(self.labels)), range(after + 1))
        return next((position for position in round_trip if self.labels[position] is None), None)

    def label(self, position: int, label: Label) -> None:
        previous = self._saved.labels.get(self._keys[position])
        self._save(position, label)
        self._history.append((position, previous))

    def undo(self) -> int | None:
        """Take back the last label, and return the position of its comment."""
        if not self._history:
            return None
        self._save(*self._history[-1])
        return self._history.pop()[0]

    def _take(self, saved: _Saved) -> None:
        self._saved = saved
        self.labels = list(map(saved.labels.get, self._keys, self._came_with))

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
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(self._path, saved.model_dump_json().encode())
        except OSError as error:
            raise StorageError(f"The label was not saved: {error.strerror}.") from None
        self._take(saved)
