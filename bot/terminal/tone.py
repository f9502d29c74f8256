"""`tonecheck check`. Each entry point returns the highest score that it saw."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.text import Text

from bot.settings import RuleSettings
from bot.terminal.output import inert, one_line, show, show_json, styled
from bot.terminal.sources import each_text, file_messages
from core.text.markup import marked
from core.tone.conversation import chart, trend_of
from core.tone.engine import Pack
from core.tone.result import LIMIT, MAX_SCORE, ToneResult, Verdict
from core.wording import counted, meter

_COLOURS = dict(zip(Verdict, ("green", "yellow", "dark_orange", "red"), strict=True))


def check(words: Sequence[str], file: Path | None, rules: str | None, as_json: bool) -> int:
    pack = RuleSettings.read().load_rules(rules)
    if file:
        return _check_file(pack, words, file, as_json)
    scores = [0]

    def answer(text: str) -> None:
        result = pack.check(text)
        scores.append(result.score)
        if as_json:
            show_json(_record(result))
        else:
            _show_card(result)

    each_text(words, "check", answer)
    return max(scores)


def check_conversation(
    words: Sequence[str], file: Path | None, rules: str | None, as_json: bool
) -> int:
    pack = RuleSettings.read().load_rules(rules)
    results = list(pack.check_many(words if words and not file else file_messages(words, file)))
    scores = [result.score for result in results]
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
        show("", bars, styled(caption, "dim"), styled(f"{trend}.", "bold"))
    return max(scores)


def _check_file(pack: Pack, words: Sequence[str], file: Path, as_json: bool) -> int:
    highest = 0
    verdicts: Counter[Verdict] = Counter()
    for position, result in enumerate(pack.check_many(file_messages(words, file)), 1):
        highest = max(highest, result.score)
        verdicts[result.verdict] += 1
        if as_json:
            show_json(_record(result))
        else:
            print(_row(position, result))
    if not as_json:
        tally = ", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in Verdict)
        show("", f"{counted(verdicts.total(), 'message')}: {tally}.")
    return highest


def _record(result: ToneResult) -> dict[str, Any]:
    return {
        "text": result.text,
        "rules": result.rules,
        "score": result.score,
        "verdict": result.verdict,
        "polarity": round(result.polarity, 2),
        "subjectivity": round(result.subjectivity, 2),
        "signals": [vars(signal) for signal in result.signals],
        "notice": result.notice,
    }


def _row(position: int, result: ToneResult) -> str:
    verdict = "Not English" if result.cannot_tell else result.verdict
    fired = f"  [{', '.join(signal.id for signal in result.signals)}]" if result.signals else ""
    return f"{position:>5}  {result.score:>3}  {verdict:<21}  {one_line(result.text)}{inert(fired)}"


def _show_card(result: ToneResult) -> None:
    colour = _COLOURS[result.verdict]
    pieces = marked(result.text, result.spans)
    lines: list[str | Text] = [
        styled(result.headline, f"bold {colour}"),
        styled(meter(result.score, MAX_SCORE), colour),
        "",
        Text().join(styled(text, "reverse" if is_marked else "") for text, is_marked in pieces),
        "",
    ]
    for signal in result.signals:
        title = styled(f"+{signal.weight:<3}{signal.name}", "bold")
        lines += [
            Text.assemble(title, f"  “{one_line(signal.matched)}”"),
            f"    {signal.why}",
            f"    Instead: {signal.instead}",
            "",
        ]
    if result.notice:
        lines.append(styled(result.notice, "yellow"))
    show(*lines, styled(f"{result.sentiment} · {result.rules} rules\n{LIMIT}", "dim"))
