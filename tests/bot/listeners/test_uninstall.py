import asyncio
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import aiohttp
import pytest

from bot.runtime import retention
from bot.runtime.retention import expire_once
from core.storage import rows

REVOKED = {"type": "tokens_revoked", "tokens": {"bot": ["UBOT"]}}
UNINSTALLED = {"type": "app_uninstalled"}


@pytest.fixture
def days_ago(monkeypatch):
    return lambda days: monkeypatch.setattr(
        rows, "now", lambda: datetime.now(UTC) - timedelta(days)
    )


async def left_after_expiry(bot, workspace="TSTANDIN"):
    await expire_once(bot.store, None)
    return (await bot.store.holding(workspace, None)).labels


@pytest.mark.parametrize(
    ("event", "days", "left"),
    [
        (UNINSTALLED, 7, 0),
        (REVOKED, 7, 0),
        (UNINSTALLED, 6.99, 1),
        ({"type": "tokens_revoked", "tokens": {"oauth": ["UANA"]}}, 7, 1),
    ],
)
async def test_that_workspace_alone_is_deleted_after_seven_days(slack, days_ago, event, days, left):
    thread, [bot] = slack.thread(1), slack.bots
    slack.ben.team = "TOTHER"
    for person in (slack.ana, slack.ben):
        await person.label(thread, "+")
    for age in (days, 0):  # Slack redelivers events
        days_ago(age)
        await slack.ana.cause(event)
    assert (await left_after_expiry(bot), await left_after_expiry(bot, "TOTHER")) == (left, 1)


async def until_no_departure(bot):
    async with asyncio.timeout(10):
        while await bot.store.departures():
            await asyncio.sleep(0.01)


async def test_starting_with_a_working_token_cancels_it(stand_in, days_ago):
    async with stand_in.bot():
        await stand_in.ana.label(stand_in.thread(1), "+")
        days_ago(8)
        await stand_in.ana.cause(REVOKED)
    async with stand_in.bot() as bot:
        await until_no_departure(bot)
        assert await left_after_expiry(bot) == 1


@pytest.mark.parametrize(("token_works", "left"), [(True, 1), (False, 0)])
async def test_a_running_bot_tries_its_token_first(
    stand_in, monkeypatch, days_ago, token_works, left
):
    monkeypatch.setattr(retention, "_EXPIRE_EVERY_SECONDS", 0.01)
    async with stand_in.bot() as bot:
        await stand_in.ana.label(stand_in.thread(1), "+")
        if not token_works:
            stand_in.bot_token = "xoxb-another"
        days_ago(8)
        await stand_in.ana.cause(REVOKED)
        await until_no_departure(bot)
        assert await left_after_expiry(bot) == left


@pytest.mark.parametrize(
    ("event", "left"), [(UNINSTALLED, 0), ({"type": "team_access_revoked", "team_ids": ["T1"]}, 1)]
)
async def test_an_organisation_leaves_only_as_a_whole(stand_in, days_ago, event, left):
    stand_in.workspace.organisation = "E1"
    async with stand_in.bot() as bot:
        await stand_in.ana.label(stand_in.thread(1), "+")
        days_ago(8)
        callback = {"type": "event_callback", "enterprise_id": "E1", "event": event}
        with suppress(aiohttp.ClientResponseError):  # the app subscribes only to the first
            await stand_in.deliver("events_api", callback)
        assert await left_after_expiry(bot, "E1") == left
