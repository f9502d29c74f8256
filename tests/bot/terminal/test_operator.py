import asyncio

import pytest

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
