import json
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError
from core.files.reading import Files
from core.files.source import Choice

FIRST = "1700000001.000100"


def said(second, text, thread=None, **more):
    message = {"type": "message", "user": "U1", "ts": f"17000000{second:02}.000100", "text": text}
    return message | ({"thread_ts": thread} if thread else {}) | more


EXPORT = {
    "channels.json": [{"id": "C1", "name": "team"}, {"id": "C2", "name": "café"}],
    "users.json": [{"id": "U1", "profile": {"display_name": "ana"}}, {"id": "U9", "is_bot": True}],
    "integration_logs.json": [{"user_id": "U1", "date": "1700000000"}],
    "team/canvas_in_the_conversation.json": [{"id": "F1", "created": 1}],
    "team/attachments/F0123456789-data.json": "not a list",
    "team/2023-11-14.json": [
        said(3, "Alone"),
        said(1, "News for <@U1>", FIRST, reply_count=5),
        said(2, "<@U1> has joined", subtype="channel_join"),
    ],
    "team/2023-11-15.json": [
        said(5, "Through an app", FIRST, bot_id="B1"),
        said(4, "First reply", FIRST, subtype="thread_broadcast"),
        said(6, "Beep", FIRST, user="U9", bot_id="B2"),
        said(7, "", FIRST, attachments=[{"is_share": True, "text": "Their words"}]),
        said(8, None, FIRST, files=[{"name": "plan.png"}]),
    ],
    "team/2023-11-16.json": [],
    "café/2023-11-14.json": [said(9, "Late", "1600000000.000100")],
}
TEAM = ["News for <@U1>", "Alone", "First reply", "Through an app"]


def unpacked(parts=EXPORT):
    for name, content in parts.items():
        (path := Path("export", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content))
    return Path("export")


def zipped(parts=EXPORT, inside="", method=ZIP_DEFLATED):
    with ZipFile("export.zip", "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(inside + name, json.dumps(content))
            archive.writestr(f"__MACOSX/{inside}._{name}", b"\x00\x05\xff")
    return Path("export.zip")


def files(*paths, **choice):
    return Files([Path(path) for path in paths], Choice(**choice))


@pytest.mark.parametrize("make", [unpacked, zipped, lambda: zipped(inside="Acme export/")])
def test_a_whole_export(make):
    export = files(make())
    assert list(export.messages()) == ["Late", *TEAM]
    assert list(export.notes) == [
        "Left out 4 messages: 2 with no words of their own, 1 from Slack itself and 1 from bots."
    ]
    assert list(export.threads()) == [
        ("café", "1600000000.000100", 1, None),
        ("team", FIRST, 4, "News for @ana"),
    ]


@pytest.mark.parametrize(
    ("paths", "choice"),
    [
        (["export"], {"channel": "#Team"}),
        (["export"], {"channel": "C1"}),
        (["export/team"], {}),
        ([f"export/team/2023-11-{day}.json" for day in (16, 15, 14, 15)], {}),
    ],
)
def test_one_channel_however_it_is_named(paths, choice):
    unpacked()
    assert list(files(*paths, **choice).messages()) == TEAM


@pytest.mark.parametrize("ts", [FIRST, "1700000005.000100"])
def test_a_thread_by_any_of_its_messages(ts):
    thread = files(zipped(), thread=ts)
    assert list(thread.messages()) == ["News for <@U1>", "First reply", "Through an app"]
    assert [comment.text for comment in thread.whole().comments] == [
        *("First reply", "Through an app", "&gt; Their words", "[plan.png]")
    ]


def test_names_in_utf_8_that_the_zip_does_not_declare():
    path = zipped({"cafXX/2023-11-14.json": [said(1, "Hi")]})
    path.write_bytes(path.read_bytes().replace(b"cafXX", "café".encode()))
    assert list(files(path, channel="café").messages()) == ["Hi"]


def test_slackdump_nests_replies_and_repeats_messages():
    edited = said(2, "Reply", edited={"ts": "1700000050.000000"})
    parent = said(1, "News", slackdump_thread_replies=[said(1, "News"), edited, said(2, "Repyl")])
    dump = {"messages": [said(3, "Alone"), parent], "channel_id": "C1", "name": "team"}
    for path in (unpacked({"C1.json": dump}), "export/C1.json"):
        assert list(files(path).messages()) == ["News", "Reply", "Alone"]
        assert list(files(path, channel="team").threads()) == [("team", FIRST, 1, "News")]


def test_a_first_message_that_does_not_know_of_its_thread():
    export = unpacked({"a/2023-11-14.json": [said(1, "News"), said(2, "Reply", FIRST)]})
    assert list(files(export).threads()) == [("a", FIRST, 1, "News")]


@pytest.mark.parametrize(
    ("parts", "choice", "complaint"),
    [
        (EXPORT, {"channel": "sales"}, "no channel “sales”. It has “café” and “team”"),
        (EXPORT, {"thread": "1.0"}, "no thread “1.0”"),
        (EXPORT, {"thread": FIRST, "linked_channel": "C2"}, "no thread"),
        (EXPORT | {"b/2023-11-14.json": [said(1, "x")]}, {"thread": FIRST}, "--channel"),
        (EXPORT, {"column": "user"}, "no columns"),
        ({"answers.pdf": "x"}, {}, "holds no Slack messages"),
        ({"answers.csv": "x"}, {"column": "Q1"}, "holds “answers.csv”.*Unpack it"),
        ({"a/2023-11-14.json": [said(1, [5])]}, {}, "zip/a/2023-11-14.json, message 1: .* shaped"),
        ({"a/2023-11-14.json": [said(1, "x", ts="9" * 20)]}, {}, "not a Slack timestamp"),
        ({"a/2023-11-14.json": " " * 21_000_000}, {}, "too large, at 21 MB"),
    ],
)
def test_refusals(parts, choice, complaint):
    with pytest.raises(InputError, match=complaint):
        list(files(zipped(parts), **choice).messages())


def test_a_compression_that_cannot_be_streamed():
    with pytest.raises(InputError, match="Unpack it first"):
        list(files(zipped(method=ZIP_BZIP2)).messages())


def read_in_every_way(path):
    export = files(path)
    for reading in (export.messages, export.threads, lambda: export.whole().comments):
        with suppress(InputError):
            assert all(each is not None for each in reading())


KEYS = "ts thread_ts text user bot_id subtype files attachments reactions edited name count"
KEY = st.sampled_from([*KEYS.split(), "slackdump_thread_replies", "reply_count"])
ODD = st.recursive(
    st.sampled_from([None, True, 5, 1.5, "", "x", "\ud800", FIRST]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEY, inner, max_size=2),
    max_leaves=3,
)


@settings(max_examples=60)
@given(st.dictionaries(KEY, ODD, max_size=3))
def test_any_message_is_read_or_refused_in_a_sentence(odd):
    read_in_every_way(unpacked({"a.json": [said(1, "x", FIRST) | odd]}) / "a.json")


@settings(max_examples=60)
@given(st.integers(0, 10_000), st.integers(1, 255))
def test_any_damage_to_a_zip_is_survived_or_refused_in_a_sentence(position, flip):
    data = bytearray(zipped({"a/2023-11-14.json": [said(1, "x", FIRST)]}).read_bytes())
    data[position % len(data)] ^= flip
    Path("export.zip").write_bytes(data)
    read_in_every_way("export.zip")
