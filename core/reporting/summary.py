"""A tally in words. Slack, the terminal, the slide and the text to copy all say it this way."""

from dataclasses import dataclass
from functools import cached_property

from core.counting.figures import Denominator, Figures, apportion
from core.counting.labels import COUNTED, Counts, Label
from core.counting.reasons import LONGEST_NAME, MOST_REASONS
from core.counting.sample import ENOUGH_SAMPLED, Sample
from core.counting.tally import Tally
from core.wording import clipped, counted

LIMITS = (
    "Labels are one person's judgement, so ratios by different people cannot be compared.",
    "Those who replied chose to, so they do not stand for everyone who read.",
)
PATTERNS = {Label.POSITIVE: "█", Label.NEUTRAL: "░", Label.NEGATIVE: "▚"}
DENOMINATOR_NAMES = {
    Denominator.ALL: "every counted reply",
    Denominator.POSITIVE_AND_NEGATIVE: "positive and negative only",
}
# The order in which labels' reasons are asked for and shown.
EXPLAINED = (Label.NEGATIVE, Label.POSITIVE, Label.NEUTRAL)

REPLIES = ("reply", "replies")

_MAY_NOT_STAND = "may not stand for the rest"
_BAR_CELLS = 24  # the most that a phone shows on one line


@dataclass(frozen=True)
class Summary:
    """The sentences for a tally. `lead` picks the headline, and `nouns` name what was labelled.

    Ask for the figures' sentences only if at least one reply is counted.
    """

    tally: Tally
    lead: Denominator = Denominator.ALL
    nouns: tuple[str, str] = REPLIES

    @cached_property
    def figures(self) -> Figures:
        return self.tally.figures

    # The figures.

    @property
    def headline(self) -> str:
        share = self.figures.share[self.lead]
        if self.figures.share[Denominator.POSITIVE_AND_NEGATIVE] is None:
            return f"Nothing to compare: {_neutrals(self.figures.counts)}"
        return f"{share}% positive, of {DENOMINATOR_NAMES[self.lead]}"

    @property
    def ratio_lines(self) -> tuple[str, str]:
        """The ratio as a title, and under it the raw pair or the reason that there is none."""
        if not self.figures.ratio:
            return "No ratio", self._pair.capitalize()
        return f"Ratio {self.figures.ratio}", f"{self._pair}, positive to negative"

    @property
    def shares(self) -> list[str]:
        """The positive share by both denominators, the leading one first."""
        return [self._share(each) for each in self._denominators]

    @property
    def bar(self) -> dict[Label, str]:
        sizes = [self.figures.counts[label] for label in COUNTED]
        cells = apportion(sizes, _BAR_CELLS)
        for i, size in enumerate(sizes):
            if size and not cells[i]:  # however small a part is, it gets a cell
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
        """Every figure in one line, for screen readers and notifications."""
        ratio = f"Positive to negative {self.figures.ratio}" if self.figures.ratio else "No ratio"
        split = ", ".join(f"{v}% {label}" for label, v in (self.figures.split or {}).items())
        return f"{'. '.join(self.shares)}. {ratio} ({self._pair}). Split: {split}."

    # What the figures stand for: the whole, a random sample of it, or only a part.

    @property
    def coverage(self) -> str:
        return self._out_of(self.tally.counts.labelled, self.tally.total)

    @property
    def is_a_warning(self) -> bool:
        """Whether the figures are of a part, with no interval to say how far off they may be."""
        return not self.tally.is_whole and not self.tally.interval()

    @property
    def basis(self) -> list[str]:
        """Lines that say what the figures cover: a sample or a part. None for a whole count."""
        tally = self.tally
        if tally.is_whole or not tally.counts.labelled:
            return []
        if not (sample := tally.sample) or not sample.size:
            known = tally.total is not None
            part = "A partial count, and no random sample" if known else "Perhaps a partial count"
            return [f"{part}: {self.coverage} {_MAY_NOT_STAND}."]
        return [*self._estimate(sample), *self._newer(sample), *self._outside(sample)]

    @property
    def brief_basis(self) -> str:
        """The basis in a few words, for a row of a report or a line of progress."""
        sample = self.tally.sample
        if self.tally.is_whole or not self.tally.counts.labelled:
            return ""
        if sample and (interval := self.tally.interval()):
            return f"random sample of {sample.size:,}: {interval} positive (95% interval)"
        if sample and 0 < sample.size < sample.total:
            return f"random sample of {sample.size:,}: too few for an interval"
        return f"partial count: {_MAY_NOT_STAND}"

    # The reasons.

    def why(self, label: Label, most: int = MOST_REASONS, *, brief: bool = False) -> str:
        """List the commonest reasons for a label, and what is left. Empty if it has none."""
        reasons = [each for each in self.tally.reasons if each.label == label]
        if not reasons:
            return ""
        others = sum(each.replies for each in reasons[most:])
        unexplained = self.tally.counts[label] - sum(each.replies for each in reasons)
        rest = {"{:,} for other reasons": others, "{:,} with no reason yet": unexplained}
        rest = {"the rest {:,}": others + unexplained} if brief else rest
        parts = [f"{clipped(name, LONGEST_NAME)} {count:,}" for _, name, count in reasons[:most]]
        parts += [words.format(count) for words, count in rest.items() if count]
        return f"Why {label}: {' · '.join(parts)}"

    def reasons(self, most: int = MOST_REASONS, *, brief: bool = False) -> list[str]:
        """Return a line for each label that has reasons."""
        return [line for label in EXPLAINED if (line := self.why(label, most, brief=brief))]

    @property
    def reason_notes(self) -> list[str]:
        if not (self.tally.reasons and self.tally.interval()):
            return []
        either = ", in the sample or not" if self.tally.outside_sample.counted else ""
        return [f"Reasons count the labelled {self.nouns[1]}{either}, and have no interval."]

    def as_text(self, *source: str) -> str:
        """Return text to paste anywhere. `source` says whose labels these are."""
        if not self.tally.counts.counted:
            return "\n".join([nothing_counted(self.tally.counts), *source])
        figures = [self.sentence, f"Counts: {self.figures.counts}.", *self.notes, *self.basis]
        return "\n".join([*figures, *self.reasons(), *self.reason_notes, *source, *LIMITS])

    @property
    def _denominators(self) -> list[Denominator]:
        return sorted(Denominator, key=lambda each: each != self.lead)

    @property
    def _pair(self) -> str:
        counts = self.figures.counts
        if counts.negative:
            return f"{counts.positive:,} : {counts.negative:,}"
        if counts.positive:
            return f"{counts.positive:,} positive and no negative replies to divide by"
        return f"nothing to compare: only {_neutrals(counts)}"

    def _share(self, denominator: Denominator) -> str:
        counts, share = self.figures.counts, self.figures.share[denominator]
        if share is None:
            return "No share of positive and negative only: there are no such replies"
        return (
            f"{share}% positive, of {DENOMINATOR_NAMES[denominator]} "
            f"({counts.positive:,} of {denominator.size(counts):,})"
        )

    def _out_of(self, part: int, total: int | None) -> str:
        if total is None:
            return counted(part, *self.nouns)
        return f"{part:,} of {counted(total, *self.nouns)}"

    def _estimate(self, sample: Sample) -> list[str]:
        drawn = f"A random sample of {self._out_of(sample.size, sample.total)}"
        if sample.size == sample.total:
            return [f"{drawn}: all that there were at the time. They {_MAY_NOT_STAND}."]
        if sample.size < ENOUGH_SAMPLED:
            return [
                f"{drawn}. Under {ENOUGH_SAMPLED} there is no interval, and it {_MAY_NOT_STAND}."
            ]
        estimates = [
            f"{interval} positive, of {DENOMINATOR_NAMES[each]}"
            for each in self._denominators
            if (interval := sample.interval(each))
        ]
        if not estimates:
            return [f"{drawn}, all of them skipped. Other labels {_MAY_NOT_STAND}."]
        these = f"{'those' if sample.newer else 'all'} {counted(sample.total, *self.nouns)}"
        return [
            f"{drawn}.",
            f"95% interval: {'; '.join(estimates)}.",
            f"The interval speaks of {these}, never of their readers.",
        ]

    def _newer(self, sample: Sample) -> list[str]:
        newer = counted(sample.newer, f"{self.nouns[0]} is", f"{self.nouns[1]} are")
        return [f"{newer} newer, and not covered by the sample."] if sample.newer else []

    def _outside(self, sample: Sample) -> list[str]:
        if not (outside := self.tally.counts.labelled - sample.size):
            return []
        labels = counted(outside, "label outside the sample is", "labels outside the sample are")
        if self.tally.interval():
            return [f"{labels} not in these figures: {self.tally.outside_sample}."]
        return [f"{labels} in these figures too."]


def nothing_counted(counts: Counts) -> str:
    skips = f": {counts.skip:,} skipped, and skips are in no total" if counts.skip else ""
    return f"Nothing is counted yet{skips}."


def edits(edited: int) -> list[str]:
    """Return a note about replies that were edited after labelling, if there are any."""
    replies = counted(edited, "reply was", "replies were")
    note = f"{replies} edited after being labelled, and the earlier label still counts."
    return [note] if edited else []


def _neutrals(counts: Counts) -> str:
    return counted(counts.neutral, "neutral reply", "neutral replies")
