import asyncio
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks import files, serving
from benchmarks.messages import generated
from core.files.reading import Files


def main(
    file: Annotated[
        Path | None, typer.Option(help="Messages to use instead of generated ones.")
    ] = None,
    seconds: Annotated[int, typer.Option(min=2, help="How long each load lasts.")] = 15,
) -> None:
    """Measure tonecheck against its peers, on loopback only."""
    messages = list(Files([file]).messages()) if file else generated(20_000)
    with TemporaryDirectory() as name:
        folder = Path(name)
        files.against_textblob(messages, folder)
        files.ten_times_as_long(messages, folder)
        files.awkward_texts(messages)
        asyncio.run(serving.measure(messages, folder, seconds))
        if find_spec("onnxruntime"):
            files.against_the_encoder(messages)
            asyncio.run(serving.measure_semantic(messages, folder, seconds))


typer.run(main)
