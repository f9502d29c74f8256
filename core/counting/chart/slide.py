"""The picture's layout: a stacked bar a row, its counts beside it, and the limits below."""

import gc
from dataclasses import dataclass
from typing import NamedTuple

from matplotlib import style

from core.counting.chart.canvas import GREY, INK, Canvas
from core.counting.chart.lettering import lettered
from core.counting.figures import compute_ratio
from core.counting.labels import COUNTED, Counts, Label
from core.counting.summary import LIMITS
from core.counting.table import TOO_SMALL, Entry, Table
from core.counting.tally import Tally
from core.wording import listed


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


def png(table: Table) -> bytes:
    with style.context("default"):  # whatever the machine's matplotlibrc says
        picture = _Slide(table).png()
    gc.collect()  # a figure is full of cycles, which would keep its pixels and its text in memory
    return picture


@dataclass(frozen=True)
class _Band:
    """Where a row's parts go. Where there is room, its title stands above a longer bar."""

    top: float
    height: float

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
        return min(0.38 * self.height, 130) if self.is_roomy else min(0.68 * self.height, 54)

    @property
    def middle(self) -> float:
        return self.top + self.height / 2 + (1.3 * self.size if self.is_roomy else 0)

    @property
    def title_middle(self) -> float:
        return self.middle - (self.bar_height / 2 + 1.5 * self.size if self.is_roomy else 0)


class _Slide:
    def __init__(self, table: Table) -> None:
        self._table = table
        texts, families, left_out = lettered(
            [table.title, table.source, *(entry.title for entry in table.entries)]
        )
        self._title, self._source, *self._titles = texts
        self._footer = [*table.warnings, *table.notes, " ".join(LIMITS)]
        if left_out:
            self._titles = [f"{n}. {title}" for n, title in enumerate(self._titles, 1)]
            self._footer.insert(0, _NO_FONT.format(listed(left_out)))
        around = _TOP + _FOOTER_LINE * (len(self._footer) + 2)
        rows = max(len(table.entries), 1)
        self._row_height = min(max((_HEIGHT - around) / rows, _LOWEST_ROW), _TALLEST_ROW)
        self._height = round(around + rows * self._row_height)
        self._canvas = Canvas(_WIDTH, self._height, families)

    def png(self) -> bytes:
        self._heading()
        entries = self._table.entries
        bands = [_Band(_TOP + n * self._row_height, self._row_height) for n in range(len(entries))]
        rows = list(zip(bands, self._titles, entries, strict=True))
        widest = max((self._name(*row) for row in rows), default=0)
        for band, _, entry in rows:
            self._row(band, _LEFT if band.is_roomy else _LEFT + widest + _GUTTER, entry)
        for number, line in enumerate(reversed(self._footer)):
            y = self._height - _FOOTER_LINE * (number + 1.6)
            self._canvas.write(_LEFT, y, line, 18, colour=GREY, room=_RIGHT - _LEFT)
        return self._canvas.png()

    def _heading(self) -> None:
        canvas, y = self._canvas, _TOP - 20
        canvas.write(_LEFT, 72, self._title, 44, bold=True, room=_RIGHT - _LEFT)
        canvas.write(_LEFT, 124, self._source, 23, colour=GREY, room=_RIGHT - _LEFT)
        for label, x in _COLUMNS.items():
            self._fill(label, x - 38, y - 28, 76, 24)
            canvas.write(x, y, label.capitalize(), 19, align="center")
        canvas.write(_RATIO, y, "Ratio", 19, align="center")
        canvas.write(_BASIS, y, "Basis", 19)
        canvas.paint(_LEFT, _TOP, _RIGHT - _LEFT, 2, color=INK)

    def _name(self, band: _Band, title: str, entry: Entry) -> float:
        """Returns the width that it took. Short names leave more for the bars."""
        canvas, y, detail = self._canvas, band.title_middle, self._table.detail(entry)
        room = _RIGHT - _LEFT if band.is_roomy else _WIDEST_NAME
        lift = 0.58 * band.size if detail else 0
        canvas.write(_LEFT, y - lift, title, band.size, bold=band.is_roomy, room=room)
        canvas.write(_LEFT, y + lift, detail, band.small, colour=GREY, room=room)
        return min(max(canvas.width(title, band.size), canvas.width(detail, band.small)), room)

    def _row(self, band: _Band, start: float, entry: Entry) -> None:
        canvas = self._canvas
        if entry.tally and entry.tally.counts.counted:
            self._bar(band, start, entry.tally.counts)
            self._figures(band, entry.tally)
        else:
            nothing = "Nothing is counted" if entry.tally else TOO_SMALL
            canvas.write(start, band.middle, nothing, band.small, colour=GREY)
        canvas.paint(_LEFT, band.top + band.height, _RIGHT - _LEFT, 1, color=_RULE)

    def _bar(self, band: _Band, x: float, counts: Counts) -> None:
        canvas, length = self._canvas, _BAR_END - x
        for label, share in (compute_ratio(counts).split or {}).items():
            if not counts[label]:
                continue
            width, text, fill = length * counts[label] / counts.counted, f"{share}%", _FILLS[label]
            self._fill(label, x, band.middle, max(width - 2, 2), band.bar_height)
            size = min(0.88 * band.size, 16 * (width - 12) / canvas.width(text, 16, bold=True))
            if size >= _SMALLEST_SHARE:
                centre, plate = x + width / 2 - 1, canvas.width(text, size, bold=True) + 6
                canvas.paint(centre - plate / 2, band.middle, plate, 1.25 * size, color=fill.colour)
                canvas.write(
                    centre, band.middle, text, size, colour=fill.ink, bold=True, align="center"
                )
            x += max(width, 4)

    def _figures(self, band: _Band, tally: Tally) -> None:
        canvas, y = self._canvas, band.middle
        for label in COUNTED:
            self._centred(_COLUMNS[label], band, f"{tally.counts[label]:,}", 90)
        self._centred(_RATIO, band, compute_ratio(tally.counts).ratio or "none", 130, bold=True)
        kind, _, detail = (self._table.scope(tally).brief or "full count").partition(": ")
        lift, size = 0.6 * band.small if detail else 0, min(band.small, 17)
        canvas.write(_BASIS, y - lift, kind.capitalize(), band.small)
        canvas.write(_BASIS, y + lift, detail, size, colour=GREY)

    def _centred(self, x: float, band: _Band, text: str, room: float, bold: bool = False) -> None:
        """A figure is never cut short, only made smaller."""
        size = band.size * min(1, room / self._canvas.width(text, band.size, bold))
        self._canvas.write(x, band.middle, text, size, bold=bold, align="center")

    def _fill(self, label: Label, x: float, y: float, width: float, height: float) -> None:
        colour, hatch, hatch_colour, _ = _FILLS[label]
        self._canvas.paint(
            x, y, width, height, facecolor=colour, hatch=hatch, hatchcolor=hatch_colour
        )
