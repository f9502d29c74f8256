"""Parse Slack's JSON for a message, whether it came from the API or an export."""

from collections.abc import Container, Iterable, Iterator, Mapping
from decimal import Decimal
from enum import StrEnum
from typing import Any

from core.text.markup import escaped
from core.text.rich_text import to_markup
from core.threads import Message, Reaction, Thread, ThreadRef

RawMessage = Mapping[str, Any]

_PEOPLES_SUBTYPES = (None, "thread_broadcast", "file_share", "me_message")
_DELETED_SUBTYPES = ("tombstone", "message_deleted")
_SLACK_ITSELF = ("USLACKBOT", "USLACK")
# What Slack may put in `text` when a message's words are only in its blocks.
_NO_WORDS = ("", "This message contains interactive elements", "This content can't be displayed")


class LeftOut(StrEnum):
    """Why a message is not counted. Each value reads well after a number."""

    BOT = "from bots"
    NOTICE = "from Slack itself"
    DELETED = "deleted"


def sender_in_doubt(raw: RawMessage) -> str | None:
    """Return the user to look up, if this could be a bot or a person writing through an app."""
    user: str | None = raw.get("user")
    return user if raw.get("bot_id") and not why_left_out(raw, people=(user,)) else None


def why_left_out(raw: RawMessage, people: Container[str | None] = ()) -> LeftOut | None:
    """Say why a message is not counted, or None if a person wrote it.

    `people` holds the users from `sender_in_doubt` who proved to be people.
    """
    subtype, user = raw.get("subtype") or None, raw.get("user")
    if subtype in _DELETED_SUBTYPES:
        return LeftOut.DELETED
    if user in _SLACK_ITSELF:
        return LeftOut.NOTICE
    if subtype == "bot_message" or (raw.get("bot_id") and user not in people):
        return LeftOut.BOT
    return None if subtype in _PEOPLES_SUBTYPES else LeftOut.NOTICE


def is_by_a_person(raw: RawMessage, people: Container[str | None] = ()) -> bool:
    return why_left_out(raw, people) is None


def message_from(raw: RawMessage, people: Container[str | None] = ()) -> Message:
    return Message(
        ts=raw["ts"],
        author=raw.get("user") if is_by_a_person(raw, people) else None,
        text=_words(raw),
        edited_ts=(raw.get("edited") or {}).get("ts"),
        files=tuple((file or {}).get("name") or "a file" for file in raw.get("files") or ()),
        forwarded=tuple(_forwarded(raw.get("attachments") or ())),
        reactions=_reactions(raw["reactions"]) if raw.get("reactions") else (),
    )


def thread_from(
    ref: ThreadRef, messages: Mapping[str, RawMessage], people: Container[str | None] = ()
) -> Thread:
    """Build a thread from its messages, keyed by `ts` in any order, the parent included."""
    ordered = (messages[ts] for ts in sorted(messages, key=Decimal) if ts != ref.ts)
    replies = (message_from(raw, people) for raw in ordered if is_by_a_person(raw, people))
    return Thread(ref, message_from(messages[ref.ts], people), tuple(replies))


def _words(raw: RawMessage) -> str:
    text: str = raw.get("text") or ""
    if raw.get("blocks") and text.strip().removesuffix(".").replace("’", "'") in _NO_WORDS:
        return "\n".join(filter(None, _words_in(raw["blocks"])))
    return text


def _words_in(blocks: Iterable[Any]) -> Iterator[str]:
    """Yield the markup of each block or text object that holds prose. Buttons and images do not."""
    for block in blocks:
        match block:
            case {"type": "rich_text"}:
                yield to_markup(block)
            case {"type": "section" | "header"}:
                yield from _words_in([block.get("text"), *(block.get("fields") or ())])
            case {"type": "context", "elements": list(elements)}:
                yield from _words_in(elements)
            case {"type": "mrkdwn", "text": str(markup)}:
                yield markup
            case {"type": "plain_text" | "markdown", "text": str(text)}:
                yield escaped(text)


def _forwarded(attachments: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    for attachment in attachments:
        is_a_message = attachment.get("is_share") or attachment.get("is_msg_unfurl")
        has_a_source = attachment.get("from_url") or attachment.get("original_url")
        # A web page's preview is nobody's message, and `fallback` would name the author.
        if attachment.get("text") and (is_a_message or not has_a_source):
            yield str(attachment["text"])


def _reactions(reactions: Iterable[Mapping[str, Any]]) -> tuple[Reaction, ...]:
    """Count reactions, commonest first. Skin tones are counted together, as Slack shows them."""
    counts: dict[str, int] = {}
    for reaction in reactions:
        name = reaction["name"].partition("::")[0]
        counts[name] = counts.get(name, 0) + reaction.get("count", 0)
    return tuple(Reaction(*each) for each in sorted(counts.items(), key=lambda each: -each[1]))
