"""Labelled files, as the sentences and tokens that the model learns from."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from core.errors import InputError
from core.files.reading import Files
from core.tone.detectors.model.encoder import Vocabulary
from core.tone.detectors.model.sentences import tokenised
from core.tone.draft import Draft


class Example(NamedTuple):
    """`suspects` are the sentences of which one, at least, is sharp. A harmless text has none."""

    sentences: list[list[int]]
    suspects: frozenset[int] = frozenset()
    kind: str | None = None
    weight: float = 1


class _Details(BaseModel):
    """What a line of a .jsonl file may say besides its label."""

    text: object = None
    sharp: list[str] = []
    kind: str | None = None
    better: str | None = None


def labelled_examples(
    path: Path,
    vocabulary: Vocabulary,
    *,
    weights: tuple[float, float] = (1, 1),
    leave_out: frozenset[str],
) -> Iterator[Example]:
    """Each text that is not in `leave_out`, and any better wording of it as a harmless one."""
    details, (harmless_weight, sharp_weight) = _details(path), weights
    for text, is_sharp, _ in Files([path]).examples():
        if text in leave_out:
            continue
        if not is_sharp:
            yield from harmless_example(text, vocabulary, harmless_weight)
            continue
        more = details.get(text, _Details())
        yield from harmless_example(more.better or "", vocabulary)
        if sentences := list(tokenised(Draft(text), vocabulary)):
            own = [sentence.span.of(text) for sentence in sentences]
            marked = [i for i, o in enumerate(own) if any(o in s or s in o for s in more.sharp)]
            yield Example(
                [sentence.tokens for sentence in sentences],
                suspects=frozenset(marked or range(len(sentences))),
                kind=more.kind if marked else None,
                weight=sharp_weight,
            )


def harmless_example(text: str, vocabulary: Vocabulary, weight: float = 1) -> Iterator[Example]:
    """The text, unless it holds nothing that the model would read."""
    if sentences := [sentence.tokens for sentence in tokenised(Draft(text), vocabulary)]:
        yield Example(sentences, weight=weight)


def _details(path: Path) -> dict[str, _Details]:
    if path.suffix.lower() != ".jsonl" or not path.is_file():
        return {}
    lines = filter(bytes.strip, path.read_bytes().splitlines())
    try:
        return {str(each.text): each for each in map(_Details.model_validate_json, lines)}
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{path}: {json.dumps(problem['loc'])}: {problem['msg']}.") from None
