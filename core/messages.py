"""Slack's JSON for a message, as it comes from the API or from an export."""

from collections.abc import Mapping
from typing import Any

from core.threads import Message

_PEOPLES_SUBTYPES = (None, "thread_broadcast", "file_share", "me_message")


def is_by_a_person(raw: Mapping[str, Any]) -> bool:
    by_a_bot = raw.get("bot_id") or raw.get("user") == "USLACKBOT"
    return not by_a_bot and raw.get("subtype") in _PEOPLES_SUBTYPES


def message_from(raw: Mapping[str, Any]) -> Message:
    return Message(
        ts=raw["ts"],
        author=raw.get("user") if is_by_a_person(raw) else None,
        text=raw.get("text") or "",
        edited_ts=(raw.get("edited") or {}).get("ts"),
        files=tuple(file.get("name") or "a file" for file in raw.get("files") or ()),
    )
