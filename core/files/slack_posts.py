"""Read a Slack export's messages in order, and its threads, joined across days."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from core.errors import InputError
from core.files.json_stream import Document
from core.files.slack_export import TIMESTAMP, ExportedChannel, SlackExport
from core.files.source import Choice, Notes
from core.files.tables import records_of
from core.messages import LeftOut, message_from, why_left_out
from core.text.markup import require_length, shown
from core.threads import Message
from core.wording import clipped, listed, quoted

MOST_IN_A_CHANNEL = 2_000_000  # they are held in memory to be put in order

WORDLESS = "with no words of their own"

_OPENING = 80


class ExportedMessage(NamedTuple):
    message: Message  # its `ts` is empty in a file that gives none
    thread: str | None  # the `ts` of its thread's first message, which may be its own
    left_out: LeftOut | None

    @property
    def is_reply(self) -> bool:
        return self.thread not in (None, self.message.ts)


class ThreadListing(NamedTuple):
    channel: str
    ts: str
    replies: int
    opening: str | None  # None where the export lacks the first message


@dataclass(slots=True)
class _ThreadSoFar:
    replies: int = 0
    opening: bytes | None = None  # one emoji would make a str four times the size


def chosen_posts(
    export: SlackExport, choice: Choice, notes: Notes
) -> Iterator[tuple[ExportedChannel, ExportedMessage]]:
    """Yield people's messages from the chosen channels or thread, each channel oldest first."""
    channels = export.channels(choice.channel)
    groups: Iterable[tuple[ExportedChannel, Iterable[ExportedMessage]]]
    if choice.thread:
        if choice.linked_channel:
            channels = [each for each in channels if each.id in (None, choice.linked_channel)]
        groups = [_thread(export, channels, choice.thread)]
    else:
        groups = ((channel, _posts(export, channel)) for channel in channels)
    for channel, posts in groups:
        for post in _in_order(channel, posts, notes):
            yield channel, post


def threads_of(export: SlackExport, choice: Choice, notes: Notes) -> Iterator[ThreadListing]:
    for channel in export.channels(choice.channel):
        tallies = _tallies(export, channel, notes)
        for ts in sorted(tallies, key=_moment):
            if choice.thread in (None, ts):
                replies, opening = tallies[ts].replies, tallies[ts].opening
                yield ThreadListing(
                    channel.name, ts, replies, None if opening is None else opening.decode()
                )


def _tallies(
    export: SlackExport, channel: ExportedChannel, notes: Notes
) -> dict[str, _ThreadSoFar]:
    """Count each thread's replies. Only opening words are kept, so that a huge channel fits."""
    tallies: dict[str, _ThreadSoFar] = {}
    counted: set[int] = set()
    earliest = None  # of the messages that do not say that they have a thread
    for post in _posts(export, channel):
        moment = _moment(post.message.ts)
        if post.left_out:
            notes.left_out[post.left_out] += 1
        if post.thread is None:
            earliest = min(moment, earliest or moment)
        elif not post.is_reply:
            tallies.setdefault(post.thread, _ThreadSoFar()).opening = _opening(post.message, export)
        elif not post.left_out and moment not in counted:
            counted.add(moment)
            tallies.setdefault(post.thread, _ThreadSoFar()).replies += 1
    # A first message does not know of its thread if it was saved before the first reply came.
    if earliest and any(t.opening is None and _moment(ts) >= earliest for ts, t in tallies.items()):
        for post in _posts(export, channel):
            if post.thread is None and post.message.ts in tallies:
                tallies[post.message.ts].opening = _opening(post.message, export)
    return tallies


def _opening(message: Message, export: SlackExport) -> bytes:
    words = " ".join(shown(message.whole, export.names).split())
    return clipped(words, _OPENING).encode(errors="replace")


def _thread(
    export: SlackExport, channels: list[ExportedChannel], ts: str
) -> tuple[ExportedChannel, list[ExportedMessage]]:
    """Find the thread that holds the message `ts`, with its channel."""

    def matching(channel: ExportedChannel, ts: str) -> list[ExportedMessage]:
        return [post for post in _posts(export, channel) if ts in (post.thread, post.message.ts)]

    found = [(channel, posts) for channel in channels if (posts := matching(channel, ts))]
    if not found:
        raise InputError(f"The export has no thread {quoted(ts)}. `tonecheck threads` lists them.")
    if len(found) > 1:
        names = listed(quoted(channel.name) for channel, _ in found)
        raise InputError(f"{names} each have a thread {ts}. Choose one with --channel NAME.")
    [(channel, posts)] = found
    first = posts[0].thread or ts
    return channel, posts if first == ts else matching(channel, first)


def _in_order(
    channel: ExportedChannel, posts: Iterable[ExportedMessage], notes: Notes
) -> Iterator[ExportedMessage]:
    held: list[ExportedMessage] = []
    for post in posts:
        if post.left_out:
            notes.left_out[post.left_out] += 1
        elif len(held) < MOST_IN_A_CHANNEL:
            held.append(post)
        else:
            raise InputError(
                f"{quoted(channel.name)} has over {MOST_IN_A_CHANNEL:,} messages. "
                "Give some of its day files, or choose a thread."
            )
    if not all(post.message.ts for post in held):
        yield from held
        return
    held.sort(key=lambda post: _moment(post.message.ts))
    for _, copies in groupby(held, key=lambda post: post.message.ts):
        yield from _distinct(list(copies))


def _distinct(copies: list[ExportedMessage]) -> Iterable[ExportedMessage]:
    """Drop repeats of a message, as pages and overlapping exports have. The latest edit wins."""
    latest = max(copies, key=lambda post: post.message.edited_ts or "")
    if latest.message.edited_ts:
        return [latest]
    return {post.message.text: post for post in copies}.values()


def _posts(export: SlackExport, channel: ExportedChannel) -> Iterator[ExportedMessage]:
    for source in channel.files:
        with source.open_text(export.encoding) as file:
            for where, raw in records_of(document := Document(file)):
                try:
                    yield (first := _post(raw, document.envelope.get("thread_ts"), export))
                    for reply in raw.get("slackdump_thread_replies") or ():
                        yield _post(reply, first.thread, export)
                except InputError as error:
                    raise InputError(f"{where}: {error}") from None
                except (AttributeError, KeyError, TypeError):
                    raise InputError(f"{where}: it is not shaped like a Slack message.") from None


def _post(raw: dict[str, Any], thread: str | None, export: SlackExport) -> ExportedMessage:
    ts = _timestamp(raw.get("ts"))
    message = message_from(raw | {"ts": ts}, export.people)
    if not all(
        isinstance(each, str) for each in (message.text, message.edited_ts or "", *message.files)
    ):
        raise TypeError
    left_out = why_left_out(raw, export.people)
    if not left_out:
        require_length(message.text)
    has_replies = raw.get("reply_count") or raw.get("slackdump_thread_replies")
    thread = _timestamp(raw.get("thread_ts") or thread or (has_replies and ts))
    return ExportedMessage(message, thread or None, left_out)


def _timestamp(value: object) -> str:
    if not value:
        return ""
    if not TIMESTAMP.fullmatch(ts := str(value).strip()):
        raise InputError(f"{quoted(ts)} is not a Slack timestamp, such as 1700000000.000100.")
    return ts


def _moment(ts: str) -> int:
    """Convert a `ts` to nanoseconds: as exact as a Decimal, in a third of the memory."""
    seconds, _, fraction = ts.partition(".")
    return int(seconds + fraction.ljust(9, "0"))
