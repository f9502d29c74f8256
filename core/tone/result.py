"""What a tone check returns."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from core.text.markup import Span
from core.text.unread import Unread
from core.wording import counted, quoted

MAX_SCORE = 100
LIMIT = "A second opinion on how the words may read, never on what their writer meant."
NOT_ENGLISH = "This does not look like English. The rules are English, so a low score means little."
REREAD_REWRITE = "A model wrote this, so it needs a reread: it may not say what you meant."

_LONGEST_EXAMPLE = 200
_NO_ALL_CLEAR = "Looked for {}, and found none. That is no all-clear: {}."
_RULES_FOUND_NONE = _NO_ALL_CLEAR.format(
    "stock phrases, insults and curt punctuation", "most sharpness uses none of them"
)
_MODEL_FOUND_NONE = _NO_ALL_CLEAR.format(
    "stock phrases, insults and sentences that read as sharp", "it misses some, and has no context"
)
_NOT_READ = {
    Unread.NOT_ENGLISH: "this does not look like English",
    Unread.QUOTED: "there is only quoted text",
    Unread.CODE: "there is only code",
    Unread.LINK: "there is only a link",
    Unread.MENTION: "there is only a mention",
    Unread.NO_WORDS: "there are no words",
}


class Verdict(StrEnum):
    CLEAN = "Clean"
    MILD = "Mild shade"
    PASSIVE_AGGRESSIVE = "Passive-aggressive"
    WEAPONIZED = "Weaponized politeness"

    @classmethod
    def of(cls, score: int) -> "Verdict":
        if score == 0:
            return cls.CLEAN
        if score <= 20:
            return cls.MILD
        return cls.PASSIVE_AGGRESSIVE if score <= 50 else cls.WEAPONIZED


@dataclass(frozen=True)
class Fix:
    """One edit to the text as given, with capitals, commas and spaces already repaired."""

    span: Span
    replacement: str
    label: str

    def apply(self, text: str) -> str:
        return text[: self.span.start] + self.replacement + text[self.span.end :]


class WorkedExample(NamedTuple):
    """Someone else's sharp sentence, and a fair way to say the same thing."""

    before: str
    after: str


@dataclass(frozen=True)
class Signal:
    """One rule that fired on a text: where, why it may read badly, and what to do about it.

    `spans` are positions in the text as given, and `matched` is the words at the first. A model's
    signal has a span for each sharp sentence, the sharpest first, and only it has a `kind` and a
    `confidence`.

    A signal with no `fixes` has other advice. `example` is a similar sentence with its rewording,
    if one is close, and `fair` is a general example for the rule. `drop` deletes the sentence, if
    the draft can spare it.
    """

    id: str
    name: str
    weight: int
    matched: str
    why: str
    instead: str
    spans: tuple[Span, ...]
    kind: str | None = None
    confidence: float | None = None
    fixes: tuple[Fix, ...] = ()
    fair: str = ""
    drop: Fix | None = None
    example: WorkedExample | None = None

    @property
    def example_line(self) -> str | None:
        """The example to show where there is no fix, labelled so as not to pass for a rewrite."""
        if self.fixes:
            return None
        if self.example:
            before, after = (quoted(each, _LONGEST_EXAMPLE) for each in self.example)
            return f"Someone else's example: {before} → {after}"
        if self.fair:
            return f"A general example, not your text: {quoted(self.fair, _LONGEST_EXAMPLE)}"
        return None


@dataclass(frozen=True)
class ToneResult:
    """The signals in one text, and the score that they add up to.

    `mended` is the text with every fix applied, if there are any. `unread` says why none of the
    text could be read, and `unread_spans` lists each sentence that is not English.
    """

    text: str
    rules: str
    signals: tuple[Signal, ...]
    polarity: float
    subjectivity: float
    notice: str | None = None
    unread: Unread | None = None
    mended: str | None = None
    uses_model: bool = False
    phrase_rules_only: bool = False
    unread_spans: tuple[Span, ...] = ()
    small_model_only: bool = False

    @property
    def score(self) -> int:
        return min(sum(signal.weight for signal in self.signals), MAX_SCORE)

    @property
    def verdict(self) -> Verdict:
        return Verdict.of(self.score)

    @property
    def read(self) -> bool:
        """Whether there was English prose of the writer's to read."""
        return not (self.unread or self.notice)

    @property
    def cannot_tell(self) -> bool:
        """Whether nothing fired, but some or all of the text could not be read."""
        return not self.score and (not self.read or bool(self.unread_spans))

    @property
    def spans(self) -> list[Span]:
        return [span for signal in self.signals for span in signal.spans]

    @property
    def fixes(self) -> list[Fix]:
        return [fix for signal in self.signals for fix in signal.fixes]

    @property
    def headline(self) -> str:
        if not self.cannot_tell:
            return f"{self.verdict} · {self.score}/{MAX_SCORE}"
        if self.read:
            return "Cannot tell: part of this does not look like English"
        return f"Cannot tell: {_NOT_READ[self.unread or Unread.NOT_ENGLISH]}"

    @property
    def note(self) -> str | None:
        """The line under the headline: what was not read, or what Clean does not mean."""
        if not self.read:
            return self.notice or str(self.unread)
        if self.unread_spans:
            skipped = counted(len(self.unread_spans), "sentence")
            rest = "The score is for the rest." if self.score else "Nothing was found in the rest."
            return f"Only English is read, so {skipped} went unread. {rest}"
        if self.score:
            return None
        return _MODEL_FOUND_NONE if self.uses_model else _RULES_FOUND_NONE

    @property
    def checked_with(self) -> str:
        """The pack's name, and what stood in if its model could not be loaded."""
        if self.phrase_rules_only:
            return f"{self.rules} rules · phrase rules only"
        return f"{self.rules} rules" + (" · small model" if self.small_model_only else "")

    @property
    def sentiment(self) -> str:
        polarity = round(self.polarity, 2) + 0.0  # adding zero turns -0.0 into 0.0
        sign = "positive" if polarity > 0 else "negative" if polarity < 0 else "neutral"
        return f"Polarity {polarity:.2f} ({sign}) · subjectivity {self.subjectivity:.2f}"
