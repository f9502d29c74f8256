"""`tonecheck threads`: list the threads in a Slack export."""

from collections.abc import Sequence
from pathlib import Path

from bot.terminal.files import reading
from bot.terminal.options import FileOptions
from bot.terminal.output import complain, inert, show_json
from core.files.slack_posts import ThreadListing
from core.threads import time_of
from core.wording import counted


def list_threads(exports: Sequence[Path] | None, options: FileOptions, as_json: bool) -> None:
    listed = 0
    with reading(options, exports) as files:
        for thread in files.threads():
            listed += 1
            if as_json:
                show_json(thread._asdict() | {"date": _date(thread)})
            else:
                print(inert(_row(thread)))
    if not listed:
        complain("There are no threads: no message has a reply.")


def _date(thread: ThreadListing) -> str:
    return time_of(thread.ts).date().isoformat()


def _row(thread: ThreadListing) -> str:
    replies = counted(thread.replies, "reply  ", "replies")
    opening = (
        "(its first message is not in the export)" if thread.opening is None else thread.opening
    )
    return f"#{thread.channel:<15}  {thread.ts}  {_date(thread)}  {replies:>13}  {opening}"
