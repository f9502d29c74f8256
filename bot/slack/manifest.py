"""The Slack app's manifest. `manifest.yml` is this, with the default settings."""

from collections.abc import Set
from typing import Any

from bot.features import ALL_FEATURES, Commands, Feature
from bot.slack.ids import DRAFT_NAME, LABEL_SHORTCUTS, MENU_NAME, Event, Shortcut
from core.wording import listed

EVENTS_PATH = "/slack/events"

_ON_MESSAGES = {Feature.RECEIVED, Feature.LABELS}
# Each scope, and the features that need it.
SCOPES: dict[str, Set[Feature]] = {
    "commands": ALL_FEATURES,
    "chat:write": _ON_MESSAGES,
    "channels:history": _ON_MESSAGES,
    "groups:history": _ON_MESSAGES,
    "channels:read": _ON_MESSAGES,
    "groups:read": _ON_MESSAGES,
    "users:read": _ON_MESSAGES,
    "im:write": {Feature.LABELS},
    "files:write": {Feature.LABELS},
}
_WITHOUT_NAMES = (
    " The bot works on, but exports name nobody in a mention, and what people send through "
    "an app is left out."
)


def scopes_for(features: Set[Feature]) -> list[str]:
    return [scope for scope, needers in SCOPES.items() if needers & features]


def lacking_scopes(granted: Set[str] | None, features: Set[Feature]) -> str | None:
    """Say which scopes a token lacks and how to add them, in words to follow "The token"."""
    missing = [] if granted is None else [s for s in scopes_for(features) if s not in granted]
    if not missing:
        return None
    meanwhile = _WITHOUT_NAMES if missing == ["users:read"] else ""
    return (
        f"lacks {listed(missing)}.{meanwhile} Paste the output of `tonecheck manifest` into the "
        "app's App Manifest page, and reinstall the app."
    )


def manifest(
    commands: Commands,
    public_url: str | None = None,
    *,
    features: Set[Feature] = ALL_FEATURES,
    org: bool = False,
) -> dict[str, Any]:
    """Build the manifest for Socket Mode, or for HTTP when given the bot's public address."""
    url = public_url and public_url.rstrip("/").removesuffix(EVENTS_PATH) + EVENTS_PATH
    request_url = {"request_url": url} if url else {}
    shortcuts = _shortcuts(features)
    return {
        "display_information": {"name": "tonecheck", "description": _description(features)},
        "features": {
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": Feature.LABELS in features,
                "messages_tab_read_only_enabled": True,
            },
            "bot_user": {"display_name": "tonecheck", "always_online": False},
            "slash_commands": [
                {"command": command, "description": description, "usage_hint": hint}
                | {"should_escape": True}
                | ({"url": url} if url else {})
                for command, description, hint in slash_commands(commands, features)
            ],
        }
        | ({"shortcuts": shortcuts} if shortcuts else {}),
        "oauth_config": {"scopes": {"bot": scopes_for(features)}},
        "settings": {
            "event_subscriptions": request_url | {"bot_events": [str(event) for event in Event]},
            "interactivity": {"is_enabled": True} | request_url,
            "org_deploy_enabled": org,
            "socket_mode_enabled": not url,
            "token_rotation_enabled": False,
        },
    }


def _description(features: Set[Feature]) -> str:
    if {Feature.DRAFTS, Feature.LABELS} <= features:
        return "A private tone check for drafts, and an honest count of replies"
    return f"For {listed([each.meaning for each in Feature if each in features])}"


def slash_commands(names: Commands, features: Set[Feature]) -> list[tuple[str, str, str]]:
    """List the commands, each with its name, description and hint."""
    commands = []
    if Feature.DRAFTS in features:
        hint = "[draft | link | thread link]" if Feature.RECEIVED in features else "[draft]"
        commands.append((names.tone, "See privately how a draft may read", hint))
    elif Feature.RECEIVED in features:
        commands.append((names.tone, "See privately how a message may read", "link | thread link"))
    if Feature.MOOD in features:
        commands.append((names.mood, "Count plainly loaded words in a text", "text"))
    if Feature.LABELS in features:
        hint = "[link | report | 60 30 10 | help]"
        commands.append((names.ratio, "Count your labels on a thread", hint))
    return commands


def _shortcuts(features: Set[Feature]) -> list[dict[str, str]]:
    shortcuts = []
    if Feature.LABELS in features:
        for shortcut, label in LABEL_SHORTCUTS.items():
            about = f"Privately label this reply {label}"
            shortcuts.append((f"Label: {label}", "message", shortcut, about))
    in_menu = {
        Feature.LABELS: "label or count this thread",
        Feature.RECEIVED: "check this message's tone",
    }
    if offers := [offer for feature, offer in in_menu.items() if feature in features]:
        about = f"Privately {', or '.join(offers)}"
        shortcuts.append((MENU_NAME, "message", Shortcut.MESSAGE_MENU, about))
    if Feature.DRAFTS in features:
        about = "See privately how a draft may read, and mend it"
        shortcuts.append((DRAFT_NAME, "global", Shortcut.CHECK_DRAFT, about))
    return [
        {"name": name, "type": kind, "callback_id": str(shortcut), "description": about}
        for name, kind, shortcut, about in shortcuts
    ]
