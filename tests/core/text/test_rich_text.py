import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.demo.block_limits import check_message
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
