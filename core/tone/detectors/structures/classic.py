"""The structures of the published method, exactly as published, on the text as given."""

import re
from collections.abc import Iterator, Sequence

from core.text.markup import Span
from core.tone.draft import Draft


def substrings(draft: Draft, phrases: Sequence[str]) -> Iterator[Span]:
    # İ alone grows when lower-cased, which would shift every span after it.
    lower = draft.text.replace("İ", "?").lower()
    for phrase in phrases:
        if (start := lower.find(phrase)) >= 0:
            yield Span(start, start + len(phrase))


def short_period(draft: Draft, words: Sequence[str]) -> Iterator[Span]:
    text = draft.text
    if text.endswith(".") and not text.endswith("...") and _lower(draft).rstrip(".") in words:
        yield _whole(draft)


def lone_word(draft: Draft, words: Sequence[str]) -> Iterator[Span]:
    if _lower(draft) in words:
        yield _whole(draft)


def capitals(draft: Draft, exempt: Sequence[str]) -> Iterator[Span]:
    runs = [run for run in re.finditer(r"\b[A-Z]{2,}\b", draft.text) if run[0] not in exempt]
    if len(runs) <= 3:
        yield from (Span(*run.span()) for run in runs)


def lone_sarcasm(draft: Draft, words: Sequence[str]) -> Iterator[Span]:
    typed = _lower(draft).split()
    if 1 <= len(typed) <= 2 and typed[0].rstrip(".,!") in words:
        yield _whole(draft)


def stacked_politeness(draft: Draft, words: Sequence[str]) -> Iterator[Span]:
    found = list(substrings(draft, words))
    if len(found) >= 2 and len(draft.text.split()) < 20:
        yield from found


def contradiction(draft: Draft, words: Sequence[str]) -> Iterator[Span]:
    if draft.sentiment.polarity > 0.2:
        yield from substrings(draft, words)


def _lower(draft: Draft) -> str:
    return draft.text.lower().strip()


def _whole(draft: Draft) -> Span:
    return Span(len(draft.text) - len(draft.text.lstrip()), len(draft.text.rstrip()))
