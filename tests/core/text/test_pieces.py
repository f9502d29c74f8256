from core.text.pieces import pieces


def drawn(text):
    return [piece[:3] for piece in pieces(text)]


def test_each_piece_says_what_it_points_at():
    text = (
        "<@U1><#C1|ops><!here><!subteam^S1|@web><https://a.example?x&amp;y|docs>"
        ":+1::skin-tone-3::our-logo:<!date^0^{date} {time}|then>"
    )
    assert drawn(text) == [
        ("user", "@someone", "U1"),
        ("channel", "#ops", "C1"),
        ("broadcast", "@here", "here"),
        ("group", "@web", "S1"),
        ("link", "docs", "https://a.example?x&y"),
        ("emoji", "👍🏼", "+1::skin-tone-3"),
        ("emoji", ":our-logo:", "our-logo"),
        ("date", "then", "0"),
    ]


def test_what_a_person_typed_stays_text():
    assert drawn("&lt;@U1&gt; @ana `a :smile: b`") == [("text", "<@U1> @ana `a :smile: b`", "")]
