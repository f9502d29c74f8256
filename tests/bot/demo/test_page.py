import shutil
from pathlib import Path

import aiohttp
import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from bot.demo.run import demo
from bot.settings import RuleSettings

# The tests share one browser, and so its event loop.
pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="module")]

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
# The bot ignores a second press within 400 ms, and a test is quicker than that.
A_SECOND_A_CLICK = """{
  const now = Date.now;
  let ahead = 0;
  addEventListener("click", (click) => (ahead += click.detail > 1 ? 0 : 1000), true);
  Date.now = () => now() + ahead;
}"""


@pytest_asyncio.fixture(loop_scope="module")
async def url():
    async with demo(0, RuleSettings()) as url:
        yield url


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    if not CHROMIUM:
        pytest.skip("left out the browser tests: no Chromium on PATH")
    async with async_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        async with await playwright.chromium.launch(executable_path=CHROMIUM, args=quiet) as one:
            yield one


@pytest_asyncio.fixture(loop_scope="module")
async def page(browser, url):
    async with await browser.new_page() as page:
        problems = []
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda sent: sent.url.startswith(url) or problems.append(sent.url))
        await page.add_init_script(A_SECOND_A_CLICK)
        await page.goto(url)
        await expect(page.locator("#thread article")).to_have_count(26)
        yield page
    assert problems == []


def button(scope, name):
    return scope.get_by_role("button", name=name).last


async def say(page, text):
    await page.get_by_label("Message or command").fill(text)
    await page.keyboard.press("Enter")


async def label_in_dialog(page, labels):
    dialog = page.locator("#view")
    await button(page, "Label the thread").click()
    for number, label in labels.items():
        await expect(dialog).to_contain_text(f"Reply {number} of 24")
        await button(dialog, label).click()
    await expect(dialog).to_contain_text(f"Reply {number + 1} of 24")
    await button(dialog, "Close").click()


async def test_the_three_jobs_and_a_second_rater(page):
    channel, thread = page.locator("#channel"), page.locator("#thread")
    await say(page, "/tonecheck Fine.")
    await expect(channel.locator(".private")).to_contain_text("Only visible to you")
    await expect(channel).to_contain_text("Passive-aggressive · 35/100")
    await button(page, "Count loaded words").click()
    await expect(channel).to_contain_text("only inside “Spain”")

    await thread.get_by_label("Shortcuts for Noor").first.click()
    await button(page, "Label: positive").click()
    await expect(thread).to_contain_text("Labelled positive")
    await label_in_dialog(page, {2: "Neutral", 3: "Negative", 4: "Positive"})

    await button(page, "See the ratio").click()
    await button(channel, "Post summary").click()
    await expect(thread.locator("h3")).to_contain_text(["50.0% positive"])
    await channel.get_by_label("Headline: positive and negative only").check()
    await expect(channel.locator("h3").last).to_contain_text("66.7% positive")
    await button(channel, "Post summary").click()
    await expect(thread.locator("h3")).to_have_text(
        ["66.7% positive, of positive and negative only"]
    )

    await button(channel, "Export CSV").click()
    await button(page, "Messages (1)").click()
    async with page.expect_download() as download:
        await page.locator(".file").click()
    rows = Path(await (await download.value).path()).read_text(encoding="utf-8-sig").splitlines()
    assert len(rows) == 25 and rows[1].endswith('🎉","positive"')
    await button(page, "Home").click()
    await expect(page.locator("#home")).to_contain_text("4 of 24 replies labelled")

    await page.get_by_label("You are").select_option(label="Sam")
    await expect(page.locator(".private")).to_have_count(0)
    await label_in_dialog(page, {1: "Positive", 2: "Neutral", 3: "Negative", 4: "Negative"})
    await button(page, "Compare raters").click()
    await expect(channel).to_contain_text("Rater 1: 75.0% agreement · κ = 0.64")


async def test_a_reply_begun_in_a_thread_is_mended_and_pasted_back(page):
    thread, dialog, keys = page.locator("#thread"), page.locator("#view"), page.keyboard
    await page.get_by_label("Reply", exact=True).fill("@Mei per my last email, `v2` is due <today>")
    await keys.press("Control+a")
    await keys.press("Control+x")
    await thread.get_by_label("Shortcuts", exact=True).click()
    await button(page.locator("#menu"), "Check a draft").click()
    await expect(dialog.get_by_label("Your text")).to_be_focused()
    await keys.press("Control+v")
    await button(dialog, "Check").click()
    await expect(dialog).to_contain_text("25/100")
    await dialog.get_by_label("Your text").press("End")
    await keys.type(". Thanks")
    await button(dialog, "Apply all").click()
    await expect(dialog).to_contain_text("Before: 25 → now: 0")
    await dialog.locator(".block").last.select_text()
    await keys.press("Control+c")
    await button(dialog, "Close").click()
    await page.get_by_label("Reply", exact=True).press("Control+v")
    await keys.press("Enter")
    await expect(thread.locator("article")).to_have_count(27)
    sent = thread.locator("article").last
    await expect(sent.locator(".blocks")).to_have_text("@Mei v2 is due <today>. Thanks")
    await expect(sent.locator(".mention, code")).to_have_text(["@Mei", "v2"])

    await thread.get_by_label("Shortcuts for Hana").first.click()
    await button(page, "More from tonecheck").click()
    await button(dialog, "Check this message's tone").click()
    await expect(dialog).to_contain_text("35/100")


async def test_the_page_keeps_a_writers_draft_and_a_readers_place(page):
    box, replies = page.get_by_label("Message or command"), page.locator("#thread .messages")
    await box.fill("Over to @Mei")
    for command in ("/mood", "/tonecheck"):
        await button(page.locator("#commands"), command).click()
        await expect(box).to_have_text(f"{command} Over to @Mei")
    for person, draft in (("Sam", ""), ("Alex", "/tonecheck Over to @Mei")):
        await page.get_by_label("You are").select_option(label=person)
        await expect(box).to_have_text(draft)

    await replies.get_by_label("Shortcuts for Noor").first.click()
    await button(page, "Label: positive").click()
    await expect(page.locator("#below")).to_contain_text("positive")
    assert await replies.evaluate("list => list.scrollTop") == 0

    await page.set_viewport_size({"width": 375, "height": 700})
    await say(page, "/nothing")
    await expect(page.locator("#problem")).to_contain_text("not a command")
    await button(page, "Dismiss").click()
    await expect(page.locator("#problem")).to_be_hidden()


async def test_it_works_from_the_keyboard(page):
    async def tab_to(name):
        for _ in range(80):
            await page.keyboard.press("Tab")
            focused = "document.activeElement.ariaLabel ?? document.activeElement.textContent"
            if name in (await page.evaluate(focused))[:60]:
                return
        pytest.fail(f"Tab never reached {name}")

    dialog = page.locator("#view")
    await tab_to("Label the thread")
    await page.keyboard.press("Enter")
    await expect(dialog).to_contain_text("Reply 1 of 24")
    await tab_to("Positive")
    for number in (1, 2):
        await expect(dialog).to_contain_text(f"Reply {number} of 24")
        await expect(button(dialog, "Positive")).to_be_focused()
        await page.keyboard.press("Enter")
    await expect(dialog).to_contain_text("2 of 24 labelled")
    await page.keyboard.press("Escape")
    await tab_to("Message or command")
    await page.keyboard.type("/tonecheck\n")
    await expect(dialog.get_by_label("Your text")).to_be_focused()
    await page.keyboard.type("K")
    await tab_to("Check")
    await page.keyboard.press("Enter")
    await expect(dialog).to_contain_text("30/100")
    await page.keyboard.press("Escape")
    await tab_to("Shortcuts for Mei")
    await page.keyboard.press("Enter")
    await tab_to("Label: negative")
    await page.keyboard.press("Enter")
    await expect(page.locator("#thread")).to_contain_text("2 positive · 0 neutral · 1 negative")


async def test_pasted_text_stays_text_on_a_phone(page):
    hostile = ["<script>console.log(1)</script>", "<javascript:console.log(1)|x>", "<img src=x>"]
    await page.set_viewport_size({"width": 375, "height": 700})
    await button(page, "Paste comments").click()
    for lines in (["x"] * 501, hostile + ["x"] * 497):
        await page.get_by_label("One comment a line").fill("\n".join(lines))
        await button(page, "Create thread").click()
        if len(lines) > 500:
            await expect(page.locator("#paste")).to_contain_text("That is 501 comments")
    await expect(page.locator("#thread article")).to_have_count(501)
    await page.get_by_label("Reply", exact=True).fill("One more")
    await page.keyboard.press("Enter")
    await expect(page.locator("#thread article")).to_have_count(502)
    await say_in_channel(page, f"/tonecheck {' '.join(hostile)}")
    await expect(page.locator(".private")).to_contain_text(hostile[0])
    await expect(page.locator("main :is(script, img, a[href^=javascript])")).to_have_count(0)
    assert await page.evaluate("document.documentElement.scrollWidth") == 375


async def say_in_channel(page, text):
    await button(page, "# general").click()
    await say(page, text)


async def test_another_site_cannot_drive_it(url):
    deed = '{"type": "message", "user": "URATERA", "text": "hi"}'
    own = {"Content-Type": "application/json", "Origin": url}
    changes = [{}, {"Origin": "https://a.example"}, {"Content-Type": "text/plain"}]
    changes.append({"Host": "a.example", "Origin": "http://a.example"})
    async with aiohttp.ClientSession() as web:
        statuses = [
            (await web.post(f"{url}/do", data=deed, headers=own | each)).status for each in changes
        ]
        assert statuses == [200, 403, 403, 403]
        with pytest.raises(aiohttp.WSServerHandshakeError):
            await web.ws_connect(f"{url}/screen/URATERA", origin="https://a.example")
