from hypothesis import given
from hypothesis import strategies as st

from bot.demo.block_limits import check_view, has_mention
from bot.views.draft import draft_dialog
from bot.views.state.draft import DraftState
from core.text.rich_text import as_edited

MENTIONS = ["<@UBEN>", "<@UCY>", "<#CGENERAL>", "<!here>", "<!subteam^SOPS>"]
LOOK_ALIKES = ["[@person]", "[@person 2]", "[@here]", "[", "]", "@person"]
MARKUP = [*"a *_`\n:", "```", "&#96;", "&gt; ", "• ", ":tada:", "https://a.example"]


@given(st.lists(st.sampled_from(MENTIONS + LOOK_ALIKES + MARKUP), max_size=10))
def test_the_input_never_holds_a_mention_and_the_dialog_gives_the_draft_back(bits):
    markup = as_edited("".join(bits))
    view = draft_dialog(DraftState(markup=markup))
    check_view(view)
    assert not has_mention(view["blocks"][0])
    assert DraftState.as_drawn(view).markup == markup
