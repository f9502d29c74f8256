import asyncio
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from core import InputError
from tests.harness import words


@pytest.fixture
def operator(stand_in, tonecheck, monkeypatch):
    for name, value in stand_in.environment("socket").items():
        monkeypatch.setenv(name, value)
    return lambda *arguments: asyncio.to_thread(tonecheck, *arguments)


async def test_doctor_passes_and_changes_nothing(stand_in, operator):
    outcome = await operator("doctor")
    assert (outcome.status, outcome.out.count("ok  ")) == (0, 5)
    assert not stand_in.database_file.exists()


async def test_doctor_reports_every_fault_with_its_cure(stand_in, operator, monkeypatch):
    stand_in.api.scopes.remove("files:write")
    stand_in.database_file.write_text("not a database, but long enough to be looked at" * 9)
    monkeypatch.setenv("SLACK_APP_TOKEN", "xapp-wrong")
    outcome = await operator("doctor")
    assert (outcome.status, outcome.out.count("FAILED")) == (1, 3)
    for cure in ("lacks files:write", "Check DATABASE_URL", "Set SLACK_APP_TOKEN"):
        assert cure in outcome.out
    assert stand_in.bot_token not in outcome.out


async def test_doctor_names_every_malformed_setting(operator, monkeypatch):
    monkeypatch.setenv("PORT", "many")
    monkeypatch.setenv("SLACK_BOT_TOKEN", "xapp-swapped")
    outcome = await operator("doctor")
    assert outcome.status == 1
    assert "Set PORT" in outcome.out and "Set SLACK_BOT_TOKEN" in outcome.out


async def test_forget_a_person(stand_in, operator):
    assert (await operator("forget", "--user", "UANA")).status == 2
    async with stand_in.bot("socket"):
        thread = stand_in.thread(2)
        for person in (stand_in.ana, stand_in.ben):
            await person.label(thread, "+-")
        assert "Deleted 2 labels" in (await operator("forget", "--user", "uana")).out
        assert "Nothing is counted" in words(await stand_in.ana.run("/ratio"))
        assert "Ratio 1 : 1" in words(await stand_in.ben.run("/ratio"))


async def test_an_install_without_the_new_scope_works_and_is_told(stand_in, operator, caplog):
    stand_in.api.scopes.remove("users:read")
    outcome = await operator("doctor")
    assert outcome.status == 1 and "lacks users:read. The bot works on" in outcome.out
    async with stand_in.bot("socket"):
        await stand_in.ana.label(stand_in.thread(2), "+-")
        assert "Ratio 1 : 1" in words(await stand_in.ana.run("/ratio"))
    assert "lacks users:read" in caplog.text


async def test_doctor_asks_only_for_what_the_features_need(stand_in, operator, monkeypatch):
    monkeypatch.setenv("TONECHECK_FEATURES", "drafts")
    spare = await operator("doctor")
    assert spare.status == 0 and "still has channels:history" in spare.out
    assert "answering /tonecheck." in spare.out
    stand_in.api.scopes = {"commands"}
    assert (await operator("doctor")).out.count("ok  ") == 5


async def test_drafts_need_no_scope_but_commands(stand_in):
    stand_in.api.scopes, ana = {"commands"}, stand_in.ana
    async with stand_in.bot("socket", tonecheck_features="drafts"):
        card = await ana.run("/tonecheck Per my last email, the report is due Friday.")
        assert "The report is due Friday." in words(await ana.press("apply_all_fixes", card))
        await ana.press("edit_draft", card)
        assert "Text to copy" in words(await ana.press("apply_all_fixes"))
        await ana.open_home()
        await stand_in.settle()
        assert "/tonecheck" in words(ana.screen.home)


async def test_doctor_notes_a_missing_model_and_tries_the_rewriter(stand_in, operator, monkeypatch):
    monkeypatch.delenv("TONECHECK_RULES")
    monkeypatch.setenv("TONECHECK_ENCODER", ".")
    outcome = await operator("doctor")
    assert outcome.status == 0 and "note   Rules:" in outcome.out
    assert (outcome.out + outcome.err).count("phrase rules only") == 1
    monkeypatch.setenv("TONECHECK_REWRITER_URL", f"{stand_in.url}/v1")
    outcome = await operator("doctor")
    assert outcome.status == 1 and "FAILED Rewriter:" in outcome.out


def test_the_manifest_for_an_organisation(tonecheck):
    plain, org = (yaml.safe_load(tonecheck("manifest", *flag).out) for flag in ([], ["--org"]))
    assert org == plain | {"settings": plain["settings"] | {"org_deploy_enabled": True}} != plain


def test_version(tonecheck):
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    assert tonecheck("--version") == (0, f"tonecheck {project['version']}\n", "")


async def test_labels_move_to_the_organisation(stand_in, operator):
    thread = stand_in.thread(2)
    async with stand_in.bot("socket"):
        await stand_in.ana.label(thread, "++")
    stand_in.workspace.organisation = "EORG"
    async with stand_in.bot("socket"):
        await stand_in.ana.label(thread, ".-")
        assert (
            await operator("move", "--workspace", "EORG", "--org", stand_in.ana.team)
        ).status == 2
        moved = await operator("move", "--workspace", stand_in.ana.team.lower(), "--org", "EORG")
        assert "Moved 2 labels" in moved.out and "For 1 label, both had one" in moved.out
        assert "Ratio 1 : 1" in words(await stand_in.ana.run("/ratio"))


@pytest.mark.parametrize("by", ["expire", "a start that Slack refuses"])
async def test_an_uninstalled_workspace_is_deleted_with_no_working_token(
    stand_in, operator, monkeypatch, by
):
    async def pass_once():
        if by == "expire":
            assert (await operator("expire")).status == 0
        else:
            with pytest.raises(InputError, match="invalid_auth"):
                async with stand_in.bot(slack_bot_token="xoxb-revoked"):
                    pass
        with closing(sqlite3.connect(stand_in.database_file)) as database:
            return database.execute("SELECT count(*) FROM labels").fetchone()[0]

    async with stand_in.bot("socket"):
        await stand_in.ana.label(stand_in.thread(2), "+-")
        await stand_in.ana.cause({"type": "app_uninstalled"})
    monkeypatch.delenv("SLACK_BOT_TOKEN")
    assert "whose labels go on" in (await operator("doctor")).out
    assert await pass_once() == 2
    with closing(sqlite3.connect(stand_in.database_file)) as database, database:
        database.execute("UPDATE departures SET left_at = datetime(left_at, '-7 days')")
    assert await pass_once() == 0
