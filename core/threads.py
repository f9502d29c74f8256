"""Messages and threads, wherever they were read from."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple


class ThreadRef(NamedTuple):
    workspace: str
    channel: str
    ts: str


@dataclass(frozen=True)
class Message:
    ts: str
    author: str | None
    text: str
    edited_ts: str | None = None
    files: tuple[str, ...] = ()

    @property
    def sent_at(self) -> datetime:
        return time_of(self.ts)


@dataclass(frozen=True)
class Thread:
    """People's replies, oldest first. It lives in memory only."""

    ref: ThreadRef
    parent: Message
    replies: tuple[Message, ...]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {reply.ts: position for position, reply in enumerate(self.replies)}


def time_of(ts: str) -> datetime:
    return datetime.fromtimestamp(int(ts.partition(".")[0]), UTC)
