"""The syntax that writing and parsing markup must agree on."""

import re
from typing import Any

Json = dict[str, Any]

MARKERS = {"bold": "*", "italic": "_", "strike": "~"}
LETTER = r"[^\W_]"
LINE_START = re.compile(
    r"^(?P<quote>&gt; )?(?P<item>(?P<indent>(?: {4}){0,8})(?:•|(?P<number>[1-9]\d?)\.) )?",
    re.MULTILINE,
)

# A marker counts only at the edge of a word, so inside one a word joiner stands beside it.
JOINER = "&#8288;"

# Slack leaves pasted backticks as text. What they enclose is code all the same, so it is written
# as code that starts with a word joiner, which tells `to_rich_text` to draw it as it was typed.
BACKTICK = "&#96;"

# An element that has no markup, such as a canvas, is written as a link whose address encodes it.
CARRIED_SCHEME = "slack-element:"
