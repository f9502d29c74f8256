"""Creating the Bolt app, which only verifies requests and routes them."""

import logging
import os

from slack_bolt.async_app import AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.authorization.async_authorize import AsyncAuthorize
from slack_sdk.web.async_client import AsyncWebClient


class _AlreadyChecked(AsyncAuthorize):
    """Skips Bolt's token lookup on each request. The one token is checked at start-up."""

    def __init__(self) -> None:
        self._result = AuthorizeResult(enterprise_id=None, team_id=None)

    async def __call__(self, **_: object) -> AuthorizeResult:
        return self._result


def bolt_app(api_url: str, signing_secret: str | None) -> AsyncApp:
    # With this set for some other program, Bolt would switch itself to OAuth.
    os.environ.pop("SLACK_CLIENT_ID", None)
    logger = logging.getLogger("slack_bolt")
    logger.setLevel(logging.ERROR)  # below that, it formats and logs whole payloads
    return AsyncApp(
        name="tonecheck",
        logger=logger,
        # Listeners call Slack through their workspace. Given a token, Bolt would check it again.
        client=AsyncWebClient(base_url=api_url),
        authorize=_AlreadyChecked(),
        signing_secret=signing_secret or "",
        request_verification_enabled=bool(signing_secret),
        # Otherwise Bolt polls for the ack every 10 ms. Slow work goes to `Responder.after_ack`.
        process_before_response=True,
        attaching_conversation_kwargs_enabled=False,
        attaching_function_token_enabled=False,
        ignoring_self_events_enabled=False,
    )
