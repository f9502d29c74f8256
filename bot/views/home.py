"""The Home tab: your threads, and a short guide."""

from collections.abc import Collection, Sequence

from bot.features import Commands, Feature
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.help import HOW_TO_START, guides
from bot.views.state import OnThread, place
from bot.views.state.ratio import RatioState
from core.counting.progress import Progress
from core.reporting.summary import Summary, edits
from core.wording import meter


def home_view(
    threads: Sequence[Progress], commands: Commands, features: Collection[Feature]
) -> b.Block:
    blocks = []
    if Feature.LABELS in features:
        blocks.append(b.header("Your threads"))
        blocks += [block for progress in threads for block in _thread(progress)]
        if not threads:
            blocks.append(b.section(f"None yet. {HOW_TO_START}"))
        blocks.append(b.divider())
    blocks.append(b.header("What you can do"))
    blocks += [block for guide in guides(commands, features) for block in guide.blocks]
    return {"type": "home", "blocks": blocks}


def _thread(progress: Progress) -> list[b.Block]:
    covered = Summary(progress.tally).coverage
    where = b.link(progress.url, "Open the thread")
    buttons = [
        b.button("Show ratio", Action.SHOW_RATIO, RatioState(thread=place(progress.ref)).pack())
    ]
    is_unread = not progress.thread and not progress.problem
    if progress.waiting or is_unread:
        resume = OnThread(thread=place(progress.ref)).pack()
        buttons.insert(0, b.button("Resume", Action.RESUME_TRIAGE, resume, "primary"))
    if progress.thread:
        title = " ".join(progress.thread.parent.whole.split()) or "(no text)"
        bar = f"{meter(progress.counts.labelled, len(progress.replies), 10)} "
    else:
        title, bar = "Reading the thread…" if is_unread else "A thread that I cannot read now", ""
    return [
        b.rich(
            each | {"style": {"bold": True}} if each["type"] != "emoji" else each
            for each in b.message_runs(title, 120)
        ),
        b.small_print(f"{bar}{covered} labelled · {where}", *edits(progress.edited)),
        b.actions(*buttons),
    ]
