"""The Slack app's manifest. `manifest.yml` is this, with the default settings."""

from typing import Any

import yaml

from bot.features import Commands
from bot.slack.ids import LABEL_SHORTCUTS, Event, Shortcut

EVENTS_PATH = "/slack/events"
SCOPES = (
    "commands",
    "chat:write",
    "channels:history",
    "groups:history",
    "channels:read",
    "groups:read",
    "im:write",
    "files:write",
)


def manifest(commands: Commands, public_url: str | None = None) -> dict[str, Any]:
    """For Socket Mode, or for HTTP when given the address at which Slack reaches the bot."""
    url = public_url and public_url.rstrip("/").removesuffix(EVENTS_PATH) + EVENTS_PATH
    request_url = {"request_url": url} if url else {}
    described = {
        commands.tone: ("See privately how a draft may read", "[draft | link | thread link]"),
        commands.mood: ("Count plainly loaded words in a text", "text"),
        commands.ratio: ("Count your labels on a thread", "[link | 60 30 10 | help]"),
    }
    shortcuts = {
        shortcut: (f"Label: {label}", f"Privately label this reply {label}")
        for shortcut, label in LABEL_SHORTCUTS.items()
    } | {Shortcut.TRIAGE_THREAD: ("Label the whole thread", "Go through its replies one by one")}
    return {
        "display_information": {
            "name": "tonecheck",
            "description": "A private tone check for drafts, and an honest count of replies",
        },
        "features": {
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": True,
            },
            "bot_user": {"display_name": "tonecheck", "always_online": False},
            "slash_commands": [
                {"command": command, "description": description, "usage_hint": hint}
                | {"should_escape": True}
                | ({"url": url} if url else {})
                for command, (description, hint) in described.items()
            ],
            "shortcuts": [
                {"name": name, "type": "message", "callback_id": str(id_), "description": about}
                for id_, (name, about) in shortcuts.items()
            ],
        },
        "oauth_config": {"scopes": {"bot": list(SCOPES)}},
        "settings": {
            "event_subscriptions": request_url | {"bot_events": [str(event) for event in Event]},
            "interactivity": {"is_enabled": True} | request_url,
            "org_deploy_enabled": False,
            "socket_mode_enabled": not url,
            "token_rotation_enabled": False,
        },
    }


def manifest_yaml(commands: Commands, public_url: str | None = None) -> str:
    return yaml.safe_dump(manifest(commands, public_url), sort_keys=False, width=100)
