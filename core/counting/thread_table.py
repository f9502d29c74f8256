"""One rater's threads as a report."""

import re
from collections.abc import Mapping, Sequence

from core.counting.reports import Report
from core.counting.summary import utc_time
from core.counting.table import Entry, Table
from core.text.markup import shown
from core.threads import time_of
from core.wording import clipped, counted

UNREADABLE = "A thread that cannot be read now"

_TITLE_LENGTH = 100
_EMPHASISED = re.compile(r"(?<!\w)([*_~`]+)(?=\S)(.+?)(?<=\S)\1(?!\w)")


def thread_table(reports: Sequence[Report], names: Mapping[str, str]) -> Table:
    """`names` are those of the rater and of anyone whom a first message mentions, by id."""
    entries = [
        Entry(_title(each, names), each.tally, time_of(each.progress.ref.ts).date(), each.url)
        for each in reports
    ]
    rater = names.get(reports[0].progress.rater, "one person")
    return Table(
        f"Replies in {counted(len(reports), 'thread')}",
        entries,
        f"Labelled by {rater}, as of {utc_time(reports[0].as_of)}",
        _different_days(reports),
    )


def opening(report: Report) -> str:
    """As much of the first message's markup as a title could need."""
    thread = report.progress.thread
    return thread.parent.whole[: 20 * _TITLE_LENGTH] if thread else ""


def _title(report: Report, names: Mapping[str, str]) -> str:
    if not report.progress.thread:
        return UNREADABLE
    words = " ".join(shown(opening(report), names).split())[: 5 * _TITLE_LENGTH]
    return clipped(_EMPHASISED.sub(r"\2", words), _TITLE_LENGTH) or "(no text)"


def _different_days(reports: Sequence[Report]) -> list[str]:
    labelled = [days for each in reports if (days := each.progress.days)]
    if len(labelled) < 2 or len(days := set().union(*labelled)) < 2:
        return []
    return [
        f"Labelled on different days ({min(days)} to {max(days)}, UTC). "
        "Judgement drifts, so some of the gap between threads may be the rater's own."
    ]
