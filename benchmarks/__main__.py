import asyncio
import logging
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import commands, encoder, serving
from benchmarks.workload import Workload, generated
from core.files.reading import Files

PARTS: dict[str, Callable[[Workload], Coroutine[None, None, None]]] = {
    "drafts": serving.drafts,
    "labels": serving.labels,
    "flood": serving.flood,
    "burst": serving.burst,
    "encoder": encoder.against_float32,
    "file": commands.against_textblob,
    "one-line": commands.one_line,
}


def main(
    only: Annotated[
        list[str] | None, typer.Argument(metavar="[PART]...", help=f"Some of: {', '.join(PARTS)}.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option(help="Messages to use instead of generated ones.")
    ] = None,
    tiny: Annotated[
        bool, typer.Option("--tiny", help="Only see that it runs. The figures mean nothing.")
    ] = False,
) -> None:
    """Measure tonecheck against its peers, on loopback only."""
    if unknown := set(only or ()) - PARTS.keys():
        raise typer.BadParameter(f"{min(unknown)} is not one of {', '.join(PARTS)}")
    logging.getLogger("aiohttp").setLevel(logging.CRITICAL)  # a killed server leaves calls hanging
    messages = list(Files([file]).messages()) if file else generated(20_000)
    workload = Workload.tiny(messages) if tiny else Workload(messages)
    for part in only or PARTS:
        print(part, flush=True)
        asyncio.run(PARTS[part](workload))


typer.run(main)
