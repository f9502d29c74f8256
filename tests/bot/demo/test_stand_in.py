import pytest

from bot.demo.workspace import RefusedError
from bot.views import blocks as b
from core import InputError
from tests.harness import GENERAL, words

BUTTON = b.button("Go", "go")
MENTION = {"type": "user", "user_id": "UBEN"}


@pytest.mark.parametrize(
    "blocks",
    [
        [b.divider()] * 51,
        [{"type": "section", "text": {"type": "mrkdwn", "text": "x" * 3_001}}],
        [{"type": "header", "text": b.plain("x" * 151)}],
        [b.section("")],
        [b.section("x" * 3_000)] * 5,
        [b.actions(BUTTON, BUTTON)],
        [b.actions(BUTTON | {"value": "x" * 2_001})],
        [b.section("x", block_id="twin")] * 2,
        [b.section("x", colour="red")],
        [{"type": "carousel"}],
        [b.rich([MENTION | {"style": {"code": True}}])],
        [b.rich([MENTION], "preformatted")],
    ],
)
async def test_it_refuses_invalid_blocks(stand_in, blocks):
    with pytest.raises(RefusedError, match="blocks"):
        stand_in.api.call("chat.postMessage", {"channel": GENERAL, "text": "x", "blocks": blocks})


async def test_it_refuses_unknown_calls_and_used_triggers(stand_in):
    with pytest.raises(RefusedError, match="unknown_method"):
        stand_in.api.call("conversations.history", {})
    opening = {
        "trigger_id": stand_in.api.new_trigger("UANA"),
        "view": b.modal("x", "X", [b.divider()]),
    }
    stand_in.api.call("views.open", opening)
    with pytest.raises(RefusedError, match="trigger"):
        stand_in.api.call("views.open", opening)


async def test_it_can_refuse_or_allow_an_untouched_prefilled_mention(slack):
    await slack.ana.run("/tonecheck")
    slack.ana.screen.dialog["blocks"][0]["element"]["initial_value"] = b.rich([MENTION])
    with pytest.raises(InputError, match="trouble connecting"):
        await slack.ana.submit()
    slack.refuses_prefilled_mentions = False
    assert "only a mention" in words(await slack.ana.submit())
