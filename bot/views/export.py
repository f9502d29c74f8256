"""A thread's labels as a CSV, and the message that it comes with."""

from collections.abc import Mapping

from bot.slack.links import reply_link
from bot.views import blocks as b
from core.counting.progress import Progress
from core.counting.sample import members
from core.reporting.export import AFTER_SAMPLE, SAMPLED, ExportRow, to_csv, yes_or_no
from core.reporting.summary import Summary
from core.text.markup import editable
from core.threads import Message
from core.wording import utc_time


def thread_csv(progress: Progress, names: Mapping[str, str]) -> bytes:
    """Write a row a reply, with no author. `names` are those of the people whom replies mention."""
    replies = progress.replies or [Message(ts, None, "") for ts in sorted(progress.ratings)]
    rows = [
        ExportRow(
            link=reply_link(progress.url, progress.ref, reply.ts),
            time=utc_time(reply.sent_at),
            text=editable(reply.whole, names).strip(),
            label=progress.label_of(reply.ts) or "",
        )
        for reply in replies
    ]
    more: dict[str, list[str]] = {}
    if sample := progress.tally.sample:
        sampled = members(sample, progress.sample_order)
        more[SAMPLED] = [yes_or_no(position in sampled) for position in range(len(rows))]
    if sample and sample.newer:
        more[AFTER_SAMPLE] = [yes_or_no(position >= sample.total) for position in range(len(rows))]
    if progress.tally.reasons:
        more["reason"] = [progress.reason_of(reply.ts) or "" for reply in replies]
    whole_rows = ((*row, *cells) for row, *cells in zip(rows, *more.values(), strict=True))
    return to_csv(whole_rows, (*ExportRow._fields, *more))


def csv_comment(progress: Progress) -> str:
    summary = Summary(progress.tally)
    whose = f"Your labels on {summary.coverage} in {b.link(progress.url, 'this thread')}."
    return "\n".join([whose, *summary.basis])
