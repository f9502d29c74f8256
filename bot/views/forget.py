"""Asking before labels are deleted."""

from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.state import place
from bot.views.state.labels import ForgetState
from core.threads import ThreadRef
from core.wording import counted


def confirmation(
    labels: int, version: int, thread: ThreadRef | None, *, again: bool = False
) -> b.Card:
    scope = "on that thread" if thread else "in this workspace"
    question = (
        f"Delete your {counted(labels, 'label')} {scope}, with any reasons? This cannot be undone."
    )
    if not labels:
        question = f"You have no labels {scope}. Delete any choices to share or sample that remain?"
    if again:
        question = f"You have labelled since I asked, so I deleted nothing. {question}"
    state = ForgetState(thread=place(thread) if thread else None, labels=labels, version=version)
    return b.notice(
        question,
        b.button("Delete", Action.CONFIRM_FORGET, state.pack(), "danger"),
        b.button("Cancel", Action.CANCEL_FORGET),
    )


def forgotten(labels: int) -> b.Card:
    return b.notice(
        f"Deleted {counted(labels, 'label')}. Summaries that you posted stay in their threads."
    )
