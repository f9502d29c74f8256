"""Messages and threads, wherever they were read from."""

import html
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple


class ThreadRef(NamedTuple):
    workspace: str
    channel: str
    ts: str


class Reaction(NamedTuple):
    name: str  # without colons, such as `-1` or `party_parrot`
    people: int


@dataclass(frozen=True, slots=True)
class Message:
    """A Slack message. `text` is the writer's own, and `forwarded` is shown but never scored."""

    ts: str
    author: str | None
    text: str
    edited_ts: str | None = None
    files: tuple[str, ...] = ()
    forwarded: tuple[str, ...] = ()
    reactions: tuple[Reaction, ...] = ()

    @property
    def whole(self) -> str:
        """All that a reader sees, in Slack's markup: the text, what it forwards, and its files."""
        quotations = ("&gt; " + words.replace("\n", "\n&gt; ") for words in self.forwarded)
        names = (f"[{html.escape(name, quote=False)}]" for name in self.files)
        return "\n".join(filter(None, [self.text, *quotations, *names]))

    @property
    def sent_at(self) -> datetime:
        return time_of(self.ts)


@dataclass(frozen=True)
class Thread:
    """A first message and people's replies to it, oldest first. It is never stored."""

    ref: ThreadRef
    parent: Message
    replies: tuple[Message, ...]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {reply.ts: position for position, reply in enumerate(self.replies)}


def time_of(ts: str) -> datetime:
    return datetime.fromtimestamp(int(ts.partition(".")[0]), UTC)
