"""The operator's commands: `serve`, `manifest`, and those that maintain the database."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager

import yaml

from bot.runtime.logs import start_logging
from bot.runtime.retention import GRACE, expire_once
from bot.settings import Settings
from bot.slack.manifest import manifest
from bot.terminal.output import complain, show
from core.errors import InputError
from core.storage.database import Database
from core.storage.store import Store
from core.wording import counted, quoted

_PLACEHOLDER = "https://tonecheck.example.com"


def serve() -> None:
    from bot import app  # the other commands here start faster without it

    settings = Settings.read()
    start_logging(settings.tonecheck_log_level)
    asyncio.run(app.serve(settings))


def print_manifest(url: str | None, org: bool) -> None:
    settings = Settings.read()
    if url and not re.fullmatch(r"https://[^\s/]\S*", url):
        raise InputError(f"{quoted(url)} is not an https:// address, which Slack needs.")
    if settings.uses_http and not url:
        url = _PLACEHOLDER
        complain(f"HTTP mode needs the bot's public address: replace {url}, or pass --url.")
    app = manifest(settings.commands, url, features=settings.tonecheck_features, org=org)
    print(yaml.safe_dump(app, sort_keys=False, width=100), end="")


def forget(user: str | None, workspace: str | None) -> None:
    user = None if user is None else _slack_id(user, "UW", "a member")
    workspace = None if workspace is None else _slack_id(workspace, "TE", "a workspace")
    if not (user or workspace):
        raise InputError("Say whose labels to delete, with --user ID or --workspace ID.")
    with _store(Settings.read()) as store:
        labels = asyncio.run(store.forget(workspace=workspace, rater=user))
        show(f"Deleted {counted(labels, 'label')} from {store.database}.")


def expire() -> None:
    settings = Settings.read()
    with _store(settings) as store:
        labels = asyncio.run(expire_once(store, settings.retention))
        show(f"Deleted {counted(labels, 'label')} from {store.database}.")
        for line in asyncio.run(departures(store)):
            show(line)


def move(workspace: str, organisation: str) -> None:
    old, new = (
        _slack_id(workspace, "TE", "a workspace"),
        _slack_id(organisation, "E", "an organisation"),
    )
    if old == new:
        raise InputError("Give --workspace and --org two different IDs.")
    with _store(Settings.read()) as store:
        moved = asyncio.run(store.move(old, new))
        show(f"Moved {counted(moved.labels, 'label')} from {old} to {new} in {store.database}.")
        if moved.clashes:
            show(f"For {counted(moved.clashes, 'label')}, both had one, and the later stands.")


async def departures(store: Store) -> list[str]:
    return [
        f"The app left {workspace}, whose labels go on {left_at + GRACE:%Y-%m-%d at %H:%M} UTC "
        "unless the bot runs with a working token first."
        for workspace, left_at in (await store.departures()).items()
    ]


@contextmanager
def _store(settings: Settings) -> Iterator[Store]:
    with closing(Database(settings.database_url)) as database:
        if not database.is_current():
            raise InputError(
                f"{database} has no tables for this release: "
                "check DATABASE_URL, or run `tonecheck serve` once."
            )
        yield Store(database)


def _slack_id(given: str, initials: str, kind: str) -> str:
    if not re.fullmatch(f"[{initials}][A-Z0-9_]+", given.strip().upper()):
        raise InputError(
            f"{quoted(given)} is not {kind} ID, which looks like {initials[0]}012AB3CD."
        )
    return given.strip().upper()
