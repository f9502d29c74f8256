"""The mock Slack's data: people, channels, messages, and what each person has open."""

import asyncio
import secrets
import time
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

BOT_USER, BOT_ID = "UBOT", "BBOT"
WORKSPACE_URL = "https://stand-in.slack.invalid/"


class RefusedError(Exception):
    """Slack would answer `ok: false`, with this as its `error`."""


@dataclass
class Channel:
    id: str
    name: str
    members: set[str]
    is_archived: bool = False
    messages: dict[str, Json] = field(default_factory=dict)
    team: str | None = None  # in an organisation, its workspace if that is not the stand-in's own

    def thread(self, ts: str) -> list[Json]:
        return [m for m in self.messages.values() if ts in (m["ts"], m.get("thread_ts"))]


@dataclass
class Screen:
    """What only one person sees: their ephemeral messages, dialog and Home tab."""

    name: str
    private: dict[str, Json] = field(default_factory=dict)
    dialog: Json | None = None
    home: Json | None = None


class MockWorkspace:
    def __init__(self, team: str = "TSTANDIN") -> None:
        self.team = team
        self.organisation: str | None = None  # set where the app is installed for all of one
        self.screens: dict[str, Screen] = {}
        self.channels: dict[str, Channel] = {}
        self.files: dict[str, bytes] = {}
        self.version = 0
        self._clock = 0
        self._changed = asyncio.Event()

    def add_channel(self, id_: str, name: str, *members: str) -> Channel:
        return self.channels.setdefault(id_, Channel(id_, name, set(members)))

    def next_ts(self) -> str:
        self._clock = max(self._clock + 1, time.time_ns() // 1000)
        return f"{self._clock // 10**6}.{self._clock % 10**6:06}"

    def post(
        self, channel: str, user: str, text: str, thread_ts: str | None = None, **more: Any
    ) -> Json:
        messages = self.channels[channel].messages
        message = {"type": "message", "user": user, "text": text, "ts": self.next_ts(), **more}
        if thread_ts:
            message["thread_ts"] = messages[thread_ts]["thread_ts"] = thread_ts
        messages[message["ts"]] = message
        self.touch()
        return message

    def edit(self, channel: str, ts: str, text: str) -> None:
        self.channels[channel].messages[ts].update(text=text, edited={"ts": self.next_ts()})
        self.touch()

    def react(self, channel: str, ts: str, name: str, count: int) -> None:
        """Adds a reaction. As in Slack, `count` is exact even if fewer people are listed."""
        reaction = {"name": name, "count": count, "users": list(self.screens)[:count]}
        self.channels[channel].messages[ts].setdefault("reactions", []).append(reaction)
        self.touch()

    def whisper(self, user: str, channel: str, content: Json, replacing: str | None = None) -> None:
        """Shows one person an ephemeral message."""
        private = self.screens[user].private
        ts = replacing or self.next_ts()
        thread_ts = private.get(ts, content).get("thread_ts")
        shown = {"text": content.get("text"), "blocks": content.get("blocks", [])}
        private[ts] = shown | {"ts": ts, "channel": channel, "thread_ts": thread_ts}
        self.touch()

    def link(self, channel: str, message: Json) -> str:
        link = f"{WORKSPACE_URL}archives/{channel}/p{message['ts'].replace('.', '')}"
        is_reply = message.get("thread_ts", message["ts"]) != message["ts"]
        return f"{link}?thread_ts={message['thread_ts']}&cid={channel}" if is_reply else link

    def touch(self) -> None:
        """Records a change, and wakes the pages that wait for one."""
        self.version += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def changed_since(self, version: int) -> None:
        if version == self.version:
            await self._changed.wait()


def new_id(initial: str) -> str:
    return initial + secrets.token_hex(8).upper()
