"""Arguments and options that several commands share. It imports nothing slow."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

Words = Annotated[list[str] | None, typer.Argument(metavar="TEXT", show_default=False)]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Rules = Annotated[
    str | None,
    typer.Option(
        metavar="NAME_OR_FILE",
        help="semantic, semantic-small, workplace, british, classic or a file.",
    ),
]


def _for_files(explanation: str, metavar: str = "NAME") -> Any:
    return typer.Option(metavar=metavar, help=explanation, rich_help_panel="Files")


@dataclass
class FileOptions:
    file: Annotated[
        list[Path] | None,
        _for_files(
            ".txt, .csv, .tsv, .xlsx, .jsonl, .json, a Slack export's zip or folder, or - for "
            "standard input. It may be repeated.",
            "FILE",
        ),
    ] = None
    column: Annotated[str | None, _for_files("The column of texts, if not “text”.")] = None
    label_column: Annotated[str | None, _for_files("The column of labels, if not “label”.")] = None
    reason_column: Annotated[
        str | None, _for_files("For ratio: the column of reasons, if not “reason”.")
    ] = None
    sheet: Annotated[str | None, _for_files("One sheet of a workbook.")] = None
    channel: Annotated[str | None, _for_files("One channel of a Slack export.")] = None
    thread: Annotated[str | None, _for_files("One thread of a Slack export.", "TS_OR_LINK")] = None
    encoding: Annotated[str | None, _for_files("Such as cp1252 or utf-16, if not UTF-8.")] = None


def flag(field: str) -> str:
    return "--" + field.replace("_", "-")


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Offer every field of `FileOptions` as an option, and pass them together as `files`."""
    shared = inspect.signature(FileOptions).parameters
    own = [each for each in inspect.signature(command).parameters.values() if each.name != "files"]
    parameters = [*own, *shared.values()]

    @wraps(command)
    def run(**given: Any) -> None:
        files = FileOptions(**{name: given.pop(name) for name in shared})
        command(files, **given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
