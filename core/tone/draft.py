"""A text as the rules see it: its own prose, cut into words and sentences."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from core.text.markup import OPAQUE, Span, prose
from core.text.protected import protected
from core.text.references import word_end
from core.text.unread import Unread, why_unread
from core.text.wrapping import unwrapped
from core.tone.sentiment import Sentiment, sentiment_of, sentiment_of_prose

# An emoji is a word, and a run of the same one is one word. Skin tones and joiners fall away.
_EMOJI = "[\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff]"
_TOKEN = re.compile(
    rf"""(?![ ]) (?:
      (?P<word> [^\W_]++ (?: ['._/\\@:][^\W_]++ )*+ | {OPAQUE} )
    | (?P<face> [:;]-?[()DPp](?!\w) | (?P<emoji>{_EMOJI})(?![ ]*(?P=emoji)) )
    | (?P<stop> [.!?…]+ | \n\s* )
    | (?P<pause> [,;()\[\]–—]+ | : | --+ | (?<=\s)-(?=\s) )
    )""",
    re.VERBOSE,
)

# One spelling for each way of typing a word, so that a phrase is written once.
_AUXILIARIES = "do does did is are was were has have had should would could must need"
_SPELLINGS: dict[str, tuple[str, ...]] = {
    **{verb + no: (verb, "not") for verb in _AUXILIARIES.split() for no in ("n't", "nt")},
    **{
        f"{subject}'{short}": (subject, full)
        for subject in ("i", "you", "we", "they", "he", "she", "it", "that", "there", "who")
        for short, full in (("m", "am"), ("re", "are"), ("ve", "have"), ("ll", "will"))
    },
    **{f"{subject}'d": (subject, "would") for subject in ("i", "you", "we", "they", "it")},
    **{
        f"{subject}'s": (subject, "is")
        for subject in ("it", "that", "what", "there", "here", "he", "she", "who", "how", "where")
    },
    **{f"{verb}'ve": (verb, "have") for verb in ("should", "would", "could", "must")},
    **dict.fromkeys(("can't", "cant", "cannot"), ("can", "not")),
    **dict.fromkeys(("won't", "wont"), ("will", "not")),
    **dict.fromkeys(("let's", "lets"), ("let", "us")),
    **dict.fromkeys(("pls", "plz"), ("please",)),
    **dict.fromkeys(("thx", "thanx"), ("thanks",)),
    **dict.fromkeys(("u", "y'all"), ("you",)),
    "im": ("i", "am"),
    "ive": ("i", "have"),
    "its": ("it", "is"),
    "youre": ("you", "are"),
    "youve": ("you", "have"),
    "thats": ("that", "is"),
    "whats": ("what", "is"),
    "gonna": ("going", "to"),
    "okay": ("ok",),
    "msg": ("message",),
}


@dataclass(slots=True)
class Word:
    key: str
    start: int
    end: int
    sentence: int
    opens_clause: bool


@dataclass(slots=True)
class Sentence:
    first: int
    last: int
    ending: Span | None


class Draft:
    def __init__(
        self, text: str, *, as_given: bool = False, keeps_line_breaks: bool = False
    ) -> None:
        """With `as_given`, polarity is taken on the text itself, markup and all.

        With `keeps_line_breaks`, every line break ends a sentence, even one that only wraps it.
        """
        self.text = text
        self.prose = prose(text if keeps_line_breaks else unwrapped(text))
        self.words, self.sentences = split(self.prose)
        self.keys = [word.key for word in self.words]
        self._as_given = as_given

    @cached_property
    def sentiment(self) -> Sentiment:
        return sentiment_of(self.text) if self._as_given else sentiment_of_prose(self.prose)

    @cached_property
    def unread(self) -> Unread | None:
        return None if self._as_given else why_unread(self.text, self.prose)

    @cached_property
    def _facts(self) -> list[Span]:
        return [part.span for part in protected(self.text)]

    def holds_a_fact(self, span: Span) -> bool:
        """Whether a mention, a link, code or a figure lies here, even in part."""
        nearest = bisect_right(self._facts, span.start, key=lambda fact: fact.end)
        return nearest < len(self._facts) and self._facts[nearest].start < span.end

    def span(self, first: int, last: int) -> Span:
        start, end = self.words[first].start, self.words[last].end
        if self.text[end - 1] != self.prose[end - 1] and self.text[end - 1] == ":":
            end = self.text.index(":", end) + 1  # an emoji, written as its name
        return Span(start, word_end(self.prose, end))

    def sentence_span(self, sentence: Sentence) -> Span:
        start, end = self.span(sentence.first, sentence.last)
        return Span(start, sentence.ending.end if sentence.ending else end)

    def ending(self, sentence: Sentence) -> str:
        return sentence.ending.of(self.prose).replace("…", "...") if sentence.ending else ""

    def word_at(self, offset: int) -> int:
        """The position of the last word that starts at or before this character, or -1."""
        return bisect_right(self.words, offset, key=lambda word: word.start) - 1

    def sentences_at(self, span: Span) -> range:
        """The positions of the sentences that a span lies in."""
        first, last = self.word_at(span.start), self.word_at(span.end - 1)
        if last < 0:
            return range(0)
        return range(self.words[max(first, 0)].sentence, self.words[last].sentence + 1)

    def closes_clause(self, position: int) -> bool:
        return position + 1 == len(self.words) or self.words[position + 1].opens_clause


def split(own_prose: str) -> tuple[list[Word], list[Sentence]]:
    words: list[Word] = []
    sentences: list[Sentence] = []
    first, opens = 0, True
    for token in _TOKEN.finditer(own_prose):
        kind = token.lastgroup
        if kind in ("word", "face"):
            typed, (start, end) = token[0].lower(), token.span()
            for key in _SPELLINGS.get(typed) or (typed,):
                words.append(Word(key, start, end, len(sentences), opens or kind == "face"))
                opens = kind == "face"
            continue
        opens = True
        if kind == "stop" and first < len(words):
            ending = None if token[0].isspace() else Span(*token.span())
            sentences.append(Sentence(first, len(words) - 1, ending))
            first = len(words)
    if first < len(words):
        sentences.append(Sentence(first, len(words) - 1, None))
    return words, sentences


def keys_of(phrase: str) -> tuple[str, ...]:
    """A phrase from a rule file, spelled as a draft's words are."""
    return tuple(word.key for word in split(prose(phrase))[0])


def word_set(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())
