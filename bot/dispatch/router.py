"""Registering listeners with Bolt.

A listener does only what must come before the ack, such as committing a label, and hands the
rest to `Responder.after_ack`. A card that it returns reaches the person privately.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltContext

from bot.dispatch.exchange import DialogListener, Exchange, Listener
from bot.dispatch.outcome import Outcome
from bot.dispatch.request import Json, Request
from bot.dispatch.responder import Responder
from bot.features import Commands, Feature
from bot.services import Services
from bot.slack.ids import Action, Dialog, Event, Shortcut
from bot.slack.workspace import Install
from bot.views import blocks as b

L = TypeVar("L", Listener, DialogListener)


def deferred(listener: Listener) -> Listener:
    """Wrap a listener so that all of it runs after the ack."""

    async def defer(request: Request, responder: Responder, services: Services) -> None:
        responder.after_ack(listener(request, responder, services))

    return defer


@dataclass(frozen=True)
class Router:
    """Registers listeners. `observe` is called with the outcome of each request."""

    app: AsyncApp
    install: Install
    services: Services
    observe: Callable[[Outcome], None]
    features: tuple[Feature, ...] = ()
    _subcommands: dict[tuple[str, str], Listener] = field(default_factory=dict)

    @property
    def commands(self) -> Commands:
        return self.services.commands

    def serving(self, *features: Feature) -> Self:
        """Return a router whose listeners are refused unless one of these features is on."""
        return replace(self, features=features)

    def command(self, name: str, listener: Listener) -> None:
        async def choose(
            request: Request, responder: Responder, services: Services
        ) -> b.Card | None:
            word, rest = [*request.text.split(maxsplit=1), "", ""][:2]
            subcommand = self._subcommands.get((name, word.lower()))
            if subcommand and rest.strip().lower() != "help":
                return await subcommand(replace(request, text=rest), responder, services)
            return await listener(request, responder, services)

        self.app.command(name)(self._for_bolt(name, Exchange.answer, choose))

    def subcommand(self, command: str, word: str, listener: Listener) -> None:
        self._subcommands[command, word] = listener

    def shortcut(self, name: Shortcut, listener: Listener) -> None:
        self.app.shortcut(name)(self._for_bolt(name, Exchange.answer, listener))

    def action(self, name: Action, listener: Listener) -> None:
        self.app.action(name)(self._for_bolt(name, Exchange.answer, listener))

    def event(self, name: Event, listener: Listener) -> None:
        self.app.event(name)(self._for_bolt(name, Exchange.answer, listener))

    def submission(self, name: Dialog, listener: DialogListener) -> None:
        self.app.view(name)(self._for_bolt(name, Exchange.submit, listener))

    def closing(self, name: Dialog, listener: Listener) -> None:
        """Listen for a dialog being closed. It must be drawn with `notify_on_close`."""
        self.app.view_closed(name)(self._for_bolt(f"{name}_closed", Exchange.answer, listener))

    def _for_bolt(
        self, name: str, conduct: Callable[[Exchange, L, AsyncAck], Awaitable[None]], listener: L
    ) -> Callable[..., Awaitable[None]]:
        async def run(ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
            request = Request.read(body, context, self.install)
            exchange = Exchange(name, self.features, request, self.services, self.observe)
            await conduct(exchange, listener, ack)

        return run
