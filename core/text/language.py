"""Detects text that is plainly not English. Doubtful text counts as English.

Names, acronyms and identifiers say nothing either way, and jargon alone is not enough:
it takes another script, another language's everyday words or accents, or no English at all.
"""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto

from core.text import vocabulary

_SAMPLE = 100  # words
_CLAUSE = re.compile(r"[^,;:()–—。！？、，]+")
# These scripts have no spaces to count words by. A name is seldom this long.
_UNSPACED_SPEECH = re.compile("[\u3040-\u30ff\u4e00-\u9fff]{5}")
# The accents that English keeps on borrowed words: résumé, naïve, façade.
_LOAN_ACCENTS = str.maketrans("éèêëïîôöâàç", "eeeeiiooaac")
_LETTER = re.compile(r"[^\W\d_]")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\0-\u024f\u1e00-\u1eff]")
# A word that stands alone: not part of an identifier, a path, an option or "I've".
_WORD = re.compile(r"(?<![\w./\\@#=-])(?!(?<=['’])ve\b)[^\W\d_]++(?![\w/\\=]|[.-]\w)|[.!?]")


class _Language(Enum):
    ENGLISH = auto()
    FOREIGN = auto()
    UNKNOWN = auto()


def is_foreign_sentence(sentence: str, *, in_foreign_text: bool) -> bool:
    """Whether a sentence, or a clause of it, is not English.

    A doubtful sentence is taken to be in the language of the text around it.
    """
    if not in_foreign_text:
        return is_plainly_not_english(sentence, is_one_sentence=True) or any(
            map(_is_foreign_clause, _CLAUSE.findall(sentence))
        )
    english, foreign, unknown = _count_evidence(sentence)
    is_english = english >= 2 and english > 2 * (foreign + unknown)
    return bool(_LETTER.search(sentence)) and (not is_english or is_plainly_not_english(sentence))


def is_plainly_not_english(text: str, *, is_one_sentence: bool = False) -> bool:
    """Whether the text's first 100 words are in another language.

    With `is_one_sentence`, a run of unknown words, such as a shell command, is not enough, but
    more foreign words than English ones are.
    """
    typed = text.split(maxsplit=_SAMPLE)[:_SAMPLE]
    if 2 * len(vocabulary.english().intersection(typed)) > len(typed):
        return False
    sample = unicodedata.normalize("NFC", " ".join(typed))
    english, foreign, unknown = _count_evidence(sample)
    other_script = 0 if sample.isascii() else len(_OTHER_SCRIPT.findall(sample))
    if other_script >= 2 and 3 * other_script > len(_LETTER.findall(sample)):
        return other_script > 6 * english  # a few such letters beside English are a name
    if not foreign:
        return not is_one_sentence and unknown >= 5 and unknown > 6 * english
    if foreign + unknown == 1:
        # "Gracias" and "Ta gueule", but not "os" or "du -sh".
        return len(typed) <= 2 and not english and len(sample) > 4 * len(typed)
    if is_one_sentence and foreign > english > 0:
        return True  # "Tu es lamentable": English shares the long word
    return 2 * foreign + unknown > 3 * english + 1


def _is_foreign_clause(clause: str) -> bool:
    """Whether a clause is not English. It takes more than one word, which may be a name."""
    if not is_plainly_not_english(clause, is_one_sentence=True):
        return False
    _, foreign, _ = _count_evidence(clause)
    return foreign >= 2 or bool(_UNSPACED_SPEECH.search(clause))


def _count_evidence(sample: str) -> tuple[int, ...]:
    """How many words are English, foreign and unknown, in that order."""
    return tuple(map(list(_evidence(sample)).count, _Language))


def _evidence(sample: str) -> Iterator[_Language]:
    shouted = sample.isupper() and len(sample) > 12
    tokens = _WORD.findall(sample.lower() if shouted else sample)
    for before, token, after in zip([".", *tokens], tokens, [*tokens[1:], "."], strict=False):
        word = token.lower()
        if word in vocabulary.english():
            yield _Language.ENGLISH
        elif word in vocabulary.SHARED or _is_name(before, token, after):
            continue
        elif word in vocabulary.FOREIGN:
            yield _Language.FOREIGN
        elif len(word) > 3 and word.translate(_LOAN_ACCENTS) in vocabulary.english():
            yield _Language.ENGLISH
        elif not word.isascii() and token == word:
            yield _Language.FOREIGN
        elif len(word) > 2:
            yield _Language.UNKNOWN


def _is_name(before: str, token: str, after: str) -> bool:
    """Whether a word is an acronym or part of a name, such as the "de" of "Ana de Souza"."""
    if token.lower() in vocabulary.NAME_PARTICLES and (
        after.istitle() or after in vocabulary.NAME_PARTICLES
    ):
        return True
    return not token.islower() and (before.isalpha() or not token.istitle())
