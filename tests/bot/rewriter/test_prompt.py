from dataclasses import replace

from bot.rewriter.prompt import messages_for
from core import load_pack
from core.tone.result import WorkedExample


def test_the_prompt_has_the_marks_and_examples_and_ends_on_the_whole_draft():
    text = " The build is red &amp; <@U1> knows. Are you even listening?\n"
    result = load_pack("workplace").check(text)
    example = WorkedExample("Hello? Anyone home?", "Could you reply today?")
    result = replace(result, signals=(replace(result.signals[0], example=example),))
    system, user = messages_for(result)
    assert user == {"role": "user", "content": text}
    for expected in ("only its sharp sentences", f"“{result.signals[0].matched}", *example):
        assert expected in system["content"]
