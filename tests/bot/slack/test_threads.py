import asyncio
import gc
import json
import weakref

import pytest
from aiohttp import web

from bot.slack import cache, membership, threads
from bot.slack.threads import Threads
from tests.harness import GENERAL, until, words


def crowd(slack, size):
    """Members whose ids sort before everyone else's."""
    slack.workspace.channels[GENERAL].members |= {f"U0{n:06}" for n in range(size)}


@pytest.mark.parametrize("organisation", [None, "EORG"])
async def test_home_asks_twice_about_a_huge_channel(stand_in, organisation):
    stand_in.workspace.organisation = organisation
    async with stand_in.bot():
        for _ in range(10):
            await stand_in.ana.label(stand_in.thread(2), "+")
        crowd(stand_in, 50_000)
        stand_in.calls.clear()
        await stand_in.ana.open_home()
        await stand_in.settle()
    assert words(stand_in.ana.screen.home).count("1 of 2 replies") == 10
    asked = [call for call in stand_in.calls if call.endswith((".members", "users.conversations"))]
    assert asked == ["conversations.members", "users.conversations"]


async def test_a_large_channel_in_another_workspace_lets_in_its_members_only(stand_in):
    stand_in.workspace.organisation = "EORG"
    channel = stand_in.workspace.channels[GENERAL]
    channel.team = "TOTHER"
    channel.members -= {"UBEN", "UCY"}
    crowd(stand_in, 2_000)
    check = f"/tonecheck {stand_in.link(stand_in.thread(['Fine.']), 0)}"
    async with stand_in.bot():
        assert "35/100" in words(await stand_in.ana.run(check))
        assert "both in its channel" in words(await stand_in.ben.run(check))
        stand_in.faults["users.conversations"] = [None, "user_not_found"]
        assert "both in its channel" in words(await stand_in.cy.run(check))
        channel.members.add("UBEN")
        assert "35/100" in words(await stand_in.ben.run(check))


async def test_a_threads_text_leaves_memory_though_nobody_asks_again(stand_in, monkeypatch):
    copies, read = [], Threads.read

    async def watched(*arguments, **more):
        copies.append(weakref.ref(copy := await read(*arguments, **more)))
        return copy

    def is_gone():
        gc.collect()
        return not any(copy() for copy in copies)

    assert threads.KEEP_SECONDS <= 120  # as docs/privacy.md promises
    monkeypatch.setattr(threads, "KEEP_SECONDS", 0.2)
    monkeypatch.setattr(Threads, "read", watched)
    async with stand_in.bot():
        await stand_in.ana.run(f"/tonecheck thread {stand_in.thread(2).link}")
        assert copies
        await until(is_gone, seconds=10)


@pytest.mark.parametrize("size", [0, 500])
async def test_leaving_counts_within_a_minute_and_joining_at_once(slack, monkeypatch, size):
    crowd(slack, size)
    members = slack.workspace.channels[GENERAL].members
    check = f"/tonecheck {slack.link(slack.thread(['Fine.']), 0)}"
    assert "35/100" in words(await slack.ana.run(check))

    members.remove("UANA")
    now = cache.now
    monkeypatch.setattr(cache, "now", lambda: now() + membership.REMEMBER_SECONDS)
    assert membership.REMEMBER_SECONDS <= 60
    assert "both in its channel" in words(await slack.ana.run(check))

    members.add("UANA")
    assert "35/100" in words(await slack.ana.run(check))


async def test_many_askers_share_their_reads(slack):
    link, release = slack.thread(3).link, asyncio.Event()

    async def held(answer):
        await release.wait()
        return await answer()

    slack.faults["conversations.replies"] = [held]
    for person in [slack.ana, slack.ben, slack.cy] * 5:
        await person.command(GENERAL, "/ratio", link)
    await slack.bots[0].store.ping()  # in line behind their labels, so all now wait for Slack
    release.set()
    await slack.settle()
    assert slack.calls.count("conversations.replies") <= 2
    assert all("of 3 replies" in words(person.card) for person in (slack.ana, slack.ben, slack.cy))


@pytest.mark.parametrize("cursor", ["2", ""])
async def test_broken_paging_gives_a_warning_and_no_total(slack, cursor):
    async def broken(answer):
        page = json.loads((await answer()).text)
        return web.json_response(
            page | {"has_more": True, "response_metadata": {"next_cursor": cursor}}
        )

    slack.api.page_size = 2
    thread = slack.thread(6)
    await slack.ana.label(thread, "+....-")
    slack.faults["conversations.replies"] = [broken] * 10
    card = words(await slack.ana.run("/ratio"))
    assert "only part of that thread" in card and "labels on 2 replies" in card
    assert slack.calls.count("conversations.replies") <= 2


@pytest.mark.parametrize(("granted", "total"), [(True, 2), (False, 1)])
async def test_a_person_writing_through_an_app_is_a_person(slack, granted, total):
    if not granted:
        slack.api.scopes.remove("users:read")
    thread = slack.thread(1)
    for user in ("UBEN", "UBOT"):
        slack.workspace.post(GENERAL, user, "Sent through an app", thread.ts, bot_id="BAPP")
    await slack.ana.label(thread, "+")
    assert f"1 of {total} repl" in words(await slack.ana.run("/ratio"))
