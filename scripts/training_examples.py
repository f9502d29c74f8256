"""Reading labelled and rated files as the examples that the model learns from."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import NamedTuple

from pydantic import BaseModel, Field, ValidationError

from core.errors import InputError
from core.files.reading import Files
from core.tone.detectors.model.windows import Window, WindowReader
from core.tone.draft import Draft

HARMLESS, SHARP = 0.01, 0.98  # targets for the chance that a text is sharp
TARGET_OF_RATING = (HARMLESS, 0.05, 0.15, 0.45, 0.75, 0.9, 0.97, SHARP, SHARP, SHARP)
RATINGS_BY_HASH = Path(__file__).parents[1] / "training/ratings.csv"
JOINED_SHARE = 0.2  # of the drafts of a setting, the share that is joined into longer ones


class TrainingText(NamedTuple):
    text: str
    target: float
    weight: float = 1
    sharp: tuple[str, ...] = ()  # the sentences that sting, where those are known
    kind: str | None = None
    thread: str | None = None


class TrainingExample(NamedTuple):
    """A text as tokens. `suspects` says, for each sentence, whether `target` may be about it."""

    windows: list[Window]
    suspects: list[bool]
    target: float
    weight: float
    kind: str | None


class _Line(BaseModel):
    """What a line of a .jsonl file may say besides its label."""

    text: object = None
    thread: object = None
    sharp: tuple[str, ...] = ()
    kind: str | None = None
    better: str | None = None
    rating: int | None = Field(None, ge=0, le=9)


def labelled_texts(path: Path, weights: tuple[float, float] = (1, 1)) -> Iterator[TrainingText]:
    """Each text of a file, and any better wording of it. `weights` are for harmless and sharp."""
    lines = _lines(path)
    for text, is_sharp, _ in Files([path]).examples():
        line = lines.get(text, _Line())
        thread = None if line.thread is None else str(line.thread)
        if is_sharp:
            kind = line.kind if line.sharp else None
            yield TrainingText(text, SHARP, weights[1], line.sharp, kind, thread)
        else:
            yield TrainingText(text, HARMLESS, weights[0], thread=thread)
        if line.better:
            yield TrainingText(line.better, HARMLESS)


def rated_targets(path: Path) -> dict[str, float]:
    """The target of each text that has a `rating`, on its line or in the project's own list."""
    with RATINGS_BY_HASH.open(newline="") as file:
        known = {row["sha256"]: int(row["rating"]) for row in csv.DictReader(file)}
    ratings = {text: known.get(text_hash(text), line.rating) for text, line in _lines(path).items()}
    targets = {text: TARGET_OF_RATING[r] for text, r in ratings.items() if r is not None}
    if not targets:
        raise InputError(
            f"{path} has no ratings: give a .jsonl file with text and rating (0 to 9)."
        )
    return targets


def text_hash(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def with_some_joined(texts: Iterable[TrainingText], random: Random) -> Iterator[TrainingText]:
    """The texts, with some from the same setting joined in threes.

    From those the model learns to find one barb among harmless sentences.
    """
    waiting: defaultdict[str, list[TrainingText]] = defaultdict(list)
    for each in random.sample(texts := list(texts), len(texts)):
        is_marked = each.sharp or each.target == HARMLESS
        group = waiting[each.thread or ""]
        has_room = not (each.sharp and any(other.sharp for other in group))
        if not (each.thread and is_marked and has_room and random.random() < JOINED_SHARE):
            yield each
            continue
        group.append(each)
        if len(group) == 3:
            random.shuffle(waiting.pop(each.thread))
            sharpest = max(group, key=lambda other: other.target)
            yield sharpest._replace(text="\n\n".join(other.text for other in group))
    for group in waiting.values():
        yield from group


def tokenised(texts: Iterable[TrainingText], reader: WindowReader) -> Iterator[TrainingExample]:
    """Each text that holds something for the model to read."""
    for each in texts:
        if windows := reader.windows(Draft(each.text)):
            own = [s.span.of(each.text) for window in windows for s in window.sentences]
            marked = [any(o in sharp or sharp in o for sharp in each.sharp) for o in own]
            suspects = marked if any(marked) else [True] * len(own)
            yield TrainingExample(windows, suspects, each.target, each.weight, each.kind)


def _lines(path: Path) -> dict[str, _Line]:
    if path.suffix.lower() != ".jsonl" or not path.is_file():
        return {}
    lines = filter(bytes.strip, path.read_bytes().splitlines())
    try:
        return {str(each.text): each for each in map(_Line.model_validate_json, lines)}
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{path}: {json.dumps(problem['loc'])}: {problem['msg']}.") from None
