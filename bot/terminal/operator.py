"""The operator's commands: `serve`, `manifest`, and those that tend the database."""

import asyncio
import re
from contextlib import closing

import yaml

from bot.runtime.logs import start_logging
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


def print_manifest(url: str | None, org: bool = False) -> None:
    settings = Settings.read()
    if url and not re.fullmatch(r"https://[^\s/]\S*", url):
        raise InputError(f"{quoted(url)} will not do: Slack needs an https:// address.")
    if settings.uses_http and not url:
        url = _PLACEHOLDER
        complain(f"HTTP mode needs the bot's public address: replace {url}, or pass --url.")
    app = manifest(settings.commands, url, features=settings.tonecheck_features, org=org)
    print(yaml.safe_dump(app, sort_keys=False, width=100), end="")


def forget(user: str | None, workspace: str | None) -> None:
    user, workspace = _slack_id(user, "UW", "member"), _slack_id(workspace, "TE", "workspace")
    if not (user or workspace):
        raise InputError("Say whose labels to delete, with --user ID or --workspace ID.")
    with closing(Database(Settings.read().database_url)) as database:
        if not database.is_current():
            raise InputError(
                f"{database} has no tables for this release: "
                "check DATABASE_URL, or run `tonecheck serve` once."
            )
        labels = asyncio.run(Store(database).forget(workspace=workspace, rater=user))
        show(f"Deleted {counted(labels, 'label')} from {database}.")


def _slack_id(given: str | None, initials: str, kind: str) -> str | None:
    if given is None:
        return None
    if not re.fullmatch(f"[{initials}][A-Z0-9_]+", given.strip().upper()):
        raise InputError(
            f"{quoted(given)} is not a {kind} ID, which looks like {initials[0]}012AB3CD."
        )
    return given.strip().upper()
