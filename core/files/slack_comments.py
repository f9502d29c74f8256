"""Turn a Slack export's messages into comments to label."""

from collections import defaultdict, deque
from collections.abc import Callable

from core.files.comments import Comment, digest, keys_of
from core.files.json_stream import Document
from core.files.original import Original
from core.files.slack_export import SlackExport
from core.files.slack_posts import WORDLESS, chosen_posts
from core.files.source import Choice, Notes, Source
from core.messages import is_by_a_person
from core.reporting.export import ExportRow
from core.text.markup import editable, escaped
from core.wording import utc_time

Linker = Callable[[str, str], str]  # makes a link from a thread's `ts` and a reply's

_KeysByMessage = dict[tuple[str, str], deque[str]]


def add_comments(
    original: Original, export: SlackExport, choice: Choice, notes: Notes, link: Linker | None
) -> None:
    keys = None
    for channel, post in chosen_posts(export, choice, notes):
        if keys is None:  # by now the file has proved sound
            keys = _keys_by_text(export.lone_file, choice) if export.lone_file else {}
        message = post.message
        # As in Slack, a thread's replies are labelled, even one that is only a file.
        if choice.thread and not post.is_reply:
            continue
        if not (choice.thread or message.text.strip() or message.forwarded):
            notes.left_out[WORDLESS] += 1
            continue
        turns = keys.get((message.ts, message.text))
        by_time = message.ts and digest(f"{channel.name} {message.ts} {message.whole}")
        key = turns.popleft() if turns else by_time
        # With no list of users, only the markup says who was mentioned.
        text = editable(message.whole, export.names) if export.names else message.whole
        row = ExportRow(
            link=link(post.thread, message.ts) if link and post.thread else "",
            time=utc_time(message.sent_at) if message.ts else "",
            text=text,
            label="",
        )
        original.add_message(Comment(escaped(text) if export.names else text, key), row)


def _keys_by_text(source: Source, choice: Choice) -> _KeysByMessage:
    """Work out the keys under which release 0.1 saved the labels of a single JSON file.

    It numbered repeats of a text in the file's own order, so this does too, whatever is now left
    out or sorted.
    """
    with source.open_text(choice.encoding) as file:
        messages = [
            (str(raw.get("ts") or ""), raw["text"])
            for raw in Document(file)
            if raw.get("text")
            and is_by_a_person(raw | {"user": None} if raw.get("user") == "USLACK" else raw)
        ]
    keys: _KeysByMessage = defaultdict(deque)
    for message, key in zip(messages, keys_of(text for _, text in messages), strict=True):
        keys[message].append(key)
    return keys
