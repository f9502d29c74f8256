"""Why a text cannot be checked: it has no English prose by its writer."""

import re
from enum import StrEnum

from core.text.language import is_plainly_not_english
from core.text.markup import CODE
from core.text.protected import BARE_ADDRESS, protected

_LETTER = re.compile(r"[^\W\d_]")
_DOTTED = re.compile(r"\.\w")
_QUOTED_LINE = re.compile(r"^[ \t]*(?:>|&gt;)", re.MULTILINE)


class Unread(StrEnum):
    NOT_ENGLISH = "This does not look like English, and only English is read."
    QUOTED = "Quoted words are not read, and the writer added none of their own."
    CODE = "Code is not read, and there are no words beside it."
    LINK = "A link is not opened or read, and there are no words beside it."
    MENTION = "There are no words beside the mention."
    NO_WORDS = "There are no words to read."


def why_unread(markup: str, own_prose: str) -> Unread | None:
    """Why the text cannot be checked, or None if it can. `own_prose` is `prose(markup)`."""
    words = BARE_ADDRESS.sub("", own_prose) if _DOTTED.search(own_prose) else own_prose
    if _LETTER.search(words):
        return Unread.NOT_ENGLISH if is_plainly_not_english(words) else None
    kinds = {part.kind for part in protected(markup)}
    if _QUOTED_LINE.search(CODE.sub("", markup)):
        return Unread.QUOTED
    if "code" in kinds:
        return Unread.CODE
    if "link" in kinds:
        return Unread.LINK
    return Unread.MENTION if "mention" in kinds else Unread.NO_WORDS
