"""Take the pictures in docs/pictures from the running demo. It needs Chromium on PATH."""

import asyncio
import shutil
from pathlib import Path

from playwright.async_api import Locator, Page, async_playwright, expect

from bot.demo.run import demo
from bot.settings import RuleSettings

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
LABELS = {"+": "Positive", "=": "Neutral", "-": "Negative", "s": "Skip"}
SAMPLE_THREAD = "+=-++-+=+==--+=+-+=s+-=+"


def button(scope: Page | Locator, name: str) -> Locator:
    return scope.get_by_role("button", name=name).last


async def take(page: Page) -> None:
    dialog = page.locator("#view")
    await expect(page.locator("#thread article").first).to_be_visible()
    await button(page, "Check a draft").click()
    await button(page, "Label the thread").click()
    for number, letter in enumerate(SAMPLE_THREAD, 1):
        await expect(dialog).to_contain_text(f"Reply {number} of")
        if number == 9:
            await dialog.screenshot(path=PICTURES / "labelling.png")
        await button(dialog, LABELS[letter]).click()
    await button(dialog, "Post summary").click()
    await expect(dialog).to_contain_text("Posted")
    await button(dialog, "Close").click()
    await page.mouse.move(0, 0)
    await page.screenshot(path=PICTURES / "demo.png")


async def main() -> None:
    async with demo(0, RuleSettings.model_construct()) as url, async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = await browser.new_page(viewport={"width": 1240, "height": 630})
        await page.goto(url)
        await take(page)
        await browser.close()


if __name__ == "__main__":
    asyncio.run(main())
