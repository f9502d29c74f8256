"""`tonecheck doctor`: checks each thing that `serve` needs, and changes nothing."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import aclosing, closing
from pathlib import Path

from rich.text import Text

from bot.rewriter.client import RewriteError, Rewriter, vetted
from bot.rewriter.vetting import is_refusal
from bot.runtime.socket import SocketMode
from bot.settings import Settings
from bot.slack import client as slack
from bot.slack.manifest import SCOPES, lacking_scopes, scopes_for, slash_commands
from bot.terminal.operator import departures
from bot.terminal.output import show, styled
from core.errors import InputError, ToneCheckError
from core.storage.database import Database
from core.storage.store import Store
from core.tone.loading import load_pack
from core.wording import counted, listed, quoted

Check = Callable[[Settings], Awaitable[str]]

_OK, _NOTE, _FAILED = (
    styled("ok    ", "green"),
    styled("note  ", "yellow"),
    styled("FAILED", "bold red"),
)
_INVENTED_DRAFTS = (
    "As I already said, the report is due today. Do you ever read your messages?",
    "Must be nice to leave early while the rest of us finish the release. Please review my change.",
    "The totals are wrong yet again. It's not rocket science. I need the new sheet by 3pm.",
)


class _Note(UserWarning):
    """The bot can run, but the operator should know."""


def doctor() -> bool:
    try:
        settings = Settings.read()
    except InputError as error:
        return _report(_FAILED, "Settings", str(error))
    checks: dict[str, Check] = {"Settings": _settings, "Rules": _rules, "Database": _database}
    if settings.slack_bot_token:
        checks["Bot token"] = _bot_token
    if settings.slack_app_token:
        checks["App token"] = _app_token
    if settings.tonecheck_rewriter_url:
        checks["Rewriter"] = _rewriter
    outcomes = [asyncio.run(_run(name, check, settings)) for name, check in checks.items()]
    return all(outcomes)


async def _run(name: str, check: Check, settings: Settings) -> bool:
    try:
        return _report(_OK, name, await check(settings))
    except _Note as note:
        return _report(_NOTE, name, str(note))
    except ToneCheckError as error:
        return _report(_FAILED, name, str(error))


def _report(mark: Text, name: str, finding: str) -> bool:
    show(mark + styled(f" {name}: {finding}"))
    return mark is not _FAILED


async def _settings(settings: Settings) -> str:
    settings.require_slack()
    way_in = f"HTTP on {settings.host}:{settings.port}" if settings.uses_http else "Socket Mode"
    if settings.uses_http and settings.tonecheck_monitor_port == settings.port != 0:
        raise InputError(settings.how_to_set("tonecheck_monitor_port"))
    features = settings.tonecheck_features
    names = (name for name, _, _ in slash_commands(settings.commands, features))
    return f"{way_in}, answering {listed(names)}. Features: {listed(sorted(features))}."


async def _rules(settings: Settings) -> str:
    pack = settings.load_rules(warn=lambda _: None)
    if pack.fallback:
        raise _Note(pack.fallback)
    return f"{pack.name}, with {counted(len(pack.rules), 'rule')}."


async def _database(settings: Settings) -> str:
    with closing(Database(settings.database_url)) as database:
        if database.file:
            nearest = next(p for p in (database.file, *database.file.parents) if p.exists())
            if not _is_writable(nearest, is_the_file=nearest == database.file):
                raise InputError(
                    f"{nearest} cannot be written to: fix its permissions, or set DATABASE_URL."
                )
        if not database.is_current():
            return f"{database} is to be set up, or brought up to date, by `tonecheck serve`."
        if leaving := await departures(Store(database)):
            raise _Note(" ".join(leaving))
        return f"{database} is up to date."


def _is_writable(path: Path, *, is_the_file: bool) -> bool:
    return os.access(path, os.W_OK) and path.is_file() == is_the_file


async def _bot_token(settings: Settings) -> str:
    async with slack.connect(settings) as client:
        identity = await client.identify()
    works, features = (
        f"works in {identity.workspace_name} ({identity.key})",
        settings.tonecheck_features,
    )
    if identity.scopes is None:
        return f"{works}. Slack did not list its scopes."
    if lack := lacking_scopes(identity.scopes, features):
        raise InputError(f"it {lack}")
    if spare := identity.scopes.intersection(SCOPES).difference(scopes_for(features)):
        raise _Note(
            f"{works}, but still has {listed(sorted(spare))}, which these features do not need. "
            "Slack takes scopes back only when the app is uninstalled and installed again."
        )
    return f"{works}, with every scope that is needed."


async def _app_token(settings: Settings) -> str:
    async with slack.connect(settings) as client, aclosing(SocketMode(client)) as socket:
        await socket.open()
    return "opened a Socket Mode websocket."


async def _rewriter(settings: Settings) -> str:
    """Shows the rewrites of a few invented drafts, so that the operator can judge the model."""
    rewriter = Rewriter.from_settings(settings)
    assert rewriter
    pack = load_pack("workplace")  # quick to load, and works even if the operator's rules do not
    lines, offered, refused = [], 0, 0
    for draft in map(pack.check, _INVENTED_DRAFTS):
        answer = await rewriter.ask(draft)
        refused += is_refusal(draft.text, answer)
        lines += ["", f"Draft:   “{draft.text}”", f"Rewrite: {quoted(answer, 400)}"]
        try:
            await vetted(draft, answer, lambda text: asyncio.to_thread(pack.check, text))
            offered += 1
        except RewriteError as error:
            lines.append(str(error))
    rewrites = "".join(f"\n       {line}".rstrip(" ") for line in lines)
    if refused == len(_INVENTED_DRAFTS):
        raise RewriteError(f"{rewriter.host} refused every draft. Try another model.{rewrites}")
    finding = (
        f"{rewriter.host} answered {len(_INVENTED_DRAFTS)} invented drafts, and {offered} would be "
        f"offered. Judge for yourself whether they keep the meaning.{rewrites}"
    )
    if not offered:
        raise _Note(finding)
    return finding
