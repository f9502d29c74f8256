"""`tonecheck doctor`: each thing that `serve` needs, checked without changing any."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path

from bot.settings import Settings
from bot.slack import client as slack
from bot.slack.manifest import scopes_for
from bot.terminal.output import show, styled
from core.errors import InputError, ToneCheckError
from core.storage.database import Database
from core.wording import counted, listed

Check = Callable[[Settings], Awaitable[str]]


def doctor() -> bool:
    try:
        settings = Settings.read()
    except InputError as error:
        return _report("Settings", str(error), ok=False)
    checks: dict[str, Check] = {"Settings": _settings, "Rules": _rules, "Database": _database}
    if settings.slack_bot_token:
        checks["Bot token"] = _bot_token
    if settings.slack_app_token:
        checks["App token"] = _app_token
    outcomes = [asyncio.run(_run(name, check, settings)) for name, check in checks.items()]
    return all(outcomes)


async def _run(name: str, check: Check, settings: Settings) -> bool:
    try:
        return _report(name, await check(settings), ok=True)
    except ToneCheckError as error:
        return _report(name, str(error), ok=False)


def _report(name: str, finding: str, *, ok: bool) -> bool:
    mark = styled("ok    ", "green") if ok else styled("FAILED", "bold red")
    show(mark + styled(f" {name}: {finding}"))
    return ok


async def _settings(settings: Settings) -> str:
    settings.require_slack()
    way_in = f"HTTP on {settings.host}:{settings.port}" if settings.uses_http else "Socket Mode"
    return f"{way_in}, answering {listed(settings.commands)}."


async def _rules(settings: Settings) -> str:
    pack = settings.load_rules()
    return f"{pack.name}, with {counted(len(pack.rules), 'rule')}."


async def _database(settings: Settings) -> str:
    with closing(Database(settings.database_url)) as database:
        if database.file:
            nearest = next(p for p in (database.file, *database.file.parents) if p.exists())
            if not _is_writable(nearest, is_the_file=nearest == database.file):
                raise InputError(f"{nearest} cannot be written to: mend that, or set DATABASE_URL.")
        state = "up to date" if database.is_current() else "to be set up by `tonecheck serve`"
        return f"{database} is {state}."


def _is_writable(path: Path, *, is_the_file: bool) -> bool:
    return os.access(path, os.W_OK) and path.is_file() == is_the_file


async def _bot_token(settings: Settings) -> str:
    async with slack.connect(settings) as client:
        identity = await client.identify()
    if identity.scopes is None:
        return f"works in {identity.workspace_name}. Slack did not list its scopes."
    if missing := [
        scope for scope in scopes_for(settings.tonecheck_features) if scope not in identity.scopes
    ]:
        raise InputError(
            f"it lacks {listed(missing)}. Paste the output of `tonecheck manifest` into the "
            "app's App Manifest page, and reinstall the app."
        )
    return f"works in {identity.workspace_name}, with every scope that is needed."


async def _app_token(settings: Settings) -> str:
    async with slack.connect(settings) as client:
        await client.socket_url()
    return "can open a Socket Mode connection."
