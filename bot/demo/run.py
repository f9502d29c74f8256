"""`tonecheck demo`: the real bot and a throwaway database, connected to the stand-in."""

import asyncio
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import TemporaryDirectory
from threading import Thread

from bot.app import running
from bot.demo.page_routes import PageRoutes
from bot.demo.sample import sample_workspace
from bot.demo.stand_in import StandIn
from bot.runtime.logs import start_logging
from bot.runtime.server import listening
from bot.runtime.signals import until_stopped
from bot.settings import PortSetting, RewriterSettings, RuleSettings, Settings

_LOOPBACK = "127.0.0.1"


def run_demo(*, open_browser: bool) -> None:
    async def show() -> None:
        asked = PortSetting.read()
        port = asked.port if asked.model_fields_set else 0
        async with demo(port, RuleSettings.read(), RewriterSettings.read()) as url:
            print(f"The demo is at {url}/ (Ctrl-C stops it and discards its labels).", flush=True)
            if open_browser:  # in a thread, because a text-mode browser does not return
                Thread(target=webbrowser.open, args=[url], daemon=True).start()
            await until_stopped()

    start_logging("warning")
    asyncio.run(show())


@asynccontextmanager
async def demo(port: int, *chosen: RuleSettings | RewriterSettings) -> AsyncIterator[str]:
    """Runs the stand-in and the bot on loopback, and yields the page's address."""
    slack = StandIn(sample_workspace())
    page = PageRoutes(slack)
    with TemporaryDirectory(prefix="tonecheck-demo-") as folder:
        async with listening(slack.site, _LOOPBACK, port) as bound:
            slack.url = f"http://{_LOOPBACK}:{bound}"
            # Built without reading the environment, so no real token or database can get in.
            settings = Settings.model_construct(
                slack_bot_token=slack.bot_token,
                slack_app_token=slack.app_token,
                slack_api_url=f"{slack.url}/api/",
                database_url=f"sqlite:///{folder}/demo.db",
                **{name: value for each in chosen for name, value in each},
            )
            async with running(settings):
                page.ready.set()
                yield slack.url
