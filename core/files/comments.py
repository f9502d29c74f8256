"""Comments to label, and the hashed keys under which their labels are saved."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from core.counting.labels import Label
from core.errors import InputError

MAX_PASTED = 500
MAX_IN_A_FILE = 20_000


class Comment(NamedTuple):
    text: str
    key: str = ""  # to save its label under. By default, `keys_of` makes one from the text
    label: Label | None = None  # the label that its file gave it


def require_few_enough(comments: int, is_paste: bool) -> None:
    if is_paste and comments > MAX_PASTED:
        raise InputError(
            f"There are more than {MAX_PASTED} comments. Put them in a file, "
            f"which may hold {MAX_IN_A_FILE:,}."
        )
    if comments > MAX_IN_A_FILE:
        raise InputError(
            f"There are more than {MAX_IN_A_FILE:,} comments. Split the file, "
            "or in a Slack export choose with --channel or --thread."
        )


def keys_of(texts: Iterable[str]) -> Iterator[str]:
    """Yield a key for each text: its digest, and a number that tells identical texts apart."""
    turns: Counter[str] = Counter()
    for text in texts:
        key = digest(" ".join(text.split()))
        turns[key] += 1
        yield f"{key}-{turns[key]}"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
