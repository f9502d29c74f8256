import asyncio
from pathlib import Path

import pytest
from aiohttp import web

from bot.runtime.server import listening

DRAFT = "Per my last email, <@U1> has the report."
FIXED = "<@U1> has the report."


def test_only_the_text_is_printed(tonecheck):
    status, out, err = tonecheck("rewrite", DRAFT)
    assert (status, out) == (0, f"{FIXED}\n") and "→ 0" in err and "reread" in err


def test_a_text_with_no_fix_stays_as_it_is(tonecheck):
    assert tonecheck("rewrite", "--json", "Hi").records == [
        {"text": "Hi", "rewritten": "Hi", "by": "rules", "score_before": 0, "score_after": 0}
    ]


@pytest.mark.parametrize(
    ("answer", "rewritten", "by", "times_asked"),
    [
        ("The report is with <@U1>.", "The report is with <@U1>.", "rewriter", 2),
        ("Somebody has the report.", FIXED, "rules", 2),
        (None, FIXED, "rules", 1),
    ],
    ids=["sound", "loses a mention", "down"],
)
async def test_the_rewriter_is_asked_but_not_believed(
    tonecheck, monkeypatch, answer, rewritten, by, times_asked
):
    asked = []

    async def complete(request):
        asked.append(await request.text())
        choice = {"message": {"content": answer}, "finish_reason": "stop"}
        return web.json_response({"choices": [choice]}, status=200 if answer else 503)

    site = web.Application()
    site.router.add_post("/v1/chat/completions", complete)
    Path("a.txt").write_text(f"{DRAFT}\nHello\n{DRAFT}")
    async with listening(site, "127.0.0.1", 0) as port:
        monkeypatch.setenv("TONECHECK_REWRITER_URL", f"http://127.0.0.1:{port}/v1")
        monkeypatch.setenv("TONECHECK_REWRITER_MODEL", "any")
        outcome = await asyncio.to_thread(tonecheck, "rewrite", "--file", "a.txt", "--json")
    assert [each["rewritten"] for each in outcome.records] == [rewritten, "Hello", rewritten]
    assert (outcome.records[0]["by"], len(asked)) == (by, times_asked)
    assert f"127.0.0.1:{port}" in outcome.err
