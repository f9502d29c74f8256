"""The ratio card, and the text to copy from it."""

from dataclasses import astuple

from bot.features import Commands
from bot.slack.ids import Action, BlockId
from bot.slack.links import reply_link
from bot.views import blocks as b
from bot.views.help import HOW_TO_START
from bot.views.state import OnThread, place
from bot.views.state.ratio import RatioState
from core.counting.figures import Denominator
from core.counting.labels import Counts, Label
from core.counting.progress import Progress
from core.counting.sample import LONG_THREAD
from core.counting.tally import Tally
from core.reporting.summary import (
    DENOMINATOR_NAMES,
    EXPLAINED,
    LIMITS,
    Summary,
    edits,
    nothing_counted,
)
from core.text.markup import escaped, shown
from core.wording import counted, utc_time

TYPED = "Counts that you typed, from no particular thread."
_NO_REPLIES = "Nobody has replied, so there is nothing to label."
_MOST_REACTIONS = 6
_MOST_LINKS = 80  # to replies, from all the reasons together


def empty_card(commands: Commands, counts: Counts | None = None) -> b.Card:
    said = nothing_counted(counts or Counts())
    typed = f"Or type positive, neutral and negative counts: `{commands.ratio} 60 30 10`."
    return b.Card(said, [b.section(f"*{said}*\n{HOW_TO_START}\n{typed}")])


def typed_card(counts: Counts, lead: Denominator, commands: Commands) -> b.Card:
    if not counts.counted:
        return empty_card(commands, counts)
    summary = Summary(Tally(counts), lead)
    state = RatioState(typed=astuple(counts), lead=lead)
    copy = b.button("Copy as text", Action.COPY_SUMMARY, state.pack())
    blocks = [b.header(summary.headline), *figures(summary), _denominators(state), b.actions(copy)]
    return b.Card(escaped(summary.sentence), [*blocks, b.small_print(TYPED, *LIMITS)])


def thread_card(
    progress: Progress, lead: Denominator, commands: Commands, *, in_dialog: bool = False
) -> b.Card:
    """Draw a rater's ratio for a thread.

    In a dialog the buttons come before the figures. Their answers appear right under them, so
    both are in sight on a small screen.
    """
    summary = Summary(progress.tally, lead)
    state = RatioState(thread=place(progress.ref), lead=lead)
    buttons, asides = _buttons(progress, state), list(map(b.section, reactions(progress)))
    if progress.problem:
        asides += b.notice(f"⚠️ I cannot count the thread's replies. {progress.problem}").blocks
    if progress.counts.counted:
        text = escaped(" ".join([summary.sentence, *summary.basis, *summary.reasons()]))
        top = [b.header(summary.headline), _whose(progress, summary), *basis(summary)[:1]]
        body = [
            *basis(summary)[1:],
            *figures(summary),
            *_reasons(progress, summary),
            *asides,
            _denominators(state),
        ]
        blocks = [*top, *buttons, *body] if in_dialog else [*top, *body, *buttons]
        blocks.append(b.small_print(*LIMITS))
    elif progress.tally.total == 0:
        text, blocks = _NO_REPLIES, [b.section(f"*{_NO_REPLIES}*"), *asides]
    else:
        text, blocks = empty_card(commands, progress.counts)
        blocks += [_whose(progress, summary)] if progress.thread or progress.counts.skip else []
        blocks += [*asides, *buttons]
    return b.Card(" ".join([text, *reactions(progress)]), blocks)


def text_to_copy(subject: Progress | Counts, lead: Denominator) -> b.Card:
    if isinstance(subject, Counts):
        text = Summary(Tally(subject, subject.labelled), lead).as_text("Counts typed in by hand.")
    else:
        summary = Summary(subject.tally, lead)
        whose = f"My labels on {summary.coverage}, as of {utc_time(subject.as_of)}: {subject.url}"
        text = summary.as_text(whose, *edits(subject.edited), *map(shown, reactions(subject)))
    return b.Card(escaped(text), [b.fixed_width(text)])


def reactions(progress: Progress) -> list[str]:
    """Return a line of markup, if the first message has any reactions."""
    if not (thread := progress.thread) or not thread.parent.reactions:
        return []
    commonest = thread.parent.reactions[:_MOST_REACTIONS]
    listed = " · ".join(f":{escaped(name)}: {people:,}" for name, people in commonest)
    others = len(thread.parent.reactions) - len(commonest)
    more = f", and {counted(others, 'more kind')}" if others else ""
    return [f"Reactions on the first message, which no total includes: {listed}{more}"]


def basis(summary: Summary) -> list[b.Block]:
    """Draw the lines about a sample or a partial count, which go above the figures."""
    if not summary.basis:
        return []
    if summary.is_a_warning:
        return [b.section("⚠️ " + "\n".join(summary.basis))]
    sample, interval, *notes = summary.basis
    return [b.section(f"*{sample}*\n{interval}"), b.small_print(*notes)]


def figures(summary: Summary) -> list[b.Block]:
    title, detail = summary.ratio_lines
    blocks = [
        b.fixed_width(summary.chart),
        b.section(f"*{escaped(title)}*\n{detail}"),
        b.section("\n".join(summary.shares)),
    ]
    return blocks + ([b.small_print(*summary.notes)] if summary.notes else [])


def _whose(progress: Progress, summary: Summary) -> b.Block:
    where = b.link(progress.url, "this thread")
    whose = f"Your labels on {summary.coverage} in {where}, as of {b.local_time(progress.as_of)}."
    return b.small_print(whose, *edits(progress.edited))


def _reasons(progress: Progress, summary: Summary) -> list[b.Block]:
    """Draw each label's reasons, and under them each reason's replies as links."""
    reasons, blocks = summary.tally.reasons, []
    most = _MOST_LINKS  # for any one reason
    while most > 1 and sum(min(each.replies, most) for each in reasons) > _MOST_LINKS:
        most -= 1
    for label in filter(summary.why, EXPLAINED):
        runs = [b.run(summary.why(label), "bold")]
        for each in reasons:
            if each.label == label and progress.thread:
                runs += _replies_with(progress, label, each.reason, most)
        blocks.append(b.rich(runs))
    return blocks + [b.small_print(note) for note in summary.reason_notes]


def _replies_with(progress: Progress, label: Label, reason: str, most: int) -> list[b.Block]:
    numbered = [
        (number, reply.ts)
        for number, reply in enumerate(progress.replies, 1)
        if (progress.label_of(reply.ts), progress.reason_of(reply.ts)) == (label, reason)
    ]
    runs = [b.run(f"\n{reason}: {'reply' if len(numbered) == 1 else 'replies'}")]
    for number, ts in numbered[:most]:
        url = reply_link(progress.url, progress.ref, ts)
        runs += [
            b.run(", " if runs[1:] else " "),
            {"type": "link", "url": url, "text": str(number)},
        ]
    return runs + ([b.run(f" and {len(numbered) - most:,} more")] if numbered[most:] else [])


def _buttons(progress: Progress, state: RatioState) -> list[b.Block]:
    counts, thread, buttons = progress.counts, OnThread(thread=state.thread).pack(), []
    can_post = progress.thread and counts.counted
    if can_post:
        buttons.append(b.button("Post summary", Action.POST_SUMMARY, state.pack(), "primary"))
    if can_post and progress.tally.reasons:
        buttons.append(b.button("Post with reasons", Action.POST_WITH_REASONS, state.pack()))
    if waiting := len(progress.waiting):
        resume = "Sample more" if progress.sample_start else f"Label {waiting:,} more"
        buttons.append(b.button(resume, Action.RESUME_TRIAGE, thread))
    if waiting and len(progress.replies) >= LONG_THREAD and not progress.sample_start:
        buttons.append(b.button("Label a random sample", Action.MENU_LABEL_SAMPLE, thread))
    if can_post:
        buttons.append(b.button("Add reasons", Action.ADD_REASONS, thread))
    if counts.labelled:
        buttons.append(b.button("Export CSV", Action.EXPORT_CSV, state.pack()))
    if counts.counted:
        buttons.append(b.button("Copy as text", Action.COPY_SUMMARY, state.pack()))
    return [b.actions(*buttons, block_id=BlockId.CHOICES)] if buttons else []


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
