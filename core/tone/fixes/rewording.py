"""Changing words, their letter case or their final mark, to fit the sentence around them."""

import re

from core.text.markup import Span, escaped
from core.tone.fixes.english import (
    INITIALS,
    capitalised,
    may_be_a_question,
    opens_a_question,
    takes_an,
)
from core.tone.fixes.passage import Passage, Splice

_WORD = re.compile(r"(?<![\w&:])[A-Z]+(?:['’][A-Z]+)?(?![\w;])")
_CURT = 3  # words
_MAY_MEAN_IF = ("had", "should", "were")  # "Had I known, …"


def replace(passage: Passage, replacement: str) -> Splice | None:
    words = capitalised(replacement) if passage.takes_a_capital else replacement
    return with_article(passage, Splice(passage.span, escaped(words)), replacement)


def lower_case(passage: Passage) -> Splice:
    """Put capitals in lower case. Words that the dictionary lacks are kept, as acronyms.

    It cannot tell Bill from bill or US from us, so no built-in rule uses it.
    """
    from textblob.en import lexicon

    def quieter(word: re.Match[str]) -> str:
        at = passage.span.start + word.start()
        stem = re.split("['’]", word[0].replace("N'T", "").replace("N’T", ""))[0]
        if stem.lower() in INITIALS or passage.draft.prose[at] != word[0][0]:
            return word[0]
        is_everyday = stem.lower() in lexicon and stem != "I"
        if not is_everyday and stem.capitalize() not in lexicon:
            return word[0]
        opens = not word.start() and not passage.before
        return word[0].lower() if is_everyday and not opens else word[0].capitalize()

    return Splice(passage.span, _WORD.sub(quieter, passage.text))


def plain_ending(passage: Passage) -> Splice | None:
    """End the sentence with one question mark or full stop. A very short reply gets neither."""
    draft, sentence = passage.draft, passage.sentence
    if not sentence.ending or not _only_ends_a_sentence(draft.text, sentence.ending):
        return None
    is_short_reply = len(draft.sentences) == 1 and len(draft.words) <= _CURT
    if "?" in draft.ending(sentence):
        return Splice(sentence.ending, "?")
    openings = [
        draft.keys[start : min(start + 1, sentence.last) + 1]
        for start in range(sentence.first, sentence.last + 1)
        if draft.words[start].opens_clause
    ]
    if not any(map(may_be_a_question, openings)):
        return Splice(sentence.ending, "" if is_short_reply else ".")
    is_a_question = opens_a_question(openings[0]) and openings[0][0] not in _MAY_MEAN_IF
    return Splice(sentence.ending, "?") if is_a_question and len(openings) == 1 else None


def _only_ends_a_sentence(text: str, marks: Span) -> bool:
    """Whether the marks are plain punctuation, unlike those in "a ?? b" or "log??.txt"."""
    before, after = text[marks.start - 1], text[marks.end : marks.end + 1]
    return (before.isalnum() or before in "*_~>`\"'”’)%") and not after.strip(' \n*_~)"”')


def with_article(passage: Passage, edit: Splice, following: str) -> Splice | None:
    """The edit, with an "a" or "an" before it made to suit the word that now follows."""
    draft = passage.draft
    if passage.before[-1:] not in (["a"], ["an"]):
        return edit
    if not following[0].isalpha() or following[:2].isupper():
        return None  # spelling does not tell how a figure or an acronym is said
    article = draft.words[passage.first - 1]
    suited = draft.text[article.start] + ("n" if takes_an(following) else "")
    between = draft.text[article.end : edit.span.start]
    return Splice(Span(article.start, edit.span.end), suited + between + edit.replacement)
