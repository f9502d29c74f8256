"""The blocks of a tone result that the cards and the draft dialog share."""

from collections.abc import Callable, Iterable, Iterator

from bot.views import blocks as b
from bot.views.state.draft import ChangedBy
from core.text.markup import Span, escaped, shown, stretches
from core.text.rich_text import to_rich_text
from core.tone.result import LIMIT, MAX_SCORE, REREAD_REWRITE, Signal, ToneResult, Verdict
from core.wording import clipped, meter, quoted

TO_COPY = "Text to copy"

_REREAD_FIXED = (
    "The marked wording is gone. The rest needs a reread: "
    "it may still be sharp in ways that the check misses."
)
_REREAD_PARTLY_FIXED = (
    "The wording that was fixed is gone. The rest needs a reread, starting with the marks below."
)
_DOTS = dict(zip(Verdict, "🟢🟡🟠🔴", strict=True))
_DRAFT_ROOM = 2_400
_ADVICE_ROOM = 4_000
_AROUND_A_MARK = 80
_MOST_MARKS = 60
_EXPLAINED = 10
_MOST_QUOTED = 5


def title(result: ToneResult, changed_by: ChangedBy | None) -> str:
    """The verdict, except that a text which the app has changed is never called Clean."""
    is_clean = not (result.score or result.cannot_tell)
    return "Reread before you send" if changed_by and is_clean else result.headline


def headline(
    result: ToneResult,
    last_score: int | None = None,
    changed_by: ChangedBy | None = None,
    **more: b.Block,
) -> list[b.Block]:
    """The verdict, its bar and its caveats, with no light or bar where 0 would mislead."""
    has_verdict = bool(result.score) or not (result.cannot_tell or changed_by)
    lines = [meter(result.score, MAX_SCORE)] if has_verdict else []
    if last_score is not None and not result.cannot_tell:
        lines.append(f"Before: {last_score} → now: *{result.score}*")
    if changed_by == "rewriter":
        lines.append(REREAD_REWRITE)
    elif changed_by:
        lines.append(_REREAD_PARTLY_FIXED if result.score else _REREAD_FIXED)
    if result.note and (has_verdict or result.cannot_tell):
        lines.append(result.note)
    dot = _DOTS[result.verdict] if has_verdict else "⚪"
    header = b.header(f"{dot} {title(result, changed_by)}")
    return [header, b.section("\n".join(lines), **more), *_unread_sentences(result)]


def marked_text(result: ToneResult) -> b.Block:
    return b.rich(_marked_runs(result), "quote")


def signals(
    result: ToneResult, remedies: Callable[[Signal], list[b.Block]] = lambda _: []
) -> list[b.Block]:
    """The heaviest signals with their advice and `remedies`, and then the others in one line."""
    blocks, rest, room = [], [], _ADVICE_ROOM
    for i, signal in enumerate(result.signals):
        if i < _EXPLAINED and room > 0:
            runs = _explained(signal, result)
            blocks += [b.rich(runs), *remedies(signal)]
            room -= sum(len(run["text"]) for run in runs)
        else:
            rest.append(f"+{signal.weight} {quoted(shown(signal.matched), 30)}")
    if rest:
        blocks.append(b.rich([b.run("Also: ", "bold"), b.run(clipped(", ".join(rest), 800))]))
    return blocks


def still_marked(result: ToneResult) -> list[b.Block]:
    """The signals that remain in a rewrite, without their advice."""
    lines = (
        f"\n+{signal.weight} {clipped(signal.name, 80)}  {_quotes(result, signal.spans)}"
        for signal in result.signals[:_EXPLAINED]
    )
    marks = "".join(lines)
    return [b.rich([b.run("Still marked:", "bold"), b.run(marks)])] if marks else []


def where_rewrite_sends(host: str) -> str:
    return f"Only if you press it, Rewrite sends your text to {host}."


def footer(result: ToneResult) -> b.Block:
    return b.small_print(f"{result.sentiment} · {checked_with(result)}", LIMIT)


def checked_with(result: ToneResult) -> str:
    return escaped(result.checked_with[-100:])


def to_copy(markup: str, title: str = TO_COPY) -> list[b.Block]:
    return [b.section(f"*{title}*"), to_rich_text(markup)]


def _unread_sentences(result: ToneResult) -> list[b.Block]:
    """Names the sentences that were skipped, unless the whole text was."""
    if not (result.read and result.unread_spans):
        return []
    return [b.rich([b.run("Not read: ", "bold"), b.run(_quotes(result, result.unread_spans))])]


def _quotes(result: ToneResult, spans: Iterable[Span]) -> str:
    distinct = list(dict.fromkeys(span.of(result.text) for span in spans))
    quotes = " ".join(quoted(shown(each), 120) for each in distinct[:_MOST_QUOTED])
    return quotes + (f" and {more:,} more" if (more := len(distinct[_MOST_QUOTED:])) else "")


def _explained(signal: Signal, result: ToneResult) -> list[b.Block]:
    runs = [
        b.run(f"+{signal.weight} {clipped(signal.name, 80)}", "bold"),
        b.run(f"  {_quotes(result, signal.spans)}\n{clipped(signal.why, 240)}\n"),
        b.run(f"Instead: {clipped(signal.instead, 240)}", "italic"),
    ]
    if example := signal.example_line:
        runs.append(b.run(f"\n{example}"))
    return runs


def _marked_runs(result: ToneResult) -> Iterator[b.Block]:
    """The text with its marks. A long one is shortened between the marks first."""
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
