"""Where a command's texts come from: its arguments, a file, a pipe or a prompt."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from bot.terminal.files import nothing_in, reading, standard_input
from bot.terminal.options import FileOptions, flag
from bot.terminal.output import complain
from core.errors import InputError
from core.files.reading import STANDARD_INPUT
from core.files.source import Source, undecodable, without_mark
from core.text.markup import MAX_LENGTH

_QUIT = ("quit", "exit")


def each_text(
    words: Sequence[str],
    options: FileOptions,
    prompt: str,
    answer: Callable[[str], object],
    *,
    may_be_empty: bool = False,
) -> None:
    """Answer the arguments as one text, or else all that is piped in, or else each line typed."""
    refuse_file_options(options)
    if not words and sys.stdin and sys.stdin.isatty():
        _prompt_loop(prompt, answer)
        return
    if len(words) == 1 and Path(words[0]).suffix and os.path.isfile(words[0]):  # noqa: PTH113
        complain("That is read as a text. To read the file of that name, put --file before it.")
    text = " ".join(words) if words else _piped(options.encoding)
    if not (text.strip() or may_be_empty):
        raise InputError("There is nothing to read: give it as an argument, or pipe it in.")
    answer(text)


def file_messages(words: Sequence[str], options: FileOptions) -> Iterator[str]:
    refuse_both(words, options)
    with reading(options, None if options.file else [STANDARD_INPUT]) as files:
        messages = files.messages()
        if (first := next(messages, None)) is None:
            raise nothing_in(files, "messages")
        yield first
        yield from messages


def refuse_both(words: Sequence[str], options: FileOptions) -> None:
    if words and options.file:
        raise InputError("Give either arguments or --file, not both.")


def refuse_file_options(options: FileOptions) -> None:
    """Refuse a file's options without `--file`, or `check a.csv --column b` would score “a.csv”."""
    for name, value in vars(replace(options, encoding=None)).items():
        if value:
            raise InputError(f"{flag(name)} needs a file: add --file FILE.")


def _piped(encoding: str | None) -> str:
    with Source("Standard input", standard_input).open_text(encoding) as file:
        file.reconfigure(newline="")
        text, more = without_mark(file.read(2 * MAX_LENGTH)).rstrip("\r\n"), file.read(1)
    if more or len(text) > MAX_LENGTH:
        raise InputError(
            f"That is over {MAX_LENGTH:,} characters. For a message a line, use --file -."
        )
    return text


def _prompt_loop(prompt: str, answer: Callable[[str], object]) -> None:
    complain("Type a line and press Enter. To leave, type quit or press Ctrl-D.")
    while True:
        print(f"{prompt}> ", end="", file=sys.stderr, flush=True)
        try:
            line = input()
        except (EOFError, KeyboardInterrupt):
            complain("")
            return
        except UnicodeError:
            raise undecodable("Standard input", None) from None
        if line.strip().lower() in _QUIT:
            return
        try:
            if line.strip():
                answer(line)
        except InputError as error:
            complain(str(error))
