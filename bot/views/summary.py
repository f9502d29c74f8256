"""Telling a rater what was posted, which is newer than the card that they pressed."""

from bot.views import blocks as b


def receipt(posted: b.Card, *, updated: bool) -> b.Card:
    said = (
        "Updated your summary in the thread." if updated else "Posted your summary in the thread."
    )
    again = "It has your labels as they are now. Pressing again updates it."
    quotation = ">" + posted.text.replace("\n", "\n>")
    return b.Card(
        f"{said} {posted.text}", [b.section(f"{said}\n{quotation}"), b.small_print(again)]
    )
