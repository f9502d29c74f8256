"""Checking that a person is in a channel, in a few calls however large the channel is."""

import math
from typing import NamedTuple

from slack_sdk.errors import SlackApiError

from bot.slack import cache
from bot.slack.client import Pages, error_code
from bot.slack.workspace import Asker

# So that someone who is removed from a channel soon stops seeing its replies.
REMEMBER_SECONDS = 55

_MOST_IDS = 200_000
_MOST_WORKSPACES = 5  # asked about for one channel, apart from the asker's own
_PAGE = 999
# The person or the app is not in the workspace that was asked about.
_OUTSIDE = ("user_not_found", "user_not_visible", "team_not_found", "team_access_not_granted")


class _FirstPage(NamedTuple):
    members: frozenset[str]
    is_everyone: bool


class Membership:
    """Looks a person up in the channel's first page of members, then in their own channel list."""

    def __init__(self) -> None:
        self._members = cache.SingleFlightCache[_FirstPage](
            REMEMBER_SECONDS, _MOST_IDS, lambda page: 1 + len(page.members)
        )
        self._channels = cache.SingleFlightCache[frozenset[str]](
            REMEMBER_SECONDS, _MOST_IDS, lambda channels: 1 + len(channels)
        )
        self._teams = cache.SingleFlightCache[list[str]](REMEMBER_SECONDS, _MOST_IDS)

    async def includes(self, asker: Asker, channel: str, *, afresh: bool = False) -> bool:
        """Whether the asker is in the channel.

        A cached no is checked again, since they may have just joined. `afresh` checks a yes too.
        """
        asked_at = cache.now()
        if not afresh and await self._includes(asker, channel, -math.inf):
            return True
        return await self._includes(asker, channel, asked_at)

    async def _includes(self, asker: Asker, channel: str, since: float) -> bool:
        workspace = asker.workspace
        key = (workspace.key, channel)
        page = await self._members.get(key, lambda: _first_page(asker, channel), since=since)
        if asker.user in page.members or page.is_everyone:
            return asker.user in page.members
        if workspace.team and channel in await self._joined(asker, workspace.team, since):
            return True
        if workspace.is_organisation:  # Slack lists a person's channels one workspace at a time
            for team in await self._teams.get(key, lambda: _teams_of(asker, channel)):
                if channel in await self._joined(asker, team, since):
                    return True
        return False

    async def _joined(self, asker: Asker, team: str, since: float) -> frozenset[str]:
        return await self._channels.get(
            (team, asker.user), lambda: _channels_of(asker, team), since=since
        )


async def _first_page(asker: Asker, channel: str) -> _FirstPage:
    page = await asker.workspace.slack.client.conversations_members(channel=channel, limit=_PAGE)
    more = (page.get("response_metadata") or {}).get("next_cursor")
    return _FirstPage(frozenset(page["members"]), not more)


async def _teams_of(asker: Asker, channel: str) -> list[str]:
    """The workspaces that a channel belongs to, starting with its own."""
    info = (await asker.workspace.slack.client.conversations_info(channel=channel))["channel"]
    ids = dict.fromkeys([info.get("context_team_id"), *(info.get("shared_team_ids") or ())])
    return [team for team in ids if team and team.startswith("T")][:_MOST_WORKSPACES]


async def _channels_of(asker: Asker, team: str) -> frozenset[str]:
    try:
        first = await asker.workspace.slack.client.users_conversations(
            user=asker.user, types="public_channel,private_channel", team_id=team, limit=_PAGE
        )
    except SlackApiError as error:
        if error_code(error) in _OUTSIDE:
            return frozenset()
        raise
    return frozenset([each["id"] async for page in Pages(first) for each in page["channels"]])
