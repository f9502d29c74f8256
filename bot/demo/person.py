"""Simulates a person at a Slack client: each action sends the payload that Slack would."""

import html
import re
import time

from bot.demo.block_limits import has_mention
from bot.demo.stand_in import StandIn
from bot.demo.workspace import Json, Screen, new_id
from core.errors import InputError

_ADDRESS = re.compile(r"https?://(?:(?!&lt;|&gt;)[^\s|])+")


def as_slack_sends(typed: str) -> str:
    return _ADDRESS.sub(r"<\g<0>>", html.escape(typed, quote=False))


class SimulatedPerson:
    def __init__(self, slack: StandIn, user: str) -> None:
        self.id = user
        self.team = slack.workspace.team
        self._slack = slack

    @property
    def screen(self) -> Screen:
        return self._slack.workspace.screens[self.id]

    async def command(self, channel: str, command: str, text: str) -> None:
        ack = await self._slack.deliver(
            "slash_commands",
            {
                "command": command,
                "text": text,
                "team_id": self.team,
                **self._organisation("enterprise_id"),
                "user_id": self.id,
                "channel_id": channel,
                "channel_name": self._slack.workspace.channels[channel].name,
                "trigger_id": self._slack.api.new_trigger(self.id),
                "response_url": self._slack.new_response_url(self.id, channel),
            },
        )
        if ack:
            self._slack.show_response(self.id, channel, ack)

    async def shortcut(self, channel: str, ts: str, callback_id: str) -> None:
        message = self._slack.workspace.channels[channel].messages[ts]
        about = {"callback_id": callback_id, "message": message, "message_ts": ts}
        await self._interact("message_action", about | self._in_channel(channel) | self._stamp())

    async def global_shortcut(self, callback_id: str) -> None:
        """Use a global shortcut, whose payload names no channel."""
        await self._interact("shortcut", {"callback_id": callback_id} | self._stamp())

    async def act(self, surface: Json, action: Json, values: Json | None = None) -> None:
        """Use a control on a private message or a view, whose inputs hold `values`."""
        state = {"state": {"values": values or {}}}
        if "channel" in surface:
            container = {"type": "message", "is_ephemeral": True, "message_ts": surface["ts"]}
            container |= {"thread_ts": surface["thread_ts"]} if surface["thread_ts"] else {}
            where = state | self._in_channel(surface["channel"], surface["ts"])
        else:
            self._refuse_prefilled_mention(surface, values or {})
            container, where = {"type": "view", "view_id": surface["id"]}, {"view": surface | state}
        await self._interact(
            "block_actions", where | {"container": container, "actions": [self._stamp() | action]}
        )

    async def submit(self, values: Json) -> None:
        dialog = self.screen.dialog or {}
        self._refuse_prefilled_mention(dialog, values)
        ack = await self._interact(
            "view_submission", {"view": dialog | {"state": {"values": values}}}
        )
        if ack.get("response_action") != "update":
            self.close_dialog()
        elif self.screen.dialog:
            self._slack.api.show_dialog(self.id, ack["view"], dialog["id"])

    def close_dialog(self) -> None:
        self.screen.dialog = None
        self._slack.workspace.touch()

    async def dismiss(self) -> None:
        """Close the dialog with its own button, which tells the app if it asked to be told."""
        dialog = self.screen.dialog or {}
        self.close_dialog()
        if dialog.get("notify_on_close"):
            await self._interact("view_closed", {"view": dialog, "is_cleared": False})

    async def open_home(self) -> None:
        await self.cause({"type": "app_home_opened", "user": self.id, "tab": "home"})

    async def cause(self, event: Json) -> None:
        callback: Json = {"type": "event_callback", "team_id": self.team, "event_id": new_id("Ev")}
        organisation = self._slack.workspace.organisation
        install = {"team_id": None if organisation else self.team, "enterprise_id": organisation}
        callback["authorizations"] = [install | {"is_enterprise_install": bool(organisation)}]
        await self._slack.deliver("events_api", callback | {"event": event})

    def clock(self) -> float:
        """When Slack saw the click."""
        return time.time()

    def _refuse_prefilled_mention(self, view: Json, values: Json) -> None:
        """Fail in the client, unheard by the app, if an untouched input holds a mention."""
        for block in view.get("blocks", []) if self._slack.refuses_prefilled_mentions else ():
            box = block.get("element", {})
            if has_mention(prefilled := box.get("initial_value")):
                held = values.get(block["block_id"], {}).get(box["action_id"], {})
                if held.get("rich_text_value", prefilled) == prefilled:
                    raise InputError("We had some trouble connecting. Try again?")

    def _stamp(self) -> Json:
        return {"action_ts": f"{self.clock():.6f}"}

    def _organisation(self, key: str) -> Json:
        """The organisation's fields: flat strings in a command, an object in an interaction."""
        if not (id_ := self._slack.workspace.organisation):
            return {}
        if key == "enterprise_id":
            return {key: id_, "is_enterprise_install": "true"}
        return {key: {"id": id_}, "is_enterprise_install": True, "team": None}

    def _in_channel(self, channel: str, source_ts: str | None = None) -> Json:
        return {
            "channel": {"id": channel, "name": self._slack.workspace.channels[channel].name},
            "response_url": self._slack.new_response_url(self.id, channel, source_ts),
        }

    async def _interact(self, kind: str, details: Json) -> Json:
        who = {"team": {"id": self.team}, "user": {"id": self.id, "team_id": self.team}}
        who |= self._organisation("enterprise")
        trigger = (
            {} if kind == "view_closed" else {"trigger_id": self._slack.api.new_trigger(self.id)}
        )
        return await self._slack.deliver("interactive", {"type": kind} | who | trigger | details)
