import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.demo.block_limits import check_message
from core.text.markup import prose, shown
from core.text.rich_text import as_edited, to_markup, to_rich_text


def text(words, *styles):
    return {"type": "text", "text": words} | (
        {"style": dict.fromkeys(styles, True)} if styles else {}
    )


def part(kind, *elements, **more):
    return {"type": f"rich_text_{kind}", "elements": list(elements), **more}


def rich(*parts):
    return {"type": "rich_text", "elements": list(parts)}


TOKENS = {
    "<@UBEN>": {"type": "user", "user_id": "UBEN"},
    "<#CGENERAL>": {"type": "channel", "channel_id": "CGENERAL"},
    "<!subteam^SOPS>": {"type": "usergroup", "usergroup_id": "SOPS"},
    "<!here>": {"type": "broadcast", "range": "here"},
    "<https://a.example/?a=1&amp;_b_>": {"type": "link", "url": "https://a.example/?a=1&_b_"},
    "<Https://a.example>": {"type": "link", "url": "Https://a.example"},
    "<mailto:a@a.example|&lt;me&gt;>": {
        "type": "link",
        "url": "mailto:a@a.example",
        "text": "<me>",
    },
    ":party_parrot:": {"type": "emoji", "name": "party_parrot"},
    ":+1::skin-tone-3:": {"type": "emoji", "name": "+1::skin-tone-3"},
    "<!date^1700000000^{date}|then>": {
        "type": "date",
        "timestamp": 1_700_000_000,
        "format": "{date}",
        "fallback": "then",
    },
    "`a &lt; b :x:`": text("a < b :x:", "code"),
    "*_both_*": text("both", "bold", "italic"),
}


@pytest.mark.parametrize(("markup", "element"), TOKENS.items())
def test_each_element_has_its_markup(markup, element):
    block = rich(part("section", text("See "), element, text(", please")))
    assert to_markup(block) == f"See {markup}, please"
    assert to_rich_text(f"See {markup}, please") == block


def test_quotes_lists_and_code_blocks():
    one, two = part("section", text("one")), part("section", text("two", "bold"))
    block = rich(
        part("section", text("Hi")),
        part("quote", text("you said\nthis")),
        part("list", one, two, style="ordered"),
        part("list", one, style="bullet", indent=1),
        part("list", one, style="ordered", offset=2),
        part("preformatted", text("if a < b:\n    *p = `x`")),
        part("section", text("Bye")),
    )
    markup = to_markup(block)
    assert markup.startswith("Hi\n&gt; you said\n&gt; this\n1. one\n2. *two*\n    • one\n3. one\n")
    assert to_rich_text(markup) == block
    check_message({"text": "-", "blocks": [block]})


@pytest.mark.parametrize(
    "typed",
    [
        "<@UBEN> <b>bold</b> <https://a.example|bank> <!channel>",
        "R&amp;D &lt; &#39; R&D",
        "*args and kwargs* __init__ _x_ ~5 or ~6~ 2 * 3 `tick` ``` a ```",
        "> not a quote\n1. not a list\n• nor this\n\n\nstd::a::b at 10:30:45",
        "see:https://a.example/~me/_x_ and www.a.example",
    ],
)
def test_what_was_typed_stays_as_typed(typed):
    block = rich(part("section", text(typed)))
    assert to_rich_text(to_markup(block)) == block


def test_a_style_or_an_emoji_inside_a_word():
    smile = {"type": "emoji", "name": "smile"}
    block = rich(part("section", text("un"), text("believ", "bold"), text("楽"), smile, text("み")))
    assert to_rich_text(to_markup(block)) == block


def characters(block):
    """What a reader sees: every element, and every character with its style if it shows one."""
    for element in (each for section in block["elements"] for each in section["elements"]):
        if element["type"] != "text":
            yield element
        for character in element["text"] if element["type"] == "text" else "":
            yield character if character.isspace() else (character, element.get("style"))


RUNS = st.builds(
    lambda words, styles: text(words, *styles),
    st.text("ab *_~`<>&;#.1•@", min_size=1, max_size=8),
    st.sets(st.sampled_from(["bold", "italic", "strike", "code"])),
)


@given(st.lists(RUNS | st.sampled_from(list(TOKENS.values())), min_size=1, max_size=6))
def test_any_line_survives_the_round_trip(elements):
    block = rich(part("section", *elements))
    assert list(characters(to_rich_text(to_markup(block)))) == list(characters(block))


@given(st.lists(st.sampled_from([*TOKENS, *"ab *_~`\n", "```", "&gt; ", "• ", "2. "]), max_size=12))
def test_markup_settles_after_one_trip_through_an_input(bits):
    once = as_edited("".join(bits))
    assert as_edited(once) == once


@pytest.mark.parametrize("mention", ["<@UBEN>", "<#CGENERAL>", "<!subteam^SOPS>", "<!here>"])
def test_a_mention_inside_code_makes_valid_blocks(mention):
    inline, block = to_rich_text(f"`ping {mention} now`"), to_rich_text(f"```ping {mention}```")
    check_message({"text": "-", "blocks": [inline, block]})
    assert inline == rich(
        part("section", text("ping ", "code"), TOKENS[mention], text(" now", "code"))
    )
    assert block == rich(part("preformatted", text(f"ping {mention}")))


def test_a_code_block_has_a_mention_by_the_name_that_was_typed():
    block = to_rich_text("```ping <@UBEN|ben>```")
    assert block == rich(part("preformatted", text("ping @ben")))


@pytest.mark.parametrize(
    ("element", "label"),
    [
        ({"type": "canvas", "file_id": "F1"}, "[canvas]"),
        ({"type": "canvas", "file_id": "F1", "text": "Q3 <plan>"}, "Q3 <plan>"),
        ({"type": "team", "team_id": "T1", "style": {"bold": True}}, "*[team]*"),
        ({"type": "message_mention", "channel_id": "C1", "message_ts": "1.2"}, "[message mention]"),
        ({"type": "yet_to_come", "url": None, "items": [1]}, "[yet to come]"),
    ],
)
def test_an_element_with_no_markup_is_carried_through(element, label):
    block = rich(part("section", text("read "), element, text(" by Friday")))
    assert to_rich_text(to_markup(block)) == block
    assert shown(to_markup(block)) == f"read {label} by Friday"


@pytest.mark.parametrize(
    "address", ["slack-element:%%", "slack-element:MQ==", "slack-element:e30="]
)
def test_a_link_that_only_looks_like_a_carried_element_stays_a_link(address):
    block = rich(part("section", {"type": "link", "url": address}))
    assert to_rich_text(to_markup(block)) == block


@pytest.mark.parametrize("style", ["bullet", "ordered"])
def test_a_quoted_list_is_not_the_writers_prose(style):
    quoted = part("list", part("section", text("you idiot")), style=style)
    block = rich(part("section", text("He wrote:")), quoted | {"border": 1})
    assert to_rich_text(to_markup(block)) == block
    for each in (block, rich(part("section", text("He wrote:")), part("quote", quoted))):
        assert prose(to_markup(each)).strip() == "He wrote:"


def test_a_quote_that_only_looks_like_a_list_stays_a_quote():
    block = rich(part("quote", text("1. one\n• two\n> three")))
    assert to_rich_text(to_markup(block)) == block


@pytest.mark.parametrize("code", ["```\nyou idiot???\n1. `x`\n```", "```you idiot```", "`idiot`"])
def test_typed_backticks_mark_code_and_stay_as_typed(code):
    block = rich(part("section", text(f"It prints {code} each time")))
    assert to_rich_text(to_markup(block)) == block
    assert "idiot" not in prose(to_markup(block)) and "each time" in prose(to_markup(block))
