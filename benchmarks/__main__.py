import asyncio
import logging
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks import exports, files, serving
from benchmarks.messages import generated
from core.files.reading import Files


def main(
    only: Annotated[
        list[str] | None, typer.Argument(metavar="[PART]...", help="Run only these parts.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option(help="Messages to use instead of generated ones.")
    ] = None,
    seconds: Annotated[int, typer.Option(min=2, help="How long each load lasts.")] = 15,
) -> None:
    """Measure tonecheck against its peers, on loopback only."""
    logging.getLogger("aiohttp").setLevel(logging.CRITICAL)  # a killed server leaves calls hanging
    messages = list(Files([file]).messages()) if file else generated(20_000)
    with TemporaryDirectory() as name:
        folder = Path(name)
        parts: dict[str, Callable[[], None]] = {
            "file": lambda: files.against_textblob(messages, folder),
            "long-file": lambda: files.ten_times_as_long(messages, folder),
            "export": lambda: exports.listing_threads(messages, folder),
            "awkward": lambda: files.awkward_texts(messages),
            "drafts": lambda: asyncio.run(serving.drafts(messages, folder, seconds)),
            "labels": lambda: asyncio.run(serving.labels(folder, seconds)),
            "many-labels": lambda: asyncio.run(serving.many_labels(messages, folder)),
            "long-thread": lambda: asyncio.run(serving.long_threads(messages)),
            "askers": lambda: asyncio.run(serving.askers(messages, folder)),
            "encoder": lambda: files.against_the_encoder(messages),
            "burst": lambda: asyncio.run(serving.model(messages, folder, seconds)),
        }
        if unknown := set(only or ()) - parts.keys():
            raise typer.BadParameter(f"{min(unknown)} is not one of {', '.join(parts)}")
        for part in only or parts:
            parts[part]()


typer.run(main)
