"""A report as a picture. matplotlib is slow to import, so that waits until one is drawn."""

import logging
import threading

from core.errors import InputError
from core.reporting.report import Report

MOST_ROWS = 40

_ONE_AT_A_TIME = threading.Lock()  # matplotlib's fonts and settings are shared


def draw(report: Report) -> bytes:
    """Draw a PNG for a slide. This is slow, and safe to call from any thread."""
    if len(report.rows) > MOST_ROWS:
        raise InputError(
            f"A picture holds {MOST_ROWS} rows at most, and this has {len(report.rows):,}."
        )
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # it warns of caches and font weights
    with _ONE_AT_A_TIME:
        from core.reporting.chart.slide import png

        return png(report)
