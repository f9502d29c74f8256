"""The English grammar that fixes need. Words are lower case, with contractions expanded."""

import re
from collections.abc import Sequence
from itertools import pairwise

from core.text import vocabulary
from core.tone.draft import word_set

AUXILIARIES = word_set(
    "am is are was were has have had do does did will would can could should must may might"
)
JOINERS = word_set("and but so or because since that if yet then")
PRONOUNS = word_set("i we you he she it they there this")
DETERMINERS = word_set("the a an my our your their his her this that these those all")
# Words that always begin a new clause, and words that usually do.
SUBJECTS = word_set("i we he she they please")
OPENERS = SUBJECTS | PRONOUNS | word_set("the my our your let")
# No comma follows a verb of thinking, and none comes before a continuer.
THINKING = word_set("think believe know feel guess hope suspect")
CONTINUERS = word_set("that whether to of by for with until")
# Their full stop looks like the end of a sentence.
ABBREVIATIONS = word_set("e.g i.e etc vs mr mrs ms dr prof st approx inc ltd a.m p.m")
# Acronyms that a dictionary also lists as words.
INITIALS = word_set("ok pr hr id pm qa ci ui")

# Dictionary words that often name a command, a branch or a user.
_COMMANDS = word_set(
    "bash brew cargo cat curl docker git helm main master node pip python root yarn"
)
_QUESTION_WORDS = word_set("why how what when where who")
_OPENS_AN_OBJECT = word_set("the a an my our your me us it them")
_BEFORE_A_NOUN = (DETERMINERS | {"to", "of"}) - {"this", "that"}
# Before any verb, one of these shows that the words describe something: "the one you ignored".
_NOT_IN_A_SUBJECT = (
    word_set("i we you he she it they one ones which whom as like though although while unless")
    | _QUESTION_WORDS
    | JOINERS - {"and"}
)
# Penn Treebank tags, as in TextBlob's lexicon.
_POSSIBLE_VERBS = word_set("VB VBP VBZ VBD VBN NNS")  # it lists "works" as a plural noun
_OPENS_NO_SUBJECT = word_set("CC IN TO RB RBR WDT WP WRB VBD VBN")
_SHORTEST_CLAUSE = 3  # words. "You know" and "I think" are only more of a remark

_TAKES_AN = re.compile(r"(?!uni[^nm]|us[ae]|usu|ut[io]|eu|on(?:e|ce)\b)[aeiou]|h(?:our|onest|eir)")


def is_main_clause(words: Sequence[str], *, ends_sentence: bool) -> bool:
    """Whether these words are surely a statement, a question or a request. In doubt, they are not.

    `ends_sentence` says that no other clause follows, which rules out some doubts.
    """
    if len(words) < (2 if ends_sentence else _SHORTEST_CLAUSE):
        return ends_sentence and list(words) in (["yes"], ["no"])
    first, second = words[:2]
    if first in SUBJECTS or opens_a_question(words) or (first, second) == ("do", "not"):
        return True
    if first in AUXILIARIES:
        return ends_sentence and second in PRONOUNS | DETERMINERS
    if first in ("you", "it", "there"):
        return _tag(second) not in ("IN", "TO", "DT", "CC", "VBG")
    if _tag(first) in ("VB", "VBP", "NN") and second in _OPENS_AN_OBJECT:
        return ends_sentence  # a request: "use the form"
    return _has_subject_and_verb(words, ends_sentence)


def _has_subject_and_verb(words: Sequence[str], ends_sentence: bool) -> bool:
    if words[0] not in DETERMINERS and _tag(words[0]) in _OPENS_NO_SUBJECT:
        return False
    # Before another clause, a doubtful verb may be part of a remark: "the note sent on Monday, …".
    verbs = _POSSIBLE_VERBS if ends_sentence and len(words) > 2 else {"VBZ"}
    for previous, word in pairwise(words):
        if word in AUXILIARIES or (_tag(word) in verbs and previous not in _BEFORE_A_NOUN):
            return True
        if word in _NOT_IN_A_SUBJECT:
            break
    return False


def opens_a_predicate(words: Sequence[str]) -> bool:
    """Whether these words would be a statement after a name, as "owns this" would."""
    return len(words) >= 2 and (words[0] in AUXILIARIES or _tag(words[0]) in ("VBZ", "VBD"))


def opens_a_question(words: Sequence[str]) -> bool:
    if len(words) < 2:
        return False
    if words[0] in _QUESTION_WORDS:
        return words[1] in AUXILIARIES
    return words[0] in AUXILIARIES and words[1] in ("i", "you", "we")


def may_be_a_question(words: Sequence[str]) -> bool:
    """Whether these words open as a question can, though a statement could too."""
    if words[0] in ("do", "have"):  # these also open a request
        return opens_a_question(words)
    return words[0] in AUXILIARIES | _QUESTION_WORDS


def may_be_a_name(words: Sequence[str]) -> bool:
    """Whether the first word may name a command, a branch or a value, and so take no capital.

    A verb, an adjective or a plural before a singular verb is one: "make is missing".
    """
    has_singular_verb = len(words) > 1 and (words[1] == "was" or _tag(words[1]) == "VBZ")
    is_no_singular_noun = _tag(words[0]) in ("VB", "VBP", "JJ", "NNS")
    return words[0] in _COMMANDS or (has_singular_verb and is_no_singular_noun)


def takes_an(word: str) -> bool:
    return bool(_TAKES_AN.match(word.lower()))


def is_dictionary_word(word: str) -> bool:
    """Whether it is an English word or a compound of two, as "timesheets" is and "kubectl" not."""
    known, singular = vocabulary.english(), word.removesuffix("s")
    halves = ({singular[:cut], singular[cut:]} for cut in range(3, min(len(singular), 12)))
    return bool(_tag(word) or _tag(singular)) or word in known or any(map(known.issuperset, halves))


def capitalised(words: str) -> str:
    """The words with a capital first letter, unless the first is a name such as iOS or npm."""
    first = re.search(r"[^\W\d_]+", words)
    if not first or not first[0].islower() or not re.search("[aeiouy]|[^a-z]", first[0]):
        return words
    return words[: first.start()] + first[0].capitalize() + words[first.end() :]


def _tag(word: str) -> str:
    """The word's commonest part of speech, or "" if it is unknown."""
    from textblob.en import lexicon  # slow to load, and most drafts need no fix

    return str(lexicon.get(word, ""))
