import pytest

from core.text.markup import Span
from core.text.protected import differences, protected


@pytest.mark.parametrize(
    ("kind", "part"),
    [
        *(("mention", part) for part in ("<@U012>", "<#C1|ops>", "<!here>", "@ana.b", "#ops-2")),
        ("link", "<https://a.example/1?x=2&amp;y=3|part 4>"),
        *(("link", part) for part in ("https://a.example/7", "a.example/7", "ana2@a.example")),
        *(("code", part) for part in ("`sleep 5 <@U1>`", "```\n1\n2\n```")),
        *(("figure", part) for part in ("3", "$1,200.50", "-4%", "5:55pm", "10:30:45", "3rd")),
        *(("figure", part) for part in ("v1.2.3", "ENG-1234", "#88", "2026-03-01", "Q3", "9–5")),
        ("figure", "<!date^1700000000^{date} at {time}|14 Nov>"),
    ],
)
def test_each_kind_is_found_whole(kind, part):
    found = protected(f"Look, {part}. Thanks")
    assert found == [(kind, Span(6, 6 + len(part)), part)]


def test_ordinary_words_emoji_and_references_are_free():
    assert protected("Fine.Whatever, e.g. it&#39;s one and/or two :+1: :100: &amp; so on") == []


def test_a_rewrite_may_move_parts_but_not_lose_change_or_repeat_them():
    assert differences("<@U1> send 3 by 5pm.", "By 5pm, could you send 3, <@U1>?") == ([], [])
    lost, added = differences("<@U1> pay $30 via `cli`", "<@U1> <@U1> pay $300 via `cli`")
    assert [part.text for part in lost] == ["$30"]
    assert [part.text for part in added] == ["<@U1>", "$300"]
