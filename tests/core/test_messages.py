import pytest

from core.messages import LeftOut, message_from, sender_in_doubt, thread_from, why_left_out
from core.text.markup import prose, shown
from core.threads import ThreadRef


@pytest.mark.parametrize(
    ("raw", "why", "in_doubt"),
    [
        ({"user": "U1"}, None, None),
        ({"user": "U1", "subtype": "thread_broadcast"}, None, None),
        ({"user": "U1", "subtype": "file_share"}, None, None),
        ({"user": "U1", "bot_id": "B1"}, None, "U1"),
        ({"user": "UBOT", "bot_id": "B1"}, LeftOut.BOT, "UBOT"),
        ({"bot_id": "B1"}, LeftOut.BOT, None),
        ({"user": "U1", "bot_id": "B1", "subtype": "bot_message"}, LeftOut.BOT, None),
        ({"user": "U1", "subtype": "channel_join"}, LeftOut.NOTICE, None),
        ({"user": "USLACK"}, LeftOut.NOTICE, None),
        ({"user": "USLACKBOT", "bot_id": "B01"}, LeftOut.NOTICE, None),
        ({"user": "USLACKBOT", "subtype": "tombstone"}, LeftOut.DELETED, None),
    ],
)
def test_whose_message_it_is(raw, why, in_doubt):
    assert (why_left_out(raw, people={"U1"}), sender_in_doubt(raw)) == (why, in_doubt)
    assert message_from(raw | {"ts": "1.0"}, {"U1"}).author == (None if why else "U1")


def test_forwarded_words_are_shown_and_are_not_the_writers():
    shared = {"is_share": True, "from_url": "https://a.slack.com/x", "text": "Fine.\nWhatever."}
    preview = {"from_url": "https://example.com", "text": "A web page"}
    raw = {"ts": "1.0", "attachments": [shared, preview], "files": [{"name": "<a&b>.png"}, {}]}
    message = message_from(raw)
    assert (message.text, message.forwarded) == ("", ("Fine.\nWhatever.",))
    assert shown(message.whole) == "> Fine.\n> Whatever.\n[<a&b>.png]\n[a file]"
    assert "Fine" not in prose(message.whole)


def rich_text(*parts):
    elements = [
        {"type": f"rich_text_{kind}", "elements": [{"type": "text", "text": text}]}
        for kind, text in parts
    ]
    return {"type": "rich_text", "elements": elements}


@pytest.mark.parametrize(
    "text",
    [None, " ", "This message contains interactive elements.", "This content can’t be displayed."],
)
def test_words_come_from_the_blocks_where_the_text_has_none(text):
    blocks = [
        {"type": "header", "text": {"type": "plain_text", "text": "Q&A"}},
        rich_text(("quote", "Theirs"), ("section", "Mine")),
        {"type": "section", "fields": [{"type": "mrkdwn", "text": "*Also*"}]},
        {"type": "context", "elements": [{"type": "image"}, {"type": "mrkdwn", "text": "too"}]},
        {"type": "actions", "elements": [{"type": "button", "text": {"text": "Press"}}]},
    ]
    message = message_from({"ts": "1.0", "text": text, "blocks": blocks})
    assert message.text == "Q&amp;A\n&gt; Theirs\nMine\n*Also*\ntoo"


def test_a_text_with_words_stands_and_a_placeholder_does_not():
    typed, placeholder = "Typed", "This content can't be displayed."
    blocks = [rich_text(("section", "Drawn"))]
    assert message_from({"ts": "1.0", "text": typed, "blocks": blocks}).text == typed
    assert (
        message_from({"ts": "1.0", "text": placeholder, "blocks": [{"type": "image"}]}).text == ""
    )


def test_reactions_are_names_and_counts():
    counts = {"eyes": 3, "+1": 2, "+1::skin-tone-4": 200}
    reactions = [{"name": name, "count": n, "users": ["U9"]} for name, n in counts.items()]
    message = message_from({"ts": "1.0", "reactions": reactions})
    assert message.reactions == (("+1", 202), ("eyes", 3))
    assert "U9" not in repr(message)


def test_a_thread_is_peoples_replies_in_order_even_under_a_deleted_parent():
    raws = [
        {"ts": "10.0", "user": "U1", "bot_id": "B1"},
        {"ts": "1.0", "user": "USLACKBOT", "subtype": "tombstone"},
        {"ts": "3.0", "user": "UBOT", "bot_id": "B2"},
        {"ts": "9.0", "user": "U2"},
    ]
    thread = thread_from(ThreadRef("T1", "C1", "1.0"), {raw["ts"]: raw for raw in raws}, {"U1"})
    assert ([reply.ts for reply in thread.replies], thread.parent.author) == (["9.0", "10.0"], None)
