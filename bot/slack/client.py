"""Calling Slack's Web API, and explaining its errors in plain words."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse
from slack_sdk.webhook.async_client import AsyncWebhookClient
from yarl import URL

from bot.settings import Settings
from core.errors import InputError

SLACK_FAILURES = (SlackClientError, aiohttp.ClientError, TimeoutError)
_RETRIES = 5

OnError = Callable[[str], None]

_TIMEOUT = aiohttp.ClientTimeout(total=30)
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_NO_UPLOADS = "This workspace does not let me upload files. Use Copy as text, or ask an admin."
_NO_POST = "so nothing can be posted. Use Copy as text instead."
_TEMPORARY_ERRORS = (
    "internal_error",
    "fatal_error",
    "service_unavailable",
    "request_timeout",
    "hash_conflict",
)
_REINSTALL = "Ask an admin to run `tonecheck doctor` and reinstall the app from its manifest."
_EXPLANATIONS = {
    "not_in_channel": "I am not in that channel. Invite me with /invite @tonecheck, and try again.",
    "channel_not_found": "I cannot see that channel. Invite me with /invite @tonecheck.",
    "is_archived": f"That channel is archived, {_NO_POST}",
    "thread_not_found": "That thread has been deleted.",
    "missing_scope": f"I lack a permission (a scope) for that. {_REINSTALL}",
    "invalid_auth": f"Slack refused my token. {_REINSTALL}",
    "token_revoked": f"Slack refused my token. {_REINSTALL}",
    "expired_trigger_id": "Slack's time for opening the dialog ran out. Please try again.",
    "ratelimited": "Slack is limiting my requests. Please try again in a minute.",
    "restricted_action": "This workspace does not allow me to do that there.",
    "restricted_action_thread_locked": f"That thread is locked, {_NO_POST}",
    "restricted_action_read_only_channel": f"That channel is read-only, {_NO_POST}",
    "restricted_action_non_threadable_channel": f"That channel allows no replies, {_NO_POST}",
    "cannot_reply_to_message": f"That kind of message takes no replies, {_NO_POST}",
    "is_inactive": f"That conversation is no longer active, {_NO_POST}",
    "edit_window_closed": "This workspace no longer lets that message be edited.",
    "account_inactive": f"Slack refused my token. {_REINSTALL}",
    "file_uploads_disabled": _NO_UPLOADS,
    "file_uploads_except_images_disabled": _NO_UPLOADS,
    "file_type_not_allowed": _NO_UPLOADS,
    "storage_limit_reached": _NO_UPLOADS,
    "unreachable": "Slack did not answer, so I cannot tell if that worked. It is safe to retry.",
}


@dataclass(frozen=True)
class Identity:
    """What Slack says about the bot's token."""

    workspace_name: str
    url: str
    scopes: frozenset[str] | None
    team: str
    organisation: str | None  # set only for an organisation-wide install

    @property
    def key(self) -> str:
        """The id that this install's rows are stored under."""
        return self.organisation or self.team


class _WatchedClient(AsyncWebClient):
    """A client that reports the code of each failed call."""

    on_error: OnError

    async def api_call(self, api_method: str, **arguments: Any) -> AsyncSlackResponse:
        try:
            return await super().api_call(api_method, **arguments)
        except SLACK_FAILURES as error:
            if (code := error_code(error)) != "ratelimited":  # the session reports each 429
                self.on_error(code)
            raise


class Slack:
    """The Web API clients, which share one connection pool."""

    def __init__(
        self, settings: Settings, session: aiohttp.ClientSession, on_error: OnError
    ) -> None:
        self._on_error = on_error
        self._settings = settings
        self._session = session
        # Only a 429 is retried. After a lost connection the call may have worked.
        self.client = self._client([AsyncRateLimitErrorRetryHandler(max_retry_count=_RETRIES)])
        self.without_retries = self._client([])

    async def identify(self) -> Identity:
        async with self._checking("slack_bot_token"):
            who = await self.client.auth_test()
        scopes = who.headers.get("x-oauth-scopes")
        return Identity(
            workspace_name=who.get("team", ""),
            url=who.get("url") or "https://slack.com/",
            scopes=None if scopes is None else frozenset(map(str.strip, scopes.split(","))),
            team=who.get("team_id") or "",
            organisation=who.get("enterprise_id") if who.get("is_enterprise_install") else None,
        )

    async def socket_url(self) -> str:
        async with self._checking("slack_app_token"):
            app_token = self._settings.slack_app_token or ""
            return str((await self.client.apps_connections_open(app_token=app_token))["url"])

    async def respond(self, response_url: str, message: dict[str, Any]) -> bool:
        """Post to a response URL, and return whether it worked. One lasts 5 uses or 30 minutes."""
        webhook = AsyncWebhookClient(
            response_url, session=self._session, retry_handlers=self.client.retry_handlers
        )
        webhook.proxy = self.client.proxy
        try:
            return (await webhook.send_dict(message)).status_code == 200
        except SLACK_FAILURES:
            return False

    def _client(self, retry_handlers: list[Any]) -> AsyncWebClient:
        base_url = self._settings.slack_api_url.rstrip("/") + "/"
        client = _WatchedClient(
            self._settings.slack_bot_token,
            base_url=base_url,
            session=self._session,
            retry_handlers=retry_handlers,
        )
        client.on_error = self._on_error
        if URL(base_url).host in _LOOPBACK:
            client.proxy = None  # the SDK takes HTTPS_PROXY from the environment, but not NO_PROXY
        return client

    @asynccontextmanager
    async def _checking(self, token: str) -> AsyncIterator[None]:
        """Turn a failed call into an `InputError` that says which setting to check."""
        try:
            yield
        except SLACK_FAILURES as error:
            if (code := error_code(error)) == "unreachable":
                raise InputError(
                    f"Slack does not answer at {self.client.base_url}: "
                    "check the network and SLACK_API_URL."
                ) from None
            raise InputError(f"Slack said {code}. {Settings.how_to_set(token)}") from None


class Pages:
    """The pages of a Web API answer. Unlike the SDK's paging, it stops at a repeated cursor.

    After iterating, `are_whole` says whether Slack gave every page.
    """

    def __init__(self, first: AsyncSlackResponse) -> None:
        self.are_whole = False
        self._first = first

    async def __aiter__(self) -> AsyncIterator[AsyncSlackResponse]:
        seen = set()
        async for page in self._first:
            yield page
            cursor = (page.get("response_metadata") or {}).get("next_cursor")
            if not cursor or cursor in seen:
                self.are_whole = not (cursor or page.get("has_more"))
                return
            seen.add(cursor)


@asynccontextmanager
async def connect(settings: Settings, on_error: OnError = lambda _: None) -> AsyncIterator[Slack]:
    """Open the connection pool. `on_error` gets the code of each failed call and of each 429."""

    async def watch(_: object, __: object, end: aiohttp.TraceRequestEndParams) -> None:
        if end.response.status == 429:
            on_error("ratelimited")

    trace = aiohttp.TraceConfig()
    trace.on_request_end.append(watch)
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=256), timeout=_TIMEOUT, trace_configs=[trace]
    ) as session:
        yield Slack(settings, session, on_error)


def error_code(error: BaseException) -> str:
    """Slack's own name for the failure, which is safe to log."""
    if not isinstance(error, SlackApiError):
        return "unreachable"
    if getattr(error.response, "status_code", None) == 429:
        return "ratelimited"
    data = getattr(error.response, "data", None)
    code = str(data.get("error")) if isinstance(data, dict) and data.get("error") else ""
    return code if code.isidentifier() else "unreachable"


def explain(error: BaseException) -> str:
    code = error_code(error)
    if code in _TEMPORARY_ERRORS:
        return f"Slack could not do that just now ({code}). Please try again."
    return _EXPLANATIONS.get(code, f"Slack refused that ({code}). An admin may know why.")


def retry_after(headers: Any) -> float:
    return float(headers.get("Retry-After") or headers.get("retry-after") or 1)
