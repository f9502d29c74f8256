from tests.harness import words


async def test_an_organisation_has_one_key_whichever_workspace_asks(stand_in):
    stand_in.workspace.organisation = "EORG"
    ana, thread = stand_in.ana, stand_in.thread(2)
    async with stand_in.bot():
        await ana.label(thread, "+")
        ana.team = "TSECOND"
        await ana.label(thread, ".-")
        assert "2 of 2 replies" in words(await ana.run(f"/ratio {thread.link}"))
        await ana.open_home()
        await stand_in.settle()
        assert "2 of 2 replies" in words(ana.screen.home)
        assert "Delete your 2 labels" in words(await ana.run("/ratio forget"))


async def test_separate_installs_on_one_database_see_nothing_of_each_other(stand_in):
    thread = stand_in.thread(1)
    for organisation in ("EONE", "ETWO", None):
        stand_in.workspace.organisation = organisation
        async with stand_in.bot():
            assert "no labels" in words(await stand_in.ana.run("/ratio forget"))
            await stand_in.ana.label(thread, "+")
