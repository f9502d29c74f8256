"""Changing words, their letter case or their final mark, to fit the sentence around them."""

import re

from core.text.markup import OPAQUE, Span, escaped
from core.tone.fixes.english import INITIALS, capitalised, opens_a_question, takes_an
from core.tone.fixes.passage import Edit, Passage

_WORD = re.compile(r"(?<![\w&:])[A-Z]+(?:['’][A-Z]+)?(?![\w;])")
_CURT = 3


def replace(passage: Passage, replacement: str) -> Edit | None:
    words = capitalised(replacement) if passage.takes_a_capital else replacement
    return with_article(passage, Edit(passage.span, escaped(words)), replacement)


def lower_case(passage: Passage) -> Edit:
    """A name keeps its capital, and what is not in the dictionary is taken for an acronym."""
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

    return Edit(passage.span, _WORD.sub(quieter, passage.text))


def plain_ending(passage: Passage) -> Edit | None:
    """One question mark or one full stop, or after a word or two, nothing."""
    draft, sentence = passage.draft, passage.sentence
    if not sentence.ending:
        return None
    opening = draft.keys[sentence.first : sentence.last + 1]
    if "?" in draft.ending(sentence) or opens_a_question(opening):
        return Edit(sentence.ending, "?")
    return Edit(sentence.ending, "" if len(draft.words) <= _CURT else ".")


def with_article(passage: Passage, edit: Edit, following: str) -> Edit | None:
    """The edit, with an "a" or "an" before it made to suit the word that now follows."""
    draft = passage.draft
    if passage.before[-1:] not in (["a"], ["an"]):
        return edit
    if following == OPAQUE or not following[0].isalpha():
        return None
    article = draft.words[passage.first - 1]
    suited = draft.text[article.start] + ("n" if takes_an(following) else "")
    between = draft.text[article.end : edit.span.start]
    return Edit(Span(article.start, edit.span.end), suited + between + edit.replacement)
