"""Where a request comes from: its workspace's key, client and address, and who is asking."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from slack_bolt.async_app import AsyncBoltContext

from bot.slack.client import Identity, Slack
from bot.slack.links import parse_links, permalink
from core.threads import ThreadRef


@dataclass(frozen=True)
class Workspace:
    """The workspace that a request came from.

    Rows are stored under `key`: the id of the `team`, or of its organisation if the app is
    installed for all of that.
    """

    key: str
    team: str | None
    slack: Slack
    url: str

    @property
    def is_organisation(self) -> bool:
        return self.key != self.team

    def link_to(self, thread: ThreadRef, reply_ts: str | None = None) -> str:
        return permalink(self.url, thread, reply_ts)

    def linked_threads(self, text: str, expected: int | None, example: str) -> list[ThreadRef]:
        return [link.thread(self.key) for link in parse_links(text, expected, example)]


class Asker(NamedTuple):
    """Who is asking. `group_message` is set in a group DM, whose id looks like a channel's."""

    user: str
    workspace: Workspace
    group_message: str | None = None


@dataclass(frozen=True)
class Install:
    """The installed app: one token, for a workspace or a whole organisation."""

    slack: Slack
    identity: Identity

    def workspace_of(self, context: AsyncBoltContext, body: Mapping[str, Any]) -> Workspace:
        """Find a request's workspace. A payload may omit the organisation, or the team."""
        declared = context.enterprise_id if context.is_enterprise_install else None
        key = declared or self.identity.organisation or context.team_id or context.enterprise_id
        team = context.team_id or body.get("team_id")  # Bolt finds none in an organisation's event
        return Workspace(key or self.identity.key, team, self.slack, self.identity.url)
