import asyncio
from contextlib import suppress

import aiohttp
import pytest
from aiohttp import web

from bot.app import running
from bot.runtime import socket
from bot.runtime.server import listening
from bot.scoring.scorer import Scorer
from bot.settings import Settings
from core.errors import StorageError
from tests.harness import GENERAL, free_port, until, words


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(socket, "_REOPEN_SECONDS", 0.01)
    monkeypatch.setattr(socket, "_RETRY_SECONDS", 0.01)


@pytest.fixture
async def proxy(stand_in, monkeypatch):
    """Websockets meet `proxy["way"]` while it is set. The Web API gets through."""
    state, call = {"way": "refuse"}, stand_in.call

    async def block(request):
        if state["way"] == "hang":
            await until(lambda: request.transport is None)
        elif state["way"] == "cut":
            request.transport.abort()
        return web.Response(status=403)

    def diverted(method, *more):
        answer = call(method, *more)
        is_blocked = state["way"] and method == "apps.connections.open"
        return {"url": f"ws://127.0.0.1:{port}/?ticket=secret"} if is_blocked else answer

    site = web.Application()
    site.router.add_get("/", block)
    monkeypatch.setattr(stand_in, "call", diverted)
    async with listening(site, "127.0.0.1", 0) as port:
        yield state


@pytest.mark.parametrize("how", ["closed", "aborted", "refreshed"])
async def test_a_dropped_websocket_is_reconnected(slack, how):
    [dropped] = slack.sockets
    match how:
        case "closed":
            await dropped.close()
        case "aborted":
            dropped._req.transport.abort()
        case "refreshed":
            await dropped.send_json({"type": "disconnect", "reason": "refresh_requested"})
    await until(lambda: slack.sockets and dropped not in slack.sockets)
    assert "Positive" in words(await slack.ana.run("/mood good"))


async def test_a_websocket_that_misses_a_ping_is_reconnected(stand_in, monkeypatch):
    monkeypatch.setattr(socket, "_PING_SECONDS", 0.05)
    async with stand_in.bot("socket"):
        silent = stand_in.sockets[-1]
        monkeypatch.setattr(socket, "_PING_SECONDS", 10)
        silent._req.transport.pause_reading()
        await until(lambda: stand_in.sockets and stand_in.sockets[-1] is not silent)
        silent._req.transport.abort()
        assert "Positive" in words(await stand_in.ana.run("/mood good"))


async def test_an_ack_that_is_ready_during_a_reconnection_is_still_sent(slack, monkeypatch):
    [old], mood = slack.sockets, Scorer.mood

    async def once_it_drops(*arguments):
        await old.send_json({"type": "disconnect", "reason": "refresh_requested"})
        await until(lambda: old not in slack.sockets)
        return await mood(*arguments)

    monkeypatch.setattr(socket, "_REOPEN_SECONDS", 0.1)
    monkeypatch.setattr(Scorer, "mood", once_it_drops)
    assert "Positive" in words(await slack.ana.run("/mood good"))


@pytest.mark.parametrize(
    ("way", "said"), [("refuse", "HTTP 403"), ("cut", "cut off"), ("hang", "did not open")]
)
async def test_a_blocked_websocket_fails_doctor(stand_in, proxy, tonecheck, monkeypatch, way, said):
    proxy["way"] = way
    if way == "hang":
        monkeypatch.setattr(socket, "_OPEN_SECONDS", 0.05)
    for name, value in stand_in.environment("socket").items():
        monkeypatch.setenv(name, value)
    outcome = await asyncio.to_thread(tonecheck, "doctor")
    [failure] = [line for line in outcome.out.splitlines() if "FAILED" in line]
    assert outcome.status == 1
    assert said in failure and "proxy" in failure and "secret" not in failure


async def test_serve_says_so_once_and_is_unhealthy_until_it_opens(stand_in, proxy, caplog):
    async def get(path):
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as answer:
            return answer.status, await answer.text()

    async def until_blocked():
        tries = stand_in.calls.count("apps.connections.open")
        await until(lambda: stand_in.calls.count("apps.connections.open") > tries + 2)
        assert await get("/healthz") == (503, "The websocket to Slack is down.")
        assert "tonecheck_socket_connected 0.0" in (await get("/metrics"))[1]

    port = free_port()
    async with running(Settings(**stand_in.settings("socket", tonecheck_monitor_port=port))):
        await until_blocked()
        assert caplog.text.count("allow websockets") == 1
        proxy["way"] = None
        await until(lambda: stand_in.sockets)
        await stand_in.ana.command(GENERAL, "/mood", "good")
        assert "Positive" in words(stand_in.ana.card)
        assert await get("/healthz") == (200, "ok")
        proxy["way"] = "refuse"
        await stand_in.sockets[0].close()
        await until_blocked()


@pytest.mark.logs(errors=[StorageError])
async def test_an_event_that_fails_is_not_acked_so_that_slack_sends_it_again(slack, monkeypatch):
    async def fail(*_):
        raise StorageError("The database is down.")

    monkeypatch.setattr(slack.bots[0].store, "note_departure", fail)
    monkeypatch.setattr("bot.demo.stand_in.ACK_SECONDS", 0.5)
    with pytest.raises(TimeoutError):
        await slack.ana.cause({"type": "app_uninstalled"})


async def test_a_bot_that_is_stopping_takes_no_new_request(stand_in, monkeypatch):
    async def ask_meanwhile():
        with suppress(TimeoutError):
            await stand_in.ana.command(GENERAL, "/mood", "good")
            answered.append(True)

    answered = []
    monkeypatch.setattr("bot.demo.stand_in.ACK_SECONDS", 0.5)
    async with running(Settings(**stand_in.settings("socket"))) as bot:
        await until(lambda: stand_in.sockets)
        bot.tasks.start(ask_meanwhile())  # it runs while the shutdown waits for it
    assert not answered
