"""How far other raters agree with you."""

from collections.abc import Callable, Sequence

from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.state import place
from bot.views.state.labels import SharingState
from core.counting.agreement import ENOUGH_PAIRS, Agreement
from core.counting.progress import Progress
from core.wording import counted

_MOST_RATERS = 15
_MOST_DIFFERENCES = 45
_PER_SECTION = 15
_METHOD = (
    "Only replies that you both labelled count, leaving out skips and replies that you wrote. "
    "κ is 1 for full agreement and 0 for no more than chance would give."
)


def agreement_card(
    progress: Progress,
    results: Sequence[Agreement],
    sharing: bool,
    link_to: Callable[[str], str],
) -> b.Card:
    if results:
        headline = f"Your agreement with {counted(len(results), 'other rater')}"
        blocks = [b.header(headline)]
    else:
        headline = (
            "Nobody else has labelled the replies that you have."
            if progress.counts.counted
            else "Label some replies first. Agreement covers only those, so it cannot sway you."
        )
        blocks = [b.section(headline)]
    blocks += _sharing(progress, sharing)  # above the figures, whose height it changes
    listed = results[:_MOST_RATERS]
    room = _MOST_DIFFERENCES // max(sum(bool(result.differences) for result in listed), 1)
    for number, result in enumerate(listed, 1):
        blocks.append(b.section(_figures(result, number)))
        blocks += _differences(result, progress, link_to, room)
    if len(results) > len(listed):
        blocks.append(b.section(f"…and {len(results) - len(listed)} more, with fewer pairs."))
    return b.Card(headline, [*blocks, b.small_print(_METHOD)])


def _sharing(progress: Progress, sharing: bool) -> list[b.Block]:
    choice = SharingState(thread=place(progress.ref), share=not sharing).pack()
    label = "Stop sharing" if sharing else "Share my name and labels"
    privacy = (
        f"You are {'' if sharing else 'not '}sharing on this thread. Names, and the replies on "
        "which you differ, appear only between raters who both share."
    )
    return [b.actions(b.button(label, Action.SET_SHARING, choice)), b.small_print(privacy)]


def _figures(result: Agreement, number: int) -> str:
    name = f"<@{result.rater}>" if result.rater else f"Rater {number}"
    kappa = "κ is undefined" if result.kappa is None else f"κ = {result.kappa}"
    lines = [
        f"*{name}: {result.percent}% agreement · {kappa}*",
        f"The same label on {result.agreed:,} of "
        f"{counted(result.pairs, 'reply', 'replies')} that you both labelled.",
    ]
    if result.kappa is None:
        lines.append("You both gave every reply one label, which chance alone would also do.")
    if result.pairs < ENOUGH_PAIRS:
        lines.append(f"⚠️ With fewer than {ENOUGH_PAIRS} pairs, one label can move this a long way.")
    return "\n".join(lines)


def _differences(
    result: Agreement, progress: Progress, link_to: Callable[[str], str], room: int
) -> list[b.Block]:
    assert progress.thread
    lines = [
        f"{b.link(link_to(ts), f'Reply {progress.thread.positions[ts] + 1}')}: "
        f"you {mine}, they {theirs}"
        for ts, mine, theirs in result.differences[:room]
    ]
    if len(result.differences) > room:
        lines.append(f"…and {len(result.differences) - room:,} more")
    return [b.small_print(*lines[i : i + _PER_SECTION]) for i in range(0, len(lines), _PER_SECTION)]
