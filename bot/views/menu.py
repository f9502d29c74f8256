"""The dialog behind a message's menu. It leads to labelling, so it never shows a score."""

from bot.slack.ids import DRAFT_NAME, Action, Dialog
from bot.views import blocks as b
from bot.views.state import OnThread
from bot.views.state.draft import MAX_METADATA, MenuState

_PREVIEW = 300
_ENTRIES = {
    Action.MENU_CHECK_TONE: ("Check this message's tone", "How it may read, for your eyes only."),
    Action.MENU_LABEL_THREAD: ("Label the whole thread", "Go through its replies one by one."),
    Action.MENU_LABEL_SAMPLE: ("Label a random sample", "For a long thread: stop when you like."),
    Action.MENU_RATIO: ("See the ratio", "Your labels on this thread, counted."),
}
_TOO_LONG = (
    f"This message is too long to check from here: a dialog carries {MAX_METADATA:,} characters, "
    "and I store none. Where I am in its channel, I can check it by its link."
)
_OR_PASTE = f" Or paste a part into the shortcut {DRAFT_NAME}."


def message_menu(
    markup: str, thread: OnThread, entries: list[Action], notes: list[str], *, can_paste: bool
) -> b.Block:
    """Draw the menu. `notes` explain any entries that are missing."""
    carried = MenuState(markup=markup).pack() if Action.MENU_CHECK_TONE in entries else ""
    if len(carried) > MAX_METADATA:
        entries = [each for each in entries if each is not Action.MENU_CHECK_TONE]
        carried, notes = "", [_TOO_LONG + (_OR_PASTE if can_paste else ""), *notes]
    blocks = [b.rich(b.message_runs(markup, _PREVIEW), "quote")] if markup else []
    for action in entries:
        name, does = _ENTRIES[action]
        blocks += [b.actions(b.button(name, action, thread.pack())), b.small_print(does)]
    blocks += map(b.small_print, notes)
    return b.modal(Dialog.MENU, "tonecheck", blocks, carried)


def in_own_dialog(card: b.Card) -> b.Block:
    return b.modal(Dialog.CARD, "Tone check", card.blocks)
