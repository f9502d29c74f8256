"""Finds the trend in a conversation's scores, and charts them. It never looks at authors."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate
from math import ceil
from statistics import fmean, linear_regression

from core.tone.result import MAX_SCORE

# A change smaller than one light signal is noise.
_NOTICEABLE = 10
_LEVELS = "▁▂▃▄▅▆▇█"
_UNREAD = "·"


class Direction(StrEnum):
    RISING = "rising"
    STEADY = "steady"
    EASING = "easing"


@dataclass(frozen=True)
class Trend:
    """The direction of the scores, and the message at which it starts."""

    direction: Direction
    from_message: int | None = None  # counted from 1

    def __str__(self) -> str:
        since = f" from message {self.from_message}" if self.from_message else ""
        return f"The tone is {self.direction}{since}"


def trend_of(scores: Sequence[int | None]) -> Trend:
    """Whether the scores rise, ease or hold steady, and from which message.

    None stands for a message that was not read. It keeps its position and has no other effect.
    """
    read = {number: score for number, score in enumerate(scores, 1) if score is not None}
    if not (turn := _turning_point(list(read.values()))):
        return Trend(Direction.STEADY)
    direction, position = turn
    return Trend(direction, list(read)[position])


def _turning_point(scores: Sequence[int]) -> tuple[Direction, int] | None:
    """The direction and the index at which it starts, if a fitted line and a step agree on one.

    One sharp message is not a trend: the highest score counts as no more than the next highest,
    and the sharp side of the step must hold two raised scores.
    """
    if len(scores) < 3:
        return None
    ceiling = sorted(scores)[-2]
    levelled = [min(score, ceiling) for score in scores]
    slope = linear_regression(range(len(scores)), levelled).slope
    sign = 1 if slope > 0 else -1
    position, step = _clearest_step([sign * score for score in levelled])
    calm, sharp = sorted((levelled[:position], levelled[position:]), key=fmean)
    raised = fmean(calm) + _NOTICEABLE / 2
    if (
        step < _NOTICEABLE
        or abs(slope) * (len(scores) - 1) < _NOTICEABLE / 2
        or sum(score >= raised for score in sharp) < 2
    ):
        return None
    while position > 1 and sign * (scores[position - 1] - scores[position - 2]) >= _NOTICEABLE / 2:
        position -= 1  # the step may be the steepest part of a climb that began earlier
    return Direction.RISING if sign > 0 else Direction.EASING, position


def _clearest_step(scores: Sequence[int]) -> tuple[int, float]:
    """Where a jump upwards between two flat levels fits best, and its height."""
    sums, size = list(accumulate(scores)), len(scores)
    steps = {
        cut: (sums[-1] - sums[cut - 1]) / (size - cut) - sums[cut - 1] / cut
        for cut in range(1, size)
    }
    cut = max(steps, key=lambda cut: steps[cut] * (cut * (size - cut)) ** 0.5)
    return cut, steps[cut]


def chart(scores: Sequence[int | None], width: int = 30) -> tuple[str, str]:
    """A row of bars, and its caption.

    In a long exchange a bar is the highest of several scores. An unread message (None) is a dot.
    """
    each = ceil(len(scores) / width)
    bars = "".join(_bar(scores[start : start + each]) for start in range(0, len(scores), each))
    unit = "a message" if each == 1 else f"the highest of {each} messages"
    caption = f"Messages 1 to {len(scores):,}, left to right. Each bar is {unit}, 0 to 100."
    return bars, caption + (" A dot was not read." if _UNREAD in bars else "")


def _bar(scores: Sequence[int | None]) -> str:
    read = [score for score in scores if score is not None]
    return _LEVELS[ceil(max(read) * (len(_LEVELS) - 1) / MAX_SCORE)] if read else _UNREAD
