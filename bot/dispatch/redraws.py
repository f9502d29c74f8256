"""Redrawing a dialog that is clicked faster than Slack allows."""

import asyncio
from collections.abc import Awaitable, Callable

from slack_sdk.errors import SlackApiError

from bot.dispatch.responder import Responder
from bot.slack.client import error_code, retry_after
from bot.views import blocks as b

Draw = Callable[[], Awaitable[b.Block]]


class Redraws:
    """One update in flight for each dialog. Clicks made meanwhile are caught up with once."""

    def __init__(self) -> None:
        self._latest: dict[str, Draw] = {}

    def is_under_way(self, dialog: str) -> bool:
        return dialog in self._latest

    async def redraw(self, dialog: str, responder: Responder, draw: Draw) -> b.Block | None:
        """The view that was drawn last. None if that is left to a redraw already under way."""
        is_under_way = self.is_under_way(dialog)
        self._latest[dialog] = draw
        if is_under_way:
            return None
        try:
            drawn = view = None
            while (draw := self._latest[dialog]) is not drawn:
                try:
                    await responder.update_dialog(view := await draw(), retry=False)
                    drawn = draw
                except SlackApiError as error:
                    if error_code(error) != "ratelimited":
                        raise
                    await asyncio.sleep(retry_after(error.response.headers))
            return view
        finally:
            del self._latest[dialog]
