import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.tone.detectors.model.protobuf import field, integers, texts, values, without

FIELDS = st.lists(
    st.tuples(st.integers(2, 300), st.binary(max_size=300) | st.integers(0, 2**64 - 1))
)


def test_the_examples_in_the_encoding_guide():
    message = field(1, 150) + field(2, b"testing")
    assert message.hex(" ") == "08 96 01 12 07 74 65 73 74 69 6e 67"
    assert (integers(memoryview(message), 1), texts(memoryview(message), 2)) == ([150], ["testing"])


@given(FIELDS, st.binary(max_size=300), FIELDS)
def test_a_field_is_found_among_others_and_taken_out(before, value, after):
    start, end = (b"".join(field(*each) for each in fields) for fields in (before, after))
    message = memoryview(start + field(1, value) + end)
    assert values(message, 1) == [value]
    assert without(message, 1) == start + end


@pytest.mark.parametrize("length", [1, 2, 3, 202])
def test_a_message_that_was_cut_short_is_refused(length):
    with pytest.raises(ValueError, match="protocol buffer"):
        values(memoryview(field(1, bytes(200))[:length]), 1)
