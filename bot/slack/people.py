"""Looking up users: their names, and whether a message from an app was sent by a person."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from slack_sdk.errors import SlackApiError

from bot.slack.cache import SingleFlightCache
from bot.slack.client import SLACK_FAILURES, error_code
from bot.slack.workspace import Workspace
from core.messages import RawMessage, is_by_a_person, sender_in_doubt

_KEEP_SECONDS = 600
_MOST_KEPT = 10_000
_MOST_NAMES = 100  # Slack's rate limit for one minute
# These count as "not a person", so an older install without `users:read` still works.
_UNKNOWABLE = ("missing_scope", "user_not_found", "user_not_visible")


class _Person(NamedTuple):
    name: str


class People:
    """Cached calls to `users.info`."""

    def __init__(self) -> None:
        self._known = SingleFlightCache[_Person | None](_KEEP_SECONDS, _MOST_KEPT)

    async def is_a_person(self, workspace: Workspace, message: RawMessage) -> bool:
        """Whether a person wrote the message. Slack is asked only if it came through an app."""
        return is_by_a_person(message, await self.behind_apps(workspace, [message]))

    async def behind_apps(self, workspace: Workspace, messages: Iterable[RawMessage]) -> set[str]:
        """The people who sent any of these messages through an app."""
        senders = {sender for each in messages if (sender := sender_in_doubt(each))}
        return {sender for sender in senders if await self._person(workspace, sender)}

    async def names(self, workspace: Workspace, users: Iterable[str]) -> dict[str, str]:
        """Display names by user id. A user whose lookup fails is left out."""
        names = {}

        async def look_up(user: str) -> None:
            with suppress(*SLACK_FAILURES):
                if person := await self._person(workspace, user):
                    names[user] = person.name

        await asyncio.gather(*map(look_up, islice(dict.fromkeys(users), _MOST_NAMES)))
        return names

    async def _person(self, workspace: Workspace, user: str) -> _Person | None:
        return await self._known.get((workspace.key, user), lambda: _fetch(workspace, user))


async def _fetch(workspace: Workspace, user_id: str) -> _Person | None:
    try:
        user = (await workspace.slack.client.users_info(user=user_id))["user"]
    except SlackApiError as error:
        if error_code(error) in _UNKNOWABLE:
            return None
        raise
    profile = user.get("profile") or {}
    name = profile.get("display_name") or profile.get("real_name") or user.get("real_name")
    return None if user.get("is_bot") else _Person(name or user.get("name") or user_id)
