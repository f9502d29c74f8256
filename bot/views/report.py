"""Several threads at once: the report, and two side by side."""

from collections.abc import Sequence

from bot.features import Commands
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.help import HOW_TO_START
from bot.views.ratio import ratio_lines, reactions
from bot.views.state import place
from bot.views.state.ratio import ReportState
from core.counting.figures import compute_ratio
from core.counting.reports import Report
from core.counting.scope import Scope, edits
from core.counting.summary import LIMITS, PATTERNS, Summary, nothing_counted
from core.counting.table import Entry, Table
from core.counting.tally import Tally
from core.wording import clipped, counted


def no_threads(days: int, commands: Commands) -> b.Card:
    said = f"You have labelled no threads in the last {days} days."
    older = f"For older ones, give their links: `{commands.ratio} report LINK LINK`."
    return b.Card(said, [b.section(f"*{said}*\n{HOW_TO_START}\n{older}")])


def still_reading(done: int, threads: int) -> b.Card:
    return b.notice(f"Slack is slow to answer. I have read {done} of {counted(threads, 'thread')}…")


def report_card(table: Table, reports: Sequence[Report], left_out: str | None = None) -> b.Card:
    blocks = [b.header(table.title), _as_of(reports, left_out), *_warnings(table)]
    for entry, report in zip(table.entries, reports, strict=True):
        blocks += [_named(entry, table.detail(entry)), _row(report)]
    state = ReportState(threads=tuple(place(each.progress.ref) for each in reports)).pack()
    export = b.button("Export picture and CSV", Action.EXPORT_REPORT, state, "primary")
    blocks.append(b.actions(export, b.button("Copy as text", Action.COPY_REPORT, state)))
    problems = dict.fromkeys(b.escaped(each.problem) for each in reports if each.problem)
    blocks.append(b.small_print(*problems, *table.notes, *LIMITS))
    return b.Card(_for_readers(table), blocks)


def report_to_copy(table: Table) -> b.Card:
    return b.Card(_for_readers(table), [b.fixed_width(table.as_text())])


def comparison(table: Table, reports: Sequence[Report]) -> b.Card:
    blocks = [b.header("Two threads, by your labels"), _as_of(reports), *_warnings(table)]
    for entry, report in zip(table.entries, reports, strict=True):
        summary = Summary(compute_ratio(report.tally.counts))
        blocks += [
            b.divider(),
            _named(entry, table.detail(entry)),
            b.fixed_width(summary.chart),
            b.fields(ratio_lines(summary), "\n".join(summary.shares)),
        ]
        problem = [b.escaped(report.problem)] if report.problem else []
        scope, edited = Scope(report.tally).lines(), edits(report.progress.edited)
        if notes := [*scope, *summary.notes, *edited, *reactions(report), *problem]:
            blocks.append(b.small_print(*notes))
    return b.Card(_for_readers(table), [*blocks, b.divider(), b.small_print(*LIMITS)])


def _as_of(reports: Sequence[Report], more: str | None = None) -> b.Block:
    as_of = f"Your labels, as of {b.local_time(reports[0].as_of)}."
    return b.small_print(f"{as_of} {more}" if more else as_of)


def _warnings(table: Table) -> list[b.Block]:
    return [b.section(f"⚠️ {warning}") for warning in table.warnings]


def _named(entry: Entry, detail: str) -> b.Block:
    title = {"type": "link", "url": entry.link, "text": entry.title, "style": {"bold": True}}
    return b.rich([title, b.run(f"\n{detail}")])


def _row(report: Report) -> b.Block:
    counts = report.tally.counts
    if not counts.counted:
        return b.small_print(nothing_counted(counts))
    summary = Summary(compute_ratio(counts))
    split = (
        f"{PATTERNS[label]}\u00a0{share}%\u00a0{label}\u00a0({counts[label]:,})"
        for label, share in (summary.figures.split or {}).items()
    )
    bar = f"`{''.join(summary.bar.values())}`  *{b.escaped(summary.ratio_lines[0])}*"
    edited = [f"{number:,} edited since labelling"] if (number := report.progress.edited) else []
    return b.section("\n".join([bar, "   ".join(split), *_basis(report.tally), *edited]))


def _basis(tally: Tally) -> list[str]:
    scope = Scope(tally)
    sign = "⚠️ " if scope.is_a_warning else ""
    return [f"{sign}{scope.brief.capitalize()}"] if scope.brief else []


def _for_readers(table: Table) -> str:
    return b.escaped(clipped(table.as_text(links=False), b.MAX_TEXT))
