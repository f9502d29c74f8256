"""Finds punctuation, capitals and curt replies in the writer's own prose."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from core.text.markup import OPAQUE, Span
from core.tone.detectors.structures import classic
from core.tone.draft import Draft, Word, keys_of, word_set

Structure = Callable[[Draft, Sequence[str]], Iterator[Span]]

_CAPITALS = re.compile("[A-Z][A-Z']+")
_SHORT_MESSAGE = 20
_SHORT_SENTENCE = 12
_ARTICLES = word_set("the a an")
_PLACING = word_set("in into to on with from as under")
_NAMING = word_set(
    "marked labelled labeled tagged titled named called stamped status added removed"
)
_LABELS = word_set("label tag sign flag banner button folder column sticker mode status list tab")


def short_period(draft: Draft, words: Sequence[str]) -> Iterator[Span]:
    if _is_only(draft, words) and draft.ending(draft.sentences[0]) in (".", ".."):
        yield draft.sentence_span(draft.sentences[0])


def lone_word(draft: Draft, words: Sequence[str]) -> Iterator[Span]:
    if _is_only(draft, words) and not draft.ending(draft.sentences[0]).strip("."):
        yield draft.sentence_span(draft.sentences[0])


def lone_sarcasm(draft: Draft, words: Sequence[str]) -> Iterator[Span]:
    if _is_only(draft, words) and set(draft.ending(draft.sentences[0])) == {"."}:
        yield draft.sentence_span(draft.sentences[0])


def ellipsis(draft: Draft, _: Sequence[str]) -> Iterator[Span]:
    """Trailing off at the end of the message. One in the middle does not count."""
    for last in draft.sentences[-1:]:
        ending, is_short = draft.ending(last), last.last - last.first < _SHORT_SENTENCE
        if last.ending and is_short and "..." in ending and "?" not in ending:
            yield last.ending


def piled_questions(draft: Draft, words: Sequence[str]) -> Iterator[Span]:
    """Three or more marks, one of them a "?". Two are often only surprise.

    So two count only in a sentence with one of the `words`, or in any if there are no `words`.
    """
    if "?" not in draft.prose:
        return
    for sentence in draft.sentences:
        marks = draft.ending(sentence).replace(".", "")
        if not sentence.ending or "?" not in marks or len(marks) < 2:
            continue
        keys = draft.keys[sentence.first : sentence.last + 1]
        if len(marks) > 2 or not words or not set(words).isdisjoint(keys):
            yield sentence.ending
    if not draft.sentences and draft.prose.count("?") > 1:
        yield Span(draft.prose.index("?"), draft.prose.rindex("?") + 1)


def piled_exclamations(draft: Draft, _: Sequence[str]) -> Iterator[Span]:
    for sentence in draft.sentences if "!!" in draft.prose else ():
        if sentence.ending and "!!" in (ending := draft.ending(sentence)) and "?" not in ending:
            yield sentence.ending


def capitals(draft: Draft, words: Sequence[str]) -> Iterator[Span]:
    """One or two everyday words in capitals. Beside other capitals they are a name or SQL."""
    for run in _runs_of_capitals(draft, words):
        spoken = [word for word in run if word.key not in ("i", "it")]
        if spoken and _typed_words(run) <= 2 and all(word.key in words for word in spoken):
            yield Span(run[0].start, run[-1].end)


def shouting(draft: Draft, words: Sequence[str]) -> Iterator[Span]:
    """Three or more words in capitals, with enough everyday ones to be speech."""
    for run in _runs_of_capitals(draft, words):
        everyday = sum(word.key in words for word in run)
        if _typed_words(run) >= 3 and everyday >= max(2, len(run) / 3):
            yield Span(run[0].start, run[-1].end)


def stacked_politeness(draft: Draft, words: Sequence[str]) -> Iterator[Span]:
    """Two courtesies in one clause, or three in a short message."""
    if len(draft.words) >= _SHORT_MESSAGE or len(set(words).intersection(draft.keys)) < 2:
        return
    found = {key: position for position, key in enumerate(draft.keys) if key in words}
    positions = sorted(found.values())
    between = draft.words[positions[0] + 1 : positions[-1] + 1]
    if len(found) > 2 or not any(word.opens_clause for word in between):
        yield from (draft.span(position, position) for position in positions)


def contradiction(draft: Draft, words: Sequence[str]) -> Iterator[Span]:
    if not set(words).isdisjoint(draft.keys) and draft.sentiment.polarity > 0.2:
        yield from (Span(word.start, word.end) for word in draft.words if word.key in words)


def _is_only(draft: Draft, words: Sequence[str]) -> bool:
    return len(draft.sentences) == 1 and len(draft.keys) <= 3 and " ".join(draft.keys) in words


def _runs_of_capitals(draft: Draft, everyday: Sequence[str]) -> Iterator[list[Word]]:
    typed = _CAPITALS.findall(draft.prose)
    if not typed or set(everyday).isdisjoint(keys_of(" ".join(typed))):
        return  # most capitals are acronyms

    def group(word: Word) -> int | None:
        return word.sentence if draft.prose[word.start : word.end].isupper() else None

    spoken = (word for word in draft.words if word.key != OPAQUE)
    for sentence, words in groupby(spoken, group):
        if sentence is None:
            continue
        run = list(words)
        # The T and the NOT of T-NOT-2 belong to an identifier.
        edges = (
            draft.prose[run[0].start - 1 : run[0].start]
            + draft.prose[run[-1].end : run[-1].end + 1]
        )
        is_identifier = run[-1].end - run[0].start < 2 or set(edges) & set("-=#$")
        if not is_identifier and not _is_a_name(draft, run):
            yield run


def _is_a_name(draft: Draft, run: Sequence[Word]) -> bool:
    """Capitals that the words beside them present as a label: "the DO NOT MERGE tag"."""
    sentence = draft.sentences[run[0].sentence]
    first, last = draft.word_at(run[0].start - 1) + 1, draft.word_at(run[-1].start)
    before = draft.keys[max(sentence.first, first - 2) : first]
    after = draft.keys[last + 1 : min(sentence.last, last + 1) + 1]
    is_a_thing = (_ARTICLES.intersection(before[-1:]) and after) or (
        _PLACING.intersection(before[-1:]) and "you" not in before
    )
    is_named = _NAMING.intersection(before) or _LABELS.intersection(after)
    return bool(is_named or (is_a_thing and _typed_words(run) > 1))  # "the ONLY way" is stress


def _typed_words(run: Sequence[Word]) -> int:
    return len({word.start for word in run})


STRUCTURES: dict[str, Structure] = {
    "short-period": short_period,
    "lone-word": lone_word,
    "lone-sarcasm": lone_sarcasm,
    "ellipsis": ellipsis,
    "piled-questions": piled_questions,
    "piled-exclamations": piled_exclamations,
    "capitals": capitals,
    "shouting": shouting,
    "stacked-politeness": stacked_politeness,
    "contradiction": contradiction,
    "substring": classic.substrings,
    "classic-short-period": classic.short_period,
    "classic-lone-word": classic.lone_word,
    "classic-lone-sarcasm": classic.lone_sarcasm,
    "classic-capitals": classic.capitals,
    "classic-stacked-politeness": classic.stacked_politeness,
    "classic-contradiction": classic.contradiction,
}
