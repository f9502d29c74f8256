import asyncio
import socket
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta

import aiohttp
import pytest

from bot.scoring import scorer
from core import InputError
from core.storage import rows
from tests.harness import GENERAL, signed, until, words

COMMAND = "command=%2Fmood&text=good&team_id=T1&user_id=UANA&channel_id=C1"


async def status(slack, method, path, **request):
    async with aiohttp.request(method, f"http://127.0.0.1:{slack.port}{path}", **request) as answer:
        return answer.status


def stored_replies(slack):
    with closing(sqlite3.connect(slack.database_file)) as database:
        return {ts for (ts,) in database.execute("SELECT reply_ts FROM labels")}


async def test_a_forged_or_stale_signature_gets_401(stand_in):
    attempts = [signed(COMMAND), signed(COMMAND, "forged"), signed(COMMAND, age=600), {}]
    attempts.append(signed(COMMAND) | {"X-Slack-Request-Timestamp": "soon"})
    async with stand_in.bot():
        assert [
            await status(stand_in, "POST", "/slack/events", data=COMMAND, headers=headers)
            for headers in attempts
        ] == [200, 401, 401, 401, 401]
        assert await status(stand_in, "GET", "/healthz") == 200


async def test_another_apps_oauth_settings_change_nothing(stand_in, monkeypatch):
    monkeypatch.setenv("SLACK_CLIENT_ID", "1.2")
    monkeypatch.setenv("SLACK_CLIENT_SECRET", "x")
    async with stand_in.bot():
        assert "Positive" in words(await stand_in.ana.run("/mood good"))


async def test_the_bot_follows_other_command_names(stand_in):
    async with stand_in.bot(tonecheck_mood_command="Vibe"):
        assert "`/vibe TEXT`" in words(await stand_in.ana.run("/vibe help"))


@pytest.mark.parametrize(
    ("transport", "wrong", "said"),
    [
        ("http", {"slack_bot_token": "xoxb-wrong"}, "invalid_auth. Set SLACK_BOT_TOKEN"),
        ("socket", {"slack_app_token": "xapp-wrong"}, "invalid_auth. Set SLACK_APP_TOKEN"),
        ("http", {"tonecheck_rules": "nope"}, "no rules called"),
    ],
)
async def test_a_wrong_setting_is_found_at_start(stand_in, transport, wrong, said):
    with pytest.raises(InputError, match=said):
        async with stand_in.bot(transport, **wrong):
            pass


async def test_a_busy_port_and_a_silent_slack_are_explained(stand_in):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        port = ours.getsockname()[1]
        for wrong, said in (
            ({"port": port}, "HOST or PORT"),
            ({"slack_api_url": f"http://127.0.0.1:{port}"}, "SLACK_API_URL"),
        ):
            with pytest.raises(InputError, match=said):
                async with stand_in.bot(**wrong):
                    pass


@pytest.mark.logs(errors=[ValueError])
async def test_an_unexpected_error_is_told(slack, monkeypatch):
    monkeypatch.setattr(scorer, "read_mood", int)
    assert "that failed" in words(await slack.ana.run("/mood good"))
    assert "that failed" in words(await slack.ana.run("/mood " + "long " * 500))


async def test_a_429_is_retried(slack):
    await slack.ana.label(slack.thread(2), "+")
    slack.faults.update({"conversations.replies": [429], "response_url": [429]})
    assert "1 of 2 replies" in words(await slack.ana.run("/ratio"))


async def test_retention_deletes_old_labels(stand_in, monkeypatch):
    thread = stand_in.thread(2)
    async with stand_in.bot():
        await stand_in.ana.label(thread, "+")
        monkeypatch.setattr(rows, "now", lambda: datetime.now(UTC) - timedelta(31))
        await stand_in.ana.label(thread, ".+")
    async with stand_in.bot(tonecheck_retention_days=30):
        await until(lambda: stored_replies(stand_in) == {thread.replies[0]})


@pytest.mark.slow
async def test_every_acked_label_survives_kill_9_under_load(stand_in):
    thread, acked = stand_in.thread(1_000), set()

    async def rater(replies):
        with suppress(aiohttp.ClientError):
            for ts in replies:
                await stand_in.ana.shortcut(GENERAL, ts, "label_positive")
                acked.add(ts)

    async with stand_in.process() as process:
        load = asyncio.gather(*(rater(thread.replies[n::20]) for n in range(20)))
        await until(lambda: len(acked) >= 150)
        process.kill()
        await load
    assert len(acked) < 1_000
    assert acked <= stored_replies(stand_in)
