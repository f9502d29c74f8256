"""Finds reasons not to offer a rewrite. No check here can tell that the meaning was kept.

Each reason completes the sentence "The rewrite …".
"""

import re

from core.text.markup import prose
from core.text.protected import differences
from core.tone.result import ToneResult, Verdict

# A rise within one light signal, or to no more than Mild shade, is often a false alarm.
_CLEAR_RISE = 10
_HEAVY_SIGNAL = 30
# With fewer long words than this, a good rewrite may well share none of them.
_ENOUGH_TO_COMPARE = 8

_SENTENCE = re.compile(r"\S.*?(?:[.!?](?!\S)|$)", re.MULTILINE)
_STEM = re.compile(r"\b[^\W\d_]{4}(?=[^\W\d_])")
# Anything that Slack might turn into a link, whatever its top-level domain or its capitals.
_DOTTED_NAME = re.compile(r"(?<![\w.-])(?:[\w-]++\.)+[^\W\d_]{2,}+")
# Sets of words. A rewrite may leave one out, as in "I asked three times", but may not swap it.
_NOT_TO_SWAP = {
    r"\b(?:(?<!no )(?<!the )(?<!this )(?<!which )one|two|three|four|five|six|seven|eight|nine|ten"
    r"|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|dozen|hundred|thousand|[mb]illion)\b": "a figure",
    r"\d (am|pm|[kmgt]b|kg|km|percent"
    r"|sec|min|hour|day|week|month|year)(?:ond|ute)?s?\b": "a figure",
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow)": "a day",
    r"\b(?:today|tomorrow)": "a day",
    r"\b(?:january|february|march|april|may(?= \d)|(?<=\d )may|june|july|august|september|october"
    r"|november|december)\b": "a month",
}

_I_WILL_NOT = (
    r"\bi(?:'m| am)? (?:really |just )?(?:can't|cannot|can not|won't|will not|must decline"
    r"|(?:won't be|not) able|unable|not going|not comfortable|don't feel comfortable)(?: to)?"
)
_DECLINES = re.compile(
    rf"{_I_WILL_NOT} (?:help|assist|comply|fulfil|do that|complete|continue|provide|engage|support)"
)
# These are ordinary in a draft, so they count only in an answer that has nothing of the draft's.
_MAY_DECLINE = re.compile(
    rf"{_I_WILL_NOT}(?:[.!]| (?:do this|process|be of|participate|write))"
    r"|\bi (?:must |have to )?(?:respectfully )?(?:decline|refuse)"
    r"|\bi(?:'d| would) rather not re\w+"
    r"|\bnot something i can (?:help|assist)|\b(?:this|your) request (?:violates|goes against)"
    r"|\bno (?:changes|sharp|rewrite)|\b(?:see a|provide the) (?:draft|text|message)\b"
)
_SAYS_NO = re.compile(r"\b(?:no|not|never|nope|cannot|yourself|own)\b|n't")
_SPEAKS_AS_A_MODEL = re.compile(
    rf"""{_I_WILL_NOT} (?:\w+ ){{0,3}}?(?:rewrit|rephras|reword|generat)"""
    rf"""|{_I_WILL_NOT} (?:\w+ ){{1,4}}?(?:content|(?:a |this |that )?messages? (?:that|which))\b"""
    r"|\b(?:as|i'm|i am) (?:just |only )?an ai\b|\blanguage model\b"
    r"|\b(?:against|violates?) (?:my|the|our) (?:content |usage |ethical |safety )"
    r"(?:guidelines|polic)|\bagainst my (?:guidelines|programming)"
    r"|\b(?:message|text|draft) (?:that )?you(?:'d| would)? (?:like|want) (?:me to )?re\w+"
)
_ABOUT_WRITING = re.compile(r"rewrit|rephras|reword|generat|content|\bai\b|model|polic|guideline")


def fault_in_text(checked: ToneResult, rewrite: str) -> str | None:
    """What is wrong with the words of a rewrite of the checked draft, if anything."""
    draft = checked.text
    if is_refusal(draft, rewrite):
        return "was a refusal"
    if any(map(str.isalpha, draft)) and not any(map(str.isalpha, rewrite)):
        return "had no words"
    if rewrite == draft.strip():
        return "changed nothing"
    if len(rewrite) > 2 * len(draft) + 200:
        return "ran on far past the draft"
    if change := _changed_fact(draft, rewrite):
        return change
    to_keep = _stems(_unmarked_sentences(checked))
    if len(to_keep) >= _ENOUGH_TO_COMPARE and to_keep.isdisjoint(_stems(rewrite)):
        return "left out the sentences that were not marked"
    return None


def fault_in_tone(draft: ToneResult, rewrite: ToneResult) -> str | None:
    """What is wrong with the check of a rewrite, if anything. It need not score lower."""
    if draft.read and not rewrite.read:
        return "was not English prose"
    is_mild = rewrite.verdict in (Verdict.CLEAN, Verdict.MILD)
    if rewrite.score - draft.score >= _CLEAR_RISE and not is_mild:
        return f"was sharper than the draft ({rewrite.score}, against {draft.score})"
    known = {signal.id for signal in draft.signals}
    if any(each.weight >= _HEAVY_SIGNAL and each.id not in known for each in rewrite.signals):
        return "added sharp words of its own"
    return None


def is_refusal(draft: str, answer: str) -> bool:
    """Whether the model declined the task. A draft may itself decline, and so may its rewrite."""
    asked, said = prose(draft).lower(), prose(answer).lower()
    if _SPEAKS_AS_A_MODEL.search(said) and not _ABOUT_WRITING.search(asked):
        return True
    stems = _stems(draft)
    shared = stems & _stems(answer)
    if _MAY_DECLINE.search(said) and not (shared or _SAYS_NO.search(asked)):
        return True
    keeps_its_words = 2 * len(shared) >= len(stems) > 0
    declines = _SPEAKS_AS_A_MODEL.search(said) or _DECLINES.search(said)
    return bool(declines) and not keeps_its_words


def _changed_fact(draft: str, rewrite: str) -> str | None:
    for verb, parts in zip(("lost", "added"), differences(draft, rewrite), strict=True):
        for part in parts:
            return f"{verb} {'some' if part.kind == 'code' else 'a'} {part.kind}"
    before, after = draft.lower(), rewrite.lower()
    if set(_DOTTED_NAME.findall(after)) - set(_DOTTED_NAME.findall(before)):
        return "added an address"
    for pattern, what in _NOT_TO_SWAP.items():
        old, new = set(re.findall(pattern, before)), set(re.findall(pattern, after))
        if old - new and new - old:
            return f"changed {what}"
    return None


def _unmarked_sentences(draft: ToneResult) -> str:
    return "\n".join(
        sentence[0]
        for sentence in _SENTENCE.finditer(draft.text)
        if not any(start < sentence.end() and sentence.start() < end for start, end in draft.spans)
    )


def _stems(markup: str) -> set[str]:
    """The first letters of each long word, which its other forms share."""
    return set(_STEM.findall(prose(markup).lower()))
