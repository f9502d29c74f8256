"""A run of words in a draft, with the words before and after it."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from core.text.markup import OPAQUE, Span
from core.tone.draft import Draft, Sentence


class Splice(NamedTuple):
    """A span of the draft, and what goes in its place."""

    span: Span
    replacement: str


@dataclass(frozen=True)
class Passage:
    """The words from `first` to `last`, both included, and their span in the text."""

    draft: Draft
    first: int
    last: int
    span: Span

    @classmethod
    def of(cls, draft: Draft, first: int, last: int) -> Self:
        return cls(draft, first, last, draft.span(first, last))

    @classmethod
    def at(cls, draft: Draft, span: Span) -> Self | None:
        """The passage in a span. Punctuation alone, such as ???, goes with the word before it."""
        first, last = draft.word_at(span.start), draft.word_at(span.end - 1)
        if first < 0:
            return None
        while first and draft.words[first - 1].start == draft.words[first].start:
            first -= 1  # "I'll" is two words in one place
        return cls(draft, first, last, span)

    def whole_sentences(self) -> Self:
        closing = self.draft.sentences[self.draft.words[self.last].sentence]
        return self.of(self.draft, self.sentence.first, closing.last)

    @property
    def text(self) -> str:
        return self.span.of(self.draft.text)

    @property
    def sentence(self) -> Sentence:
        return self.draft.sentences[self.draft.words[self.first].sentence]

    @property
    def is_whole_words(self) -> bool:
        """Whether it stops short of cutting a word such as "I'll" or "follow-up" in half."""
        words, (start, end) = self.draft.words, self.span
        return not (
            (self.first and words[self.first - 1].start == words[self.first].start)
            or (self.last + 1 < len(words) and words[self.last + 1].start < end)
            or _is_joint(self.draft.prose[max(start - 2, 0) : start + 1])
            or _is_joint(self.draft.prose[end - 1 : end + 2])
        )

    @property
    def before(self) -> list[str]:
        """Up to twelve words before it in its sentence."""
        return self._spoken(max(self.sentence.first, self.first - 12), self.first)

    @property
    def after(self) -> list[str]:
        """Up to twelve words after it in its sentence."""
        closing = self.draft.sentences[self.draft.words[self.last].sentence]
        return self._spoken(self.last + 1, min(closing.last, self.last + 12) + 1)

    @property
    def next_clause(self) -> range:
        """The positions of the words after it, up to the next comma or the sentence's end."""
        last = self.last + 1
        while last < self.sentence.last and not self.draft.closes_clause(last):
            last += 1
        return range(self.last + 1, min(last, self.sentence.last) + 1)

    @property
    def takes_a_capital(self) -> bool:
        """Whether it opens its sentence with a capital, which the next word must take over."""
        return not self.before and self.text[:1].isupper()

    def _spoken(self, start: int, stop: int) -> list[str]:
        return [key for key in self.draft.keys[start:stop] if is_spoken(key) or key == OPAQUE]


def is_spoken(key: str) -> bool:
    """Whether this is a word, as opposed to an emoji or a placeholder for code."""
    return key[0].isalnum()


def _is_joint(three: str) -> bool:
    return len(three) == 3 and three[1] == "-" and three[::2].isalnum()
