import logging
import os
import secrets
from contextlib import closing
from copy import copy
from functools import cache

import psycopg
import pytest
from hypothesis import HealthCheck, settings

from bot.runtime.server import listening
from core import load_pack
from core.storage.database import Database
from core.storage.store import Store
from tests.harness import RecordingSlack, run_tonecheck

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

POSTGRES = os.environ.get("TEST_POSTGRES_URL")


@pytest.fixture(autouse=True)
def _away_from_real_settings(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("SLACK_", "TONECHECK_")) or name in ("DATABASE_URL", "HOST", "PORT"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("TONECHECK_RULES", "workplace")  # so that only some tests load the model
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.chdir(tmp_path)


_loaded_once = cache(load_pack)


@pytest.fixture(autouse=True)
def _built_in_rules_loaded_once(monkeypatch):
    """Loading them is nearly all that it costs to start a bot or a command."""

    def load(name, **more):
        is_built_in = name in ("workplace", "classic")
        return copy(_loaded_once(name)) if is_built_in else load_pack(name, **more)

    for module in ("bot.settings", "bot.scoring.scorer"):
        monkeypatch.setattr(f"{module}.load_pack", load)


@pytest.fixture(autouse=True)
def _no_unexpected_errors(request):
    """An apology is an answer too, so a crash shows only in the log."""
    records = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = records.append
    loggers = [logging.getLogger(name) for name in ("bot", "slack_bolt", "asyncio", "aiohttp")]
    for logger in loggers:
        logger.addHandler(handler)
    yield
    for logger in loggers:
        logger.removeHandler(handler)
    expected = tuple(
        kind for mark in request.node.iter_markers("logs") for kind in mark.kwargs["errors"]
    )
    unexpected = [r for r in records if not (r.exc_info and isinstance(r.exc_info[1], expected))]
    assert not unexpected, "\n".join(map(logging.Formatter().format, unexpected))


def pytest_runtest_setup(item):
    is_wanted = os.environ.get("TEST_EVERYTHING") or item.config.option.markexpr
    if item.get_closest_marker("slow") and not is_wanted:
        pytest.skip("left out slow tests: run them with -m slow")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("TEST_EVERYTHING"):
        report.outcome = "failed"
        report.longrepr = f"TEST_EVERYTHING allows no skips. {report.longrepr[2]}"
    return report


@pytest.fixture
def postgres_url():
    if not POSTGRES:
        pytest.skip("left out PostgreSQL: set TEST_POSTGRES_URL to a server to use")
    name = f"tonecheck_{secrets.token_hex(6)}"
    with psycopg.connect(POSTGRES, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        yield f"{POSTGRES.rpartition('/')[0]}/{name}"
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return f"sqlite:///{tmp_path}/labels.db"


@pytest.fixture
def store(database_url):
    with closing(Database(database_url)) as database:
        database.migrate()
        yield Store(database)


@pytest.fixture
async def stand_in(tmp_path):
    """Slack, with no bot connected yet."""
    slack = RecordingSlack(tmp_path / "labels.db")
    async with listening(slack.site, "127.0.0.1", 0) as port:
        slack.url = f"http://127.0.0.1:{port}"
        yield slack
    assert not slack.malformed


@pytest.fixture
async def slack(stand_in):
    """Slack and the real bot, over a websocket, as most installs are."""
    async with stand_in.bot("socket"):
        yield stand_in


@pytest.fixture(params=["http", "socket"])
async def slack_either_way(request, stand_in):
    """The same, once over signed HTTP and once over a websocket."""
    async with stand_in.bot(request.param):
        yield stand_in


@pytest.fixture
def tonecheck(monkeypatch, capfd, tmp_path):
    return lambda *words, stdin=b"": run_tonecheck(words, stdin, monkeypatch, capfd, tmp_path)
