"""What a tone check returns."""

from dataclasses import dataclass
from enum import StrEnum

from core.text.markup import Span

MAX_SCORE = 100
LIMIT = "A second opinion on how the words may read, never on what their writer meant."
NOT_ENGLISH = "This does not look like English. The rules are English, so a low score means little."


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
    """One edit to the text as given, with capitals, commas and spaces already mended."""

    span: Span
    replacement: str
    label: str

    def apply(self, text: str) -> str:
        return text[: self.span.start] + self.replacement + text[self.span.end :]


@dataclass(frozen=True)
class Signal:
    """`spans` are positions in the text as given, and `matched` is the words at the first."""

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


@dataclass(frozen=True)
class ToneResult:
    text: str
    rules: str
    signals: tuple[Signal, ...]
    polarity: float
    subjectivity: float
    notice: str | None = None

    @property
    def score(self) -> int:
        return min(sum(signal.weight for signal in self.signals), MAX_SCORE)

    @property
    def verdict(self) -> Verdict:
        return Verdict.of(self.score)

    @property
    def cannot_tell(self) -> bool:
        """Nothing fired, but on a text that the rules cannot read."""
        return bool(self.notice) and not self.score

    @property
    def spans(self) -> list[Span]:
        return [span for signal in self.signals for span in signal.spans]

    @property
    def headline(self) -> str:
        if self.cannot_tell:
            return "Cannot tell: this does not look like English"
        return f"{self.verdict} · {self.score}/{MAX_SCORE}"

    @property
    def sentiment(self) -> str:
        polarity = round(self.polarity, 2) + 0.0  # adding zero turns -0.0 into 0.0
        sign = "positive" if polarity > 0 else "negative" if polarity < 0 else "neutral"
        return f"Polarity {polarity:.2f} ({sign}) · subjectivity {self.subjectivity:.2f}"
