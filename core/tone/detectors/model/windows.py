"""Cutting a draft into the windows of tokens that an encoder reads, in training and in use."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tokenizers import Tokenizer

from core.text.markup import OPAQUE, Span
from core.tone.detectors.model.download import EncoderFiles
from core.tone.draft import Draft
from core.tone.sentiment import tidy

_SENTENCE_TOKENS = 96  # a longer sentence is read in pieces
_WINDOW_TOKENS = 128
_OVERLAP_TOKENS = 32  # the end of one window is read again, as context for the next

_EMOJI = re.compile("([\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff])\\1*")
_REPEATED_MARK = re.compile(r"([^\w\s])\1{3,}")


class WindowSentence(NamedTuple):
    span: Span  # in the draft
    tokens: slice  # in the window


class Window(NamedTuple):
    """One input to the encoder, and the sentences in it that get a score."""

    tokens: list[int]
    sentences: list[WindowSentence]


class WindowReader:
    """Turns drafts into windows for one encoder."""

    def __init__(self, files: EncoderFiles) -> None:
        self.pretrained = files.pretrained
        with files.reporting_damage_to(files.tokenizer):
            tokenizer = Tokenizer.from_file(str(files.tokenizer))
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()

    def windows(self, draft: Draft) -> list[Window]:
        if self.pretrained.reads_context:
            return list(self._in_context(draft))
        return [
            self.alone(span, piece)
            for span, text in sentences_by_line(draft)
            for piece in self._pieces(_named_emoji(text) + _missing_stop(text))
        ]

    def alone(self, span: Span, tokens: list[int]) -> Window:
        """A window that holds one sentence."""
        return self._window(tokens, [WindowSentence(span, slice(None))])

    def tokens(self, text: str) -> list[int]:
        clean = text.encode(errors="replace").decode()
        encoding = self._tokenizer.encode(
            clean, add_special_tokens=False, encode_special_tokens=True
        )
        return list(encoding.ids)

    def _in_context(self, draft: Draft) -> Iterator[Window]:
        tokens: list[int] = []
        sentences: list[WindowSentence] = []
        for span, text in _running_text(draft):
            for piece in self._pieces(f" {text}"):
                if len(tokens) + len(piece) > _WINDOW_TOKENS:
                    yield self._window(tokens, sentences)
                    tokens, sentences = tokens[-_OVERLAP_TOKENS:], []
                first = 1 + len(tokens)  # after the start token
                sentences.append(WindowSentence(span, slice(first, first + len(piece))))
                tokens += piece
        if sentences:
            yield self._window(tokens, sentences)

    def _pieces(self, sentence: str) -> list[list[int]]:
        tokens = self.tokens(sentence)
        return [tokens[i : i + _SENTENCE_TOKENS] for i in range(0, len(tokens), _SENTENCE_TOKENS)]

    def _window(self, tokens: list[int], sentences: list[WindowSentence]) -> Window:
        return Window([self.pretrained.start_token, *tokens, self.pretrained.end_token], sentences)


def sentences_by_line(draft: Draft) -> Iterator[tuple[Span, str]]:
    """The sentences of two words or more as the small encoder's heads know them, a line at most."""
    if "\n" in draft.text:
        draft = Draft(draft.text, keeps_line_breaks=True)
    spans = (draft.sentence_span(sentence) for sentence in draft.sentences)
    return ((span, text) for span in spans if " " in (text := tidy(span.of(draft.prose))))


def _running_text(draft: Draft) -> Iterator[tuple[Span, str]]:
    """Each sentence with all the marks up to the next. A lone word is left to the rules."""
    if len(draft.words) < 2:
        return
    spans = [draft.sentence_span(sentence) for sentence in draft.sentences]
    cuts = pairwise([0, *(span.start for span in spans[1:]), len(draft.prose)])
    for span, (start, end) in zip(spans, cuts, strict=True):
        text = _named_emoji(draft.prose[start:end].replace(OPAQUE, "X").replace("…", "..."))
        text = " ".join(_REPEATED_MARK.sub(r"\1\1\1", text).split())
        yield span, text + _missing_stop(text) if end == len(draft.prose) else text


def _missing_stop(text: str) -> str:
    """Chat leaves out the full stop and is mostly harmless, which would be a false clue."""
    return "" if text.endswith((".", "!", "?")) else "."


def _named_emoji(text: str) -> str:
    """The encoders know little of emoji, but they know the words in their names."""
    return _EMOJI.sub(lambda emoji: f" {unicodedata.name(emoji[1], '').lower()} ", text)
