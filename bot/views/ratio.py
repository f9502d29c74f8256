"""The ratio card, the posted summary, and the text to copy."""

from dataclasses import astuple

from bot.features import Commands
from bot.slack.ids import Action, BlockId
from bot.views import blocks as b
from bot.views.help import HOW_TO_START
from bot.views.state import OnThread, place
from bot.views.state.ratio import RatioState
from core.counting.figures import Denominator, compute_ratio
from core.counting.labels import Counts
from core.counting.progress import Progress
from core.counting.reports import Report
from core.counting.sample import LONG_THREAD
from core.counting.scope import Scope, edits
from core.counting.summary import (
    DENOMINATOR_NAMES,
    LIMITS,
    Summary,
    nothing_counted,
    plain_summary,
    utc_time,
)
from core.text.markup import escaped, shown
from core.wording import counted

TYPED = "Counts that you typed, from no particular thread."
_NO_REPLIES = "Nobody has replied, so there is nothing to label."
_MOST_REACTIONS = 6


def empty_card(commands: Commands, counts: Counts | None = None) -> b.Card:
    said = nothing_counted(counts or Counts())
    typed = f"Or type positive, neutral and negative counts: `{commands.ratio} 60 30 10`."
    return b.Card(said, [b.section(f"*{said}*\n{HOW_TO_START}\n{typed}")])


def typed_card(counts: Counts, lead: Denominator, commands: Commands) -> b.Card:
    if not counts.counted:
        return empty_card(commands, counts)
    summary = Summary(compute_ratio(counts), lead)
    state = RatioState(typed=astuple(counts), lead=lead)
    copy = b.button("Copy as text", Action.COPY_SUMMARY, state.pack())
    blocks = [b.header(summary.headline), *figures(summary), _denominators(state), b.actions(copy)]
    return b.Card(escaped(summary.sentence), [*blocks, b.small_print(TYPED, *LIMITS)])


def thread_card(report: Report, lead: Denominator, commands: Commands) -> b.Card:
    progress, scope = report.progress, Scope(report.tally)
    state = RatioState(thread=place(progress.ref), lead=lead)
    if progress.counts.counted:
        summary = Summary(compute_ratio(progress.counts), lead)
        text = " ".join([escaped(summary.sentence), *scope.lines(lead)])
        blocks = [b.header(summary.headline), _whose(report), *figures(summary, scope)]
    elif progress.total == 0:
        text, blocks = _NO_REPLIES, [b.section(f"*{_NO_REPLIES}*")]
    else:
        text, blocks = empty_card(commands, progress.counts)
        blocks += [_whose(report)] if progress.thread or progress.counts.labelled else []
    blocks += map(b.section, reactions(report))
    blocks += (b.section(f"⚠️ {gaps}") for gaps in scope.gaps)
    if report.problem:
        blocks += b.notice(f"⚠️ I cannot count the thread's replies. {report.problem}").blocks
    if progress.counts.counted:
        blocks += [_denominators(state), *_buttons(progress, state), b.small_print(*LIMITS)]
    else:
        blocks += _buttons(progress, state)
    return b.Card(" ".join([text, *reactions(report)]), blocks)


def posted_summary(report: Report, lead: Denominator) -> b.Card:
    rater, scope = report.progress.rater, Scope(report.tally)
    summary = Summary(compute_ratio(report.progress.counts), lead)
    whose = f"Labelled by <@{rater}>: {scope.coverage}"
    # The block's id lets the bot find this message again, should its record be lost.
    byline = b.section(
        f"{whose}, as of {b.local_time(report.as_of)}.", block_id=f"{BlockId.SUMMARY}:{rater}"
    )
    blocks = [b.header(summary.headline), byline, *figures(summary, scope)]
    blocks += map(b.section, reactions(report))
    blocks.append(b.small_print(*edits(report.progress.edited), *LIMITS))
    text = [f"{whose}.", escaped(summary.sentence), *scope.lines(lead), *reactions(report)]
    return b.Card(" ".join(text), blocks)


def text_to_copy(subject: Report | Counts, lead: Denominator) -> b.Card:
    if isinstance(subject, Counts):
        text = plain_summary(subject, "Counts typed in by hand.", lead)
    else:
        progress, scope = subject.progress, Scope(subject.tally)
        whose = f"My labels on {scope.coverage}, as of {utc_time(subject.as_of)}: {subject.url}"
        more = [*scope.lines(lead), *edits(progress.edited), *map(shown, reactions(subject))]
        text = plain_summary(progress.counts, "\n".join([whose, *more]), lead)
    return b.Card(escaped(text), [b.fixed_width(text)])


def reactions(report: Report) -> list[str]:
    """A line of markup, if the first message has any."""
    if not (thread := report.progress.thread) or not thread.parent.reactions:
        return []
    commonest = thread.parent.reactions[:_MOST_REACTIONS]
    listed = " · ".join(f":{escaped(name)}: {people:,}" for name, people in commonest)
    others = len(thread.parent.reactions) - len(commonest)
    more = f", and {counted(others, 'more kind')}" if others else ""
    return [f"Reactions on the first message, which no total includes: {listed}{more}"]


def figures(summary: Summary, scope: Scope | None = None) -> list[b.Block]:
    """What they stand for comes first, so that nobody takes the figures and misses it."""
    title, detail = summary.ratio_lines
    blocks = [
        *(_basis(scope, summary.lead) if scope else ()),
        b.fixed_width(summary.chart),
        b.section(f"*{escaped(title)}*\n{detail}"),
        b.section("\n".join(summary.shares)),
    ]
    return blocks + ([b.small_print(*summary.notes)] if summary.notes else [])


def _whose(report: Report) -> b.Block:
    coverage, where = Scope(report.tally).coverage, b.link(report.url, "this thread")
    whose = f"Your labels on {coverage} in {where}, as of {b.local_time(report.as_of)}."
    return b.small_print(whose, *edits(report.progress.edited))


def _basis(scope: Scope, lead: Denominator) -> list[b.Block]:
    if not (lines := scope.lines(lead)):
        return []
    if scope.is_a_warning:
        return [b.section("⚠️ " + "\n".join(lines))]
    sample, interval, *notes = lines
    return [b.section(f"*{sample}*\n{interval}"), b.small_print(*notes)]


def _buttons(progress: Progress, state: RatioState) -> list[b.Block]:
    counts, thread, buttons = progress.counts, OnThread(thread=state.thread).pack(), []
    if progress.thread and counts.counted:
        buttons.append(b.button("Post summary", Action.POST_SUMMARY, state.pack(), "primary"))
    if waiting := len(progress.waiting):
        resume = "Sample more" if progress.is_sample else f"Label {waiting:,} more"
        buttons.append(b.button(resume, Action.RESUME_TRIAGE, thread))
    if waiting and len(progress.replies) >= LONG_THREAD and not progress.is_sample:
        buttons.append(b.button("Label a random sample", Action.MENU_LABEL_SAMPLE, thread))
    if counts.labelled:
        buttons.append(b.button("Export CSV", Action.EXPORT_CSV, state.pack()))
    if counts.counted:
        buttons.append(b.button("Copy as text", Action.COPY_SUMMARY, state.pack()))
    return [b.actions(*buttons)] if buttons else []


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
