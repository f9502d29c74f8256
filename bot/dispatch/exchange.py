"""A request's life: its listener, the ack, the work that was left for later, and one outcome."""

import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeAlias

from slack_bolt.async_app import AsyncAck

from bot.dispatch.outcome import Outcome, Result, in_words, log
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.features import Feature
from bot.services import Services
from bot.views import blocks as b

Listener: TypeAlias = Callable[[Request, Responder, Services], Coroutine[Any, Any, b.Card | None]]
DialogListener: TypeAlias = Callable[
    [Request, Responder, Services], Coroutine[Any, Any, b.Block | None]
]


class Exchange:
    def __init__(
        self,
        name: str,
        feature: Feature,
        request: Request,
        services: Services,
        observe: Callable[[Outcome], None],
    ) -> None:
        self._name = name
        self._feature = feature
        self._request = request
        self._responder = Responder(request)
        self._services = services
        self._observe = observe
        self._started = time.perf_counter()
        self._ack_seconds: float | None = None
        self._error: Exception | None = None

    async def answer(self, listener: Listener, ack: AsyncAck) -> None:
        """A command's card travels in the ack. Any other follows it."""
        try:
            card = await listener(self._request, self._responder, self._services)
        except Exception as error:
            card = self._failed(error)
            if "event" in self._request.body:
                self._end()
                raise  # unacked, an event is sent again
        if card and "command" in self._request.body:
            await ack({"response_type": "ephemeral", **card._asdict()})
        else:
            await ack()
            if card:
                self._responder.waiting.appendleft(self._responder.tell(card))
        self._acked()

    async def submit(self, listener: DialogListener, ack: AsyncAck) -> None:
        """The listener's view replaces the dialog, in the ack itself. Without one, it closes."""
        try:
            view = await listener(self._request, self._responder, self._services)
        except Exception as error:
            view = b.with_notice(self._request.view, self._failed(error))
        await (ack(response_action="update", view=view) if view else ack())
        self._acked()

    def _acked(self) -> None:
        self._ack_seconds = time.perf_counter() - self._started
        if self._responder.waiting:
            self._services.tasks.start(self._finish())
        else:
            self._end()

    async def _finish(self) -> None:
        while self._responder.waiting:
            try:
                if card := await self._responder.waiting.popleft():
                    await self._responder.tell(card)
            except Exception as error:
                await self._responder.apologise(self._failed(error))
        self._end()

    def _failed(self, error: Exception) -> b.Card:
        if Result.of(self._error) in (Result.OK, Result.REFUSED):  # keep the first real fault
            self._error = error
        return b.notice(in_words(error))

    def _end(self) -> None:
        seconds, result = time.perf_counter() - self._started, Result.of(self._error)
        outcome = Outcome(self._name, self._feature, result, seconds, self._ack_seconds)
        log(outcome, self._request, self._error)
        self._observe(outcome)
