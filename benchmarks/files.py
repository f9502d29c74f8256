"""Scoring files and single texts."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from benchmarks.messages import repeated
from core import load_pack

TONECHECK = (sys.executable, "-m", "bot")
PEER = (sys.executable, "-m", "benchmarks.peers")


class Run(NamedTuple):
    seconds: float
    megabytes: float


def against_textblob(messages: Sequence[str], folder: Path) -> None:
    file = _write(messages, 20_000, folder)
    rounds = [(_check(file).seconds, run(*PEER, "textblob", file).seconds) for _ in range(3)]
    ours, peer = map(median, zip(*rounds, strict=True))
    print(f"check --file, 20,000 messages: {ours:.1f} s, TextBlob {peer:.1f} s: {ours / peer:.2f}x")


def ten_times_as_long(messages: Sequence[str], folder: Path) -> None:
    short, long = (_check(_write(messages, count, folder)) for count in (10_000, 100_000))
    print(
        f"a file of 100,000 against 10,000: {long.seconds / short.seconds:.1f}x the time, "
        f"{long.megabytes:.0f} MB against {short.megabytes:.0f} MB"
    )


def awkward_texts(messages: Sequence[str]) -> None:
    pack = load_pack("workplace")

    def cost(unit: str) -> float:
        text = (unit * (39_000 // len(unit) + 1))[:39_000]
        return min(_timed(lambda: pack.check(text)) for _ in range(3))

    prose = cost(" ".join(message for message in messages[:3_000] if "`" not in message))
    costs = (
        f"{unit!r} {cost(unit) / prose:.1f}x" for unit in ("!", "(", "<", "`", ":a", "per my ")
    )
    print(f"39,000 characters, against {prose * 1000:.0f} ms for prose: {', '.join(costs)}")


def against_the_encoder(messages: Sequence[str]) -> None:
    from core.tone.detectors.model.download import encoder_files
    from core.tone.detectors.model.encoder import Encoder

    pack, encoder, texts = load_pack("semantic"), Encoder(encoder_files(None)), messages[:2_000]
    pack.check("Warming up.")
    ours = _timed(lambda: list(pack.check_many(texts)))
    peer = _timed(lambda: encoder.embed([encoder.vocabulary.tokens(t)[:254] for t in texts]))
    print(
        f"semantic, {len(texts):,} messages: {ours:.1f} s, encoder {peer:.1f} s: {ours / peer:.2f}x"
    )


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _write(messages: Sequence[str], count: int, folder: Path) -> str:
    path = folder / f"{count}.jsonl"
    path.write_text(
        "".join(json.dumps({"text": text}) + "\n" for text in repeated(messages, count))
    )
    return str(path)


def _check(file: str) -> Run:
    return run(*TONECHECK, "check", "--rules", "workplace", "--json", "--file", file)


def run(*command: str) -> Run:
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Run(time.perf_counter() - start, peak / 1e6)
