"""Train the head of the `semantic` pack from the project's drafts and the outside text."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import split_by_thread
import train_head
import typer

ROOT = Path(__file__).parents[1]
TRAINING = ROOT / "training"
EXAMPLES = ROOT / "scripts/model-written-examples.csv"
FALSE_ALARMS = 0.0175
LINES_USED = 2_000  # of the chat and of the warm comments. The rest are held out


def main(
    head: Annotated[Path, typer.Argument(help="The file to write.")],
    comments: Annotated[Path, typer.Option(help="Issue comments with label and thread.")],
    chat: Annotated[Path, typer.Option(help="Everyday chat, to set the threshold on.")],
    warm: Annotated[Path, typer.Option(help="Warm comments with label 0.")],
    rated: Annotated[list[Path], typer.Option(help="Real messages that have ratings.")],
    harmless: Annotated[list[Path], typer.Option(help="Everyday text with no labels.")],
    seed: int = 0,
) -> None:
    """Train in two passes. Every file is .jsonl, and the model card says where each is from."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        working, held_out = folder / "working.jsonl", folder / "held-out.jsonl"
        split_by_thread.main(comments, working, held_out)
        chat_used, _ = _cut_in_two(chat, folder / "chat")
        warm_used, warm_held_out = _cut_in_two(warm, folder / "warm")
        train = partial(
            train_head.main,
            working,
            rated=rated,
            harmless=harmless,
            leave_out=[held_out, warm_held_out],
            threshold_on=chat_used,
            false_alarms=FALSE_ALARMS,
        )
        # A file that is named twice is learned from twice.
        messages, first = TRAINING / "messages", folder / "first.safetensors"
        train(first, also=[TRAINING, EXAMPLES, warm_used, messages, messages, working], seed=seed)
        twice = [TRAINING / "second-pass", warm_used] * 2
        drafts = [TRAINING / f"drafts-{each}.jsonl" for each in ("about-oneself", "offices")]
        also = [*twice, *drafts, EXAMPLES, messages]
        train(head, also=also, start_from=first, pace=0.5, seed=seed + 1)


def _cut_in_two(source: Path, folder: Path) -> tuple[Path, Path]:
    """Write a file's first lines and its others to two files in a new folder."""
    lines = source.read_bytes().splitlines(keepends=True)
    folder.mkdir()
    (used := folder / "used.jsonl").write_bytes(b"".join(lines[:LINES_USED]))
    (held_out := folder / "held-out.jsonl").write_bytes(b"".join(lines[LINES_USED:]))
    return used, held_out


if __name__ == "__main__":
    typer.run(main)
