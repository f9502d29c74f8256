"""Where a command's texts come from: its arguments, a file, a pipe or a prompt."""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from bot.terminal.files import NOT_UTF_8, STANDARD_INPUT, read_messages
from bot.terminal.output import complain
from core.errors import InputError
from core.text.markup import MAX_LENGTH

_MOST_BYTES = 4 * MAX_LENGTH + 8
_QUIT = ("quit", "exit")


def each_text(
    words: Sequence[str],
    prompt: str,
    answer: Callable[[str], object],
    *,
    may_be_empty: bool = False,
) -> None:
    """Answer the arguments as one text, or else all that is piped in, or else each line typed."""
    if not words and sys.stdin.isatty():
        _prompt_loop(prompt, answer)
        return
    text = " ".join(words) if words else _piped()
    if not (text.strip() or may_be_empty):
        raise InputError("There is nothing to read: give it as an argument, or pipe it in.")
    answer(text)


def file_messages(words: Sequence[str], file: Path | None) -> Iterator[str]:
    refuse_both(words, file)
    messages = read_messages(file or STANDARD_INPUT)
    if (first := next(messages, None)) is None:
        raise InputError(f"{file or 'Standard input'} holds no messages.")
    yield first
    yield from messages


def refuse_both(words: Sequence[str], file: Path | None) -> None:
    if words and file:
        raise InputError("Give either arguments or --file, not both.")


def _piped() -> str:
    data = sys.stdin.buffer.read(_MOST_BYTES)
    if len(data) == _MOST_BYTES:
        raise InputError(
            f"That is over {MAX_LENGTH:,} characters. For a message a line, use --file -."
        )
    try:
        return data.decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise InputError(f"Standard input {NOT_UTF_8}") from None


def _prompt_loop(prompt: str, answer: Callable[[str], object]) -> None:
    complain("Type a line and press Enter. To leave, type quit or press Ctrl-D.")
    while True:
        print(f"{prompt}> ", end="", file=sys.stderr, flush=True)
        try:
            line = input()
        except (EOFError, KeyboardInterrupt):
            complain("")
            return
        if line.strip().lower() in _QUIT:
            return
        try:
            if line.strip():
                answer(line)
        except InputError as error:
            complain(str(error))
