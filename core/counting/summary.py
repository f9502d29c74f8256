"""A ratio in words. Slack, the terminal and the text to copy all say it this way."""

from dataclasses import dataclass
from datetime import UTC, datetime

from core.counting.figures import Denominator, Figures, apportion, compute_ratio
from core.counting.labels import COUNTED, Counts, Label
from core.wording import counted

LIMITS = (
    "Labels are one person's judgement, so ratios by different people cannot be compared.",
    "Those who replied chose to, so they do not stand for everyone who read.",
)
PATTERNS = {Label.POSITIVE: "█", Label.NEUTRAL: "░", Label.NEGATIVE: "▚"}
DENOMINATOR_NAMES = {
    Denominator.ALL: "every counted reply",
    Denominator.POSITIVE_AND_NEGATIVE: "positive and negative only",
}
_BAR_CELLS = 24  # the most that a phone shows on one line


@dataclass(frozen=True)
class Summary:
    """The sentences for counts that hold at least one counted reply."""

    figures: Figures
    lead: Denominator = Denominator.ALL

    @property
    def headline(self) -> str:
        share = self.figures.share[self.lead]
        if self.figures.share[Denominator.POSITIVE_AND_NEGATIVE] is None:
            return f"Nothing to compare: {_replies(self.figures.counts.neutral, 'neutral')}"
        return f"{share}% positive, of {DENOMINATOR_NAMES[self.lead]}"

    @property
    def ratio(self) -> tuple[str, str]:
        """The ratio, and the raw pair or the reason that there is none."""
        counts = self.figures.counts
        if self.figures.ratio:
            return self.figures.ratio, f"{counts.positive:,} : {counts.negative:,}"
        if counts.positive:
            return "No ratio", f"{counts.positive:,} positive and no negative replies to divide by"
        return "No ratio", f"nothing to compare: only {_replies(counts.neutral, 'neutral')}"

    @property
    def ratio_lines(self) -> tuple[str, str]:
        """The same, as a title and the line under it."""
        ratio, detail = self.ratio
        if not self.figures.ratio:
            return ratio, detail.capitalize()
        return f"Ratio {ratio}", f"{detail}, positive to negative"

    @property
    def shares(self) -> list[str]:
        """Both denominators, the leading one first."""
        return [self._share(each) for each in sorted(Denominator, key=lambda d: d != self.lead)]

    @property
    def bar(self) -> dict[Label, str]:
        sizes = [self.figures.counts[label] for label in COUNTED]
        cells = apportion(sizes, _BAR_CELLS)
        for i, size in enumerate(sizes):
            if size and not cells[i]:  # a part that exists must be seen
                cells[cells.index(max(cells))] -= 1
                cells[i] = 1
        return {label: PATTERNS[label] * n for label, n in zip(COUNTED, cells, strict=True)}

    @property
    def legend(self) -> dict[Label, str]:
        return {
            label: f"{label:<8} {share:>5}% ({self.figures.counts[label]:,})"
            for label, share in (self.figures.split or {}).items()
        }

    @property
    def chart(self) -> str:
        """The bar over its legend, for a fixed-width font."""
        legend = (f"{PATTERNS[label]} {line}" for label, line in self.legend.items())
        return "\n".join(["".join(self.bar.values()), *legend])

    @property
    def notes(self) -> list[str]:
        figures, notes = self.figures, []
        if figures.counts.skip:
            notes.append(f"{figures.counts.skip:,} skipped, which no total includes.")
        share = figures.share[Denominator.ALL]
        if figures.split and figures.split[Label.POSITIVE] != share:
            notes.append(
                f"The split says {figures.split[Label.POSITIVE]}% positive, not {share}%, "
                "because its parts are rounded to total 100.0."
            )
        return notes

    @property
    def sentence(self) -> str:
        """Every figure in one breath, for screen readers and notifications."""
        ratio, detail = self.ratio
        ratio = f"Positive to negative {ratio}" if self.figures.ratio else ratio
        split = ", ".join(f"{v}% {label}" for label, v in (self.figures.split or {}).items())
        return f"{'. '.join(self.shares)}. {ratio} ({detail}). Split: {split}."

    def _share(self, denominator: Denominator) -> str:
        counts, share = self.figures.counts, self.figures.share[denominator]
        if share is None:
            return "No share of positive and negative only: there are no such replies"
        return (
            f"{share}% positive, of {DENOMINATOR_NAMES[denominator]} "
            f"({counts.positive:,} of {denominator.size(counts):,})"
        )


def nothing_counted(counts: Counts) -> str:
    skips = f": {counts.skip:,} skipped, and skips are in no total" if counts.skip else ""
    return f"Nothing is counted yet{skips}."


def coverage(labelled: int, total: int | None, noun: str = "reply", nouns: str = "replies") -> str:
    if total is None:
        return counted(labelled, noun, nouns)
    return f"{labelled:,} of {counted(total, noun, nouns)}"


def utc_time(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def plain_summary(counts: Counts, source: str, lead: Denominator = Denominator.ALL) -> str:
    """Text to paste anywhere. `source` says whose labels these are."""
    if not counts.counted:
        return f"{nothing_counted(counts)}\n{source}"
    summary = Summary(compute_ratio(counts), lead)
    return "\n".join([summary.sentence, f"Counts: {counts}.", *summary.notes, source, *LIMITS])


def _replies(number: int, kind: str) -> str:
    return counted(number, f"{kind} reply", f"{kind} replies")
