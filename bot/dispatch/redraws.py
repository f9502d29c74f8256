"""Redrawing a dialog that is clicked faster than Slack allows."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from slack_sdk.errors import SlackApiError

from bot.dispatch.outcome import in_words
from bot.dispatch.presses import guarded_view
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.slack.client import SLACK_FAILURES, error_code, retry_after
from bot.views import blocks as b
from core.errors import StorageError, ToneCheckError

Draw = Callable[[], Awaitable[b.Block]]


class Redraws:
    """Keeps one update in flight for each dialog. Clicks made meanwhile share the next one."""

    def __init__(self) -> None:
        self._latest: dict[str, tuple[Request, Draw]] = {}

    async def redraw(self, request: Request, responder: Responder, draw: Draw) -> b.Block | None:
        """Redraw the dialog, and return the view. Return None if a redraw under way takes over."""
        dialog = request.view["id"]
        is_under_way = dialog in self._latest
        self._latest[dialog] = request, draw
        if is_under_way:
            return None
        try:
            drawn = view = None
            while (latest := self._latest[dialog]) is not drawn:
                request, draw = latest
                try:
                    view = guarded_view(await draw(), request)
                    await responder.update_dialog(view, retry=False)
                    drawn = latest
                except SlackApiError as error:
                    if error_code(error) != "ratelimited":
                        raise
                    await asyncio.sleep(retry_after(error.response.headers))
            return view
        finally:
            del self._latest[dialog]

    @contextmanager
    def telling_of_failure(self, request: Request, responder: Responder) -> Iterator[None]:
        """Report a failure by message too, if a redraw under way would overwrite its notice."""
        try:
            yield
        except ToneCheckError as error:
            if request.view["id"] in self._latest:
                responder.after_ack(responder.tell_by_message(b.notice(str(error))))
            raise


async def already_saved(what_happened: str, redraw: Awaitable[object]) -> None:
    """Wait for the redraw after a saved click. If it fails, say that the click was still saved."""
    try:
        await redraw
    except (StorageError, *SLACK_FAILURES) as error:
        kind = StorageError if isinstance(error, StorageError) else ToneCheckError
        message = f"{what_happened}, but I could not redraw the dialog. {in_words(error)}"
        raise kind(message) from error
