"""Telling a rater what was posted, which is newer than the card that they pressed."""

from bot.views import blocks as b


def receipt(posted: b.Card, *, updated: bool) -> b.Card:
    said = f"{'Updated' if updated else 'Posted'} your summary in the thread."
    again = "Pressing again updates it. It has your labels as they are now:"
    return b.Card(
        f"{said} {posted.text}", [b.section(f"{said} {again}"), b.small_print(posted.text)]
    )
