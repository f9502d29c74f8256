"""Validates Block Kit against the limits in Slack's documentation."""

import json
from collections.abc import Iterator
from typing import Any

from slack_sdk.errors import SlackObjectFormationError
from slack_sdk.models.blocks import Block
from slack_sdk.models.views import View

from bot.demo.workspace import Json, RefusedError

# For each type that the page can draw: its required keys, its optional keys.
_KEYS = {
    "header": ({"text"}, {"block_id"}),
    "section": (set(), {"text", "fields", "block_id", "accessory"}),
    "context": ({"elements"}, {"block_id"}),
    "divider": (set(), {"block_id"}),
    "actions": ({"elements"}, {"block_id"}),
    "input": ({"label", "element"}, {"block_id", "hint", "optional"}),
    "rich_text": ({"elements"}, {"block_id"}),
    "rich_text_section": ({"elements"}, set()),
    "rich_text_quote": ({"elements"}, {"border"}),
    "rich_text_preformatted": ({"elements"}, {"border"}),
    "text": ({"text"}, {"style"}),
    "rich_text_list": ({"elements", "style"}, {"indent", "offset", "border"}),
    "user": ({"user_id"}, {"style"}),
    "usergroup": ({"usergroup_id"}, {"style"}),
    "channel": ({"channel_id"}, {"style"}),
    "broadcast": ({"range"}, {"style"}),
    "link": ({"url"}, {"text", "style"}),
    "emoji": ({"name"}, {"unicode", "skin_tone", "style"}),
    "date": ({"timestamp", "format"}, {"url", "fallback", "style"}),
    "canvas": ({"file_id"}, {"label", "text", "url", "style"}),
    "team": ({"team_id"}, {"style"}),
    "message_mention": ({"channel_id", "message_ts"}, {"thread_ts", "text", "url", "style"}),
    "plain_text": ({"text"}, {"emoji"}),
    "mrkdwn": ({"text"}, {"verbatim"}),
    "button": ({"text", "action_id"}, {"value", "style"}),
    "radio_buttons": ({"options", "action_id"}, {"initial_option"}),
    "rich_text_input": ({"action_id"}, {"initial_value", "focus_on_load", "placeholder"}),
    "plain_text_input": (
        {"action_id"},
        {"multiline", "max_length", "initial_value", "focus_on_load", "placeholder"},
    ),
}
_MENTIONS = ("user", "usergroup", "channel", "broadcast", "canvas", "team", "message_mention")
_LONGEST = {
    ("plain_text", "text"): 3_000,
    ("mrkdwn", "text"): 3_000,
    ("button", "value"): 2_000,
    ("plain_text_input", "initial_value"): 3_000,
    ("section", "fields"): 10,
    ("context", "elements"): 10,
    ("actions", "elements"): 25,
}


def check_message(message: Json) -> None:
    blocks = message.get("blocks") or []
    if not message.get("text"):
        raise RefusedError("no_text")
    _check_blocks(blocks, most=50)
    if sum(len(p["text"]) for p in _parts(blocks) if isinstance(p.get("text"), str)) > 12_000:
        raise RefusedError("msg_blocks_too_long")


def check_view(view: Json) -> None:
    _check_blocks(view["blocks"], most=100)
    has_input = any(block["type"] == "input" for block in view["blocks"])
    try:
        View(**view).validate_json()
    except SlackObjectFormationError:
        raise RefusedError("invalid_arguments") from None
    if len(view.get("private_metadata", "")) > 3_000:
        raise RefusedError("invalid_arguments")
    if len(json.dumps(view)) > 250_000 or (has_input and "submit" not in view):
        raise RefusedError("invalid_arguments")


def has_mention(rich_text: Json | None) -> bool:
    return any(part["type"] in _MENTIONS for part in _parts(rich_text))


def _check_blocks(blocks: list[Json], most: int) -> None:
    block_ids = [block["block_id"] for block in blocks if "block_id" in block]
    if len(blocks) > most or _repeats(block_ids) or not all(map(_is_valid, _parts(blocks))):
        raise RefusedError("invalid_blocks")
    try:
        for block in Block.parse_all(blocks):
            block.to_dict()
    except SlackObjectFormationError:
        raise RefusedError("invalid_blocks") from None


def _is_valid(part: Json) -> bool:
    if part["type"] not in _KEYS:
        return False
    required, optional = _KEYS[part["type"]]
    return (
        required <= part.keys() - {"type"} <= required | optional
        and all(value not in ("", []) for value in part.values())
        and all(
            len(part.get(k, "")) <= n for (kind, k), n in _LONGEST.items() if kind == part["type"]
        )
        and not _repeats([e["action_id"] for e in part.get("elements", []) if "action_id" in e])
        and ("initial_option" not in part or part["initial_option"] in part["options"])
        and not _has_mention_in_code(part)
    )


def _has_mention_in_code(part: Json) -> bool:
    if part["type"] == "rich_text_preformatted":
        return any(each["type"] not in ("text", "link") for each in part["elements"])
    return part["type"] in _MENTIONS and "code" in part.get("style", ())


def _repeats(ids: list[str]) -> bool:
    return len(set(ids)) < len(ids)


def _parts(value: Any) -> Iterator[Json]:
    """Every block, element and text object, at any depth."""
    if isinstance(value, dict):
        if "type" in value:
            yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _parts(item)
