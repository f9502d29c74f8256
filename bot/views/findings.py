"""A tone result as blocks: what the card and the draft dialog both show."""

from collections.abc import Callable, Iterator

from bot.views import blocks as b
from core.text.markup import escaped, shown, stretches
from core.text.rich_text import to_rich_text
from core.tone.result import LIMIT, MAX_SCORE, Signal, ToneResult, Verdict
from core.wording import clipped, meter, quoted

_DOTS = dict(zip(Verdict, "🟢🟡🟠🔴", strict=True))
_DRAFT_ROOM = 2_400
_ADVICE_ROOM = 4_500
_AROUND_A_MARK = 80
_MOST_MARKS = 60
_EXPLAINED = 10


def headline(result: ToneResult, last_score: int | None, **more: b.Block) -> list[b.Block]:
    """A text that was not read gets no bar, which would pass for a score."""
    dot = "⚪" if result.cannot_tell else _DOTS[result.verdict]
    lines = [] if result.cannot_tell else [meter(result.score, MAX_SCORE)]
    if lines and last_score is not None:
        lines.append(f"Before: {last_score} → now: *{result.score}*")
    if result.note:
        lines.append(result.note)
    return [b.header(f"{dot} {result.headline}"), b.section("\n".join(lines), **more)]


def marked_text(result: ToneResult) -> b.Block:
    return b.rich(_marked_runs(result), "quote")


def signals(
    result: ToneResult, remedies: Callable[[Signal], list[b.Block]] = lambda _: []
) -> list[b.Block]:
    """The heaviest with their advice and `remedies`, and then the rest in a line."""
    blocks, rest, room = [], [], _ADVICE_ROOM
    for i, signal in enumerate(result.signals):
        if i < _EXPLAINED and room > 0:
            runs = _explained(signal)
            blocks += [b.rich(runs), *remedies(signal)]
            room -= sum(len(run["text"]) for run in runs)
        else:
            rest.append(f"+{signal.weight} {quoted(shown(signal.matched), 30)}")
    if rest:
        blocks.append(b.rich([b.run("Also: ", "bold"), b.run(clipped(", ".join(rest), 800))]))
    return blocks


def footer(result: ToneResult) -> b.Block:
    return b.small_print(f"{result.sentiment} · {checked_with(result)}", LIMIT)


def checked_with(result: ToneResult) -> str:
    return escaped(result.checked_with[-100:])


def to_copy(markup: str, title: str = "Ready to copy") -> list[b.Block]:
    return [b.section(f"*{title}*"), to_rich_text(markup)]


def _explained(signal: Signal) -> list[b.Block]:
    runs = [
        b.run(f"+{signal.weight} {clipped(signal.name, 80)}", "bold"),
        b.run(f"  {quoted(shown(signal.matched), 120)}\n{clipped(signal.why, 240)}\n"),
        b.run(f"Instead: {clipped(signal.instead, 240)}", "italic"),
    ]
    if signal.fair and not signal.fixes:
        runs.append(b.run(f"\nFor example: {quoted(signal.fair, 200)}"))
    return runs


def _marked_runs(result: ToneResult) -> Iterator[b.Block]:
    """In a long text, the stretches between marks are shortened first."""
    parts = list(stretches(result.text, result.spans))
    is_long = len(parts) > 1 and len(shown(result.text)) > _DRAFT_ROOM
    room = _DRAFT_ROOM
    for i, (markup, is_marked) in enumerate(parts):
        if room <= 0 or i == 2 * _MOST_MARKS:
            yield b.run(" …")
            return
        text = shown(markup)
        if is_long and len(text) > 3 * _AROUND_A_MARK:
            text = f"{text[:_AROUND_A_MARK]} … {text[-_AROUND_A_MARK:]}"
            runs = [b.run(text)]
        else:
            runs = b.message_runs(markup, room)
        for run in runs:
            yield b.run(run["text"], "bold", "code") if is_marked and "text" in run else run
        room -= len(text)
