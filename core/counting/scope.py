"""What a count can stand for, in words: the whole, a random sample of it, or only a part."""

from dataclasses import dataclass

from core.counting.figures import Denominator
from core.counting.sample import ENOUGH_SAMPLED, Interval, Sample
from core.counting.summary import DENOMINATOR_NAMES, coverage
from core.counting.tally import Tally
from core.wording import counted

MAY_NOT_STAND = "may not stand for the rest"


@dataclass(frozen=True)
class Scope:
    tally: Tally
    noun: str = "reply"
    nouns: str = "replies"

    @property
    def coverage(self) -> str:
        return coverage(self.tally.counts.labelled, self.tally.total, self.noun, self.nouns)

    @property
    def is_a_warning(self) -> bool:
        """Whether the figures are of a part, with no interval to say how far off they may be."""
        return not self.tally.is_whole and not self.tally.interval()

    def lines(self, lead: Denominator = Denominator.ALL) -> list[str]:
        """What must be said wherever the figures go. Nothing, for a whole count."""
        if self.tally.is_whole or not self.tally.counts.labelled:
            return []
        if not (sample := self.tally.sample) or not sample.size:
            known = self.tally.total is not None
            part = "A partial count, and no random sample" if known else "Perhaps a partial count"
            return [f"{part}: {self.coverage} {MAY_NOT_STAND}."]
        return [*self._estimate(sample, lead), *self._outside(sample)]

    @property
    def brief(self) -> str:
        """The same in a few words, for a row of a table or a line of progress."""
        sample = self.tally.sample
        if self.tally.is_whole or not self.tally.counts.labelled:
            return ""
        if not sample or not sample.size:
            return f"partial count: {MAY_NOT_STAND}"
        if interval := self.tally.interval():
            return f"random sample of {sample.size:,}: {span(interval)} positive (95% interval)"
        return f"random sample of {sample.size:,}: too few for an interval"

    @property
    def gaps(self) -> list[str]:
        """For the rater alone: what to do about a run that has been broken."""
        if not (sample := self.tally.sample) or not sample.gaps:
            return []
        have = counted(sample.gaps, f"{self.noun} that falls", f"{self.nouns} that fall")
        return [
            f"The sample is cut short by {have} inside it, perhaps new. "
            f"Label {'that' if sample.gaps == 1 else 'those'} to mend it."
        ]

    def _estimate(self, sample: Sample, lead: Denominator) -> list[str]:
        drawn = f"A random sample of {coverage(sample.size, sample.total, self.noun, self.nouns)}"
        if sample.size < ENOUGH_SAMPLED:
            return [
                f"{drawn}. Under {ENOUGH_SAMPLED} there is no interval, and it {MAY_NOT_STAND}."
            ]
        estimates = [
            f"{span(interval)} positive, of {DENOMINATOR_NAMES[each]}"
            for each in sorted(Denominator, key=lambda each: each != lead)
            if (interval := sample.interval(each))
        ]
        if not estimates:
            return [f"{drawn}, all of them skipped. Other labels {MAY_NOT_STAND}."]
        return [
            f"{drawn}.",
            f"95% interval: {'; '.join(estimates)}.",
            f"The interval speaks of all {sample.total:,} {self.nouns}, never of their readers.",
        ]

    def _outside(self, sample: Sample) -> list[str]:
        if not (outside := self.tally.outside_sample):
            return []
        return [
            f"{counted(outside, 'label')} outside the sample {'is' if outside == 1 else 'are'} "
            f"in the counts and not in the estimate. The sample alone: {sample.counts}."
        ]


def edits(edited: int) -> list[str]:
    replies = counted(edited, "reply was", "replies were")
    note = f"{replies} edited after being labelled, and the earlier label still counts."
    return [note] if edited else []


def span(interval: Interval) -> str:
    return f"{interval.low}–{interval.high}%"
