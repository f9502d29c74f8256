"""Mocks of the Web API methods that the bot uses. Each needs the scope that Slack asks for."""

import time
from collections.abc import Callable
from typing import Any

from bot.demo.block_limits import check_message, check_view
from bot.demo.workspace import (
    BOT_ID,
    BOT_USER,
    WORKSPACE_URL,
    Channel,
    Json,
    MockWorkspace,
    RefusedError,
    new_id,
)
from bot.slack.manifest import SCOPES

_TRIGGER_SECONDS = 3


class WebApi:
    """Answers Web API calls from a mock workspace, or raises `RefusedError`."""

    def __init__(self, workspace: MockWorkspace, upload_url: Callable[[str], str]) -> None:
        self.scopes = set(SCOPES)
        self.page_size = 100
        self._workspace = workspace
        self._upload_url = upload_url
        self._triggers: dict[str, tuple[str, float]] = {}
        self._methods: dict[str, tuple[str | None, Callable[[Json], Json]]] = {
            "auth.test": (None, self._auth_test),
            "conversations.info": ("read", self._channel_info),
            "conversations.members": ("read", self._members),
            "conversations.replies": ("history", self._replies),
            "conversations.open": ("im:write", self._open_direct_message),
            "users.conversations": ("channels:read", self._channels_of),
            "users.info": ("users:read", self._user),
            "chat.postMessage": ("chat:write", self._post_message),
            "chat.postEphemeral": ("chat:write", self._post_ephemeral),
            "chat.update": ("chat:write", self._update_message),
            "views.open": (None, self._open_view),
            "views.update": (None, self._update_view),
            "views.publish": (None, self._publish_view),
            "files.getUploadURLExternal": ("files:write", self._start_upload),
            "files.completeUploadExternal": ("files:write", self._complete_upload),
        }

    def call(self, method: str, arguments: Json) -> Json:
        if method not in self._methods:
            raise RefusedError("unknown_method")
        scope, answer = self._methods[method]
        if scope in ("read", "history"):
            is_private = arguments.get("channel", "").startswith("G")
            scope = f"{'groups' if is_private else 'channels'}:{scope}"
        if scope and scope not in self.scopes:
            raise RefusedError("missing_scope")
        return answer(arguments)

    def new_trigger(self, user: str) -> str:
        trigger = new_id("")
        self._triggers[trigger] = (user, time.monotonic() + _TRIGGER_SECONDS)
        return trigger

    def show_dialog(self, user: str, view: Json, view_id: str) -> Json:
        check_view(view)
        self._workspace.screens[user].dialog = view = view | {"id": view_id, "hash": new_id("")}
        self._workspace.touch()
        return {"view": view}

    def _auth_test(self, _: Json) -> Json:
        team: Json = {"team": "the stand-in", "team_id": self._workspace.team, "url": WORKSPACE_URL}
        if organisation := self._workspace.organisation:
            team |= {"team_id": organisation, "enterprise_id": organisation}
        scope = {"is_enterprise_install": bool(organisation)}
        return team | scope | {"user": "tonecheck", "user_id": BOT_USER, "bot_id": BOT_ID}

    def _channel(self, channel_id: str, *, joined: bool = True) -> Channel:
        channel = self._workspace.channels.get(channel_id)
        if not channel or (BOT_USER not in channel.members and not channel_id.startswith("C")):
            raise RefusedError("channel_not_found")
        if joined and BOT_USER not in channel.members:
            raise RefusedError("not_in_channel")
        return channel

    def _writable(self, arguments: Json) -> Channel:
        channel = self._channel(arguments["channel"])
        if channel.is_archived:
            raise RefusedError("is_archived")
        check_message(arguments)
        return channel

    def _page(self, items: list[Any], arguments: Json) -> tuple[list[Any], Json]:
        start = int(arguments.get("cursor") or 0)
        end = start + min(int(arguments.get("limit", 100)), self.page_size)
        cursor = str(end) if end < len(items) else ""
        more = {"has_more": bool(cursor), "response_metadata": {"next_cursor": cursor}}
        return items[start:end], more

    def _channel_info(self, arguments: Json) -> Json:
        channel = self._channel(arguments["channel"], joined=False)
        team = self._team_of(channel)
        ids = {"context_team_id": team, "shared_team_ids": [team]}
        return {"channel": {"id": channel.id, "name": channel.name} | ids}

    def _team_of(self, channel: Channel) -> str:
        return channel.team or self._workspace.team

    def _members(self, arguments: Json) -> Json:
        members = sorted(self._channel(arguments["channel"], joined=False).members)
        page, more = self._page(members, arguments)
        return {"members": page} | more

    def _channels_of(self, arguments: Json) -> Json:
        """Lists one workspace's channels. As in Slack, a private one needs the bot in it too."""
        if self._workspace.organisation and not arguments.get("team_id"):
            raise RefusedError("missing_argument")
        private = "private_channel" in arguments.get("types", "")
        channels = [
            {"id": each.id, "name": each.name}
            for each in self._workspace.channels.values()
            if arguments["user"] in each.members
            and (not self._workspace.organisation or arguments["team_id"] == self._team_of(each))
            and (each.id[0] == "C" or (private and each.id[0] == "G" and BOT_USER in each.members))
        ]
        page, more = self._page(channels, arguments)
        return {"channels": page} | more

    def _user(self, arguments: Json) -> Json:
        user = arguments["user"]
        screen = self._workspace.screens.get(user)
        if not screen and user != BOT_USER:
            raise RefusedError("user_not_found")
        name = screen.name if screen else "tonecheck"
        profile = {"display_name": name, "real_name": name}
        return {"user": {"id": user, "name": name, "is_bot": not screen, "profile": profile}}

    def _replies(self, arguments: Json) -> Json:
        channel = self._channel(arguments["channel"])
        if arguments["ts"] not in channel.messages:
            raise RefusedError("thread_not_found")
        first, *replies = channel.thread(arguments["ts"])
        page, more = self._page(replies, arguments)
        return {"messages": [first, *page]} | more  # as in Slack, it comes again on every page

    def _open_direct_message(self, arguments: Json) -> Json:
        user = arguments["users"]
        return {
            "channel": {
                "id": self._workspace.add_channel(f"D{user}", "tonecheck", user, BOT_USER).id
            }
        }

    def _post_message(self, arguments: Json) -> Json:
        channel = self._writable(arguments)
        thread_ts = arguments.get("thread_ts")
        message = self._workspace.post(
            channel.id,
            BOT_USER,
            arguments["text"],
            thread_ts if thread_ts in channel.messages else None,
            bot_id=BOT_ID,
            blocks=arguments.get("blocks"),
        )
        return {"channel": channel.id, "ts": message["ts"]}

    def _post_ephemeral(self, arguments: Json) -> Json:
        channel, thread_ts = self._writable(arguments), arguments.get("thread_ts")
        if arguments["user"] not in channel.members:
            raise RefusedError("user_not_in_channel")
        if not thread_ts or len(channel.thread(thread_ts)) > 1:  # or Slack silently drops it
            self._workspace.whisper(arguments["user"], channel.id, arguments)
        return {}

    def _update_message(self, arguments: Json) -> Json:
        if not (message := self._writable(arguments).messages.get(arguments["ts"])):
            raise RefusedError("message_not_found")
        if message.get("bot_id") != BOT_ID:
            raise RefusedError("cant_update_message")
        message.update(text=arguments["text"], blocks=arguments.get("blocks"))
        self._workspace.touch()
        return {"ts": message["ts"]}

    def _open_view(self, arguments: Json) -> Json:
        user, expires = self._triggers.pop(arguments["trigger_id"], ("", 0))
        if time.monotonic() > expires:
            raise RefusedError("expired_trigger_id")
        return self.show_dialog(user, arguments["view"], new_id("V"))

    def _update_view(self, arguments: Json) -> Json:
        for user, screen in self._workspace.screens.items():
            if screen.dialog and screen.dialog["id"] == arguments["view_id"]:
                if arguments.get("hash") not in (None, screen.dialog["hash"]):
                    raise RefusedError("hash_conflict")
                return self.show_dialog(user, arguments["view"], arguments["view_id"])
        raise RefusedError("not_found")

    def _publish_view(self, arguments: Json) -> Json:
        check_view(arguments["view"])
        self._workspace.screens[arguments["user_id"]].home = arguments["view"] | {"id": "VHOME"}
        self._workspace.touch()
        return {}

    def _start_upload(self, _: Json) -> Json:
        file_id = new_id("F")
        return {"file_id": file_id, "upload_url": self._upload_url(file_id)}

    def _complete_upload(self, arguments: Json) -> Json:
        files = [{"id": file["id"], "name": file["title"]} for file in arguments["files"]]
        if any(file["id"] not in self._workspace.files for file in files):
            raise RefusedError("file_not_found")
        channel, comment = (
            self._channel(arguments["channel_id"]),
            arguments.get("initial_comment", ""),
        )
        self._workspace.post(channel.id, BOT_USER, comment, bot_id=BOT_ID, files=files)
        return {"files": files}
