"""The one place that wires the store, the rules and the listeners into Bolt."""

import logging
import os

from slack_bolt.async_app import AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.authorization.async_authorize import AsyncAuthorize
from slack_sdk.web.async_client import AsyncWebClient

from bot.dispatch.request import Services
from bot.dispatch.router import Router
from bot.listeners import (
    agreement,
    export,
    forget,
    home,
    labels,
    mood,
    ratio,
    summary,
    tone,
    triage,
)

# Bolt tries listeners in order, so the busiest come first.
FEATURES = (tone, labels, mood, triage, ratio, summary, export, agreement, forget, home)


class _AlreadyChecked(AsyncAuthorize):
    def __init__(self) -> None:
        self._result = AuthorizeResult(enterprise_id=None, team_id=None)

    async def __call__(self, **_: object) -> AuthorizeResult:
        return self._result


def build_app(bot: Services, signing_secret: str | None) -> AsyncApp:
    # With this set for some other program, Bolt would switch itself to OAuth.
    os.environ.pop("SLACK_CLIENT_ID", None)
    logger = logging.getLogger("slack_bolt")
    logger.setLevel(logging.ERROR)  # below that, it formats and logs whole payloads
    app = AsyncApp(
        name="tonecheck",
        logger=logger,
        # Listeners call Slack through `bot.slack`. Given a token, Bolt would check it again.
        client=AsyncWebClient(base_url=bot.slack.client.base_url),
        authorize=_AlreadyChecked(),
        signing_secret=signing_secret or "",
        request_verification_enabled=bool(signing_secret),
        # Otherwise Bolt polls for the ack every 10 ms. Slow work goes to `Request.after_ack`.
        process_before_response=True,
        attaching_conversation_kwargs_enabled=False,
        attaching_function_token_enabled=False,
        ignoring_self_events_enabled=False,
    )
    router = Router(app, bot)
    for feature in FEATURES:
        feature.register(router)
    return app
