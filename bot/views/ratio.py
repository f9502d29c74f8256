"""The ratio card, the posted summary, and two threads side by side."""

from dataclasses import astuple

from bot.features import Commands
from bot.slack.ids import Action, BlockId
from bot.views import blocks as b
from bot.views.state import OnThread, place
from bot.views.state.ratio import RatioState
from core.counting.figures import Denominator, compute_ratio
from core.counting.labels import Counts
from core.counting.reports import Report
from core.counting.summary import (
    DENOMINATOR_NAMES,
    LIMITS,
    Summary,
    nothing_counted,
    plain_summary,
    utc_time,
)

TYPED = "Counts that you typed, from no particular thread."
_HOW_TO_START = (
    "Open a reply's ⋮ menu and choose *Label: positive*, *neutral*, *negative* or *skip*, "
    "or *Label the whole thread*."
)


def empty_card(commands: Commands, counts: Counts | None = None) -> b.Card:
    said = nothing_counted(counts or Counts())
    typed = f"Or type positive, neutral and negative counts: `{commands.ratio} 60 30 10`."
    return b.Card(said, [b.section(f"*{said}*\n{_HOW_TO_START}\n{typed}")])


def typed_card(counts: Counts, lead: Denominator, commands: Commands) -> b.Card:
    if not counts.counted:
        return empty_card(commands, counts)
    summary = Summary(compute_ratio(counts), lead)
    state = RatioState(typed=astuple(counts), lead=lead)
    copy = b.button("Copy as text", Action.COPY_SUMMARY, state.pack())
    controls = [_denominators(state), b.actions(copy)]
    return b.Card(
        b.escaped(summary.sentence), [*_figures(summary), *controls, b.small_print(TYPED, *LIMITS)]
    )


def thread_card(report: Report, lead: Denominator, commands: Commands) -> b.Card:
    progress = report.progress
    state = RatioState(thread=place(progress.ref), lead=lead)
    buttons = []
    if progress.thread and progress.counts.counted:
        buttons.append(b.button("Post summary", Action.POST_SUMMARY, state.pack(), "primary"))
    if progress.waiting:
        resume = OnThread(thread=state.thread).pack()
        buttons.append(
            b.button(f"Label {len(progress.waiting):,} more", Action.RESUME_TRIAGE, resume)
        )
    if progress.counts.labelled:
        buttons.append(b.button("Export CSV", Action.EXPORT_CSV, state.pack()))
    if progress.counts.counted:
        summary = Summary(compute_ratio(progress.counts), lead)
        text, blocks = b.escaped(summary.sentence), [*_figures(summary), _denominators(state)]
        buttons.append(b.button("Copy as text", Action.COPY_SUMMARY, state.pack()))
    else:
        text, blocks = empty_card(commands, progress.counts)
    if report.problem:
        blocks += b.notice(f"⚠️ I cannot count the thread's replies. {report.problem}").blocks
    if buttons:
        blocks.append(b.actions(*buttons))
    where = b.link(report.url, "this thread")
    whose = f"Your labels on {report.coverage} in {where}, as of {b.local_time(report.as_of)}."
    if progress.thread or progress.counts.labelled:
        blocks.insert(1, b.small_print(whose, *report.edits))
    if progress.counts.counted:
        blocks.append(b.small_print(*LIMITS))
    return b.Card(text, blocks)


def posted_summary(report: Report, lead: Denominator) -> b.Card:
    rater = report.progress.rater
    summary = Summary(compute_ratio(report.progress.counts), lead)
    whose = f"Labelled by <@{rater}>: {report.coverage}"
    # The block's id lets the bot find this message again, should its record be lost.
    byline = b.section(
        f"{whose}, as of {b.local_time(report.as_of)}.", block_id=f"{BlockId.SUMMARY}:{rater}"
    )
    headline, *figures = _figures(summary)
    blocks = [headline, byline, *figures, b.small_print(*report.edits, *LIMITS)]
    return b.Card(f"{whose}. {b.escaped(summary.sentence)}", blocks)


def text_to_copy(subject: Report | Counts, lead: Denominator) -> b.Card:
    if isinstance(subject, Counts):
        text = plain_summary(subject, "Counts typed in by hand.", lead)
    else:
        whose = f"My labels on {subject.coverage}, as of {utc_time(subject.as_of)}: {subject.url}"
        text = plain_summary(subject.progress.counts, "\n".join([whose, *subject.edits]), lead)
    return b.Card(b.escaped(text), [b.fixed_width(text)])


def comparison(first: Report, second: Report) -> b.Card:
    reports = {"First thread": first, "Second thread": second}
    summaries = [Summary(compute_ratio(each.progress.counts)) for each in reports.values()]
    blocks = [
        b.header("Two threads, by your labels"),
        b.fields(*(f"*{b.link(r.url, name)}*\n{r.coverage}" for name, r in reports.items())),
        b.fields(*map(_ratio, summaries)),
        b.fields(*("\n".join(summary.shares) for summary in summaries)),
    ]
    notes: list[str] = []
    for (name, report), summary in zip(reports.items(), summaries, strict=True):
        blocks.append(b.fixed_width(f"{name}\n{summary.chart}"))
        problem = [report.problem] if report.problem else []
        notes += [f"{name}: {note}" for note in (*summary.notes, *report.edits, *problem)]
    if len(days := first.progress.days | second.progress.days) > 1:
        warning = (
            f"⚠️ You labelled these on different days ({min(days)} to {max(days)}, UTC). "
            "Judgement drifts, so some of the gap may be yours."
        )
        blocks.insert(1, b.section(warning))
    blocks.append(b.small_print(f"As of {b.local_time(first.as_of)}.", *notes, *LIMITS))
    text = " ".join(
        f"{name}: {each.sentence}" for name, each in zip(reports, summaries, strict=True)
    )
    return b.Card(b.escaped(text), blocks)


def _figures(summary: Summary) -> list[b.Block]:
    blocks = [
        b.header(summary.headline),
        b.fixed_width(summary.chart),
        b.section(_ratio(summary)),
        b.section("\n".join(summary.shares)),
    ]
    return blocks + ([b.small_print(*summary.notes)] if summary.notes else [])


def _ratio(summary: Summary) -> str:
    title, detail = summary.ratio_lines
    return f"*{b.escaped(title)}*\n{detail}"


def _denominators(state: RatioState) -> b.Block:
    options = {
        lead: {
            "text": b.plain(f"Headline: {name}"),
            "value": state.model_copy(update={"lead": lead}).pack(),
        }
        for lead, name in DENOMINATOR_NAMES.items()
    }
    radio = {
        "type": "radio_buttons",
        "action_id": Action.SET_DENOMINATOR,
        "options": list(options.values()),
        "initial_option": options[state.lead],
    }
    return b.actions(radio, block_id=BlockId.DENOMINATOR)
