"""Counts as people type them: `60 30 10`, `60/30/10`, `positive=60 negative=10`."""

import re

from core.counting.labels import Counts, Label
from core.errors import InputError
from core.wording import quoted

MAX_COUNT = 1_000_000_000

_NAMES = {
    name: label for label in Label for name in (label.value, f"{label}s", label.value[:3])
} | {"skipped": Label.SKIP}
_SEPARATOR = re.compile(r"[\s/;:=·]+|,(?![0-9])|(?<![0-9]),")
_PLAIN = re.compile(r"[0-9]+")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+")
_HOW = "Give all three in order, as in 60 30 10, or name them, as in positive=60 negative=10."


def parse_counts(text: str) -> Counts:
    """Read positive, neutral and negative counts. An omitted count is 0."""
    parts = [part for part in _SEPARATOR.split(text) if part]
    if any(map(names_a_label, parts)):
        return _named(parts)
    if len(parts) < 3:
        parts = [piece for part in parts for piece in _split_at_commas(part, text)]
    numbers = [_number(part) for part in parts]
    if len(numbers) == 2:
        raise InputError(
            f"Two numbers are ambiguous: {numbers[1]} could be neutral or negative. {_HOW}"
        )
    if len(numbers) > 3:
        raise InputError(f"That is {len(numbers)} counts, and there are only three. {_HOW}")
    return Counts(*numbers)


def names_a_label(word: str) -> bool:
    return word.lower() in _NAMES


def _split_at_commas(part: str, text: str) -> list[str]:
    pieces = part.split(",")
    if _THOUSANDS.fullmatch(part):
        if len(pieces) > 3 or any(piece.startswith("0") for piece in pieces):
            return [part]
        three = " ".join(pieces) if len(pieces) == 3 else "60 30 10"
        raise InputError(
            f"{quoted(part)} is ambiguous: it could be {len(pieces)} counts or one. For separate "
            f"counts, give all three with spaces, as in {three}. For one, name it, as in "
            f"positive={part}."
        )
    # In `2,5 3` the comma is not the separator, so it is a decimal mark or a slip.
    commas_separate = all(len(field.split()) <= 1 for field in text.split(","))
    return pieces if commas_separate else [part]


def _named(parts: list[str]) -> Counts:
    names, values = parts[::2], parts[1::2]
    if parts[0].lower() not in _NAMES and not parts[0].isalpha():
        names, values = values, names
    counts: dict[str, int] = {}
    for name, value in zip(names, values, strict=False):
        label = _NAMES.get(name.lower())
        if label is None:
            raise InputError(f"{quoted(name)} is not positive, neutral or negative. {_HOW}")
        if label in counts:
            raise InputError(f"The {label} count is given twice.")
        counts[label] = _number(value)
    if len(parts) % 2:
        raise InputError(f"{quoted(parts[-1])} lacks a name or a count. {_HOW}")
    return Counts(**counts)


def _number(part: str) -> int:
    if not (_PLAIN.fullmatch(part) or _THOUSANDS.fullmatch(part)):
        raise InputError(f"{quoted(part)} is not a count: use a whole number, 0 or more.")
    digits = part.replace(",", "").lstrip("0") or "0"
    if len(digits) > len(str(MAX_COUNT)) or int(digits) > MAX_COUNT:
        raise InputError(f"{quoted(part)} is over the limit of {MAX_COUNT:,} for a count.")
    return int(digits)
