"""The summary that is posted into a thread, and the receipt that tells its rater what it says."""

from dataclasses import replace
from enum import StrEnum

from bot.slack.ids import BlockId
from bot.views import blocks as b
from bot.views.ratio import basis, figures, reactions
from core.counting.figures import Denominator
from core.counting.progress import Progress
from core.reporting.summary import LIMITS, Summary, edits
from core.text.markup import escaped

_SUPERSEDES = "This replaces the same rater's earlier summary, which Slack no longer lets me edit."


class Posting(StrEnum):
    NEW = "Posted your summary in the thread. Pressing again updates it."
    UPDATED = "Updated your summary in the thread. Pressing again updates it."
    SUPERSEDED = (
        "Posted a second summary, because Slack would not let me edit your earlier one. That one "
        "still stands in the thread, with its old figures. An admin can delete it."
    )


def public_summary(progress: Progress, lead: Denominator, *, with_reasons: bool) -> Summary:
    return Summary(progress.tally if with_reasons else replace(progress.tally, reasons=()), lead)


def posted_summary(progress: Progress, summary: Summary) -> b.Card:
    # The block's id lets the bot find this message again, should its record be lost.
    byline = b.section(
        f"{_whose(progress, summary)}, as of {b.local_time(progress.as_of)}.",
        block_id=f"{BlockId.SUMMARY}:{progress.rater}",
    )
    blocks = [b.header(summary.headline), byline, *basis(summary), *figures(summary)]
    blocks += _reasons(summary)
    blocks += map(b.section, reactions(progress))
    blocks.append(b.small_print(*summary.reason_notes, *edits(progress.edited), *LIMITS))
    return b.Card(" ".join([_text(progress, summary), *map(escaped, summary.reasons())]), blocks)


def superseding(summary: b.Card, rater: str) -> b.Card:
    """Add a line that says that this summary replaces an earlier one."""
    header, byline, *rest = summary.blocks
    line = b.section(_SUPERSEDES, block_id=f"{BlockId.SUMMARY}:{superseding_key(rater)}")
    return b.Card(f"{summary.text} {_SUPERSEDES}", [header, byline, line, *rest])


def superseding_key(rater: str) -> str:
    """Return the key under which a thread's `summaries` list the one that has that line."""
    return f"{rater}:supersedes"


def receipt(progress: Progress, summary: Summary, posting: Posting) -> b.Card:
    """Say what was posted, since that is newer than the card that was pressed."""
    text = _text(progress, summary)
    said = b.section(f"{posting} It has your labels as they are now:")
    return b.Card(f"{posting} {text}", [said, b.small_print(text), *_reasons(summary)])


def _whose(progress: Progress, summary: Summary) -> str:
    return f"Labelled by <@{progress.rater}>: {summary.coverage}"


def _text(progress: Progress, summary: Summary) -> str:
    lines = [f"{_whose(progress, summary)}.", escaped(summary.sentence), *summary.basis]
    return " ".join([*lines, *reactions(progress)])


def _reasons(summary: Summary) -> list[b.Block]:
    return [b.rich([b.run(line)]) for line in summary.reasons()]
