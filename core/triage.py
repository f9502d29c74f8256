"""Labelling a list of comments from anywhere, with progress kept on disk."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from core.counting.labels import Counts, Label
from core.counting.sample import longest_run, members, random_order
from core.counting.tally import Tally
from core.errors import InputError, StorageError
from core.files.comments import MAX_IN_A_FILE, Comment, digest, keys_of, require_few_enough
from core.files.saving import write_whole


class _Saved(BaseModel):
    """The progress file. Labels are keyed by a digest of their comment, so no text is kept."""

    format: Literal[1] = 1
    labels: dict[str, Label] = {}
    samples: dict[str, int] = {}  # the size aimed at, by a digest of the part that was sampled
    # For each such part, its comments' keys in batches: those that it began with, and later ones.
    batches: dict[str, list[list[str]]] = {}


class Triage:
    """A list being labelled. Positions are in the order of work, which for a sample is random."""

    def __init__(
        self,
        comments: Iterable[Comment | str],
        folder: Path,
        source: Path | str | None = None,
        *,
        part: str = "",
        sample: int | None = None,
    ) -> None:
        """Resume the work on `source`, or on a paste of exactly these comments.

        A `sample` size is remembered for that `part` of the source, and 0 ends the sampling.
        """
        given = [
            Comment(each) if isinstance(each, str) else each
            for each in islice(comments, MAX_IN_A_FILE + 1)
        ]
        if not given:
            raise InputError("There are no comments to label.")
        require_few_enough(len(given), is_paste=source is None)
        by_text = keys_of(comment.text for comment in given)
        keys = [comment.key or key for comment, key in zip(given, by_text, strict=True)]
        name = source.resolve() if isinstance(source, Path) else source or " ".join(keys)
        self._path = folder / f"{digest(str(name))}.json"
        self._written = b""
        self._saved = self._load()
        self._part = digest(part)
        if sample is not None:
            with self._changing("The sample") as saved:
                saved.samples[self._part] = sample
        self.sample_size = min(self._saved.samples.get(self._part, 0), len(given))
        drawn = random_order(keys, self._path.stem) if self.sample_size else keys
        ranks = {key: rank for rank, key in enumerate(drawn)}
        self._order = sorted(range(len(given)), key=lambda at: ranks[keys[at]])
        self._keys = [keys[at] for at in self._order]
        self._came_with = [given[at].label for at in self._order]
        self._history: list[tuple[int, Label | None]] = []
        self.comments = [given[at].text for at in self._order]
        self.labels = self._labels()
        self._sort_by_arrival()
        if self.sample_size and self._saved.labels and self._part not in self._saved.batches:
            # A sample from release 0.2.0 has no batches, so today's comments become its first.
            with suppress(StorageError), self._changing("The sample") as saved:
                saved.batches = saved.batches | {self._part: [self._keys]}
            self._sort_by_arrival()

    @property
    def tally(self) -> Tally:
        sample = None
        if self.sample_size:
            oldest_first = [self.labels[position] for position in self._by_arrival]
            sample = longest_run(oldest_first, self._arrivals, self._totals)
        return Tally(Counts.of(filter(None, self.labels)), len(self.labels), sample)

    def as_given(self) -> list[tuple[Label | None, bool]]:
        """Return each comment's label and whether it is in the sample, in the list's own order."""
        sampled = members(sample, self._arrivals) if (sample := self.tally.sample) else set()
        positions = sorted(range(len(self._order)), key=self._order.__getitem__)
        return [(self.labels[each], self._arrivals[each] in sampled) for each in positions]

    def newer(self) -> set[int]:
        """Return the places, in the list's own order, of comments newer than the sample."""
        total = sample.total if (sample := self.tally.sample) else len(self.labels)
        return {self._order[position] for position in self._by_arrival[total:]}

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

    def _labels(self) -> list[Label | None]:
        return list(map(self._saved.labels.get, self._keys, self._came_with))

    def _sort_by_arrival(self) -> None:
        """Order the comments by when they joined the list, as `longest_run` needs them."""
        batches = self._saved.batches.get(self._part, [])
        batch_of = {key: n for n, batch in reversed([*enumerate(batches)]) for key in batch}
        stages = [batch_of.get(key, len(batches)) for key in self._keys]
        self._by_arrival = sorted(range(len(stages)), key=stages.__getitem__)
        self._arrivals = sorted(range(len(stages)), key=self._by_arrival.__getitem__)
        self._unrecorded = [key for key in self._keys if key not in batch_of]
        sizes = Counter(stages)
        self._totals = set(accumulate(sizes[stage] for stage in range(len(batches) or 1)))

    def _load(self) -> _Saved:
        try:
            content = self._path.read_bytes()
            if content and content == self._written:  # parsing 20,000 labels would slow each key
                labels, samples = dict(self._saved.labels), dict(self._saved.samples)
                return self._saved.model_copy(update={"labels": labels, "samples": samples})
            return _Saved.model_validate_json(content)
        except FileNotFoundError:
            return _Saved()
        except (OSError, ValidationError):
            raise StorageError(
                f"The progress in {self._path} is unreadable or from a newer release. "
                "Upgrade tonecheck, or move that file away to start again."
            ) from None

    def _save(self, position: int, label: Label | None) -> None:
        is_a_new_stage = bool(self.sample_size and self._unrecorded)
        with self._changing("The label") as saved:
            if is_a_new_stage:
                batches = [*saved.batches.get(self._part, []), self._unrecorded]
                saved.batches = saved.batches | {self._part: batches}
            if label:
                saved.labels[self._keys[position]] = label
            else:
                saved.labels.pop(self._keys[position], None)
        self.labels = self._labels()
        if is_a_new_stage:
            self._sort_by_arrival()

    @contextmanager
    def _changing(self, what: str) -> Iterator[_Saved]:
        saved = self._load()  # another window may be open on the same list
        yield saved
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(self._path, content := saved.model_dump_json().encode())
        except OSError as error:
            raise StorageError(f"{what} was not saved: {error.strerror}.") from None
        self._saved, self._written = saved, content
