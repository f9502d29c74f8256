"""Taking words out, and mending the commas, spaces and capital that they leave behind."""

import re
from itertools import takewhile

from core.text.markup import Span
from core.text.references import REFERENCE
from core.tone.fixes.english import (
    ABBREVIATIONS,
    AUXILIARIES,
    CONTINUERS,
    DETERMINERS,
    JOINERS,
    OPENERS,
    PRONOUNS,
    SUBJECTS,
    THINKING,
    TIMES,
    capitalised,
)
from core.tone.fixes.passage import Edit, Passage, is_spoken
from core.tone.fixes.rewording import with_article

_PAIRS = {"*": "*", "_": "_", "~": "~", "(": ")", "[": "]"}
_MARK = r"(?P<mark>[,;–—]|:(?![\w+()-])|--+|(?<= )-(?= ))"
_PAUSE_AHEAD = re.compile(rf"[^\S\n]*+{_MARK}?[^\S\n]*+")
_PAUSE_BEHIND = re.compile(rf"{_PAUSE_AHEAD.pattern}\Z")
_REFERENCE_BEHIND = re.compile(rf"{REFERENCE}(?=\s*\Z)")
_FIRST_WORD = re.compile(r"[*_~]*[^\W\d_]+(?:['’][a-z]+)?(?![\w/@]|[.:(]\w)")
_MARKER = re.compile(r"\W*|\d+[.)]")
_NEAR = 200  # characters. Looking no further keeps a long run of blanks or emoji cheap


def delete_aside(passage: Passage) -> Edit | None:
    """Delete only a remark that the sentence stands without, such as "As I said,"."""
    draft, before, after = passage.draft, passage.before, passage.after
    opens = draft.words[passage.first].opens_clause or JOINERS.issuperset(before[-1:])
    if draft.closes_clause(passage.last):
        stands_apart = opens or not after
    else:
        stands_apart = not before and (after[:1] == ["but"] or _opens_a_statement(passage))
    if not stands_apart or (JOINERS | {"please"}).issuperset(before + after):
        return None
    if not before and after[:1] == ["but"]:  # in "No offence, but…" it answers the remark
        passage = Passage.of(draft, passage.first, passage.last + 1)
    return delete(passage)


def delete(passage: Passage) -> Edit | None:
    text, before, after = passage.draft.text, passage.before, passage.after
    if not is_spoken(passage.draft.keys[passage.first]):
        return _delete_emoji(passage)
    if not before and not after:
        return _delete_sentence(passage)
    start, end = _with_wrapping(text, *passage.span)
    behind = _PAUSE_BEHIND.search(text, _gap_start(passage, start), start)
    ahead = _PAUSE_AHEAD.match(text, end)
    assert behind and ahead  # both can match nothing
    if text[ahead.end() : ahead.end() + 1] in tuple("([*_~") and text[ahead.end() - 1] != " ":
        return _delete_opening(passage, start, ahead.end(), closer=True) if not before else None
    if not before:
        return _delete_opening(passage, start, ahead.end())
    if not after:
        return None if JOINERS.issuperset(before) else Edit(Span(behind.start(), end), "")
    return _delete_middle(passage, behind, ahead)


def _opens_a_statement(passage: Passage) -> bool:
    """What follows with no comma is a whole sentence, and not more of the remark."""
    after = passage.after
    soon = passage.draft.words[passage.last + 1 : passage.last + 1 + min(len(after), 5)]
    if len(after) < 3 or after[1] in TIMES or any(word.opens_clause for word in soon):
        return False
    return after[1] in PRONOUNS if after[0] in AUXILIARIES else _is_a_clause(after)


def _delete_opening(passage: Passage, start: int, end: int, *, closer: bool = False) -> Edit | None:
    text = passage.draft.text
    if closer:  # the comma was inside the bold type
        if _with_wrapping(text, start, end) == (start, end):
            return None
        start, end = _with_wrapping(text, start, end)
        end += text.startswith(" ", end)
    if text[end] in "([," or passage.draft.keys[passage.last + 1] != passage.after[0]:
        return None
    word = _FIRST_WORD.match(text, end)
    if not word or not passage.takes_a_capital or passage.draft.holds_a_fact(Span(*word.span())):
        return Edit(Span(start, end), "")
    return Edit(Span(start, word.end()), capitalised(word[0]))


def _delete_middle(passage: Passage, behind: re.Match[str], ahead: re.Match[str]) -> Edit | None:
    before, after = passage.before, passage.after
    start, end = behind.end(), ahead.start()
    left, right = behind["mark"] or "", ahead["mark"] or ""
    if left and left == right and _interrupts(passage):
        return Edit(Span(behind.start(), ahead.end()), " ")
    if right and (left == "," or not left) and (left or before[-1] not in JOINERS):
        return Edit(Span(behind.start(), end), "")
    if passage.draft.text[ahead.end()] in ")]":
        return Edit(Span(behind.start(), ahead.end()), "")
    return with_article(passage, Edit(Span(start, ahead.end()), ""), after[0])


def _interrupts(passage: Passage) -> bool:
    """Whether the words on either side belong together, as in "The report, as I said, is due"."""
    before, after = passage.before, passage.after
    if before[-1] in AUXILIARIES | JOINERS | THINKING or after[0] in CONTINUERS:
        return True
    if after[0] in AUXILIARIES:  # unless it opens a question, or "do not"
        return not (PRONOUNS.intersection(after[1:2]) or after[:2] == ["do", "not"])
    if before[0] not in DETERMINERS | PRONOUNS or after[0] in JOINERS or _is_a_clause(after):
        return False  # the first comma follows a greeting, or parts two clauses
    return after[0] in DETERMINERS or AUXILIARIES.isdisjoint(before)


def _is_a_clause(words: list[str]) -> bool:
    has_a_verb = not AUXILIARIES.isdisjoint(takewhile(lambda key: key not in JOINERS, words))
    return words[0] in SUBJECTS or (words[0] in OPENERS | DETERMINERS and has_a_verb)


def _delete_emoji(passage: Passage) -> Edit | None:
    draft, (start, end) = passage.draft, passage.span
    if not any(map(is_spoken, draft.keys)):
        return None
    run = re.compile(rf"(?: ?{re.escape(passage.text)})*\Z").search(
        draft.text, _gap_start(passage, start), start
    )
    start = run.start() if run else start
    if passage.before and passage.after and not _is_set_off(passage):
        return Edit(_with_spaces(draft.text, start, end), ",")  # it was all that parted two clauses
    return Edit(_with_spaces(draft.text, start, end), "")


def _is_set_off(passage: Passage) -> bool:
    """Whether there is punctuation beside it."""
    words = passage.draft.words
    around = passage.draft.prose[words[passage.first - 1].end : words[passage.last + 1].start]
    return any(mark in around for mark in ",;:–—-(")


def _delete_sentence(passage: Passage) -> Edit | None:
    draft = passage.draft
    whole = passage.whole_sentences()
    others = (draft.keys[i] for i in range(len(draft.keys)) if not whole.first <= i <= whole.last)
    edges = {draft.keys[whole.last], draft.keys[whole.first - 1] if whole.first else ""}
    if not any(key[0].isalpha() for key in others) or edges & ABBREVIATIONS:
        return None
    closing = draft.sentences[draft.words[whole.last].sentence]
    start, end = _with_wrapping(draft.text, whole.span.start, draft.sentence_span(closing).end)
    line_start = draft.text.rfind("\n", 0, start) + 1
    lead = draft.text[line_start:start].strip()
    rest = draft.text[end : end + _NEAR].partition("\n")[0]
    own = Span(
        max(line_start, _gap_start(whole, start)), end + (0 if closing.ending else len(rest))
    )
    if draft.holds_a_fact(own) or (lead and _MARKER.fullmatch(lead)) or rest[:1].strip():
        return None
    return Edit(_with_spaces(draft.text, start, end), "")


def _with_spaces(text: str, start: int, end: int) -> Span:
    """With the space before it, or at the start of a line, the space or line break after it."""
    left, right = start, end
    while left and text[left - 1] in " \t":
        left -= 1
    if left and text[left - 1] != "\n":
        return Span(left, end)
    while text[right : right + 1].isspace():
        right += 1
    return Span(start if right < len(text) else len(text[:start].rstrip()), right)


def _with_wrapping(text: str, start: int, end: int) -> tuple[int, int]:
    while start and end < len(text) and _PAIRS.get(text[start - 1]) == text[end]:
        start, end = start - 1, end + 1
    return start, end


def _gap_start(passage: Passage, start: int) -> int:
    """Where the word before it ends, or an &amp; whose semicolon is no pause."""
    earlier = passage.draft.span(passage.first - 1, passage.first - 1).end if passage.first else 0
    earlier = max(earlier, start - _NEAR)
    reference = _REFERENCE_BEHIND.search(passage.draft.text, earlier, start)
    return min(reference.end() if reference else earlier, start)
