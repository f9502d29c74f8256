"""`tonecheck check`. Its entry points return the highest score, for `--fail-above`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rich.text import Text

from bot.settings import RuleSettings
from bot.terminal.options import FileOptions
from bot.terminal.output import inert, one_line, show, show_json, styled
from bot.terminal.progress import with_progress
from bot.terminal.sources import each_text, file_messages, refuse_file_options
from core.text.markup import Span, marked, shown
from core.tone.conversation import chart, trend_of
from core.tone.engine import Pack
from core.tone.result import LIMIT, MAX_SCORE, Signal, ToneResult, Verdict
from core.wording import counted, meter

_COLOURS = dict(zip(Verdict, ("green", "yellow", "dark_orange", "red"), strict=True))


def check(words: Sequence[str], files: FileOptions, rules: str | None, as_json: bool) -> int:
    pack = RuleSettings.read().load_rules(rules)
    if files.file:
        return _check_file(pack, words, files, as_json)
    scores = [0]

    def answer(text: str) -> None:
        result = pack.check(text)
        scores.append(result.score)
        if as_json:
            show_json(_record(result))
        else:
            _show_card(result)

    each_text(words, files, "check", answer)
    return max(scores)


def check_conversation(
    words: Sequence[str], files: FileOptions, rules: str | None, as_json: bool
) -> int:
    pack = RuleSettings.read().load_rules(rules)
    are_arguments = words and not files.file
    if are_arguments:
        refuse_file_options(files)
    messages = words if are_arguments else file_messages(words, files)
    results = list(with_progress(pack.check_many(messages)))
    scores = [None if result.cannot_tell else result.score for result in results]
    trend = trend_of(scores)
    for position, result in enumerate(results, 1):
        if as_json:
            where = {
                "position": position,
                "trend": trend.direction,
                "trend_from": trend.from_message,
            }
            show_json(_record(result) | where)
        else:
            print(_row(position, result))
    if not as_json:
        bars, caption = chart(scores, width=60)
        unread = scores.count(None)
        summary = f"{trend}." if unread < len(scores) else "Cannot tell the tone."
        show("", bars, styled(caption, "dim"), styled(summary, "bold"))
        if unread:
            show(f"The trend leaves out {counted(unread, 'message')} that could not be read.")
        show(styled(results[0].checked_with, "dim"))
    return max(result.score for result in results)


def _check_file(pack: Pack, words: Sequence[str], files: FileOptions, as_json: bool) -> int:
    highest = 0
    verdicts: Counter[str] = Counter()
    results = with_progress(pack.check_many(file_messages(words, files)))
    for position, result in enumerate(results, 1):
        highest = max(highest, result.score)
        verdicts[_verdict(result)] += 1
        if as_json:
            show_json(_record(result))
        else:
            print(_row(position, result))
    if not as_json:
        tally = ", ".join(
            f"{verdicts[name]:,} {name}" for name in dict.fromkeys([*Verdict, *verdicts])
        )
        show("", f"{counted(verdicts.total(), 'message')}: {tally}.")
        show(styled(result.checked_with, "dim"))
    return highest


def _record(result: ToneResult) -> dict[str, Any]:
    return {
        "text": result.text,
        "rules": result.rules,
        "score": result.score,
        "verdict": result.verdict,
        "polarity": round(result.polarity, 2),
        "subjectivity": round(result.subjectivity, 2),
        "signals": list(map(_signal_record, result.signals)),
        "notice": result.notice,
        "read": result.read,
        "unread_spans": result.unread_spans,
        "checked_with": result.checked_with,
    }


def _signal_record(signal: Signal) -> dict[str, Any]:
    keys = ["id", "name", "weight", "matched", "why", "instead", "spans"]
    keys += [] if signal.confidence is None else ["kind", "confidence"]
    fixes = [{"span": fix.span, "replacement": fix.replacement} for fix in signal.fixes]
    example = signal.example._asdict() if signal.example else None
    return {key: getattr(signal, key) for key in keys} | {"fixes": fixes, "example": example}


def _verdict(result: ToneResult) -> str:
    return "Cannot tell" if result.cannot_tell else result.verdict


def _row(position: int, result: ToneResult) -> str:
    fired = f"  [{', '.join(signal.id for signal in result.signals)}]" if result.signals else ""
    text = f"{one_line(result.text)}{inert(fired)}"
    return f"{position:>5}  {result.score:>3}  {_verdict(result):<21}  {text}"


def _show_card(result: ToneResult) -> None:
    colour = "default" if result.cannot_tell else _COLOURS[result.verdict]
    pieces = marked(result.text, result.spans)
    lines: list[str | Text] = [styled(result.headline, f"bold {colour}")]
    if not result.cannot_tell:
        lines.append(styled(meter(result.score, MAX_SCORE), colour))
    if result.note:
        is_all_read = result.read and not result.unread_spans
        lines.append(styled(result.note, "" if is_all_read else "yellow"))
    if result.read and result.unread_spans:
        lines += (f"Not read: {quote}" for quote in _quotes(result, result.unread_spans))
    draft = Text().join(styled(text, "reverse" if is_marked else "") for text, is_marked in pieces)
    lines += ["", draft, ""]
    for signal in result.signals:
        lines += [*_advice(signal, result), ""]
    if result.mended is not None:
        lines += [
            styled("With every fix (the rest still needs a reread):", "bold"),
            shown(result.mended),
            "",
        ]
    show(*lines, styled(f"{result.sentiment} · {result.checked_with}\n{LIMIT}", "dim"))


def _quotes(result: ToneResult, spans: Iterable[Span]) -> list[str]:
    return list(dict.fromkeys(f"“{one_line(span.of(result.text))}”" for span in spans))


def _advice(signal: Signal, result: ToneResult) -> Iterator[str | Text]:
    first, *others = _quotes(result, signal.spans)
    yield Text.assemble(styled(f"+{signal.weight:<3}{signal.name}", "bold"), f"  {first}")
    yield from (f"    Also: {quote}" for quote in others)
    yield f"    {signal.why}"
    yield f"    Instead: {signal.instead}"
    yield from (f"    Fix: {label}" for label in dict.fromkeys(fix.label for fix in signal.fixes))
    if example := signal.example_line:
        yield f"    {example}"
