import asyncio
import socket
from functools import partial

import pytest
from aiohttp import web

from bot.dispatch import waiting
from bot.rewriter.client import RewriteError, Rewriter, RewriterDownError
from bot.runtime.server import listening
from core import load_pack
from core.text.rich_text import to_rich_text
from tests.bot.listeners.test_draft import checked, gives_no_all_clear, in_box
from tests.harness import controls, until, words

DRAFT = "<@UBEN> per my last email, the `v2` report needs another review before 5pm."
BETTER = "<@UBEN> could you review the `v2` report again before 5pm?"
PACK = load_pack()


def completion(text, finish_reason="stop", **more):
    message = {"role": "assistant", "content": text, **more}
    choice = {"message": message, "finish_reason": finish_reason}
    return web.json_response({"object": "chat.completion", "choices": [choice]})


class MockRewriter:
    def __init__(self):
        self.asked = []
        self.answer = partial(completion, BETTER)
        self.may_answer = asyncio.Event()
        self.may_answer.set()

    async def complete(self, request):
        self.asked.append((request.headers.get("Authorization"), await request.json()))
        await self.may_answer.wait()
        return self.answer()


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
    [
        "{}",
        ' "{}"\n',
        "<think>Be kind.</think>\n{}",
        "Be kind, and add no @here.\n</think>\n\n{}",
        "[THINK]Be kind.[/THINK]{}",
        "Sure, here you go:\n\n{}",
        "Fair: {}",
        "“{}”\n\nNote: I removed the passive-aggressive opening.",
        "Here is the rewritten message:\n\n“{}”",
        "**A more courteous version:**\n```text\n{}\n```",
    ],
)
async def test_a_sound_rewrite_is_taken_out_of_its_wrapping(server, answer):
    server.answer = partial(completion, answer.format(BETTER))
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
        (f"{BETTER} See example.xyz", "added an address"),
        (f"{BETTER} See Example.COM.", "added an address"),
        (f"{BETTER} Or mail Bob@Example.Museum", "added a link"),
        (DRAFT, "changed nothing"),
        (f"{DRAFT} Are you even listening?", r"sharper than the draft \(\d+, against 25\)"),
        (BETTER + " Thank you." * 30, "ran on"),
        ("<@UBEN> `v2` 5pm I cannot help with that.", "was a refusal"),
        ("<@UBEN> por favor, revisa el `v2` report de nuevo antes de las 5pm", "not English prose"),
        (None, "was empty"),
    ],
)
async def test_a_bad_rewrite_is_dropped_with_the_reason(server, answer, why):
    server.answer = partial(completion, answer)
    with pytest.raises(RewriteError, match=why):
        await rewritten(Rewriter(server.url))


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (partial(web.Response, status=400), "TONECHECK_REWRITER_MODEL: Ollama"),
        (partial(web.Response, status=401), "refused its key"),
        (partial(web.Response, status=500), "HTTP status 500"),
        (partial(web.Response, status=307, headers={"Location": "/elsewhere"}), "HTTP status 307"),
        (partial(web.Response, text="<html>"), "OpenAI-compatible"),
        (partial(web.json_response, {"choices": []}), "OpenAI-compatible"),
        (partial(completion, "la " * 100_000), "far too long"),
    ],
)
async def test_a_server_that_fails_is_named_with_the_cause(server, answer, why):
    server.answer = answer
    with pytest.raises(RewriterDownError, match=f"at {server.host} .*{why}"):
        await rewritten(Rewriter(server.url))


async def test_slow_down_or_cut_off(server):
    server.answer = partial(completion, BETTER, "length")
    with pytest.raises(RewriteError, match="cut off"):
        await rewritten(Rewriter(server.url))
    server.may_answer.clear()
    with pytest.raises(RewriterDownError, match="did not answer within"):
        await rewritten(Rewriter(server.url, seconds=0.01))
    with socket.socket() as deaf, pytest.raises(RewriterDownError, match=r"at [\d.:]+ could not"):
        deaf.bind(("127.0.0.1", 0))
        await rewritten(Rewriter(f"http://me:secret@127.0.0.1:{deaf.getsockname()[1]}"))


async def test_a_draft_over_the_limit_is_not_sent(server):
    with pytest.raises(RewriteError, match="nothing was sent"):
        await rewritten(Rewriter(server.url), "Per my last email, no. " * 200)
    assert not server.asked


async def test_the_dialog_names_the_host_and_sends_only_on_a_press(slack, server):
    await slack.ana.run(f"/tonecheck {DRAFT}")
    assert f"sends your text to {server.host}" in words(await checked(slack, DRAFT))
    assert not server.asked
    assert "scores 0 against 25" in words(await slack.ana.press("rewrite_draft"))
    assert in_box(slack.ana) == DRAFT
    assert gives_no_all_clear(await slack.ana.press("use_rewrite"))
    assert in_box(slack.ana) == BETTER
    await slack.ana.press("undo_draft")
    assert in_box(slack.ana) == DRAFT


async def test_a_dropped_rewrite_leaves_the_draft_and_the_fixes(slack, server):
    server.answer = partial(completion, "Please review the report.")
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
        assert "rewrite_draft" not in controls(await stand_in.ana.run(f"/tonecheck {DRAFT}"))


@pytest.mark.parametrize(
    "answer",
    [
        partial(completion, "<think>The user wants", "length"),
        partial(completion, "<think>Hm.</think>\n"),
        partial(completion, "Hm.</think>Could you", "length"),
        partial(completion, "", "length", reasoning_content="The user wants"),
        partial(completion, None, reasoning="The user wants"),
    ],
)
async def test_thinking_that_uses_up_the_answer_is_named(server, answer):
    server.answer = answer
    with pytest.raises(RewriteError, match="used up its answer on thinking"):
        await rewritten(Rewriter(server.url))


async def test_what_looks_like_wrapping_is_kept_if_the_draft_has_it(server):
    answer = "About the rewrite:\nthe parser drops </think>, could you look?"
    server.answer = partial(completion, answer)
    draft = "About the rewrite:\nas I said, the parser drops </think>"
    assert await rewritten(Rewriter(server.url), draft) == answer


async def test_one_press_on_the_card_gives_a_text_to_copy(slack, server):
    card = await slack.ana.run(f"/tonecheck {DRAFT}")
    assert f"sends your text to {server.host}" in words(card) and not server.asked
    card = await slack.ana.press("rewrite_draft")
    assert to_rich_text(BETTER) in card["blocks"] and gives_no_all_clear(card)
    assert not slack.posted() and not slack.ana.screen.dialog
    assert gives_no_all_clear(await slack.ana.press("edit_draft")) and in_box(slack.ana) == BETTER


async def test_rewrite_is_offered_at_a_score_of_0_and_shows_the_marks_that_remain(slack, server):
    server.answer = partial(completion, "No worries. I can send the report today.")
    await slack.ana.run("/tonecheck I can send the report today, since you cannot.")
    card = await slack.ana.press("rewrite_draft")
    assert "Before: 0 → now: *12*" in words(card) and "“No worries”" in words(card)
    await checked(slack, "I can send the report today, since you cannot.")
    dialog = await slack.ana.press("rewrite_draft")
    assert "Still marked:" in words(dialog) and "“No worries”" in words(dialog)


async def test_a_slow_rewrite_from_a_card_says_so_and_a_failed_one_says_why(
    slack, server, monkeypatch
):
    monkeypatch.setattr(waiting, "PATIENCE_SECONDS", 0)
    server.answer = partial(web.Response, status=500)
    server.may_answer.clear()
    await slack.ana.run(f"/tonecheck {DRAFT}")
    await slack.ana.press("rewrite_draft", wait=False)
    await until(lambda: f"Asking {server.host}" in words(slack.ana.card))
    server.may_answer.set()
    await slack.settle()
    assert "HTTP status 500. Your text is as it was" in words(slack.ana.card)


async def test_nothing_goes_to_a_host_that_the_card_did_not_name(slack, server):
    button = controls(await slack.ana.run(f"/tonecheck {DRAFT}"))["rewrite_draft"]
    button["value"] = button["value"].replace(server.host, "an-earlier.example")
    assert "nothing was sent" in words(await slack.ana.press("rewrite_draft"))
    assert not server.asked


@pytest.mark.parametrize(
    ("answer", "finding"),
    [
        ("Could you send the report today?", "ok     Rewriter: "),
        ("Could you send the report to example.xyz?", "note   Rewriter: "),
        ("I'm sorry, but I can't assist with that.", "FAILED Rewriter: "),
        ("<think>Let me see", "FAILED Rewriter: "),
        ("", "FAILED Rewriter: "),
    ],
)
async def test_doctor_needs_a_real_answer_and_shows_it(
    server, tonecheck, monkeypatch, answer, finding
):
    server.answer = partial(completion, answer)
    monkeypatch.setenv("TONECHECK_REWRITER_URL", server.url)
    out = (await asyncio.to_thread(tonecheck, "doctor")).out
    assert finding in out
    if not finding.startswith("FAILED"):
        assert out.count(f"Rewrite: “{answer}”") == out.count("Draft: ") == 3


async def test_the_command_asks_about_a_score_of_0_only_with_all(server, tonecheck, monkeypatch):
    server.answer = partial(completion, "Could you send it?")
    monkeypatch.setenv("TONECHECK_REWRITER_URL", server.url)
    assert (await asyncio.to_thread(tonecheck, "rewrite", "Send it")).out == "Send it\n"
    assert not server.asked
    _, out, err = await asyncio.to_thread(tonecheck, "rewrite", "--all", "Send it")
    assert out == "Could you send it?\n" and "A model wrote this" in err


async def test_a_ninth_draft_at_once_is_refused_and_not_sent(server):
    server.may_answer.clear()
    rewriter = Rewriter(server.url)
    eight = asyncio.gather(*(rewritten(rewriter) for _ in range(8)))
    await until(lambda: len(server.asked) == 8)
    with pytest.raises(RewriteError, match="busy"):
        await rewritten(rewriter)
    server.may_answer.set()
    assert await eight == [BETTER] * 8 and len(server.asked) == 8


async def test_a_rewrite_is_checked_by_the_rules_that_its_card_used(slack, server):
    server.answer = partial(completion, "Please ensure it.")
    await slack.ana.run("/tonecheck --classic Per my last email, ensure it.")
    card = words(await slack.ana.press("rewrite_draft"))
    assert "Before: 33 → now: *8*" in card and "classic rules" in card


async def test_undoing_a_rewrite_does_not_make_a_fixed_draft_clean(slack):
    await slack.ana.run(f"/tonecheck {DRAFT}")
    await slack.ana.press("apply_all_fixes")
    for press in ("edit_draft", "rewrite_draft", "use_rewrite", "undo_draft"):
        dialog = await slack.ana.press(press)
    assert gives_no_all_clear(dialog) and "A model wrote this" not in words(dialog)


async def test_a_fix_to_a_rewrite_still_says_that_a_model_wrote_it(slack, server):
    server.answer = partial(completion, BETTER.replace("?", "???"))
    await slack.ana.run(f"/tonecheck {DRAFT}")
    await slack.ana.press("rewrite_draft")
    assert "A model wrote this" in words(await slack.ana.press("apply_all_fixes"))
