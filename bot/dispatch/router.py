"""Joining listeners to Bolt, with one place for acks, errors and log lines.

A listener does only what must come before the ack, such as committing a label, and hands the
rest to `Request.after_ack`. A card that it returns reaches the person privately.
"""

import logging
from collections.abc import Callable, Coroutine
from typing import Any, TypeAlias

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltContext

from bot.dispatch.request import Request, Services
from bot.slack.ids import Action, Dialog, Event, Shortcut
from bot.views import blocks as b

Listener: TypeAlias = Callable[[Request, Services], Coroutine[Any, Any, b.Card | None]]
DialogListener: TypeAlias = Callable[[Request, Services], Coroutine[Any, Any, b.Block]]


def after_ack(listener: Listener) -> Listener:
    """For a listener that has nothing to do before the ack."""

    async def defer(request: Request, bot: Services) -> None:
        request.after_ack(listener(request, bot))

    return defer


class Router:
    def __init__(self, app: AsyncApp, bot: Services) -> None:
        self.commands = bot.commands
        self._app = app
        self._bot = bot

    def command(self, name: str, listener: Listener) -> None:
        self._app.command(name)(self._wrap(name, listener))

    def shortcut(self, name: Shortcut, listener: Listener) -> None:
        self._app.message_shortcut(name)(self._wrap(name, listener))

    def action(self, name: Action, listener: Listener) -> None:
        self._app.action(name)(self._wrap(name, listener))

    def event(self, name: Event, listener: Listener) -> None:
        self._app.event(name)(self._wrap(name, listener))

    def submission(self, name: Dialog, listener: DialogListener) -> None:
        """The view that the listener returns replaces the dialog, in the ack itself."""

        async def run(ack: AsyncAck, body: dict[str, Any], context: AsyncBoltContext) -> None:
            request = Request(name, body, context, self._bot)
            try:
                view = await listener(request, self._bot)
            except Exception as error:
                view = b.with_notice(body["view"], request.failure(error))
            await ack(response_action="update", view=view)
            request.log(logging.INFO, "acked")

        self._app.view(name)(run)

    def _wrap(self, name: str, listener: Listener) -> Callable[..., Coroutine[Any, Any, None]]:
        async def run(ack: AsyncAck, body: dict[str, Any], context: AsyncBoltContext) -> None:
            request = Request(name, body, context, self._bot)
            try:
                card = await listener(request, self._bot)
            except Exception as error:
                card = request.failure(error)
                if "event" in body:
                    raise  # unacked, an event is sent again
            if card and "command" in body:
                await ack({"response_type": "ephemeral", **card._asdict()})
            else:
                await ack()
                if card:
                    request.after_ack(request.tell(card))
            request.log(logging.INFO, "acked")

        return run
