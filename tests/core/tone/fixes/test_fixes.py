import random
import re
from pathlib import Path

import pytest

from core import load_pack
from core.text.protected import protected

PACK = load_pack("workplace")


@pytest.mark.parametrize(
    ("draft", "mended"),
    [
        ("<@U1> per my last email, the report is due.", "<@U1> the report is due."),
        ("Per my last email the report is due", "The report is due"),
        ("Hi Dana, as I mentioned, deploys are frozen.", "Hi Dana, deploys are frozen."),
        ("Hi,\n\nAs I said: we wait.\n\nThanks", "Hi,\n\nWe wait.\n\nThanks"),
        ("*Per my last email*, it is due.", "It is due."),
        ("*Per my last email,* it is due.", "It is due."),
        ("*Per my last email, it is due.*", "*It is due.*"),
        ("Hi <@U1> - per my last email, is it due?", "Hi <@U1> - is it due?"),
        ("Friendly reminder that this was due Monday", "This was due Monday"),
        ("Per my last email, iOS builds fail", "iOS builds fail"),
        ("Per my last email, config.yml is wrong", "config.yml is wrong"),
        ("Per my last email, `make` fails", "`make` fails"),
        ("As I said, it&#39;s due", "It&#39;s due"),
        ("Thanks for finally getting back to me...", "Thanks for getting back to me."),
        ("<@U1> Fine.", "<@U1> OK"),
        ("As I mentioned, kubectl is on the jump box.", "kubectl is on the jump box."),
        ("As I already said, use the form.", "Use the form."),
        ("As I already said, <@U1> owns this.", "<@U1> owns this."),
        ("As previously stated, refunds take five days.", "Refunds take five days."),
        ("No offence, but this needs more work.", "This needs more work."),
        ("With all due respect, I disagree.", "I disagree."),
        (
            "As I said, the deadline remains Friday, so hurry.",
            "The deadline remains Friday, so hurry.",
        ),
        ("Why is it down??? Fix it!!!", "Why is it down? Fix it."),
        ("Friendly reminder that timesheets are due.", "Timesheets are due."),
        ("Stop!!! Wait", "Stop. Wait"),
        ("<@U1>, as I said, the door is locked.", "<@U1>, the door is locked."),
        (
            "As I said, I need the form, the photo and a pen.",
            "I need the form, the photo and a pen.",
        ),
        ("Why did you stop it!!!", "Why did you stop it?"),
        ("Have someone fix it now!!!", "Have someone fix it now."),
    ],
)
def test_apply_all(draft, mended):
    assert PACK.check(draft).mended == mended


TEAM = """
standalone = true
[rules.aside]
weight = 9
patterns = ["per my last email", "as i (said|already explained)", "no offense"]
fixes = [{ action = "delete-aside" }]
[rules.word]
weight = 9
phrases = ["fucking", "🙄"]
fixes = [{ action = "delete" }]
[rules.shouting]
weight = 9
structure = "shouting"
words = ["i", "why", "you", "the"]
fixes = [{ action = "lower-case" }]
"""


@pytest.mark.parametrize(
    ("draft", "mended"),
    [
        ("As I said, it is due.", "It is due."),
        ("As I said. It is due.", "It is due."),
        ("The report (per my last email) is due.", "The report is due."),
        ("It is due Friday, per my last email.", "It is due Friday."),
        ("The report, as I said, needs work.", "The report needs work."),
        ("It's frozen, as I said, so please wait.", "It's frozen, so please wait."),
        ("It is in &quot;Q&amp;A&quot; per my last email", "It is in &quot;Q&amp;A&quot;"),
        ("I think, as I already explained, that we should wait.", "I think that we should wait."),
        ("I have sent, as I said, the figures.", "I have sent the figures."),
        ("It is due, as I said, by Friday.", "It is due by Friday."),
        ("It's frozen, as I said, don't push.", "It's frozen, don't push."),
        ("If it fails, as I said, we roll back.", "If it fails, we roll back."),
        ("But, as I said, it's frozen.", "But it's frozen."),
        ("I like it, no offense, but it's slow", "I like it, but it's slow"),
        ("I DON'T KNOW WHY YOU SENT DAN THE PDF", "I don't know why you sent Dan the PDF"),
        ("Another meeting 🙄🙄🙄", "Another meeting"),
        ("It was a fucking hour", "It was an hour"),
        ("It is a fucking URL", None),
        ("It broke as I said it would", None),
    ],
)
def test_a_teams_file_can_use_the_bolder_actions(draft, mended):
    Path("team.toml").write_text(TEAM, encoding="utf-8")
    assert load_pack("team.toml").check(draft).mended == mended


@pytest.mark.parametrize(
    "draft",
    [
        "<@U0AB12CD3> per my last email, and the one before that, we need two quotes.",
        "<@U0AB12CD3> as I mentioned before, twice, the client wants PDF.",
        "Per my last email, which you apparently didn't read, the API key expires Friday.",
        "Friendly reminder, since you seem to have forgotten, that reports are due Friday.",
        "Not sure if you saw my last email, or if you're just ignoring it.",
        "You broke it again and again.",
        "Calm down, everyone.",
        "Someone, not naming names, broke the build.",
        "Please refrain from smoking and from eating here.",
        "The goods were not delivered as previously agreed.",
        "Nothing works as previously discussed.",
        "In case you missed my email, call me; otherwise do nothing.",
        "I'll do it myself, not through the agency.",
        "For the second time, our team has won the safety prize.",
        "I don't want to be the one fixing this yet again.",
        "Oh yes, ship it without tests 🙄",
        "React with 🙃 if you want pizza.",
        "The 🙄 emoji is missing from the picker.",
        "WHY IS THE US OFFICE CLOSED?",
        "PLEASE ASK BILL OR MARK BEFORE YOU DEPLOY",
        "DO NOT RUN THIS WITH THE -R FLAG",
        "STOP EMAILING ME ABOUT THIS",
        "Reply STOP to leave the list.",
        "That is a fucking URL, not a path.",
        "Per my last email, the one you ignored, we need it.",
        "Per my last email, the note sent Tuesday, we need it.",
        "As I said, you know, it is late.",
        "As I said we would, we shipped.",
        "As I said it, I knew it was wrong.",
        "As I said it would",
        "Do you want it or not, vote now!!!",
        "No offence intended, your message was welcome.",
        "It is frozen, as I said, and we wait.",
        "Friendly reminder that it is due and that late ones are refused.",
        "Not sure if you saw my email, but it has the details.",
        "As previously agreed, we will deduct the fee.",
        "As I mentioned, main is frozen.",
        "Why not use a ?? b here",
        "Why is log??.txt empty",
        "As I already said, I don't know how many times, the door stays locked.",
        "With all due respect, I mean none, the plan is flawed.",
        'Per my last email, I quote, "no more changes".',
        "As I said it twice I won't say it again.",
        "<@U1>, as I already said, is the owner.",
        "<#C1>, as I mentioned, has the details.",
        "Gentle reminder that the office closes at 6, and to lock up.",
        "As I mentioned, true is the default.",
        "Per my last email, make is not installed.",
        "Is the build green or not!!!",
        "Sam, why is it still down!!!",
        "Had I known it was still down I would have stayed!!!",
    ],
)
def test_no_fix_leaves_a_fragment_or_changes_the_meaning(draft):
    assert PACK.check(draft).mended is None


@pytest.mark.parametrize(
    "draft",
    [
        "Per my last email.",
        "Per my last email to Dana, it is due",
        "Per my <@U1> last email, it is due",
        "For the 3rd time, it is due",
        "As I said the other day, it is frozen",
        "It broke, as I said it would.",
        "I already told you the answer to that",
        "Friendly reminder to everyone: it is due",
        "Calm down, please.",
        "🙄",
    ],
)
def test_no_fix_where_none_is_safe(draft):
    result = PACK.check(draft)
    assert result.score and (result.fixes, result.mended) == ([], None)
    assert all(signal.fair for signal in result.signals)


@pytest.mark.parametrize(
    ("draft", "left"),
    [
        ("You're an idiot. Send the file.", "Send the file."),
        ("Send it. You're an idiot. Thanks.", "Send it. Thanks."),
        ("Send it.\nYou're an idiot\nThanks.", "Send it.\nThanks."),
        ("Send it, <@U1>.\n\n*You're an idiot.*", "Send it, <@U1>."),
        ("You're an idiot.", None),
        ("<@U1> You're an idiot. Send it.", None),
        ("Send it. You're an idiot <@U1>", None),
        ("Send it. Only an idiot needs 3 days.", None),
        ("Send it. Only an idiot runs `rm`.", None),
        ("Ask Dr. Smith, you're a moron. Thanks", None),
    ],
)
def test_dropping_a_sentence_is_offered_but_never_applied_with_the_rest(draft, left):
    result = PACK.check(draft)
    [signal] = result.signals
    assert (signal.drop and signal.drop.apply(draft), result.mended) == (left, None)


STATEMENTS = [
    "the report is due on Friday",
    "we need 3 quotes from <@U2|sam> by 5pm",
    "I've put the notes in <https://example.com/a_b?x=1&amp;y=2|the wiki>",
    "it fails in `make test`, on Windows only",
    "the budget is *£1,200* (with VAT)",
    "there is a call in <#C1|ops> for Zoë",
]
ASIDES = ["per my last email", "as I mentioned", "with all due respect", "as previously stated"]
LEADS = ["", "", "Hi <@U1>!\n", "Morning. ", "&gt; Is it ready?\n", "• "]
TAILS = ["", "", " Thanks!", "\nSee www.example.com/x.", " :wave:", "\n```a... b???```"]


def test_taking_a_remark_out_gives_back_the_draft_that_it_was_put_into():
    pick = random.Random(0).choice
    for _ in range(200):
        statement, aside = pick(STATEMENTS), pick(ASIDES)
        barbed = pick(["{a}, {s}.", "{a} – {s}.", "{a}: {s}."])
        lead, tail = pick(LEADS), pick(TAILS)
        draft, plain = (
            lead + sentence[0].upper() + sentence[1:] + tail
            for sentence in (barbed.format(a=aside, s=statement), f"{statement}.")
        )
        assert PACK.check(draft).mended == plain


BARBS = [text for rule in PACK.rules.values() for fix in rule.fixes for text in [fix.before] * 3]
BARBS += [rule.examples[0] for rule in PACK.rules.values()]
FACTS = ["<@U1>", "@ana", "`x, y`", "https://example.com/a", "v1.2", "50%", "<#C1>", "a@b.org"]
FAULTS = re.compile(r"[^\S\n]{2}|,\s*[,.?!]|(?:^|[.?!] )[,;]|\(\s*\)|\*\s*\*| [,.?!]| $", re.M)


def jumbled(pick):
    """Barbs and plain sentences run together, with facts and markup dropped in anywhere."""
    words = []
    for _ in range(pick.randint(1, 4)):
        sentence = pick.choice(pick.choice([BARBS, BARBS, STATEMENTS]))
        words += pick.choice(["{}", "{}", "{}", "*{}*", "({})", "{}\n"]).format(sentence).split(" ")
    for _ in range(pick.randrange(3)):
        words.insert(pick.randint(0, len(words)), pick.choice(FACTS))
    return " ".join(words).replace("\n ", "\n").strip()


def weight(result):
    return sum(signal.weight for signal in result.signals)


def test_fixes_are_safe_and_apply_all_lowers_the_score():
    pick, mended = random.Random(0), 0
    for result in PACK.check_many(jumbled(pick) for _ in range(250)):
        draft, facts = result.text, [part.text for part in protected(result.text)]
        edits = result.fixes + [signal.drop for signal in result.signals if signal.drop]
        for after in [edit.apply(draft) for edit in edits] + [result.mended or draft]:
            assert [part.text for part in protected(after)] == facts, draft
            assert len(FAULTS.findall(after)) <= len(FAULTS.findall(draft)), (draft, after)
            assert after.strip() and (draft.count("*") - after.count("*")) % 2 == 0, draft
        assert bool(result.fixes) == bool(result.mended)
        if result.mended:
            mended += 1
            assert weight(PACK.check(result.mended)) < weight(result)
    assert mended > 100
