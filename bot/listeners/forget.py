"""Deleting data: a person's own labels on request, and a workspace's on uninstall."""

import logging

from bot.dispatch.request import Request, Services
from bot.dispatch.router import Router, after_ack
from bot.services.reports import linked_threads
from bot.slack.ids import Action, Event
from bot.views import blocks as b
from bot.views.forget import confirmation, forgotten
from bot.views.state import OnThread


def register(app: Router) -> None:
    app.action(Action.CONFIRM_FORGET, after_ack(forget))
    app.action(Action.CANCEL_FORGET, after_ack(cancel))
    app.event(Event.UNINSTALLED, forget_workspace)
    app.event(Event.TOKENS_REVOKED, forget_workspace)


async def ask_to_forget(request: Request, bot: Services, link: str) -> b.Card:
    thread = None
    if link.strip():
        [linked] = linked_threads(request, link, 1, f"{bot.commands.ratio} forget LINK")
        thread = await bot.store.thread_of(linked, request.user)
    return confirmation(
        await bot.store.count_labels(request.workspace, request.user, thread), thread
    )


async def forget(request: Request, bot: Services) -> None:
    state = OnThread.unpack(request.action["value"])
    thread = state.ref(request.workspace) if state.thread else None
    labels = await bot.store.forget(workspace=request.workspace, rater=request.user, thread=thread)
    await request.replace(forgotten(labels))


async def cancel(request: Request, bot: Services) -> None:
    await request.replace(b.notice("Nothing was deleted."))


async def forget_workspace(request: Request, bot: Services) -> None:
    """Before the ack, so that Slack sends the event again if this fails."""
    event = request.body["event"]
    if event["type"] == Event.UNINSTALLED or event.get("tokens", {}).get("bot"):
        labels = await bot.store.forget(workspace=request.workspace)
        request.log(logging.WARNING, f"deleted labels={labels}")
