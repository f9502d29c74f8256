"""A thread's labels as a CSV, and the message that it comes with."""

from collections.abc import Mapping

from bot.slack.links import permalink
from bot.views import blocks as b
from core.counting.export import SAMPLED, Row, to_csv, yes_or_no
from core.counting.reports import Report, sample_order
from core.counting.scope import Scope
from core.counting.summary import utc_time
from core.text.markup import editable
from core.threads import Message


def thread_csv(report: Report, workspace_url: str, names: Mapping[str, str]) -> bytes:
    """`names` are those of the people whom replies mention. Who wrote a reply is never said."""
    progress = report.progress
    replies = progress.replies or [Message(ts, None, "") for ts in sorted(progress.ratings)]
    rows = {
        reply.ts: Row(
            link=permalink(workspace_url, progress.ref, reply.ts),
            time=utc_time(reply.sent_at),
            text=editable(reply.whole, names).strip(),
            label=progress.label_of(reply.ts) or "",
        )
        for reply in replies
    }
    if not (sample := report.tally.sample):
        return to_csv(rows.values())
    sampled = {reply.ts for reply in sample_order(progress)[: sample.size]}
    marked = ((*row, yes_or_no(ts in sampled)) for ts, row in rows.items())
    return to_csv(marked, (*Row._fields, SAMPLED))


def csv_comment(report: Report) -> str:
    scope = Scope(report.tally)
    whose = f"Your labels on {scope.coverage} in {b.link(report.url, 'this thread')}."
    return "\n".join([whose, *scope.lines()])
