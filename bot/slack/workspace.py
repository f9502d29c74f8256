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
    """Rows are stored under `key`. In an organisation, that is not the `team` asked from."""

    key: str
    team: str | None
    slack: Slack
    url: str

    def link_to(self, thread: ThreadRef, reply_ts: str | None = None) -> str:
        return permalink(self.url, thread, reply_ts)

    def linked_threads(self, text: str, expected: int | None, example: str) -> list[ThreadRef]:
        return [link.thread(self.key) for link in parse_links(text, expected, example)]


class Asker(NamedTuple):
    """`group_message` is the group DM asked from, if any: its id looks like a channel's."""

    user: str
    workspace: Workspace
    group_message: str | None = None


@dataclass(frozen=True)
class Install:
    """The app as Slack knows it: one token, for a workspace or a whole organisation."""

    slack: Slack
    identity: Identity

    def workspace_of(self, context: AsyncBoltContext, body: Mapping[str, Any]) -> Workspace:
        """Not every payload says that it is an organisation's, and an uninstall names no team."""
        declared = context.enterprise_id if context.is_enterprise_install else None
        key = declared or self.identity.organisation or context.team_id or context.enterprise_id
        team = context.team_id or body.get("team_id")  # Bolt finds none in an organisation's event
        return Workspace(key or self.identity.key, team, self.slack, self.identity.url)
