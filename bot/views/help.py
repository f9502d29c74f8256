"""What each command does."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches

from bot.features import Commands, Feature
from bot.slack.ids import DRAFT_NAME, MENU_NAME
from bot.views import blocks as b
from core import mood
from core.tone import result
from core.wording import quoted

HOW_TO_START = f"Open a message's ⋮ menu, choose *{MENU_NAME}*, and then *Label the whole thread*."


def guides(commands: Commands, features: Collection[Feature]) -> Iterator[b.Card]:
    """Yield the help for each command that is on."""
    if Feature.DRAFTS in features or Feature.RECEIVED in features:
        yield tone_help(commands, features)
    if Feature.MOOD in features:
        yield mood_help(commands)
    if Feature.LABELS in features:
        yield ratio_help(commands)


def tone_help(commands: Commands, features: Collection[Feature]) -> b.Card:
    uses, shortcuts = {}, []
    if Feature.DRAFTS in features:
        uses["TEXT"] = "score a draft, with the reasons and fixes"
        uses[""] = "open a dialog, to fix a draft and check it again"
        shortcuts.append(f"In a thread's reply box, use the shortcut *{DRAFT_NAME}*.")
    if Feature.RECEIVED in features:
        uses["LINK"] = "score a message that you received"
        uses["thread LINK"] = "see whether a conversation's tone is rising or easing"
        shortcuts.append(f"On any message, choose *{MENU_NAME}* from its ⋮ menu.")
    uses["--classic …"] = "use the classic rules"
    limit = f"{' '.join(shortcuts)}\n{result.LIMIT} Nothing is stored."
    return _help(commands.tone, "shows you, privately, how a text may read.", uses, limit)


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
            "report [LINK…]": "your threads of the last 90 days, or those, ready for a slide",
            "report MONTH": "your threads posted in a month: 2026-11, November or last month",
            "compare LINK LINK": "two threads that you labelled, side by side",
            "forget [LINK]": "delete your labels, on one thread or all",
        },
        "People label, and I only count. Nothing is public until you press Post summary.",
    )


def unknown_subcommand(word: str, commands: Commands) -> b.Card:
    close = get_close_matches(word.lower(), ["agreement", "report", "compare", "forget", "help"], 1)
    guess = f" Did you mean {commands.ratio} {close[0]}?" if close else ""
    return b.notice(
        f"{quoted(word)} is not a subcommand or a count.{guess} "
        f"{commands.ratio} help lists what you can type."
    )


def _help(command: str, does: str, uses: dict[str, str], limit: str) -> b.Card:
    lines = [f"`{f'{command} {words}'.strip()}`  {meaning}" for words, meaning in uses.items()]
    blocks = [b.section("\n".join([f"*{command}* {does}", *lines])), b.small_print(limit)]
    return b.Card(f"{command} {does}", blocks)
