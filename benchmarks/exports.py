"""Listing the threads of large Slack exports."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.files import TONECHECK, run

_START = 1_600_000_000
_A_DAY = 500  # messages
_IN_A_THREAD = 4


def listing_threads(messages: Sequence[str], folder: Path) -> None:
    small, large = (
        run(*TONECHECK, "threads", str(_export(messages, count, folder)))
        for count in (100_000, 1_000_000)
    )
    print(
        f"threads, an export of 1,000,000 messages against 100,000: {large.seconds:.0f} s, "
        f"{large.seconds / small.seconds:.1f}x the time, "
        f"{large.megabytes:.0f} MB against {small.megabytes:.0f} MB"
    )


def _export(messages: Sequence[str], count: int, folder: Path) -> Path:
    """Hard on memory: one channel, and every message in a short thread."""
    path = folder / f"export-{count}.zip"
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("channels.json", json.dumps([{"id": "C1", "name": "general"}]))
        for first in range(0, count, _A_DAY):
            day = [_message(n, messages[n % len(messages)]) for n in range(first, first + _A_DAY)]
            date = datetime.fromtimestamp(_seconds(first), UTC).date()
            archive.writestr(f"general/{date}.json", json.dumps(day))
    return path


def _message(number: int, text: str) -> dict[str, Any]:
    section = {"type": "rich_text_section", "elements": [{"type": "text", "text": text}]}
    return {
        "type": "message",
        "user": f"U{number % 200:08}",
        "ts": f"{_seconds(number)}.000100",
        "thread_ts": f"{_seconds(number - number % _IN_A_THREAD)}.000100",
        "text": text,
        "blocks": [{"type": "rich_text", "elements": [section]}],
    }


def _seconds(number: int) -> int:
    return _START + number * 86_400 // _A_DAY
