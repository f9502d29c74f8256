"""Counts positive and negative words from two lists, and warns where the count may mislead."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from core.text.language import is_plainly_not_english
from core.text.markup import Span, require_length, shown, written
from core.text.negation import is_negated
from core.wording import clipped, quoted

# Each entry, with a pattern for its own forms. A match in any other word is an accident.
_POSITIVE_FORMS = {
    "happy": "happy",
    "good": "good(ness|ies?)?",
    "amazing": "amazing(ly)?",
    "fantastic": "fantastic(ally)?",
    "positive": "positive(s|ly|ness)?",
    "great": "great(er|est|ly|ness)?",
    "love": "(be)?love(s|d|ly|lier|liest|liness|rs?|able)?",
    "excellent": "excellent(ly)?",
    "wonderful": "wonderful(ly)?",
    "joy": "(en|over)?joy(s|ed|ing|ful(ly|ness)?|ous(ly)?|abl[ey]|ment)?",
    "awesome": "awesome(ly|ness)?",
    "glad": "glad(ly|ness|der|dest|den(s|ed|ing)?)?",
    "delight": "delight(s|ed(ly)?|ing|ful(ly)?)?",
    "brilliant": "brilliant(ly)?",
}
_NEGATIVE_FORMS = {
    "depress": "depress(es|ed|ing(ly)?|ions?|ive)?",
    "negative": "negative(s|ly|ness)?",
    "awful": "awful(ly|ness)?",
    "pain": "pain(s|ed|ful(ly)?)?",
    "bad": "bad(ly|ness)?",
    "cry": "cry(ing)?",
    "hate": "hate(s|d|rs?|ful(ly)?)?",
    "sad": "sad(ly|ness|der|dest|den(s|ed|ing)?)?",
    "terrible": "terrible",
    "horrible": "horrible",
    "angry": "angry",
    "upset": "upset(s|ting)?",
    "worst": "worst",
    "hurt": "hurt(s|ing|ful(ly)?)?",
    "miserable": "miserable",
}
_FORMS = _POSITIVE_FORMS | _NEGATIVE_FORMS

_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_END = re.compile(r"[.!?…]+(?=\s|$)|\n")
_CONTEXT = 80

LIMIT = (
    "This only counts listed words. It cannot see sarcasm or whom a word is about, "
    "and it measures neither tone, intent nor emotion."
)


class Mood(StrEnum):
    POSITIVE = "Positive"
    NEUTRAL = "Neutral"
    NEGATIVE = "Negative"

    @property
    def face(self) -> str:
        return {"Positive": "🙂", "Neutral": "😐", "Negative": "🙁"}[self]


@dataclass(frozen=True)
class WordMatch:
    """Where a list's entry was found, and whether there is reason to doubt it."""

    entry: str
    word: str
    sentence: str
    inside_another_word: bool
    negated: bool


@dataclass(frozen=True)
class MoodResult:
    """The verdict on a text, the entries behind it, and the cautions to show with it."""

    text: str
    verdict: Mood
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    matches: tuple[WordMatch, ...]
    cautions: tuple[str, ...]

    @property
    def quotes(self) -> dict[str, list[str]]:
        """The sentences behind the matches that no caution already quotes, with their entries."""
        quotes: dict[str, list[str]] = {}
        for match in self.matches:
            if not (match.inside_another_word or match.negated):
                quotes.setdefault(match.sentence, []).append(match.entry)
        return quotes


def read_mood(text: str) -> MoodResult:
    """Count the listed words in a text written in Slack's markup."""
    require_length(text)
    typed = written(text)
    lower = typed.lower()
    matches = tuple(_best_match(entry, text, typed) for entry in _FORMS if entry in lower)
    positive = tuple(match.entry for match in matches if match.entry in _POSITIVE_FORMS)
    negative = tuple(match.entry for match in matches if match.entry in _NEGATIVE_FORMS)
    verdict = _verdict(len(positive) - len(negative))
    cautions = tuple(_cautions(typed, matches, verdict))
    return MoodResult(text, verdict, positive, negative, matches, cautions)


def _verdict(lead: int) -> Mood:
    return Mood.POSITIVE if lead > 0 else Mood.NEGATIVE if lead < 0 else Mood.NEUTRAL


def _best_match(entry: str, text: str, typed: str) -> WordMatch:
    """Finds the entry's least doubtful use. It counts once, so one plain use needs no caution."""

    def doubts(word: re.Match[str]) -> tuple[bool, bool]:
        if not re.fullmatch(_FORMS[entry], word[0].lower()):
            return True, False
        return False, is_negated(typed, word.start())

    word = min((word for word in _WORD.finditer(typed) if entry in word[0].lower()), key=doubts)
    return WordMatch(
        entry, word[0], _sentence_around(Span(*word.span()), text, typed), *doubts(word)
    )


def _sentence_around(word: Span, text: str, typed: str) -> str:
    ends = [end.end() for end in _SENTENCE_END.finditer(typed)]
    start = max((end for end in ends if end <= word.start), default=0)
    stop = min((end for end in ends if end >= word.end), default=len(text))
    sentence = " ".join(shown(text[start:stop]).split())
    start = max(sentence.find(word.of(text)) - _CONTEXT, 0)
    return ("…" if start else "") + clipped(sentence[start:], 2 * _CONTEXT)


def _cautions(typed: str, matches: tuple[WordMatch, ...], verdict: Mood) -> Iterator[str]:
    if is_plainly_not_english(typed):
        yield "This does not look like English, and the lists are English."
    elif not matches:
        yield "No listed word was found, which is not the same as calm."
    lead = 0
    for match in matches:
        side = 1 if match.entry in _POSITIVE_FORMS else -1
        if match.inside_another_word:
            yield f"“{match.entry}” is only inside {quoted(match.word)}, in “{match.sentence}”"
        elif match.negated:
            yield f"“{match.entry}” is negated, in “{match.sentence}”"
            lead -= side
        else:
            lead += side
    if _verdict(lead) != verdict:
        yield f"Allowing for that, the verdict would be {_verdict(lead)}."
