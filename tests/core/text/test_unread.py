import pytest

from core.text.markup import prose
from core.text.unread import Unread, why_unread


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("&gt; you never listen\n&gt; and you never will", Unread.QUOTED),
        ("> did you even try?\n`make test`", Unread.QUOTED),
        ("```\n> npm test\nit's fine\n```", Unread.CODE),
        ("<@U1> `git blame`", Unread.CODE),
        ("<https://a.example/x|the docs>", Unread.LINK),
        ("https://a.example/fine.", Unread.LINK),
        ("docs.example.com/setup", Unread.LINK),
        ("ana@example.org", Unread.LINK),
        ("<@U1> <!here>", Unread.MENTION),
        ("42", Unread.NO_WORDS),
        (":tada: :our-logo:", Unread.NO_WORDS),
        ("", Unread.NO_WORDS),
        ("Eres un idiota", Unread.NOT_ENGLISH),
        ("&gt; Can you send it over to us today?\nNo tengo tiempo para esto", Unread.NOT_ENGLISH),
        ("k", None),
        ("“Can you send it today?”", None),
        ("&gt; Eres un idiota\nWhat does this mean?", None),
        ("see https://a.example", None),
        ("fine.whatever", None),
    ],
)
def test_why_a_text_was_not_read(text, reason):
    assert why_unread(text, prose(text)) is reason
