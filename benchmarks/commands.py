"""The command line, timed as whole processes with their start-up."""

import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import aims
from benchmarks.workload import ONE_LINE, Workload

_CHECK = ("bot", "check", "--json", "--rules")


async def against_textblob(workload: Workload) -> None:
    """`check --file` with the rules alone, against TextBlob's polarity."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "messages.jsonl")
        lines = (json.dumps({"text": text}) + "\n" for text in workload.take(workload.file_length))
        file.write_text("".join(lines))
        ours, peer = await _median_seconds(
            workload.rounds,
            (*_CHECK, "workplace", "--file", str(file)),
            ("benchmarks.peers", "textblob", str(file)),
        )
    print(f"  {workload.file_length:,} messages: {ours:.1f} s, and {peer:.1f} s for TextBlob")
    aims.at_most("against TextBlob's time", ours / peer, 2, "x")


async def one_line(workload: Workload) -> None:
    """`check` on one line with the default model, against the small one."""
    commands = [(*_CHECK, rules, ONE_LINE) for rules in ("semantic", "semantic-small")]
    await _median_seconds(1, *commands)  # a first run may download and prepare its model
    default, small = await _median_seconds(workload.rounds, *commands)
    print(f"  semantic: {default:.2f} s, semantic-small: {small:.2f} s")
    aims.at_most("against semantic-small's time", default / small, 1.5, "x")


async def _median_seconds(rounds: int, *modules: Sequence[str]) -> list[float]:
    """Run Python modules in turn, round after round, and return each one's median time."""
    times = [[await _seconds(module) for module in modules] for _ in range(rounds)]
    return [median(each) for each in zip(*times, strict=True)]


async def _seconds(module: Sequence[str]) -> float:
    command, start = [sys.executable, "-m", *module], time.perf_counter()
    await asyncio.to_thread(subprocess.run, command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start
