import re
from pathlib import Path
from unittest.mock import Mock

import pytest
import yaml

from bot.app import LISTENERS
from bot.features import Commands
from bot.slack.ids import Action, Shortcut

ROOT = Path(__file__).parents[3]
MANIFEST = yaml.safe_load((ROOT / "manifest.yml").read_text())
FEATURE = MANIFEST["features"]


def test_the_file_is_what_the_command_prints(tonecheck):
    assert yaml.safe_load(tonecheck("manifest").out) == MANIFEST


def test_it_names_exactly_what_the_listeners_answer():
    router = Mock(commands=Commands())
    router.serving.return_value = router
    for feature in LISTENERS:
        feature.register(router)

    def registered(kind):
        return sorted(call.args[0] for call in kind.call_args_list)

    assert registered(router.command) == sorted(c["command"] for c in FEATURE["slash_commands"])
    assert registered(router.shortcut) == sorted(
        [Shortcut.TRIAGE_THREAD, *(s["callback_id"] for s in FEATURE["shortcuts"])]
    )
    assert registered(router.event) == sorted(
        MANIFEST["settings"]["event_subscriptions"]["bot_events"]
    )
    assert registered(router.action) == sorted(Action)


def test_it_is_within_slacks_limits():
    assert sum(s["type"] == "message" for s in FEATURE["shortcuts"]) <= 5
    assert all(len(s["name"]) <= 24 and len(s["description"]) <= 150 for s in FEATURE["shortcuts"])
    assert all(command["should_escape"] for command in FEATURE["slash_commands"])
    assert len(MANIFEST["display_information"]["description"]) <= 140


def test_each_scope_has_its_reason_in_the_manual():
    scopes = (ROOT / "docs/privacy.md").read_text().partition("## Scopes")[2]
    explained = re.findall(r"`(commands|\w+:\w+)`", scopes)
    assert set(explained) == set(MANIFEST["oauth_config"]["scopes"]["bot"])


def test_http_mode_and_other_names(tonecheck, monkeypatch):
    monkeypatch.setenv("TONECHECK_MOOD_COMMAND", "vibe")
    printed = yaml.safe_load(tonecheck("manifest", "--url", "https://bot.example/").out)
    url, settings = "https://bot.example/slack/events", printed["settings"]
    assert not settings["socket_mode_enabled"]
    assert (
        settings["interactivity"]["request_url"]
        == settings["event_subscriptions"]["request_url"]
        == url
    )
    commands = {each["command"]: each["url"] for each in printed["features"]["slash_commands"]}
    assert commands == dict.fromkeys(["/tonecheck", "/vibe", "/ratio"], url)


READING = "chat:write channels:history groups:history channels:read groups:read users:read"
LABELLING = "label_positive label_neutral label_negative label_skip message_menu"


@pytest.mark.parametrize(
    ("features", "entries", "scopes"),
    [
        ("drafts", "/tonecheck check_draft", ""),
        ("mood", "/mood", ""),
        (" Mood, DRAFTS,", "/tonecheck /mood check_draft", ""),
        ("received", "/tonecheck message_menu", READING),
        ("labels", f"/ratio {LABELLING}", f"{READING} im:write files:write"),
    ],
)
def test_what_is_off_is_absent(tonecheck, monkeypatch, features, entries, scopes):
    monkeypatch.setenv("TONECHECK_FEATURES", features)
    printed = yaml.safe_load(tonecheck("manifest").out)
    offered = [*printed["features"]["slash_commands"], *printed["features"].get("shortcuts", [])]
    assert [each.get("command") or each["callback_id"] for each in offered] == entries.split()
    assert printed["oauth_config"]["scopes"]["bot"] == ["commands", *scopes.split()]
    assert ("link" in str(offered)) == bool(scopes)
    assert ("message's tone" in str(offered)) == (features == "received")
