"""Finding words in quotation marks, as English and other languages set them."""

import re

# Each opening mark, with the marks that may close it.
_CLOSERS = {
    "“": '”"',
    "„": '“”"',
    "‚": "‘'",
    "«": "»",
    "»": "«",
    "‹": "›",
    "›": "‹",
    "「": "」",
    "『": "』",
    "〝": "〞〟",
    "＂": "＂",
}
_PAIRED = "|".join(
    f"{opener}[^{opener}{closers}\\n]+[{closers}]" for opener, closers in _CLOSERS.items()
)
OPENERS = "".join(_CLOSERS) + '"”‘'

# Straight after a word or a figure, a mark is an apostrophe or means inches.
QUOTATION = re.compile(
    rf"""(?=[{OPENERS}']) (?: {_PAIRED} | (?<!\w)"[^"”\n]+["”] | (?<!\w)”(?=\w)[^”\n]+”
    | (?<![\w'])['‘](?=\u2005*\w)(?:[^'‘\n]|(?<=\w)'(?=\w)){{1,200}}+'(?!\w) )""",
    re.VERBOSE,
)
