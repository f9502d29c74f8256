"""Noticing text that is plainly not English. When in doubt, it is English.

Names, acronyms and identifiers say nothing either way, and jargon alone is not enough:
it takes another script, another language's everyday words or accents, or no English at all.
"""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto

from core.text import vocabulary

_SAMPLE = 100  # words
_LETTER = re.compile(r"[^\W\d_]")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\0-\u024f\u1e00-\u1eff]")
# A word that stands alone, not as part of an identifier, a path or an option.
_WORD = re.compile(r"(?<![\w./\\@#=-])[^\W\d_]++(?![\w/\\=]|[.-]\w)|[.!?]")


class _Word(Enum):
    ENGLISH = auto()
    FOREIGN = auto()
    UNKNOWN = auto()


def is_plainly_not_english(text: str) -> bool:
    typed = text.split(maxsplit=_SAMPLE)[:_SAMPLE]
    if 2 * len(vocabulary.english().intersection(typed)) > len(typed):
        return False
    sample = unicodedata.normalize("NFC", " ".join(typed))
    english, foreign, unknown = map(list(_evidence(sample)).count, _Word)
    other_script = 0 if sample.isascii() else len(_OTHER_SCRIPT.findall(sample))
    if other_script >= 2 and 3 * other_script > len(_LETTER.findall(sample)):
        return other_script > 6 * english  # a few such letters beside English are a name
    if not foreign:
        return unknown >= 5 and unknown > 6 * english
    if foreign + unknown == 1:
        return len(typed) == 1 and len(sample) > 4  # "Gracias", and not "os"
    return 2 * foreign + unknown > 3 * english + 1


def _evidence(sample: str) -> Iterator[_Word]:
    shouted = sample.isupper() and len(sample) > 12
    tokens = _WORD.findall(sample.lower() if shouted else sample)
    for before, token, after in zip([".", *tokens], tokens, [*tokens[1:], "."], strict=False):
        word = token.lower()
        if word in vocabulary.english():
            yield _Word.ENGLISH
        elif word in vocabulary.SHARED or _is_name(before, token, after):
            continue
        elif word in vocabulary.FOREIGN:
            yield _Word.FOREIGN
        elif len(word) > 3 and _unaccented(word) in vocabulary.english():
            yield _Word.ENGLISH  # borrowed with its accents: résumé, café, naïve
        elif not word.isascii() and token == word:
            yield _Word.FOREIGN
        elif len(word) > 2:
            yield _Word.UNKNOWN


def _is_name(before: str, token: str, after: str) -> bool:
    """An acronym, a capital inside a sentence, or the small word before one."""
    if token.lower() in vocabulary.NAME_PARTICLES and (
        after.istitle() or after in vocabulary.NAME_PARTICLES
    ):
        return True
    return not token.islower() and (before.isalpha() or not token.istitle())


def _unaccented(word: str) -> str:
    return "".join(unicodedata.normalize("NFD", letter)[0] for letter in word)
