"""The HTTP routes behind the demo's page, which plays the part of Slack's client."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from bot.demo.person import SimulatedPerson, as_slack_sends
from bot.demo.sample import CHANNEL, RATERS, THREAD_TO_TRY
from bot.demo.stand_in import StandIn
from bot.demo.workspace import BOT_USER, Json
from bot.features import Commands
from bot.slack.manifest import manifest
from core.errors import InputError
from core.files.comments import MAX_PASTED
from core.text.emoji_names import character_of
from core.text.markup import require_length

_PAGE = Path(__file__).with_name("page")
_FEATURES = manifest(Commands())["features"]
_EMOJI_NAME = re.compile(r'(?::|"name": ")([a-z0-9_+-]+)(?=[:"])')
_MARKERS = {"bold": "*", "italic": "_", "strike": "~", "code": "`"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@web.middleware
async def _own_page_only(
    request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
) -> web.StreamResponse:
    """Refuses other sites' requests, to guard against CSRF and DNS rebinding."""
    if (
        request.url.host not in ("127.0.0.1", "localhost")
        or request.headers.get("Origin", f"http://{request.host}") != f"http://{request.host}"
        or (request.path == "/do" and request.content_type != "application/json")
    ):
        raise web.HTTPForbidden
    response = await handler(request)
    if not response.prepared:
        response.headers.update(_HEADERS)
    return response


class PageRoutes:
    """Serves the page, streams a person's screen to it, and carries out their actions."""

    def __init__(self, slack: StandIn) -> None:
        self.ready = asyncio.Event()  # set once the bot has connected
        self._slack = slack
        self._workspace = slack.workspace
        self._pages: set[web.WebSocketResponse] = set()
        slack.site.middlewares.append(_own_page_only)
        slack.site.on_shutdown.append(self._close_pages)
        slack.site.add_routes(
            [
                web.get("/", self._index),
                web.static("/page", _PAGE),
                web.get("/screen/{user}", self._stream_screen),
                web.post("/do", self._do),
                web.get("/files/{id}", self._download),
            ]
        )

    async def _index(self, _: web.Request) -> web.FileResponse:
        await self.ready.wait()
        return web.FileResponse(_PAGE / "index.html")

    async def _download(self, request: web.Request) -> web.Response:
        if (content := self._workspace.files.get(request.match_info["id"])) is None:
            raise web.HTTPNotFound
        kind = "image/png" if content.startswith(b"\x89PNG") else "text/csv"
        headers = {"Content-Disposition": "attachment"}
        return web.Response(body=content, content_type=kind, headers=headers)

    async def _stream_screen(self, request: web.Request) -> web.WebSocketResponse:
        if (user := request.match_info["user"]) not in RATERS:
            raise web.HTTPNotFound
        page = web.WebSocketResponse(compress=False)  # or a send could outlive its page
        await page.prepare(request)

        async def push() -> None:
            with suppress(ConnectionError):
                while True:
                    version = self._workspace.version
                    await page.send_json(self._screen(user))
                    await self._workspace.changed_since(version)

        self._pages.add(page)
        pushing = asyncio.create_task(push())
        try:
            await page.receive()  # the page only listens, so this ends when it leaves
        finally:
            pushing.cancel()
            self._pages.discard(page)
        return page

    async def _close_pages(self, _: web.Application) -> None:
        for page in list(self._pages):
            await page.close()

    def _screen(self, user: str) -> Json:
        workspace, screen = self._workspace, self._workspace.screens[user]
        messages = [
            message | {"channel": channel.id, "link": workspace.link(channel.id, message)}
            for channel in workspace.channels.values()
            if user in channel.members
            for message in channel.messages.values()
        ]
        private = [message | {"private": True} for message in screen.private.values()]
        seen = {
            "messages": sorted(messages + private, key=lambda message: message["ts"]),
            "dialog": screen.dialog,
            "home": screen.home,
        }
        named = workspace.screens | workspace.channels
        return seen | {
            "user": user,
            "channel": CHANNEL,
            "thread": next(each["ts"] for each in messages if each["text"] == THREAD_TO_TRY),
            "raters": RATERS,
            "names": {id_: each.name for id_, each in named.items()} | {BOT_USER: "tonecheck"},
            "emoji": _emoji_in(seen),
            "commands": _FEATURES["slash_commands"],
            "shortcuts": _FEATURES["shortcuts"],
        }

    async def _do(self, request: web.Request) -> web.Response:
        try:
            action = await request.json()
            if action["user"] not in RATERS:
                raise KeyError("user")
            person = SimulatedPerson(self._slack, action["user"])
            if action["type"] == "paste":
                return web.json_response({"thread_ts": self._paste(person, action["text"])})
            await self._carry_out(person, action)
        except InputError as error:
            return web.json_response({"problem": str(error)})
        except (TimeoutError, ConnectionError):
            return web.json_response({"problem": "The bot did not answer in time."})
        except (KeyError, TypeError, ValueError):
            raise web.HTTPBadRequest from None
        return web.json_response({})

    async def _carry_out(self, person: SimulatedPerson, action: Json) -> None:
        match action["type"]:
            case "message":
                typed = action.get("rich_text")
                text = _as_sent(typed).strip() if typed else as_slack_sends(action["text"])
                await self._send(person, text, action.get("thread_ts"))
            case "shortcut":
                await person.global_shortcut(action["callback_id"])
            case "message_action":
                await person.shortcut(CHANNEL, action["message_ts"], action["callback_id"])
            case "block_actions":
                await person.act(action["surface"], action["action"], action["values"])
            case "view_submission":
                await person.submit(action["values"])
            case "view_closed":
                await person.dismiss()
            case "app_home_opened":
                await person.open_home()
            case _:
                raise KeyError("type")

    async def _send(self, person: SimulatedPerson, text: str, thread_ts: str | None) -> None:
        if not text.startswith("/"):
            require_length(text)
            self._workspace.post(CHANNEL, person.id, text, thread_ts)
            return
        command, rest = [*text.split(maxsplit=1), ""][:2]
        if thread_ts:
            raise InputError("As in Slack, commands do not work inside a thread.")
        if command.lower() not in Commands():
            raise InputError(f"That is not a command here. Try {', '.join(Commands())}.")
        await person.command(CHANNEL, command.lower(), rest)

    def _paste(self, person: SimulatedPerson, text: str) -> str:
        comments = [line for line in text.splitlines() if line.strip()]
        if not 1 <= len(comments) <= MAX_PASTED:
            raise InputError(
                f"That is {len(comments):,} comments. Paste 1 to {MAX_PASTED}, one a line."
            )
        require_length(max(comments, key=len))
        thread_ts = self._workspace.post(CHANNEL, person.id, "Pasted comments")["ts"]
        for comment in comments:
            self._workspace.post(CHANNEL, "UPASTED", as_slack_sends(comment), thread_ts)
        return str(thread_ts)


def _as_sent(rich: Json) -> str:
    """The text that Slack makes of what is in a message box."""
    parts = list(map(_as_sent, rich.get("elements", [])))
    match rich:
        case {"type": "text", "text": text}:
            typed = as_slack_sends(text)
        case {"type": "user", "user_id": user}:
            typed = f"<@{user}>"
        case {"type": "channel", "channel_id": channel}:
            typed = f"<#{channel}>"
        case {"type": "link", "url": url}:
            typed = as_slack_sends(url)
        case {"type": "emoji", "name": name}:
            typed = f":{name}:"
        case {"type": "rich_text" | "rich_text_list"}:
            return "\n".join(parts)
        case _:
            return ("&gt; " if rich["type"] == "rich_text_quote" else "") + "".join(parts)
    markers = "".join(sign for style, sign in _MARKERS.items() if style in rich.get("style", ()))
    return markers + typed + markers[::-1]


def _emoji_in(seen: Json) -> dict[str, str]:
    names = set(_EMOJI_NAME.findall(json.dumps(seen)))
    return {name: character for name in names if (character := character_of(f":{name}:"))}
