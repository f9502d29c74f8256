"""Asking before labels are deleted."""

from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.state import OnThread, place
from core.threads import ThreadRef
from core.wording import counted


def confirmation(labels: int, thread: ThreadRef | None) -> b.Card:
    scope = "on that thread" if thread else "in this workspace"
    question = f"Delete your {counted(labels, 'label')} {scope}? This cannot be undone."
    if not labels:
        question = f"You have no labels {scope}. Delete any choices to share that remain?"
    state = OnThread(thread=place(thread) if thread else None)
    return b.notice(
        question,
        b.button("Delete", Action.CONFIRM_FORGET, state.pack(), "danger"),
        b.button("Cancel", Action.CANCEL_FORGET),
    )


def forgotten(labels: int) -> b.Card:
    return b.notice(
        f"Deleted {counted(labels, 'label')}. Summaries that you posted stay in their threads."
    )
