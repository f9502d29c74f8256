"""Set a third of a labelled .jsonl file's threads aside, the same third every time.

Comments in a thread resemble each other, so a split by row would flatter the figures.
"""

import json
import zlib
from pathlib import Path

import typer


def main(source: Path, working: Path, held_out: Path) -> None:
    """Split SOURCE, whose lines have a `thread` key, into WORKING and HELD_OUT."""
    parts: dict[Path, list[str]] = {working: [], held_out: []}
    for line in source.read_text(encoding="utf-8-sig").split("\n"):
        if line.strip():
            is_held = zlib.crc32(str(json.loads(line)["thread"]).encode()) % 3 == 0
            parts[held_out if is_held else working].append(f"{line}\n")
    for path, lines in parts.items():
        path.write_text("".join(lines), encoding="utf-8")
        print(f"{path}: {len(lines):,} lines")


if __name__ == "__main__":
    typer.run(main)
