"""Running one request: its listener, the ack, the deferred work, and the log line."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeAlias

from slack_bolt.async_app import AsyncAck

from bot.dispatch.outcome import Outcome, Result, in_words, log
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.features import Feature
from bot.services import Services
from bot.slack.ids import Dialog
from bot.views import blocks as b
from core.errors import ToneCheckError

Listener: TypeAlias = Callable[[Request, Responder, Services], Coroutine[Any, Any, b.Card | None]]
DialogListener: TypeAlias = Callable[[Request, Responder, Services], Coroutine[Any, Any, b.Block]]


# Socket Mode drops an ack of over 20,480 bytes, envelope and all.
_ACK_BYTES = 20_000
_SUBMIT_SECONDS = 2
# Slack does not say when it has applied an ack's view, which would overwrite an earlier update.
_ACK_LANDS_SECONDS = 0.4

_STOPPED = "I am shutting down, and had to stop before I finished that. Try again in a minute."


class Exchange:
    """One request, from its listener to its outcome. It is refused if all `features` are off."""

    def __init__(
        self,
        name: str,
        features: tuple[Feature, ...],
        request: Request,
        services: Services,
        observe: Callable[[Outcome], None],
    ) -> None:
        feature = next((each for each in features if each in services.features), features[0])
        self._name = name
        self._is_anonymous = features != (Feature.LABELS,)
        self._request = request
        self._responder = Responder(request, feature, services.features)
        self._services = services
        self._observe = observe
        self._started = time.perf_counter()
        self._ack_seconds: float | None = None
        self._error: Exception | None = None

    async def answer(self, listener: Listener, ack: AsyncAck) -> None:
        """Run a listener and ack. A command's card goes in the ack if it fits; others follow."""
        is_event = "event" in self._request.body
        try:
            if not is_event:  # an uninstall must be handled whichever features are on
                self._responder.require(self._responder.feature)
            card = await listener(self._request, self._responder, self._services)
        except Exception as error:
            card = self._failed(error)
            if is_event:
                self._end()
                raise  # without an ack, Slack sends the event again
        if not (card and "command" in self._request.body and await _ack_with(card, ack)):
            await ack()
            if card:
                self._responder.waiting.appendleft(self._responder.tell(card))
        self._acked()

    async def submit(self, listener: DialogListener, ack: AsyncAck) -> None:
        """Run a dialog's listener and show its view: in the ack if it is quick and small enough."""
        drawing = asyncio.create_task(self._draw(listener))
        await asyncio.wait([drawing], timeout=_SUBMIT_SECONDS)
        if drawing.done() and _fits_an_ack(view := drawing.result()):
            await ack(response_action="update", view=view)
        else:
            await ack(response_action="update", view=_while_waiting(self._request.view))
            self._responder.waiting.appendleft(self._show_when_drawn(drawing))
        self._acked()

    async def _draw(self, listener: DialogListener) -> b.Block:
        try:
            self._responder.require(self._responder.feature)
            return await listener(self._request, self._responder, self._services)
        except Exception as error:
            return b.with_notice(self._request.view, self._failed(error))

    async def _show_when_drawn(self, drawing: Awaitable[b.Block]) -> None:
        view, _ = await asyncio.gather(drawing, asyncio.sleep(_ACK_LANDS_SECONDS))
        await self._responder.update_dialog(view)

    def _acked(self) -> None:
        self._ack_seconds = time.perf_counter() - self._started
        if self._responder.waiting:
            self._services.tasks.start(self._finish())
        else:
            self._end()

    async def _finish(self) -> None:
        try:
            while self._responder.waiting:
                await self._do_and_tell(self._responder.waiting.popleft())
        except asyncio.CancelledError:  # the bot is shutting down
            await self._responder.apologise(self._failed(ToneCheckError(_STOPPED)))
            raise
        finally:
            self._end()

    async def _do_and_tell(self, work: Awaitable[b.Card | None]) -> None:
        try:
            if card := await work:
                await self._responder.tell(card)
        except Exception as error:
            await self._responder.apologise(self._failed(error))

    def _failed(self, error: Exception) -> b.Card:
        if Result.of(self._error) in (Result.OK, Result.REFUSED):  # keep the first real fault
            self._error = error
        return b.notice(in_words(error))

    def _end(self) -> None:
        seconds, result = time.perf_counter() - self._started, Result.of(self._error)
        outcome = Outcome(self._name, self._responder.feature, result, seconds, self._ack_seconds)
        log(outcome, self._request, self._error, anonymous=self._is_anonymous)
        self._observe(outcome)


async def _ack_with(card: b.Card, ack: AsyncAck) -> bool:
    """Ack with a card, and return whether it fits. If not, ack again: Bolt sends only the last."""
    response = await ack({"response_type": "ephemeral", **card._asdict()})
    return len(response.body) <= _ACK_BYTES


def _while_waiting(view: b.Block) -> b.Block:
    """As much of a dialog as fits in an ack, to show until the new one is drawn."""
    waiting = b.while_waiting(view)
    bare = b.modal(Dialog.CARD, view["title"]["text"], waiting["blocks"][-1:])
    return next(filter(_fits_an_ack, (waiting, waiting | {"private_metadata": ""})), bare)


def _fits_an_ack(view: b.Block) -> bool:
    """Whether a view fits in an ack, where each non-ASCII character takes six bytes or more."""
    return len(json.dumps(view)) <= _ACK_BYTES
