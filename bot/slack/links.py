"""Links to Slack messages: reading them, and making them."""

import re
from typing import NamedTuple

from core.errors import InputError
from core.threads import ThreadRef
from core.wording import quoted

_TS = r"\d{10}\.\d{6}"
_WRAPPED_OR_BARE = re.compile(r"<(https?://[^<>|\s]*)(?:\|[^<>]*)?>|([^\s,]+)")
_PERMALINK = re.compile(
    rf"""https?://[^/\s]+/archives/(?P<channel>[A-Z0-9]{{2,40}})
    /p(?P<seconds>\d{{10}})(?P<micros>\d{{6}})(?!\w)
    (?:\S*?[?&;]thread_ts=(?P<thread_ts>{_TS})(?!\d))?""",
    re.VERBOSE | re.ASCII,
)
_OPEN_THREAD = re.compile(
    rf"https?://\S+/thread/(?P<channel>[A-Z0-9]{{2,40}})-(?P<ts>{_TS})", re.ASCII
)
_ONLY_A_SLACK_LINK = re.compile(
    r"<?https?://(?:[\w.-]*slack[\w.-]*/\S*|[^/\s]+/archives/[CDG][A-Z0-9]+(?:/\S*)?)(?:\|[^<>]*>)?"
)


class Link(NamedTuple):
    channel: str
    ts: str
    thread_ts: str

    def thread(self, workspace: str) -> ThreadRef:
        return ThreadRef(workspace, self.channel, self.thread_ts)


def is_slack_link(text: str) -> bool:
    """Whether the text is a link into Slack and nothing else. The link may be broken."""
    return len(text) < 1_000 and bool(_ONLY_A_SLACK_LINK.fullmatch(text.strip()))


def has_link(text: str) -> bool:
    """Whether the text seems to hold a link, even a broken one."""
    return "://" in text or "/archives/" in text


def parse_links(text: str, expected: int | None, example: str) -> list[Link]:
    links = [_parse(wrapped or bare) for wrapped, bare in _WRAPPED_OR_BARE.findall(text)]
    if expected is not None and len(links) != expected:
        needs = "one message link" if expected == 1 else f"{expected} message links"
        raise InputError(f"That needs {needs}, as in: {example}")
    return links


def permalink(workspace_url: str, thread: ThreadRef, reply_ts: str | None = None) -> str:
    message = (reply_ts or thread.ts).replace(".", "")
    link = f"{workspace_url.rstrip('/')}/archives/{thread.channel}/p{message}"
    return f"{link}?thread_ts={thread.ts}&cid={thread.channel}" if reply_ts else link


def reply_link(thread_link: str, thread: ThreadRef, reply_ts: str) -> str:
    """Make a link to a reply from the `permalink` of its thread."""
    return permalink(thread_link.rpartition("/archives/")[0], thread, reply_ts)


def _parse(address: str) -> Link:
    if found := _PERMALINK.match(address):
        ts = f"{found['seconds']}.{found['micros']}"
        return Link(found["channel"], ts, found["thread_ts"] or ts)
    if found := _OPEN_THREAD.match(address):
        return Link(found["channel"], found["ts"], found["ts"])
    raise InputError(
        f"{quoted(address, 100)} is not a link to a Slack message. "
        "Open the message's ⋮ menu and choose Copy link."
    )
