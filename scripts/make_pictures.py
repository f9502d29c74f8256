"""Take the pictures in docs/pictures from the running demo.

It needs Chromium on PATH, and a font with colour emoji.
"""

import asyncio
import shutil
from pathlib import Path

from playwright.async_api import Locator, Page, async_playwright, expect

from bot.demo.run import demo
from bot.settings import RuleSettings

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
LABELS = [
    "Positive",
    "Neutral",
    "Negative",
    "Positive",
    "Positive",
    "Negative",
    "Positive",
    "Neutral",
]
DRAFT = "As I already said, the Thursday slots are in the planning doc. Which one suits you???"


def button(scope: Page | Locator, name: str) -> Locator:
    return scope.get_by_role("button", name=name).last


async def mend_a_reply(page: Page) -> None:
    dialog = page.locator("#view")
    await page.get_by_label("Reply", exact=True).fill(DRAFT)
    await page.keyboard.press("Control+a")
    await page.keyboard.press("Control+c")
    await page.locator("#thread").get_by_label("Shortcuts", exact=True).click()
    await button(page.locator("#menu"), "Check a draft").click()
    await dialog.get_by_label("Your text").press("Control+v")
    await button(dialog, "Check").click()
    await expect(dialog).to_contain_text("/100")
    await page.mouse.move(0, 0)
    await page.screenshot(path=PICTURES / "demo.png")
    await button(dialog, "Apply all").click()
    await expect(dialog).to_contain_text("Reread before you send")
    await dialog.screenshot(path=PICTURES / "mended.png")
    await button(dialog, "Close").click()


async def label_a_thread(page: Page) -> None:
    dialog = page.locator("#view")
    await button(page, "Label the thread").click()
    for number, label in enumerate(LABELS, 1):
        await expect(dialog).to_contain_text(f"Reply {number} of")
        await button(dialog, label).click(delay=500)  # the bot ignores a double click
    await expect(dialog).to_contain_text(f"Reply {len(LABELS) + 1} of")
    await page.mouse.move(0, 0)
    await dialog.screenshot(path=PICTURES / "labelling.png")
    await button(dialog, "Close").click()


async def see_the_ratio(page: Page) -> None:
    await page.set_viewport_size({"width": 1400, "height": 1000})  # room for the whole card
    await button(page, "See the ratio").click()
    card = page.locator("#channel .private").last
    await expect(card).to_contain_text("% positive")
    await page.mouse.move(0, 0)
    await card.screenshot(path=PICTURES / "ratio.png")


async def main() -> None:
    async with demo(0, RuleSettings.model_construct()) as url, async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = await browser.new_page(viewport={"width": 1400, "height": 820})
        await page.goto(url)
        await expect(page.locator("#thread article").first).to_be_visible()
        await mend_a_reply(page)
        await label_a_thread(page)
        await see_the_ratio(page)
        await browser.close()


if __name__ == "__main__":
    asyncio.run(main())
