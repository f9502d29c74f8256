"""`tonecheck mood`."""

from collections.abc import Sequence

from bot.terminal.options import FileOptions
from bot.terminal.output import one_line, show, show_json, styled
from bot.terminal.sources import each_text, file_messages
from core.mood import LIMIT, Mood, MoodResult, read_mood
from core.wording import counted

_COLOURS = {Mood.POSITIVE: "green", Mood.NEUTRAL: "blue", Mood.NEGATIVE: "red"}


def mood(words: Sequence[str], files: FileOptions, as_json: bool) -> None:
    report = _show_record if as_json else _show_card
    if not files.file:
        each_text(words, files, "mood", lambda text: report(read_mood(text)))
        return
    for position, result in enumerate(map(read_mood, file_messages(words, files)), 1):
        if as_json:
            _show_record(result)
        else:
            print(_row(position, result))
    if not as_json:
        show("", styled(LIMIT, "dim"))


def _show_record(result: MoodResult) -> None:
    keys = ("text", "verdict", "positive", "negative", "cautions")
    show_json({key: getattr(result, key) for key in keys})


def _row(position: int, result: MoodResult) -> str:
    found = [f"+{entry}" for entry in result.positive] + [f"-{entry}" for entry in result.negative]
    if found and result.cautions:
        found.append(f"({counted(len(result.cautions), 'caution')})")
    return (
        f"{position:>5}  {result.verdict:<8}  {one_line(result.text)}  {' '.join(found)}".rstrip()
    )


def _show_card(result: MoodResult) -> None:
    sides = {"Positive": result.positive, "Negative": result.negative}
    show(
        styled(f"{result.verdict} {result.verdict.face}", f"bold {_COLOURS[result.verdict]}"),
        *(
            f"{side} words: {len(found)}  {', '.join(found)}".rstrip()
            for side, found in sides.items()
        ),
        *(styled(f"! {caution}", "yellow") for caution in result.cautions),
        *(f"  {', '.join(entries)}: “{sentence}”" for sentence, entries in result.quotes.items()),
        styled(LIMIT, "dim"),
    )
