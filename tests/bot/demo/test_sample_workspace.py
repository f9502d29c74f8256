from bot.demo.sample import sample_workspace
from bot.demo.web_api import WebApi
from bot.demo.workspace import BOT_USER


def test_the_bot_is_no_person_so_its_own_summary_takes_no_label():
    api = WebApi(sample_workspace(), str)
    assert api.call("users.info", {"user": BOT_USER})["user"]["is_bot"]
