"""The word-list card."""

from bot.views import blocks as b
from core.mood import LIMIT, Mood, MoodResult

_COLOURS = {Mood.POSITIVE: "🟢", Mood.NEUTRAL: "🔵", Mood.NEGATIVE: "🔴"}


def mood_card(result: MoodResult) -> b.Card:
    sides = {"Positive": result.positive, "Negative": result.negative}
    totals = [f"*{side} words: {len(found)}*\n{', '.join(found)}" for side, found in sides.items()]
    blocks = [
        b.header(f"{_COLOURS[result.verdict]} {result.verdict} {result.verdict.face}"),
        b.fields(*totals),
    ]
    if result.cautions:
        blocks.append(b.rich([b.run("\n".join(f"⚠️ {each}" for each in result.cautions))]))
    if result.quotes:
        quotes = (
            f"{', '.join(entries)}: “{sentence}”" for sentence, entries in result.quotes.items()
        )
        blocks.append(b.rich([b.run("\n".join(quotes))], "quote"))
    blocks.append(b.small_print(LIMIT))
    tally = f"{len(result.positive)} positive, {len(result.negative)} negative"
    return b.Card(f"Word-list verdict: {result.verdict} ({tally})", blocks)


def link_hint(command: str) -> b.Card:
    return b.notice(
        f"{command} counts the words that you give it, and opens no link. "
        f"Paste the message's text instead: {command} TEXT."
    )
