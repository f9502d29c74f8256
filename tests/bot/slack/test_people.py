from bot.settings import Settings
from bot.slack.client import connect
from bot.slack.people import People
from bot.slack.workspace import Workspace


async def test_a_name_that_cannot_be_looked_up_is_left_out_and_tried_again_later(stand_in):
    people = People()
    async with connect(Settings(**stand_in.settings("socket"))) as slack:
        workspace = Workspace("TSTANDIN", "TSTANDIN", slack, stand_in.url)
        await people.names(workspace, ["UANA"])
        stand_in.faults["users.info"] = ["internal_error"]
        assert list(await people.names(workspace, ["UANA", "UBEN"])) == ["UANA"]
        assert list(await people.names(workspace, ["UANA", "UBEN"])) == ["UANA", "UBEN"]
