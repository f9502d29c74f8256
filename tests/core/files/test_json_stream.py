import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError
from core.files import json_stream
from core.files.json_stream import Document, objects_by_line

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a"\\\n🎉', max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab"), inner, max_size=3),
    max_leaves=6,
)


def records(text):
    return list(Document(io.StringIO(text)))


@settings(max_examples=40)
@given(st.lists(VALUES, max_size=4), st.integers(2, 9), st.sampled_from([None, 1]))
def test_it_agrees_with_json_wherever_a_chunk_ends(monkeypatch, values, chunk, indent):
    monkeypatch.setattr(json_stream, "_CHUNK", chunk)
    assert records(json.dumps(values, indent=indent)) == values
    assert records(json.dumps({"a": [1], "messages": values, "z": 2}, indent=indent)) == values


@pytest.mark.parametrize("chunk", [3, 1_000])
@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('[\n {"a": 1},\n]', "line 3, column 1: .* a comma follows the last item"),
        ('[\n {"a": 1}\n {"a": 2}]', "line 3, column 2: .* “{” stands where , or ] belongs"),
        ("[\n {'a': 1}" + " " * 50, "line 2, column 3: .* “'” does not belong"),
        ('[{"a": "open', "line 1, column 8: .* ends too soon"),
        ("[1] [2]", "line 1, column 5: .* goes on after its end"),
        ("// saved today\n[]", "line 1, column 1: .* “/” does not belong"),
        pytest.param(f"[{'9' * 4_301}]", "line 1, column 2: .* 4,300 digits", id="number"),
        pytest.param("[" * 150 + "]" * 150, "nested 100 deep", id="deep"),
        pytest.param("[" * 20_000 + "]" * 20_000, "nested 100 deep", id="deeper"),
    ],
)
def test_a_fault_is_placed_and_named(monkeypatch, text, complaint, chunk):
    monkeypatch.setattr(json_stream, "_CHUNK", chunk)
    with pytest.raises(InputError, match=complaint):
        records(text)


@pytest.mark.parametrize("start", ['["' + "x" * 2_000, "[[" + "[]," * 200])
def test_a_huge_record_is_refused_before_its_end(monkeypatch, start):
    for name, limit in {"_CHUNK": 10, "LONGEST_RECORD": 1_000, "MOST_VALUES": 100}.items():
        monkeypatch.setattr(json_stream, name, limit)
    file = io.StringIO(start)
    with pytest.raises(InputError, match="a record may hold"):
        list(Document(file))
    assert file.read()


def test_a_line_has_the_same_limits():
    with pytest.raises(InputError, match=r"line 2: .* nested"):
        list(objects_by_line(io.StringIO('{}\n{"a": ' + "[" * 20_000)))
