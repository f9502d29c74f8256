"""The little grammar that mending needs. Words are spelled as a draft's keys are."""

import re

from core.tone.draft import word_set

AUXILIARIES = word_set(
    "am is are was were has have had do does did will would can could should must may might"
)
JOINERS = word_set("and but so or because since that if yet then")
PRONOUNS = word_set("i we you he she it they there this")
DETERMINERS = word_set("the a an my our your their his her this that these those all")
# Words that begin a new clause: for certain, and as a rule.
SUBJECTS = word_set("i we he she they please")
OPENERS = SUBJECTS | PRONOUNS | word_set("the my our your let")
# No comma follows the first of these, and none comes before the second.
THINKING = word_set("think believe know feel guess hope suspect")
CONTINUERS = word_set("that whether to of by for with until")
# After "the" or "this" they say when, as in "the other day".
TIMES = word_set("other last first morning afternoon week")
# Their full stop looks like the end of a sentence.
ABBREVIATIONS = word_set("e.g i.e etc vs mr mrs ms dr prof st approx inc ltd a.m p.m")
# In a dictionary these are words, and in an office they are letters.
INITIALS = word_set("ok pr hr id pm qa ci ui")

_TAKES_AN = re.compile(r"(?!uni[^nm]|us[ae]|usu|ut[io]|eu|on(?:e|ce)\b)[aeiou]|h(?:our|onest|eir)")
_ASKS = re.compile(
    r"(?:why|how|what|when|where|who) (?:is|are|do|does|did|has|have|can|would)\b"
    r"|(?:is|are|did|does|has|can|could|would|will|have|do) (?:you|we|anyone|someone)\b"
)


def takes_an(word: str) -> bool:
    return bool(_TAKES_AN.match(word.lower()))


def opens_a_question(words: list[str]) -> bool:
    return bool(_ASKS.match(" ".join(words[:2])))


def capitalised(words: str) -> str:
    """With a capital, unless the first word is a name such as iOS or npm."""
    first = re.search(r"[^\W\d_]+", words)
    if not first or not first[0].islower() or not re.search("[aeiouy]|[^a-z]", first[0]):
        return words
    return words[: first.start()] + first[0].capitalize() + words[first.end() :]
