import textwrap

import pytest

from core.tone.detectors.model.download import encoder_files
from core.tone.detectors.model.pretrained import LARGE, SMALL
from core.tone.detectors.model.windows import WindowReader
from core.tone.draft import Draft


@pytest.fixture(scope="module", params=[LARGE, SMALL], ids=["large", "small"])
def reader(request):
    return WindowReader(encoder_files(request.param, None))


@pytest.fixture(scope="module")
def large():
    return WindowReader(encoder_files(LARGE, None))


def tokens(reader, text):
    return [window.tokens for window in reader.windows(Draft(text))]


@pytest.mark.parametrize("emoji", ["🙄", "🙄🙄🙄", ":face_with_rolling_eyes:"])
def test_an_emoji_is_read_as_its_name(reader, emoji):
    assert tokens(reader, f"Nice one {emoji} Sam") == tokens(
        reader, "Nice one face with rolling eyes Sam"
    )


def test_a_long_sentence_is_read_to_its_end(reader):
    [last_word] = reader.tokens(" elephant")
    windows = tokens(reader, "and so on " * 200 + "elephant")
    assert last_word in windows[-1] and max(map(len, windows)) <= 130


def test_every_token_is_scored_once_in_its_own_sentence(large):
    sentences = [f"Order {n} was sent on time." for n in range(60)]
    windows = large.windows(Draft(text := " ".join(sentences)))
    scored = [(s.span.of(text), w.tokens[s.tokens]) for w in windows for s in w.sentences]
    assert scored == [(each, large.tokens(f" {each}")) for each in sentences]
    assert 1 < len(windows) < 6
    assert windows[1].sentences[0].tokens.start > 1, "it follows some of the window before"


@pytest.mark.parametrize("width", [12, 30, 72])
def test_line_breaks_change_no_token(large, width):
    text = "Thanks Sam. The Leeds Office Manager says, again, that Monday is fine, so book it."
    assert tokens(large, textwrap.fill(text, width)) == tokens(large, text)
