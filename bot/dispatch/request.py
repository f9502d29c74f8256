"""One request from Slack: who is asking, and for what."""

from dataclasses import dataclass
from typing import Any, Self

from slack_bolt.async_app import AsyncBoltContext

from bot.slack.workspace import Asker, Install, Workspace
from core.threads import ThreadRef

Json = dict[str, Any]


@dataclass(frozen=True)
class Request:
    """A parsed payload. `text` is what was typed after the command or its subcommand."""

    body: Json
    asker: Asker
    channel: str | None
    text: str

    @classmethod
    def read(cls, body: Json, context: AsyncBoltContext, install: Install) -> Self:
        name = body.get("channel_name") or (body.get("channel") or {}).get("name") or ""
        group_message = context.channel_id if name.startswith("mpdm-") else None
        asker = Asker(context.user_id or "", install.workspace_of(context, body), group_message)
        return cls(body, asker, context.channel_id, str(body.get("text") or ""))

    @property
    def user(self) -> str:
        return self.asker.user

    @property
    def workspace(self) -> Workspace:
        return self.asker.workspace

    @property
    def action(self) -> Json:
        """The control that was used."""
        return dict(self.body["actions"][0])

    @property
    def view(self) -> Json:
        """The dialog or Home tab that the request came from. Empty if it came from a message."""
        return self.body.get("view") or {}

    @property
    def inputs(self) -> Json:
        """The values of the inputs in the view or message, by block id and then by action id."""
        return dict(((self.view or self.body).get("state") or {}).get("values") or {})

    @property
    def message(self) -> Json:
        """The message that a shortcut was used on."""
        return dict(self.body["message"])

    @property
    def thread(self) -> ThreadRef:
        """The thread of the message that a shortcut was used on."""
        ts = self.message.get("thread_ts") or self.message["ts"]
        return ThreadRef(self.workspace.key, self.body["channel"]["id"], ts)
