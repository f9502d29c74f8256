"""The demo's stand-in Slack, with a record of calls, faults on demand and people to drive it."""

import asyncio
import json
import os
import re
import socket
import sys
import time
from collections import defaultdict
from contextlib import asynccontextmanager
from typing import NamedTuple
from urllib.parse import urlencode

import aiohttp
import pytest
from aiohttp import web
from slack_sdk.signature import SignatureVerifier

from bot.app import running
from bot.cli import main
from bot.demo.person import SimulatedPerson
from bot.demo.stand_in import StandIn
from bot.demo.workspace import BOT_ID, BOT_USER, MockWorkspace, Screen
from bot.settings import Settings

SECRET = "test-signing-secret"
GENERAL = "CGENERAL"
TONECHECK = (sys.executable, "-m", "bot")
_MALFORMED = re.compile(
    r"\b(invalid_blocks|invalid_arguments|msg_blocks_too_long|no_text|unknown_method|in_channel)\b"
)


def parts(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from parts(item)


def words(surface):
    """All that a card or a view shows."""
    texts = (part.get("text") for part in parts(surface["blocks"]))
    return "\n".join(text for text in texts if isinstance(text, str))


def live_markup(surface):
    """The text in which Slack would act on a mention or a link."""
    marked_up = [part["text"] for part in parts(surface) if part.get("type") == "mrkdwn"]
    return "\n".join([surface.get("text", ""), *marked_up])


def controls(surface):
    return {part["action_id"]: part for part in parts(surface["blocks"]) if "action_id" in part}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


async def until(condition, seconds=30):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.01)


def signed(body, secret=SECRET, age=0):
    stamp = str(int(time.time()) - age)
    signature = SignatureVerifier(secret).generate_signature(timestamp=stamp, body=body)
    kind = "json" if body.startswith("{") else "x-www-form-urlencoded"
    return {
        "X-Slack-Request-Timestamp": stamp,
        "X-Slack-Signature": signature,
        "Content-Type": f"application/{kind}",
    }


def http_body(kind, payload):
    if kind == "events_api":
        return json.dumps(payload)
    return urlencode({"payload": json.dumps(payload)} if kind == "interactive" else payload)


class PostedThread(NamedTuple):
    channel: str
    ts: str
    replies: list[str]
    link: str


class Colleague(SimulatedPerson):
    """Each deed waits until the bot has finished, and returns what the person then sees."""

    def __init__(self, slack, user):
        super().__init__(slack, user)
        self.pause = 1  # seconds between deeds, by Slack's clock
        self._typed = {}

    def clock(self):
        self._slack.clock = max(self._slack.clock, time.time()) + self.pause
        return self._slack.clock

    @property
    def card(self):
        return list(self.screen.private.values())[-1]

    def type(self, value):
        """Into the dialog's one input: a string, or a rich_text block."""
        [block] = [block for block in self.screen.dialog["blocks"] if block["type"] == "input"]
        self._typed = {(self.screen.dialog["id"], block["block_id"]): value}

    def inputs(self, view):
        """As in Slack, an input keeps what was typed for as long as its block_id stays."""
        values = {}
        for block in (block for block in view["blocks"] if block["type"] == "input"):
            box = block["element"]
            held = self._typed.get((view["id"], block["block_id"]), box.get("initial_value"))
            key = "rich_text_value" if box["type"] == "rich_text_input" else "value"
            values[block["block_id"]] = {box["action_id"]: {"type": box["type"], key: held}}
        return values

    async def submit(self, values=None):
        await super().submit(values or self.inputs(self.screen.dialog))
        await self._slack.settle()
        return self.screen.dialog

    async def dismiss(self):
        await super().dismiss()
        await self._slack.settle()

    async def run(self, line, channel=GENERAL):
        command, _, text = line.partition(" ")
        self.screen.private.clear()
        self.close_dialog()  # nobody can type a command under one
        await self.command(channel, command, text)
        await self._slack.settle()
        return self.card if self.screen.private else None

    async def label(self, thread, labels):
        """One letter a reply: + positive, = neutral, - negative, s skip, . left alone."""
        names = {"+": "positive", "=": "neutral", "-": "negative", "s": "skip"}
        for ts, letter in zip(thread.replies, labels, strict=False):
            if letter != ".":
                await self.use(f"label_{names[letter]}", thread.channel, ts)
        return self.screen.dialog or self.card

    async def use(self, shortcut, channel, ts):
        await self.shortcut(channel, ts, shortcut)
        await self._slack.settle()

    async def press(self, action_id, on=None, *, option=None, wait=True):
        surface = on or self.screen.dialog or self.card
        control = controls(surface)[action_id]
        action = {"type": control["type"], "action_id": action_id, "block_id": "b"}
        if option is None:
            action["value"] = control["value"]
        else:
            action["selected_option"] = control["options"][option]
        await self.act(surface, action, self.inputs(surface))
        if wait:
            await self._slack.settle()
        return self.screen.dialog or (self.card if self.screen.private else None)

    async def triage(self, thread):
        await self.use("message_menu", thread.channel, thread.ts)
        return await self.press("menu_label_thread")


class RecordingSlack(StandIn):
    def __init__(self, database_file):
        super().__init__(MockWorkspace())
        self.database_file = database_file
        self.calls = []
        self.malformed = []
        # By method, what its next calls meet: an error's name, 429, "lose_answer", or an async
        # function of `answer`, for a Slack that is slow, late or strange.
        self.faults = defaultdict(list)
        self.clock = 0
        self.port = None
        self.bots = []
        self.workspace.screens = {user: Screen(user) for user in ("UANA", "UBEN", "UCY", "UOUT")}
        self.ana, self.ben, self.cy, self.outsider = (
            Colleague(self, u) for u in self.workspace.screens
        )
        self.workspace.add_channel(GENERAL, "general", "UANA", "UBEN", "UCY", "UOUT", BOT_USER)
        self.workspace.add_channel("GSECRET", "secret", "UANA", "UBEN", BOT_USER)
        self.workspace.add_channel("CNOBOT", "no-bot", "UANA")
        self.workspace.add_channel("DPEOPLE", "directmessage", "UANA", "UBEN")
        self.workspace.add_channel("GGROUP", "mpdm-ana--ben--cy-1", "UANA", "UBEN", "UCY")

    def thread(self, replies, channel=GENERAL, author="UCY", parent="The announcement"):
        if isinstance(replies, int):
            replies = [f"Comment number {n}." for n in range(1, replies + 1)]
        first = self.workspace.post(channel, author, parent)
        stamps = [self.workspace.post(channel, author, text, first["ts"])["ts"] for text in replies]
        return PostedThread(channel, first["ts"], stamps, self.workspace.link(channel, first))

    def link(self, thread, reply):
        message = self.workspace.channels[thread.channel].messages[thread.replies[reply]]
        return self.workspace.link(thread.channel, message)

    def delete(self, thread, ts):
        del self.workspace.channels[thread.channel].messages[ts]

    def posted(self, channel=GENERAL):
        messages = self.workspace.channels[channel].messages.values()
        return [message for message in messages if message.get("bot_id") == BOT_ID]

    def settings(self, transport, **more):
        way_in = {"slack_app_token": self.app_token}
        if transport == "http":
            self.port = free_port()
            way_in = {"slack_signing_secret": SECRET, "port": self.port}
        return {
            "slack_bot_token": self.bot_token,
            "slack_api_url": f"{self.url}/api",
            "database_url": f"sqlite:///{self.database_file}",
            **way_in,
            **more,
        }

    def environment(self, transport, **more):
        return {
            name.upper(): str(value) for name, value in self.settings(transport, **more).items()
        }

    @asynccontextmanager
    async def bot(self, transport="http", **more):
        async with running(Settings(**self.settings(transport, **more))) as bot:
            await until(lambda: self.port or self.sockets)
            self.bots.append(bot)
            yield bot
            assert not await bot.tasks.finish(30), "work was left hanging"
            self.bots.remove(bot)

    @asynccontextmanager
    async def process(self, transport="http", command=TONECHECK, **more):
        """`tonecheck serve` as a process of its own. Its log is in `process.log`."""
        log = self.database_file.with_suffix(".log")
        with log.open("w") as file:
            environment = os.environ | self.environment(transport, **more)
            process = await asyncio.create_subprocess_exec(
                *command, "serve", env=environment, stdout=file, stderr=file
            )
        process.log = log
        try:
            await until(lambda: "ready" in log.read_text() or process.returncode is not None)
            assert process.returncode is None, log.read_text()
            yield process
        finally:
            if process.returncode is None:
                process.terminate()
            await process.wait()

    async def settle(self):
        for bot in self.bots:
            assert not await bot.tasks.finish(30), "work was left hanging"
        if not self.bots:
            # A process of its own cannot be asked, so wait until it has gone quiet.
            seen = None
            while seen != (seen := (self.workspace.version, len(self.calls))):
                await asyncio.sleep(0.3)

    async def deliver(self, kind, payload):
        if not self.port:
            return await super().deliver(kind, payload)
        body, url = http_body(kind, payload), f"http://127.0.0.1:{self.port}/slack/events"
        async with aiohttp.request("POST", url, data=body, headers=signed(body)) as response:
            response.raise_for_status()
            return json.loads(await response.text() or "{}")

    async def answer_call(self, request):
        method = request.match_info["method"]
        self.calls.append(method)
        return await self._meet_fault(method, request, super().answer_call)

    async def answer_response(self, request):
        return await self._meet_fault("response_url", request, super().answer_response)

    async def _meet_fault(self, name, request, answer):
        fault = self.faults[name].pop(0) if self.faults[name] else None
        if callable(fault):
            await request.read()
            return await fault(lambda: answer(request))
        if fault == 429:
            refusal = {"ok": False, "error": "ratelimited"}
            return web.json_response(refusal, status=429, headers={"Retry-After": "1"})
        if fault not in (None, "lose_answer"):
            return web.json_response({"ok": False, "error": fault})
        response = await answer(request)
        if _MALFORMED.search(response.text):
            self.malformed.append((name, response.text))
        if fault:
            request.transport.abort()
        return response


class CommandRun(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


def run_tonecheck(arguments, stdin, monkeypatch, capfd, folder):
    piped = folder / ".stdin"
    piped.write_bytes(stdin)
    monkeypatch.setattr(sys, "argv", ["tonecheck", *map(str, arguments)])
    with piped.open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        with pytest.raises(SystemExit) as end:
            main()
    return CommandRun(end.value.code or 0, *capfd.readouterr())
