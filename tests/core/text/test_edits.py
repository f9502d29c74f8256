from hypothesis import given
from hypothesis import strategies as st

from core.text.edits import edited, edits, merged

TEXTS = st.lists(st.sampled_from(["a", "b", " ", "\n", "<", "<x|y z>"]), max_size=20).map("".join)


@given(TEXTS, TEXTS)
def test_edits_lead_from_one_text_to_the_other(before, after):
    assert edited(before, edits(before, after)) == after
    assert merged(before, after, before) == merged(before, before, after) == after


def test_two_changes_combine_unless_they_meet():
    assert merged("one two three", "two three", "one two three four") == "two three four"
    assert merged("one two three", "three", "one and two three") is None
    assert merged("one two three", "one 2 three", "one too three") is None
