"""Converts between Slack's rich text, which a person edits, and its markup, which the rules read.

A round trip keeps the words, the mentions and every style but underlining. A typed character that
markup would give a meaning, such as the `*` in `*args`, is written as a character reference.
"""

from core.text.rich_text.parsing import to_rich_text, with_backticks_as_text
from core.text.rich_text.syntax import CARRIED_SCHEME
from core.text.rich_text.writing import is_underlined, to_markup

__all__ = [
    "CARRIED_SCHEME",
    "as_edited",
    "is_underlined",
    "to_markup",
    "to_rich_text",
    "with_backticks_as_text",
]


def as_edited(markup: str) -> str:
    """Normalises markup to what an input would give back, so that positions in the two agree."""
    return to_markup(to_rich_text(markup))
