"""Deleting words, and repairing the commas, spaces and capital letter around them."""

import re
from itertools import pairwise, takewhile

from core.text.markup import OPAQUE, Span
from core.text.references import REFERENCE
from core.tone.draft import word_set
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
    capitalised,
    is_dictionary_word,
    is_main_clause,
    may_be_a_name,
    opens_a_predicate,
    opens_a_question,
)
from core.tone.fixes.passage import Passage, Splice, is_spoken
from core.tone.fixes.rewording import with_article

_PAIRS = {"*": "*", "_": "_", "~": "~", "(": ")", "[": "]"}
_MARK = r"(?P<mark>[,;–—]|:(?![\w+()-])|--+|(?<= )-(?= ))"
_PAUSE_AHEAD = re.compile(rf"[^\S\n]*+{_MARK}?[^\S\n]*+")
_PAUSE_BEHIND = re.compile(rf"{_PAUSE_AHEAD.pattern}\Z")
_MENTION_AHEAD = re.compile(r"(?:,|(?<=but)) <@[^<>]+> ")
_REFERENCE_BEHIND = re.compile(rf"{REFERENCE}(?=\s*\Z)")
_FIRST_WORD = re.compile(r"[*_~]*[^\W\d_]+(?:['’][a-z]+)?(?![\w/@]|[.:(]\w)")
_MARKER = re.compile(r"\W*|\d+[.)]")
_GREETINGS = word_set("hi hey hello morning thanks")
_NEAR = 200  # characters. Looking no further keeps a long run of blanks or emoji cheap


def delete_opening(passage: Passage) -> Splice | None:
    """Delete a remark that opens a sentence, such as "As I said,", if a whole sentence follows.

    Only mentions or a greeting may come before it.
    """
    before = passage.before
    if before and not (before[0] in _GREETINGS and len(before) <= 3 and _opens_clause(passage)):
        return None
    is_set_off = passage.draft.closes_clause(passage.last) or passage.text.lower().endswith("that")
    if passage.after[:1] == ["but"]:  # in "No offence, but…" it belongs to the remark
        passage, is_set_off = Passage.of(passage.draft, passage.first, passage.last + 1), True
    if not _leaves_a_sentence(passage, is_set_off):
        return None
    return _delete_start(passage)


def delete_aside(passage: Passage) -> Splice | None:
    """Delete a remark that its sentence stands without, wherever in the sentence it is."""
    before, after = passage.before, passage.after
    if not before:
        return delete_opening(passage) if after else delete(passage)
    opens = _opens_clause(passage) or before[-1] in JOINERS
    stands_apart = passage.draft.closes_clause(passage.last) and (opens or not after)
    if not stands_apart or (JOINERS | {"please"}).issuperset(before + after):
        return None
    return delete(passage)


def delete(passage: Passage) -> Splice | None:
    """Delete the words, whether or not the sentence needs them."""
    before, after = passage.before, passage.after
    if not is_spoken(passage.draft.keys[passage.first]):
        return _delete_emoji(passage)
    if not before:
        return _delete_start(passage) if after else _delete_sentence(passage)
    text = passage.draft.text
    start, end = _with_wrapping(text, *passage.span)
    behind = _PAUSE_BEHIND.search(text, _gap_start(passage, start), start)
    ahead = _PAUSE_AHEAD.match(text, end)
    assert behind and ahead  # both can match nothing
    if _is_inside_markup(text, ahead.end()):
        return None
    if not after:
        return None if JOINERS.issuperset(before) else Splice(Span(behind.start(), end), "")
    return _delete_middle(passage, behind, ahead)


def _opens_clause(passage: Passage) -> bool:
    return passage.draft.words[passage.first].opens_clause


def _leaves_a_sentence(remark: Passage, is_set_off: bool) -> bool:
    """Whether what follows a remark is a sentence of its own, and not more of the remark."""
    keys, clause = remark.draft.keys, remark.next_clause
    words, rest = keys[clause.start : clause.stop], keys[clause.stop : remark.sentence.last + 1]
    ends_sentence = not any(map(is_spoken, rest))
    if _MENTION_AHEAD.match(remark.draft.text, remark.span.end) and opens_a_predicate(words):
        return True  # the mention is the subject, and is not among the words
    if not is_main_clause(words, ends_sentence=ends_sentence) or _extends_the_remark(words, rest):
        return False
    if _follows_a_mention(remark) and not (
        words[0] in OPENERS | DETERMINERS or opens_a_question(words)
    ):
        return False  # the mention may be the subject: "@Ana, as I said, has the keys"
    if keys[remark.last] == "that" and _has_a_second_object(words + rest):
        return False
    # With no comma, the words may be the remark's object: "As I said we would, it shipped."
    is_one_clause = ends_sentence and SUBJECTS.isdisjoint(words[1:])
    return is_set_off or (is_one_clause and words[0] in OPENERS and words[-1] not in AUXILIARIES)


def _extends_the_remark(clause: list[str], rest: list[str]) -> bool:
    """Whether a clause only leads up to the real sentence, as in "you may recall, it is due"."""
    if clause[0] not in ("i", "you") or not rest or rest[0] in JOINERS | {"please"}:
        return False
    return rest[0] == OPAQUE or is_main_clause(rest, ends_sentence=True)


def _follows_a_mention(remark: Passage) -> bool:
    return remark.draft.text.endswith(">, ", 0, remark.span.start) and not remark.before


def _has_a_second_object(words: list[str]) -> bool:
    """Whether "A reminder that…" goes on with "and that…" or "and to…"."""
    return "that" in words[1:] or ("and", "to") in pairwise(words)


def _delete_start(passage: Passage) -> Splice | None:
    """Delete the words and the comma after them, and pass their capital on to the next word."""
    draft, text = passage.draft, passage.draft.text
    start, end = _with_wrapping(text, *passage.span)
    ahead = _PAUSE_AHEAD.match(text, end)
    assert ahead  # it can match nothing
    end = ahead.end()
    if _is_inside_markup(text, end):  # as in "*As I said,* it is due"
        if _with_wrapping(text, start, end) == (start, end):
            return None
        start, end = _with_wrapping(text, start, end)
        end += text.startswith(" ", end)
    following = draft.keys[passage.last + 1]
    if text[end] in "([,\n" or following != passage.after[0]:
        return None
    word = _FIRST_WORD.match(text, end)
    if not word or not passage.takes_a_capital or draft.holds_a_fact(Span(*word.span())):
        return Splice(Span(start, end), "")
    if may_be_a_name(passage.after):
        return None
    opening = capitalised(word[0]) if is_dictionary_word(following) else word[0]
    return Splice(Span(start, word.end()), opening)


def _is_inside_markup(text: str, position: int) -> bool:
    """Whether a bracket or an emphasis mark comes next, with no space before it."""
    return text[position : position + 1] in tuple("([*_~") and text[position - 1] != " "


def _delete_middle(passage: Passage, behind: re.Match[str], ahead: re.Match[str]) -> Splice | None:
    start, end = behind.end(), ahead.start()
    left, right = behind["mark"] or "", ahead["mark"] or ""
    if left and left == right and _interrupts(passage):
        return Splice(Span(behind.start(), ahead.end()), " ")
    if right and (left == "," or not left) and (left or passage.before[-1] not in JOINERS):
        return Splice(Span(behind.start(), end), "")
    if passage.draft.text[ahead.end()] in ")]":
        return Splice(Span(behind.start(), ahead.end()), "")
    following = passage.draft.span(passage.last + 1, passage.last + 1).of(passage.draft.prose)
    return with_article(passage, Splice(Span(start, ahead.end()), ""), following)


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


def _delete_emoji(passage: Passage) -> Splice | None:
    draft, (start, end) = passage.draft, passage.span
    if not any(map(is_spoken, draft.keys)):
        return None
    run = re.compile(rf"(?: ?{re.escape(passage.text)})*\Z").search(
        draft.text, _gap_start(passage, start), start
    )
    start = run.start() if run else start
    return Splice(_with_spaces(draft.text, start, end), "")


def _delete_sentence(passage: Passage) -> Splice | None:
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
    return Splice(_with_spaces(draft.text, start, end), "")


def _with_spaces(text: str, start: int, end: int) -> Span:
    """The span with the space before it or, at the start of a line, the white space after it."""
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
    """Where the gap before the passage starts. The semicolon of an &amp; is not part of it."""
    earlier = passage.draft.span(passage.first - 1, passage.first - 1).end if passage.first else 0
    earlier = max(earlier, start - _NEAR)
    reference = _REFERENCE_BEHIND.search(passage.draft.text, earlier, start)
    return min(reference.end() if reference else earlier, start)
