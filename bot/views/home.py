"""The Home tab: your threads, and a short guide."""

from collections.abc import Sequence

from bot.features import Commands
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.help import mood_help, ratio_help, tone_help
from bot.views.state import OnThread, place
from bot.views.state.ratio import RatioState
from core.counting.reports import Report
from core.text.markup import shown
from core.wording import clipped, meter


def home_view(reports: Sequence[Report], commands: Commands) -> b.Block:
    blocks = [b.header("Your threads")]
    for report in reports:
        blocks += _thread(report)
    if not reports:
        start = "None yet. Open a message's ⋮ menu and choose *Label the whole thread*."
        blocks.append(b.section(start))
    blocks += [b.divider(), b.header("The three commands")]
    for guide in (tone_help, mood_help, ratio_help):
        blocks += guide(commands).blocks
    return {"type": "home", "blocks": blocks}


def _thread(report: Report) -> list[b.Block]:
    progress = report.progress
    where = b.link(report.url, "Open the thread")
    buttons = [
        b.button("Show ratio", Action.SHOW_RATIO, RatioState(thread=place(progress.ref)).pack())
    ]
    if progress.waiting:
        resume = OnThread(thread=place(progress.ref)).pack()
        buttons.insert(0, b.button("Resume", Action.RESUME_TRIAGE, resume, "primary"))
    if progress.thread:
        title = clipped(" ".join(shown(progress.thread.parent.text).split()), 120) or "(no text)"
        bar = f"{meter(progress.counts.labelled, len(progress.replies), 10)} "
    else:
        title, bar = "A thread that I cannot read now", ""
    return [
        b.rich([b.run(title, "bold")]),
        b.small_print(f"{bar}{report.coverage} labelled · {where}", *report.edits),
        b.actions(*buttons),
    ]
