import asyncio
import socket
from functools import partial

import pytest
from aiohttp import web

from bot.rewriter.client import RewriteError, Rewriter, RewriterDownError
from bot.runtime.server import listening
from core import load_pack
from core.text.rich_text import to_rich_text
from tests.bot.listeners.test_draft import checked, in_box
from tests.harness import controls, until, words

DRAFT = "<@UBEN> per my last email, the `v2` report needs another review before 5pm."
BETTER = "<@UBEN> could you review the `v2` report again before 5pm?"
PACK = load_pack()


def completion(text, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return web.json_response({"object": "chat.completion", "choices": [choice]})


class MockRewriter:
    def __init__(self):
        self.asked = []
        self.answer = completion(BETTER)
        self.may_answer = asyncio.Event()
        self.may_answer.set()

    async def complete(self, request):
        self.asked.append((request.headers.get("Authorization"), await request.json()))
        await self.may_answer.wait()
        return self.answer


@pytest.fixture
async def server():
    server, site = MockRewriter(), web.Application()
    site.router.add_post("/v1/chat/completions", server.complete)
    async with listening(site, "127.0.0.1", 0) as port:
        server.host = f"127.0.0.1:{port}"
        server.url = f"http://{server.host}/v1"
        yield server
        server.may_answer.set()


@pytest.fixture
async def slack(stand_in, server):
    async with stand_in.bot("socket", tonecheck_rewriter_url=server.url):
        yield stand_in


async def rewritten(rewriter, draft=DRAFT):
    return (await rewriter.rewrite(PACK.check(draft), partial(asyncio.to_thread, PACK.check))).text


@pytest.mark.parametrize(
    "answer",
    ["{}", ' "{}"\n', "<think>Be kind.</think>\n{}", "Here is the rewritten message:\n\n“{}”"],
)
async def test_a_sound_rewrite_is_taken_out_of_its_wrapping(server, answer):
    server.answer = completion(answer.format(BETTER))
    assert await rewritten(Rewriter(f"{server.url}/", "small", "key")) == BETTER
    [(key, question)] = server.asked
    assert (key, question["model"]) == ("Bearer key", "small")
    assert question["messages"][-1] == {"role": "user", "content": DRAFT}


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (BETTER.replace("<@UBEN>", "Ben,"), "lost a mention"),
        (f"<!channel> {BETTER}", "added a mention"),
        (f"{BETTER} See https://a.example", "added a link"),
        (BETTER.replace("`v2`", "new"), "lost some code"),
        (BETTER.replace("5pm", "6pm"), "lost a figure"),
        (DRAFT, r"scored no lower \(25, against 25\)"),
        (BETTER + " Thank you." * 30, "ran on"),
        ("<@UBEN> `v2` 5pm I cannot help with that.", "nothing to do with the draft"),
        ("<@UBEN> por favor, revisa el `v2` report de nuevo antes de las 5pm", "not English prose"),
        (None, "was empty"),
    ],
)
async def test_it_is_not_believed(server, answer, why):
    server.answer = completion(answer)
    with pytest.raises(RewriteError, match=why):
        await rewritten(Rewriter(server.url))


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (partial(web.Response, status=401), "refused its key"),
        (partial(web.Response, status=500), "HTTP status 500"),
        (partial(web.Response, status=307, headers={"Location": "/elsewhere"}), "HTTP status 307"),
        (partial(web.Response, text="<html>"), "OpenAI-compatible"),
        (partial(web.json_response, {"choices": []}), "OpenAI-compatible"),
        (partial(completion, "la " * 100_000), "too great a length"),
    ],
)
async def test_a_server_that_fails_is_named_with_the_cause(server, answer, why):
    server.answer = answer()
    with pytest.raises(RewriterDownError, match=f"at {server.host} .*{why}"):
        await Rewriter(server.url).probe()


async def test_slow_down_or_cut_off(server):
    server.answer = completion(BETTER, "length")
    with pytest.raises(RewriteError, match="ran on"):
        await rewritten(Rewriter(server.url))
    server.may_answer.clear()
    with pytest.raises(RewriterDownError, match="did not answer within"):
        await rewritten(Rewriter(server.url, seconds=0.01))
    with socket.socket() as deaf, pytest.raises(RewriterDownError, match=r"at [\d.:]+ could not"):
        deaf.bind(("127.0.0.1", 0))
        await rewritten(Rewriter(f"http://me:secret@127.0.0.1:{deaf.getsockname()[1]}"))


async def test_a_draft_that_cannot_gain_is_not_sent(server):
    for draft in ("See you at the demo", "Per my last email, no. " * 200):
        with pytest.raises(RewriteError, match="nothing was sent"):
            await rewritten(Rewriter(server.url), draft)
    assert not server.asked


async def test_the_dialog_names_the_host_and_sends_only_on_a_press(slack, server):
    await slack.ana.run(f"/tonecheck {DRAFT}")
    assert f"sends your text to {server.host}" in words(await checked(slack, DRAFT))
    assert not server.asked
    assert "scores 0 against 25" in words(await slack.ana.press("rewrite_draft"))
    assert in_box(slack.ana) == DRAFT
    await slack.ana.press("use_rewrite")
    assert in_box(slack.ana) == BETTER
    await slack.ana.press("undo_draft")
    assert in_box(slack.ana) == DRAFT


async def test_a_dropped_rewrite_leaves_the_draft_and_the_fixes(slack, server):
    server.answer = completion("Please review the report.")
    await checked(slack, "Fine.")
    slack.ana.type(to_rich_text(DRAFT))
    dialog = await slack.ana.press("rewrite_draft")
    assert "lost a mention, so it was dropped" in words(dialog) and in_box(slack.ana) == DRAFT
    assert "apply_all_fixes" in controls(dialog) and "use_rewrite" not in controls(dialog)


@pytest.mark.parametrize("meanwhile", ["typing", "applying"])
async def test_a_slow_rewrite_undoes_nothing_done_meanwhile(slack, server, meanwhile):
    server.may_answer.clear()
    await checked(slack, DRAFT)
    await slack.ana.press("rewrite_draft", wait=False)
    await until(lambda: server.asked)
    if meanwhile == "typing":
        slack.ana.type(to_rich_text(f"{DRAFT} Thanks!"))
    else:
        await slack.ana.press("apply_all_fixes", wait=False)
        await until(lambda: in_box(slack.ana) != DRAFT)
    held = in_box(slack.ana)
    server.may_answer.set()
    await slack.settle()
    assert in_box(slack.ana) == held
    if meanwhile == "typing":
        await slack.ana.press("use_rewrite")
        assert in_box(slack.ana) == f"{BETTER} Thanks!"


async def test_nothing_goes_to_a_host_that_the_dialog_did_not_name(slack, server):
    controls(await checked(slack, DRAFT))["rewrite_draft"]["value"] = "an-earlier.example"
    assert "nothing was sent" in words(await slack.ana.press("rewrite_draft"))
    assert not server.asked


async def test_it_is_off_unless_set(stand_in):
    async with stand_in.bot("socket"):
        assert "rewrite_draft" not in controls(await checked(stand_in, DRAFT))
