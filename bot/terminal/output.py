"""Writing to a terminal, where people's text must not be able to move the cursor."""

import json
import re
import sys
from decimal import Decimal
from typing import Any

from rich.console import Console
from rich.text import Text

from core.text.markup import shown
from core.wording import clipped

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def _as_number(value: object) -> float:
    if not isinstance(value, Decimal):
        raise TypeError(f"{type(value).__name__} has no JSON form")
    return float(value)


_JSON = json.JSONEncoder(default=_as_number)


def inert(text: str) -> str:
    """Replace the control characters that a terminal would act on."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(markup: str, limit: int = 70) -> str:
    return inert(clipped(" ".join(shown(markup).split()), limit))


def styled(text: str, style: str = "") -> Text:
    return Text(inert(text), style)


def console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def show(*lines: str | Text) -> None:
    texts = (line if isinstance(line, Text) else styled(line) for line in lines)
    console().print(Text("\n").join(texts), soft_wrap=True)


def show_json(record: dict[str, Any]) -> None:
    print(_JSON.encode(record))


def complain(message: str) -> None:
    """Print an error or a note to standard error."""
    print(inert(message), file=sys.stderr)
