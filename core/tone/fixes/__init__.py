"""Mending a draft: the edits that its rules carry, and the check on anyone else's rewrite."""

from collections.abc import Iterable

from core.text.protected import differences
from core.tone.result import Fix


def apply_together(text: str, fixes: Iterable[Fix]) -> str:
    """Apply fixes that were all made for this text. Of two that touch, only the first."""
    pieces, done = [], -1
    for fix in sorted(fixes, key=lambda fix: fix.span):
        if fix.span.start > done:
            pieces += [text[max(done, 0) : fix.span.start], fix.replacement]
            done = fix.span.end
    return "".join(pieces) + text[max(done, 0) :]


def what_changed(before: str, after: str) -> str | None:
    """Nothing if a rewrite kept exactly the mentions, links, code and figures, or else what not."""
    for verb, parts in zip(("lost", "added"), differences(before, after), strict=True):
        for part in parts:
            return f"{verb} {'some' if part.kind == 'code' else 'a'} {part.kind}"
    return None
