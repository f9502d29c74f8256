import string

from hypothesis import given, settings
from hypothesis import strategies as st
from textblob import TextBlob

from core.tone.sentiment import sentiment_of

WORDS = ["not", "never", "very", "really", "good", "Bad", "isn't", "it’s", "a", "box", "e.g.", "D"]
PIECES = [*WORDS, *" " * 8, *string.punctuation, "“", "\n\n", "...", "(!)", ":)"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_the_figures_are_exactly_textblobs(text):
    assert sentiment_of(text) == TextBlob(text).sentiment
