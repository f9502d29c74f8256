"""Whether a person is in a channel, in two calls at most."""

import math
from typing import NamedTuple

from bot.slack import cache
from bot.slack.client import Pages
from bot.slack.workspace import Asker

# So that someone who is removed from a channel soon stops seeing its replies.
REMEMBER_SECONDS = 55

_MOST_IDS = 200_000
_PAGE = 999


class _FirstPage(NamedTuple):
    members: frozenset[str]
    is_everyone: bool


class Membership:
    """A small channel's members answer for all who ask. For a large one, a person's channels do."""

    def __init__(self) -> None:
        self._members = cache.SingleFlightCache[_FirstPage](
            REMEMBER_SECONDS, _MOST_IDS, lambda page: 1 + len(page.members)
        )
        self._channels = cache.SingleFlightCache[frozenset[str]](
            REMEMBER_SECONDS, _MOST_IDS, lambda channels: 1 + len(channels)
        )

    async def includes(self, asker: Asker, channel: str, *, afresh: bool = False) -> bool:
        """A remembered no is never believed: they may have joined since."""
        asked_at = cache.now()
        if not afresh and await self._includes(asker, channel, -math.inf):
            return True
        return await self._includes(asker, channel, asked_at)

    async def _includes(self, asker: Asker, channel: str, since: float) -> bool:
        workspace = asker.workspace
        page = await self._members.get(
            (workspace.key, channel), lambda: _first_page(asker, channel), since=since
        )
        if asker.user in page.members or page.is_everyone:
            return asker.user in page.members
        return channel in await self._channels.get(
            (workspace.team, asker.user), lambda: _channels_of(asker), since=since
        )


async def _first_page(asker: Asker, channel: str) -> _FirstPage:
    page = await asker.workspace.slack.client.conversations_members(channel=channel, limit=_PAGE)
    more = (page.get("response_metadata") or {}).get("next_cursor")
    return _FirstPage(frozenset(page["members"]), not more)


async def _channels_of(asker: Asker) -> frozenset[str]:
    workspace = asker.workspace
    first = await workspace.slack.client.users_conversations(
        user=asker.user, types="public_channel,private_channel", team_id=workspace.team, limit=_PAGE
    )
    return frozenset([each["id"] async for page in Pages(first) for each in page["channels"]])
