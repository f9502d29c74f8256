"""A matplotlib figure for text and rectangles, placed in pixels from its top left corner."""

import io
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.transforms import Affine2D

INK, GREY = "#1d232b", "#545d68"

_DPI = 72  # so a point is a pixel


class Canvas:
    def __init__(self, width: int, height: int, families: Sequence[str]) -> None:
        self._figure = Figure((width / _DPI, height / _DPI), _DPI)
        self._ruler: RendererBase = RendererAgg(1, 1, _DPI)  # type: ignore[no-untyped-call]
        self._pixels = Affine2D().scale(1, -1).translate(0, height)
        self._families = list(families)

    def write(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        *,
        colour: str = INK,
        bold: bool = False,
        align: str = "left",
        room: float | None = None,
    ) -> None:
        """Write a line of text centred on `y`, cut short if it is wider than `room`."""
        self._figure.text(
            x,
            y + 0.36 * size,
            text if room is None else self._cut(text, size, bold, room),
            transform=self._pixels,
            fontproperties=self._font(size, bold),
            color=colour,
            horizontalalignment=align,
            parse_math=False,  # or a pair of dollar signs would start a formula
        )

    def paint(self, x: float, y: float, width: float, height: float, **style: Any) -> None:
        """Paint a rectangle centred on `y`."""
        box = Rectangle((x, y - height / 2), width, height, transform=self._pixels, **style)
        self._figure.add_artist(box).set(linewidth=0)

    def width(self, text: str, size: float, bold: bool = False) -> float:
        measure = self._ruler.get_text_width_height_descent
        return float(measure(text, self._font(size, bold), ismath=False)[0])

    def png(self) -> bytes:
        out = io.BytesIO()
        self._figure.savefig(out, format="png")
        return out.getvalue()

    def _font(self, size: float, bold: bool) -> FontProperties:
        weight = "bold" if bold else "normal"
        return FontProperties(family=self._families, weight=weight, size=int(size))

    def _cut(self, text: str, size: float, bold: bool, room: float) -> str:
        if self.width(text, size, bold) <= room:
            return text
        too_long = bisect_left(
            range(len(text)), room, key=lambda n: self.width(f"{text[:n]}…", size, bold)
        )
        return f"{text[: max(too_long - 1, 0)].rstrip()}…"
