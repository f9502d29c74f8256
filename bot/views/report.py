"""Several threads at once: the report, and two threads side by side."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bot.features import Commands
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.help import HOW_TO_START
from bot.views.ratio import basis, figures, reactions
from bot.views.state.ratio import ReportState
from core.counting.progress import Progress
from core.reporting.report import REASONS_A_ROW, Report, ReportRow
from core.reporting.summary import LIMITS, Summary, edits, nothing_counted
from core.text.markup import escaped
from core.threads import ThreadRef, time_of
from core.wording import clipped, counted

_MESSAGE_ROOM = 11_800  # Slack refuses a message of about 12,000 characters
_MOST_LEFT_OUT = 20


def no_threads(when: str, commands: Commands) -> b.Card:
    said = f"You have labelled no threads {when}."
    others = f"For others, give a month or their links: `{commands.ratio} report last month`."
    return b.Card(said, [b.section(f"*{said}*\n{HOW_TO_START}\n{others}")])


def still_reading(done: int, threads: int) -> b.Card:
    return b.notice(f"Slack is slow to answer. I have read {done} of {counted(threads, 'thread')}…")


def report_card(
    report: Report, threads: Sequence[Progress], state: ReportState, left_out: Sequence[b.Block]
) -> b.Card:
    export = b.button("Export picture and CSV", Action.EXPORT_REPORT, state.pack(), "primary")
    copy = b.button("Copy as text", Action.COPY_REPORT, state.pack())
    problems = dict.fromkeys(escaped(each.problem) for each in threads if each.problem)

    def draw(reasons: int) -> list[b.Block]:
        blocks = [b.header(report.title), _as_of(threads), *_warnings(report), *left_out]
        for row, progress in zip(report.rows, threads, strict=True):
            blocks += _row(row, report.detail(row), progress, reasons)
        small_print = b.small_print(*problems, *report.notes, *LIMITS)
        return [*blocks, b.actions(export, copy), small_print]

    return b.Card(_for_readers(report), _with_reasons_that_fit(draw))


def left_out_note(links: Mapping[ThreadRef, str], commands: Commands) -> list[b.Block]:
    """Name the threads that did not fit by date and channel, which takes no call to Slack."""
    if not links:
        return []
    named = [
        f"{b.link(url, f'{time_of(ref.ts):%d %b %H:%M}')} in <#{ref.channel}>"
        for ref, url in list(links.items())[:_MOST_LEFT_OUT]
    ]
    more = f", and {len(links) - len(named):,} more" if len(links) > len(named) else ""
    return [
        b.section(
            f"*Left out* (times in UTC): {', '.join(named)}{more}. "
            f"To report on those: `{commands.ratio} report LINK LINK`."
        )
    ]


def report_to_copy(report: Report) -> b.Card:
    blocks = _with_reasons_that_fit(lambda most: [b.fixed_width(report.as_text(reasons=most))])
    return b.Card(_for_readers(report), blocks)


def comparison(report: Report, threads: Sequence[Progress]) -> b.Card:
    blocks = [b.header("Two threads, by your labels"), _as_of(threads), *_warnings(report)]
    for row, progress in zip(report.rows, threads, strict=True):
        summary = Summary(progress.tally)
        blocks += [b.divider(), b.rich(_named(row, report.detail(row)))]
        blocks += [*basis(summary), *figures(summary)]
        blocks += [b.rich([b.run(line)]) for line in summary.reasons()]
        problem = [escaped(progress.problem)] if progress.problem else []
        if notes := [*edits(progress.edited), *reactions(progress), *problem]:
            blocks.append(b.small_print(*notes))
    return b.Card(_for_readers(report), [*blocks, b.divider(), b.small_print(*LIMITS)])


def _with_reasons_that_fit(draw: Callable[[int], list[b.Block]]) -> list[b.Block]:
    drawings = map(draw, range(REASONS_A_ROW, 0, -1))
    return next((each for each in drawings if _length(each) <= _MESSAGE_ROOM), None) or draw(0)


def _length(part: Any) -> int:
    """Count the characters of text in some blocks."""
    if isinstance(part, list):
        return sum(map(_length, part))
    if isinstance(part, dict):
        return _length(part.get("text", "")) + _length(part.get("elements", []))
    return len(part)


def _as_of(threads: Sequence[Progress]) -> b.Block:
    return b.small_print(f"Your labels, as of {b.local_time(threads[0].as_of)}.")


def _warnings(report: Report) -> list[b.Block]:
    return [b.section(f"⚠️ {warning}") for warning in report.warnings]


def _named(row: ReportRow, detail: str) -> list[b.Block]:
    title = {"type": "link", "url": row.link, "text": row.title, "style": {"bold": True}}
    return [title, b.run(f"\n{detail}")]


def _row(row: ReportRow, detail: str, progress: Progress, reasons: int) -> list[b.Block]:
    """Draw a row in two blocks at most, since a message holds fifty."""
    summary = Summary(progress.tally)
    if progress.edited:
        detail += f" · {progress.edited:,} edited since"
    runs = _named(row, detail)
    if not progress.counts.counted:
        return [b.rich([*runs, b.run(f"\n{nothing_counted(progress.counts)}")])]
    runs.append(b.run(f"\n{summary.ratio_lines[0]}", "bold"))
    if brief := summary.brief_basis:
        runs.append(b.run(f" · {'⚠️ ' if summary.is_a_warning else ''}{brief.capitalize()}"))
    if reasons:
        runs += [b.run(f"\n{line}") for line in summary.reasons(reasons, brief=reasons == 1)]
    return [b.rich(runs), b.fixed_width(summary.chart)]


def _for_readers(report: Report) -> str:
    return escaped(clipped(report.as_text(links=False), b.MAX_TEXT))
