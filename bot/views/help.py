"""What each command does."""

from bot.features import Commands
from bot.views import blocks as b
from core import mood
from core.tone import result


def tone_help(commands: Commands) -> b.Card:
    return _help(
        commands.tone,
        "shows you, privately, how a text may read.",
        {
            "TEXT": "score a draft, with the reasons and plainer wordings",
            "": "open a dialog, to edit and check again",
            "LINK": "score a message that you received",
            "thread LINK": "see whether a conversation's tone is rising or easing",
            "--classic TEXT": "use the classic rules",
        },
        f"{result.LIMIT} Nothing is stored.",
    )


def mood_help(commands: Commands) -> b.Card:
    uses = {"TEXT": "say which of two short word lists the text has more entries from"}
    return _help(commands.mood, "counts plainly loaded words, privately.", uses, mood.LIMIT)


def ratio_help(commands: Commands) -> b.Card:
    return _help(
        commands.ratio,
        "counts the labels that you give to replies from their ⋮ menu.",
        {
            "": "the thread that you labelled last",
            "LINK": "your labels on that thread",
            "60 30 10": "typed counts: positive, neutral, negative",
            "agreement LINK": "how far other raters agree with you",
            "compare LINK LINK": "two threads that you labelled, side by side",
            "forget [LINK]": "delete your labels, on one thread or all",
        },
        "People label, and I only count. Nothing is public until you press Post summary.",
    )


def _help(command: str, does: str, uses: dict[str, str], limit: str) -> b.Card:
    lines = [f"`{f'{command} {words}'.strip()}`  {meaning}" for words, meaning in uses.items()]
    blocks = [b.section("\n".join([f"*{command}* {does}", *lines])), b.small_print(limit)]
    return b.Card(f"{command} {does}", blocks)
