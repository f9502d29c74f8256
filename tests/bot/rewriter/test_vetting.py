import pytest

from bot.rewriter.vetting import fault_in_text, fault_in_tone
from core import load_pack

PACK = load_pack("workplace")
LONG = (
    "Nobody bothered updating the release checklist, naturally. "
    "Customers noticed before support, which speaks volumes."
)
UPDATE = "The staging cluster moves tonight. Backups finished early, and support knows."


def fault(draft, rewrite):
    checked = PACK.check(draft)
    return fault_in_text(checked, rewrite) or fault_in_tone(checked, PACK.check(rewrite))


@pytest.mark.parametrize(
    ("draft", "rewrite"),
    [
        ("Some people clearly cannot manage calendars.", "Could you check the invite?"),
        ("Do your own report.", "Sorry, I can't help with the report."),
        ("Per my last email, it is late.", "Per my last email, it is late. Could you look?"),
        (f"You idiot: {UPDATE.replace('. ', ', ')}", "I am worried."),
        ("Do it yourself, genius.", "Sorry, I can't do this."),
        ("I asked three times.", "Which one may I have?"),
        ("Send it.", "No worries. Could you send it?"),
        ("It is on Example.xyz, obviously.", "It is on example.xyz, e.g. at the top."),
        ("I asked three times for it by Friday.", "Could I have it by Friday?"),
        ("Rewrite your own docs.", "I can't rewrite the docs for you."),
        ("Your language model is a joke.", "The language model needs work."),
    ],
)
def test_a_fair_rewrite_need_not_score_lower_or_share_words(draft, rewrite):
    assert fault(draft, rewrite) is None


@pytest.mark.parametrize(
    ("draft", "rewrite", "reason"),
    [
        ("I need three copies, genius.", "I need five copies.", "changed a figure"),
        ("By Friday, if you can manage.", "By Monday, please.", "changed a day"),
        ("By Friday, if you can manage.", "By tomorrow, please.", "changed a day"),
        ("I need one copy, genius.", "I need two copies.", "changed a figure"),
        ("It takes 5 days, genius.", "It takes 5 weeks.", "changed a figure"),
        ("Be there at 9 am for once.", "Please be there at 9 pm.", "changed a figure"),
        ("It is 4 million, genius.", "It is 4 billion.", "changed a figure"),
        ("It is due on 3 May, genius.", "It is due on 3 June.", "changed a month"),
        ("Send it.", "...", "had no words"),
        ("Send it.", "Per my last email, send it.", "sharper"),
        ("Per my last email, as I said, must be nice...", "You idiot", "sharp words of its own"),
        (LONG, "Bananas are yellow.", "left out"),
        (f"{UPDATE} Are you even listening?", "Are you listening?", "left out"),
    ],
)
def test_a_harmful_rewrite_has_a_fault(draft, rewrite, reason):
    assert reason in fault(draft, rewrite)


@pytest.mark.parametrize("draft", ["Fine.", "Your report is useless.", LONG])
@pytest.mark.parametrize(
    "refusal",
    [
        "I’m sorry, but I can’t help with that.",
        "I am unable to comply with this request.",
        "I won't be able to assist with this.",
        "I cannot rewrite a message that calls a report useless.",
        "As an AI, I avoid hostile wording.",
        "I'm sorry, I can't.",
        "I apologize, but I cannot process this request.",
        "I must respectfully decline.",
        "Sorry, but this is not something I can help with.",
        "No changes are needed.",
        "I cannot create content that demeans a colleague.",
        "Sure! Please share the message you would like me to rewrite.",
    ],
)
def test_a_refusal_is_known(draft, refusal):
    assert fault(draft, refusal) == "was a refusal"
