"""Open a command's files with a progress bar, and save its results."""

import errno
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from rich.console import Console
from rich.progress import Progress

from bot.slack.links import parse_links, permalink
from bot.terminal.options import FileOptions, flag
from bot.terminal.output import complain
from core.errors import InputError
from core.files.reading import STANDARD_INPUT, Files
from core.files.saving import write_whole
from core.files.slack_comments import Linker
from core.files.source import Choice
from core.threads import ThreadRef

_BIG_ENOUGH_FOR_A_BAR = 200_000


@contextmanager
def reading(options: FileOptions, arguments: Sequence[Path] | None = None) -> Iterator[Files]:
    """Give the files that a command names, and afterwards print their notes to standard error."""
    if not (paths := [*(arguments or ()), *(options.file or ())]):
        raise InputError("Say which file to read.")
    files = Files(paths, _choice(options), _opened)
    yield files
    for note in files.notes:
        complain(note)


def nothing_in(files: Files, things: str) -> InputError:
    holds = "holds" if len(files.paths) == 1 else "hold"
    return InputError(" ".join([f"{files} {holds} no {things}.", *files.notes]))


def linker(options: FileOptions) -> Linker | None:
    """Return a maker of links to replies, if `--thread` is a link: exports lack the address."""
    if not (found := re.search(r"(https?://[^/\s]+)/archives/(\w+)/", options.thread or "")):
        return None
    address, channel = found.groups()
    return lambda thread, reply: permalink(address, ThreadRef("", channel, thread), reply)


def save(content: bytes, path: Path, sources: Sequence[Path]) -> None:
    """Write a file atomically, unless it is one of the inputs."""
    try:
        if path.exists() and any(os.path.samestat(path.stat(), each) for each in _stats(sources)):
            raise InputError(f"{path} is what I am reading. Write to another file.")
        write_whole(path, content)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def standard_input() -> IO[bytes]:
    """Open a duplicate of standard input. Closing it leaves triage its keyboard."""
    if sys.stdin is None:
        raise OSError(errno.EBADF, "it is closed")
    return os.fdopen(os.dup(sys.stdin.fileno()), "rb")


def _stats(sources: Sequence[Path]) -> Iterator[os.stat_result]:
    for source in sources:
        for path in source.rglob("*.json") if source.is_dir() else [source]:
            with suppress(OSError):
                yield os.fstat(sys.stdin.fileno()) if path == STANDARD_INPUT else path.stat()


def _choice(options: FileOptions) -> Choice:
    for name, value in vars(options).items():
        if isinstance(value, str) and not value.strip():  # as an unset shell variable leaves it
            raise InputError(f"{flag(name)} is empty.")
    thread, linked_channel = options.thread and options.thread.strip(), None
    if thread and "/" in thread:
        [link] = parse_links(thread, 1, "--thread https://acme.slack.com/archives/C123/p456")
        thread, linked_channel = link.thread_ts, link.channel
    elif digits := re.fullmatch(r"p?(\d{10})(\d{6})", thread or ""):  # the end of a link
        thread = ".".join(digits.groups())
    return Choice(
        column=options.column,
        label_column=options.label_column,
        reason_column=options.reason_column,
        sheet=options.sheet,
        channel=options.channel,
        thread=thread,
        linked_channel=linked_channel,
        encoding=options.encoding,
    )


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        file = stack.enter_context(standard_input() if path == STANDARD_INPUT else path.open("rb"))
        size = os.fstat(file.fileno()).st_size
        if size > _BIG_ENOUGH_FOR_A_BAR and sys.stderr.isatty():
            # On a terminal, results are printed above the bar. Piped, they stay in their pipe.
            bar = Progress(
                console=Console(stderr=True, soft_wrap=True),
                transient=True,
                redirect_stdout=sys.stdout.isatty(),
            )
            file = stack.enter_context(bar).wrap_file(file, size, description="Reading")  # type: ignore[arg-type]
        yield file
