"""The picture's layout: a stacked bar a row, with its counts and reasons, and the limits below."""

import gc
from dataclasses import dataclass, replace
from typing import NamedTuple

from matplotlib import style

from core.counting.labels import COUNTED, Label
from core.counting.reasons import LONGEST_NAME
from core.counting.tally import Tally
from core.reporting.chart.canvas import GREY, INK, Canvas
from core.reporting.chart.lettering import lettered
from core.reporting.report import REASONS_A_ROW, TOO_SMALL, Report, ReportRow
from core.reporting.summary import EXPLAINED, LIMITS, Summary
from core.wording import clipped, listed


class _Fill(NamedTuple):
    colour: str
    hatch: str
    hatch_colour: str
    ink: str


# Dark, light and middling, each with its own pattern, so that no hue is needed to tell them apart.
_FILLS = {
    Label.POSITIVE: _Fill("#17466f", "", "#17466f", "white"),
    Label.NEUTRAL: _Fill("#e4e7eb", "..", "#aab1ba", INK),
    Label.NEGATIVE: _Fill("#f0a04b", "//", "#b8650f", INK),
}
_RULE = "#d5d9de"
_NO_FONT = "No font is installed for {} text. The rows are numbered in the report's order."

_WIDTH, _HEIGHT = 1920, 1080
_LEFT, _RIGHT, _TOP = 70, 1850, 210
_WIDEST_NAME, _GUTTER, _BAR_END = 510, 24, 1070
_COLUMNS = {Label.POSITIVE: 1135, Label.NEUTRAL: 1235, Label.NEGATIVE: 1335}
_RATIO, _BASIS = 1455, 1545
_FOOTER_LINE = 25
_SMALLEST_SHARE = 12  # a part too narrow for that has only its count
_LOWEST_ROW, _ROOMY_ROW, _TALLEST_ROW = 35, 135, 400
_REASON_LINE, _REASON_BAR, _MOST_REASON_BARS = 33, 50, 7
_ROW_ABOVE_REASON_BARS = 270


def png(report: Report) -> bytes:
    with style.context("default"):  # whatever the machine's matplotlibrc says
        picture = _Slide(report).png()
    gc.collect()  # a figure is full of cycles, which would keep its pixels and its text in memory
    return picture


@dataclass(frozen=True)
class _Band:
    """The layout of one row. A tall row has its title above the bar, and a low one beside it."""

    top: float
    height: float
    is_shared: bool = False  # whether a low row leaves its lower half to a line of reasons

    @property
    def is_roomy(self) -> bool:
        return self.height >= _ROOMY_ROW

    @property
    def size(self) -> float:
        return min(9 + self.height / 5.5, 30 if self.is_roomy else 21)

    @property
    def small(self) -> float:
        return min(0.8 * self.size, 19)

    @property
    def bar_height(self) -> float:
        if self.is_roomy:
            return min(0.38 * self.height, 130)
        return min((0.46 if self.is_shared else 0.68) * self.height, 54)

    @property
    def centre(self) -> float:
        return self.top + self.height / 2 + (1.3 * self.size if self.is_roomy else 0)

    @property
    def middle(self) -> float:
        """The line that the bar and the counts stand on."""
        return self.centre - (0.56 * self.small if self.is_shared else 0)

    @property
    def title_middle(self) -> float:
        return self.centre - (self.bar_height / 2 + 1.5 * self.size if self.is_roomy else 0)


class _Slide:
    def __init__(self, report: Report) -> None:
        self._report, families = _drawable(report)
        self._footer = [*self._report.warnings, *report.notes, " ".join(LIMITS)]
        around = _TOP + _FOOTER_LINE * (len(self._footer) + 2)
        rows = max(len(report.rows), 1)
        tallies = [row.tally for row in self._report.rows if row.tally]
        lines = max((len(report.summary(tally).reasons()) for tally in tallies), default=0)
        self._has_reason_bars = bool(lines) and rows == 1
        tallest = _HEIGHT if self._has_reason_bars else _TALLEST_ROW
        self._row_height = min(max((_HEIGHT - around) / rows, _LOWEST_ROW), tallest)
        # Reasons get lines of their own while the row stays tall. Otherwise they share one.
        self._reason_lines = min(lines, max(int(self._row_height - _ROOMY_ROW) // _REASON_LINE, 0))
        self._has_low_reasons = bool(lines) and not self._reason_lines
        self._height = round(around + rows * self._row_height)
        self._canvas = Canvas(_WIDTH, self._height, families)

    def png(self) -> bytes:
        self._heading()
        rows = [(self._band(number, row), row) for number, row in enumerate(self._report.rows)]
        widest = max((self._name(*each) for each in rows), default=0)
        for number, (band, row) in enumerate(rows, 1):
            self._row(band, _LEFT if band.is_roomy else _LEFT + widest + _GUTTER, row)
            bottom = _TOP + number * self._row_height
            self._canvas.paint(_LEFT, bottom, _RIGHT - _LEFT, 1, color=_RULE)
        for number, line in enumerate(reversed(self._footer)):
            y = self._height - _FOOTER_LINE * (number + 1.6)
            self._canvas.write(_LEFT, y, line, 18, colour=GREY, room=_RIGHT - _LEFT)
        return self._canvas.png()

    def _band(self, number: int, row: ReportRow) -> _Band:
        top = _TOP + number * self._row_height
        if self._has_reason_bars:
            return _Band(top, _ROW_ABOVE_REASON_BARS)
        if self._has_low_reasons:
            height = min(self._row_height, _ROOMY_ROW - 1)
            has_reasons = bool(row.tally and row.tally.reasons)
            return _Band(top + (self._row_height - height) / 2, height, is_shared=has_reasons)
        return _Band(top, self._row_height - self._reason_lines * _REASON_LINE)

    def _heading(self) -> None:
        canvas, y = self._canvas, _TOP - 20
        canvas.write(_LEFT, 72, self._report.title, 44, bold=True, room=_RIGHT - _LEFT)
        canvas.write(_LEFT, 124, self._report.source, 23, colour=GREY, room=_RIGHT - _LEFT)
        for label, x in _COLUMNS.items():
            self._fill(label, x - 38, y - 28, 76, 24)
            canvas.write(x, y, label.capitalize(), 19, align="center")
        canvas.write(_RATIO, y, "Ratio", 19, align="center")
        canvas.write(_BASIS, y, "Basis", 19)
        canvas.paint(_LEFT, _TOP, _RIGHT - _LEFT, 2, color=INK)

    def _name(self, band: _Band, row: ReportRow) -> float:
        """Write a row's title, and return its width. Short titles leave more room for the bars."""
        canvas, y, detail = self._canvas, band.title_middle, self._report.detail(row)
        room = _RIGHT - _LEFT if band.is_roomy else _WIDEST_NAME
        lift = 0.58 * band.size if detail else 0
        canvas.write(_LEFT, y - lift, row.title, band.size, bold=band.is_roomy, room=room)
        small = band.small * min(1, room / max(canvas.width(detail, band.small), 1))
        canvas.write(_LEFT, y + lift, detail, small, colour=GREY)
        return min(max(canvas.width(row.title, band.size), canvas.width(detail, band.small)), room)

    def _row(self, band: _Band, start: float, row: ReportRow) -> None:
        canvas = self._canvas
        if row.tally and row.tally.counts.counted:
            summary = self._report.summary(row.tally)
            self._bar(band, start, summary)
            self._figures(band, summary)
            if self._has_reason_bars:
                self._reason_bars(band.top + band.height, row.tally)
            else:
                self._reason_text(band, start, summary)
        else:
            nothing = "Nothing is counted" if row.tally else TOO_SMALL
            canvas.write(start, band.middle, nothing, band.small, colour=GREY)

    def _bar(self, band: _Band, x: float, summary: Summary) -> None:
        canvas, length, counts = self._canvas, _BAR_END - x, summary.figures.counts
        for label, share in (summary.figures.split or {}).items():
            if not counts[label]:
                continue
            width, text, fill = length * counts[label] / counts.counted, f"{share}%", _FILLS[label]
            self._fill(label, x, band.middle, max(width - 2, 2), band.bar_height)
            size = min(0.88 * band.size, 16 * (width - 12) / canvas.width(text, 16, bold=True))
            if size >= _SMALLEST_SHARE:
                centre, plate = x + width / 2 - 1, canvas.width(text, size, bold=True) + 6
                tall = min(1.25 * size, band.bar_height)
                canvas.paint(centre - plate / 2, band.middle, plate, tall, color=fill.colour)
                canvas.write(
                    centre, band.middle, text, size, colour=fill.ink, bold=True, align="center"
                )
            x += max(width, 4)

    def _figures(self, band: _Band, summary: Summary) -> None:
        canvas, y = self._canvas, band.centre
        for label in COUNTED:
            self._centred(_COLUMNS[label], band, f"{summary.figures.counts[label]:,}", 90)
        self._centred(_RATIO, band, summary.figures.ratio or "none", 130, bold=True)
        kind, _, detail = (summary.brief_basis or "full count").partition(": ")
        lift, size = 0.6 * band.small if detail else 0, min(band.small, 17)
        canvas.write(_BASIS, y - lift, kind.capitalize(), band.small)
        canvas.write(_BASIS, y + lift, detail, size, colour=GREY)

    def _reason_text(self, band: _Band, x: float, summary: Summary) -> None:
        """Write as many of the commonest reasons under the bar as fit."""
        size, end = (22, _RIGHT) if band.is_roomy else (band.small, _BASIS - _GUTTER)
        labels, limits = [*filter(summary.why, EXPLAINED)], range(REASONS_A_ROW, 0, -1)

        def longest_that_fits(wordings: list[str]) -> str:
            fitting = (each for each in wordings if self._canvas.width(each, size) <= end - x)
            return next(fitting, wordings[-1])

        if len(labels) <= self._reason_lines:
            lines = [longest_that_fits([summary.why(each, n) for n in limits]) for each in labels]
        else:  # all on one line, which drops its last labels before it cuts through a count
            wordings = [
                "     ".join(summary.reasons(most, brief=True)[:kept])
                for kept in range(len(labels), 0, -1)
                for most in limits
            ]
            lines = [longest_that_fits(wordings)]
        first = band.middle + band.bar_height / 2 + (1.2 if band.is_roomy else 0.72) * size
        for number, line in enumerate(lines):
            self._canvas.write(x, first + number * _REASON_LINE, line, size, room=end - x)

    def _reason_bars(self, top: float, tally: Tally) -> None:
        """Chart the reasons of a report's only row: a column for each label, all on one scale."""
        canvas = self._canvas
        columns = {label: bars for label in EXPLAINED if (bars := _bars_for(label, tally))}
        width = (_RIGHT - _LEFT) / len(columns)
        size = 28 - 4 * (len(columns) - 1)
        longest = max(count for bars in columns.values() for _, count, _ in bars)
        names = (canvas.width(name, size) for bars in columns.values() for name, _, _ in bars)
        name_room = min(max(names), 0.62 * width)
        scale = (
            width - name_room - _GUTTER - canvas.width(f"{longest:,}", size, True) - 60
        ) / longest
        step = min(
            _REASON_BAR, (self._row_height - _ROW_ABOVE_REASON_BARS) / (_MOST_REASON_BARS + 2.5)
        )
        for column, (label, bars) in enumerate(columns.items()):
            x = _LEFT + column * width
            canvas.write(x, top + 0.4 * step, f"Why {label}", 30, bold=True)
            for number, (name, count, is_named) in enumerate(bars):
                y, start = top + (number + 1.6) * step, x + name_room + _GUTTER
                canvas.write(x, y, name, size, colour=INK if is_named else GREY, room=name_room)
                length = max(count * scale, 2)
                if is_named:
                    self._fill(label, start, y, length, 0.7 * step)
                else:
                    canvas.paint(start, y, length, 0.25 * step, color=_RULE)
                canvas.write(start + length + 12, y, f"{count:,}", size, bold=is_named)

    def _centred(self, x: float, band: _Band, text: str, room: float, bold: bool = False) -> None:
        """Write a figure in its column, smaller if need be, and never cut short."""
        size = band.size * min(1, room / self._canvas.width(text, band.size, bold))
        self._canvas.write(x, band.middle, text, size, bold=bold, align="center")

    def _fill(self, label: Label, x: float, y: float, width: float, height: float) -> None:
        colour, hatch, hatch_colour, _ = _FILLS[label]
        self._canvas.paint(
            x, y, width, height, facecolor=colour, hatch=hatch, hatchcolor=hatch_colour
        )


def _bars_for(label: Label, tally: Tally) -> list[tuple[str, int, bool]]:
    """Return each bar's text and count, and whether it is one named reason."""
    reasons = [each for each in tally.reasons if each.label == label]
    most = _MOST_REASON_BARS - (len(reasons) > _MOST_REASON_BARS)
    rest = {
        "other reasons": sum(each.replies for each in reasons[most:]),
        "no reason yet": tally.counts[label] - sum(each.replies for each in reasons),
    }
    bars = [(name, count, True) for _, name, count in reasons[:most]]
    return bars and bars + [(text, count, False) for text, count in rest.items() if count]


def _drawable(report: Report) -> tuple[Report, list[str]]:
    """Return the report in words that this machine's fonts can draw, and those fonts."""
    titles = [report.title, report.source, *(row.title for row in report.rows)]
    reasons = (each for row in report.rows if row.tally for each in _commonest(row.tally))
    names = list(dict.fromkeys(reasons))
    texts, families, left_out = lettered([*titles, *(clipped(n, LONGEST_NAME) for n in names)])
    title, source, *row_titles = texts[: len(titles)]
    drawn = dict(zip(names, texts[len(titles) :], strict=True))
    rows = []
    for number, (row, text) in enumerate(zip(report.rows, row_titles, strict=True), 1):
        tally = row.tally and replace(
            row.tally,
            reasons=tuple(r._replace(reason=drawn.get(r.reason, "")) for r in row.tally.reasons),
        )
        rows.append(replace(row, title=f"{number}. {text}" if left_out else text, tally=tally))
    warnings = [_NO_FONT.format(listed(left_out))] if left_out else []
    return Report(title, rows, source, [*warnings, *report.warnings], report.nouns), families


def _commonest(tally: Tally) -> list[str]:
    """Return the names that could be drawn. A file's column may hold thousands more."""
    by_label = ([each.reason for each in tally.reasons if each.label == label] for label in COUNTED)
    return [name for names in by_label for name in names[:_MOST_REASON_BARS]]
