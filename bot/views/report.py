"""Several threads at once: the report, and two side by side."""

from collections.abc import Sequence

from bot.features import Commands
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.help import HOW_TO_START
from bot.views.ratio import figures, reactions
from bot.views.state import place
from bot.views.state.ratio import ReportState
from core.counting.figures import compute_ratio
from core.counting.reports import Report
from core.counting.scope import Scope, edits
from core.counting.summary import LIMITS, Summary, nothing_counted
from core.counting.table import Entry, Table
from core.text.markup import escaped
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
        blocks += _row(entry, table.detail(entry), report)
    state = ReportState(threads=tuple(place(each.progress.ref) for each in reports)).pack()
    export = b.button("Export picture and CSV", Action.EXPORT_REPORT, state, "primary")
    blocks.append(b.actions(export, b.button("Copy as text", Action.COPY_REPORT, state)))
    problems = dict.fromkeys(escaped(each.problem) for each in reports if each.problem)
    blocks.append(b.small_print(*problems, *table.notes, *LIMITS))
    return b.Card(_for_readers(table), blocks)


def report_to_copy(table: Table) -> b.Card:
    return b.Card(_for_readers(table), [b.fixed_width(table.as_text())])


def comparison(table: Table, reports: Sequence[Report]) -> b.Card:
    blocks = [b.header("Two threads, by your labels"), _as_of(reports), *_warnings(table)]
    for entry, report in zip(table.entries, reports, strict=True):
        blocks += [b.divider(), b.rich(_named(entry, table.detail(entry)))]
        blocks += figures(Summary(compute_ratio(report.tally.counts)), Scope(report.tally))
        problem = [escaped(report.problem)] if report.problem else []
        if notes := [*edits(report.progress.edited), *reactions(report), *problem]:
            blocks.append(b.small_print(*notes))
    return b.Card(_for_readers(table), [*blocks, b.divider(), b.small_print(*LIMITS)])


def _as_of(reports: Sequence[Report], more: str | None = None) -> b.Block:
    as_of = f"Your labels, as of {b.local_time(reports[0].as_of)}."
    return b.small_print(f"{as_of} {more}" if more else as_of)


def _warnings(table: Table) -> list[b.Block]:
    return [b.section(f"⚠️ {warning}") for warning in table.warnings]


def _named(entry: Entry, detail: str) -> list[b.Block]:
    title = {"type": "link", "url": entry.link, "text": entry.title, "style": {"bold": True}}
    return [title, b.run(f"\n{detail}")]


def _row(entry: Entry, detail: str, report: Report) -> list[b.Block]:
    """Two blocks at most, for a message holds fifty."""
    counts, scope = report.tally.counts, Scope(report.tally)
    if edited := report.progress.edited:
        detail += f" · {edited:,} edited since"
    runs = _named(entry, detail)
    if not counts.counted:
        return [b.rich([*runs, b.run(f"\n{nothing_counted(counts)}")])]
    summary = Summary(compute_ratio(counts))
    runs.append(b.run(f"\n{summary.ratio_lines[0]}", "bold"))
    if scope.brief:
        runs.append(b.run(f" · {'⚠️ ' if scope.is_a_warning else ''}{scope.brief.capitalize()}"))
    return [b.rich(runs), b.fixed_width(summary.chart)]


def _for_readers(table: Table) -> str:
    return escaped(clipped(table.as_text(links=False), b.MAX_TEXT))
