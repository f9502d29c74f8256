"""Small pieces of English that every screen shares."""

from collections.abc import Iterable
from datetime import UTC, datetime


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *most, last = items
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def quoted(text: str, limit: int = 60) -> str:
    return f"“{clipped(' '.join(text.split()), limit)}”"


def utc_time(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def meter(part: int, whole: int, cells: int = 20) -> str:
    """Draw a progress bar. Rounding never makes it look empty or full when it is not."""
    if part <= 0:
        filled = 0
    elif part >= whole:
        filled = cells
    else:
        filled = min(max(round(cells * part / whole), 1), cells - 1)
    return "█" * filled + "░" * (cells - filled)
