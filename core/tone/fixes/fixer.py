"""Finding which of a rule's fixes fit a draft, and applying them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from core.text.markup import Span, shown
from core.tone.detectors import Finding
from core.tone.draft import Draft
from core.tone.fixes import deleting, rewording
from core.tone.fixes.passage import Passage, Splice
from core.tone.matching import Index
from core.tone.patterns import MOST_WORDS, Parser
from core.tone.result import Fix
from core.tone.rules import FixRule, Rule, errors_in
from core.wording import quoted

_LONGEST_MATCH = 2 * MOST_WORDS  # a filler may follow each word
# The first and last word of each match, by pattern, in the order of the draft.
_Places: TypeAlias = defaultdict[str, list[tuple[int, int]]]


class Fixer:
    """The fixes of a pack's rules, with their patterns compiled."""

    def __init__(self, rules: Iterable[Rule], parser: Parser) -> None:
        self._index: Index[str] = Index()
        for rule in rules:
            with errors_in(rule):
                sources = (each for fix in rule.fixes for each in (fix.pattern, fix.within))
                for source in filter(None, sources):
                    self._index.add([parser.parse(source)], source)

    def with_fixes(self, draft: Draft, findings: Sequence[Finding]) -> list[Finding]:
        """The findings, each with the first of its rule's fixes that fits each of its spans."""
        places: _Places = defaultdict(list)
        if any(finding.rule.fixes for finding in findings):
            for pattern, first, last in self._index.search(draft):
                places[pattern].append((first, last))
        return [replace(finding, fixes=_fixes(draft, finding, places)) for finding in findings]


def apply_together(text: str, fixes: Iterable[Fix]) -> str:
    """Apply fixes that were all made for this text. Of two that touch, the first wins."""
    pieces, done = [], -1
    for fix in sorted(fixes, key=lambda fix: fix.span):
        if fix.span.start > done:
            pieces += [text[max(done, 0) : fix.span.start], fix.replacement]
            done = fix.span.end
    return "".join(pieces) + text[max(done, 0) :]


def drop(draft: Draft, span: Span) -> Fix | None:
    """A fix that deletes the whole sentence in which a span lies, if that is safe."""
    if not (found := Passage.at(draft, span)):
        return None
    edit = deleting.delete(found.whole_sentences())
    return Fix(*edit, "Drop this sentence") if edit and _is_safe(draft, edit) else None


def _fixes(draft: Draft, finding: Finding, places: _Places) -> tuple[Fix, ...]:
    found = (next(_fitting(draft, finding.rule, span, places), None) for span in finding.spans)
    return tuple(dict.fromkeys(filter(None, found)))


def _fitting(draft: Draft, rule: Rule, span: Span, places: _Places) -> Iterator[Fix]:
    if not rule.fixes or not (found := Passage.at(draft, span)):
        return
    for fix in rule.fixes:
        for passage in _overlapping(found, places[fix.pattern]) if fix.pattern else [found]:
            if fix.within and not any(
                around.first <= passage.first and passage.last <= around.last
                for around in _overlapping(passage, places[fix.within])
            ):
                continue
            edit, label = _edit(fix, passage)
            if edit and passage.is_whole_words and _is_safe(draft, edit):
                yield Fix(*edit, label)


def _overlapping(passage: Passage, places: list[tuple[int, int]]) -> list[Passage]:
    """The matches that share a word with the passage, the longest first."""
    low, high = (
        bisect_left(places, first, key=lambda place: place[0])
        for first in (passage.first - _LONGEST_MATCH, passage.last + 1)
    )
    near = sorted({place for place in places[low:high] if place[1] >= passage.first})
    near.sort(key=lambda place: place[0] - place[1])
    return [Passage.of(passage.draft, *place) for place in near]


def _edit(fix: FixRule, passage: Passage) -> tuple[Splice | None, str]:
    words = quoted(shown(passage.text))
    match fix.action:
        case "delete":
            return deleting.delete(passage), f"Delete {words}"
        case "delete-aside":
            return deleting.delete_aside(passage), f"Delete {words}"
        case "delete-opening":
            return deleting.delete_opening(passage), f"Delete {words}"
        case "replace":
            label = f"Change {words} to {quoted(fix.replacement)}"
            return rewording.replace(passage, fix.replacement), label
        case "lower-case":
            return rewording.lower_case(passage), f"Put {words} in lower case"
        case "plain-ending":
            edit = rewording.plain_ending(passage)
            mark = edit.replacement if edit else ""
            return edit, f"End with “{mark}”" if mark else "Leave off the final punctuation"


def _is_safe(draft: Draft, edit: Splice) -> bool:
    """Whether an edit spares mentions, links, code and figures, and leaves brackets paired."""
    old = edit.span.of(draft.text)
    pairs = [shown(old).count(mark) - edit.replacement.count(mark) for mark in "*_~"]
    return (
        old != edit.replacement
        and not draft.holds_a_fact(edit.span)
        and not any(count % 2 for count in pairs)
        and (not old.strip(":;-()") or all(old.count(a) == old.count(b) for a, b in ("()", "[]")))
    )
