"""Find the channels and users in an export from Slack or slackdump."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from core.errors import InputError
from core.files.archive import open_member, open_zip, require_unpackable
from core.files.header import folded
from core.files.json_stream import Document
from core.files.source import Source
from core.wording import listed, quoted

MOST_BYTES = 50_000_000_000
TIMESTAMP = re.compile(r"\d{1,11}(?:\.\d{1,9})?", re.ASCII)

_DAY = re.compile(r"\d{4}-\d\d-\d\d(?: ?\(\d+\))?\.json", re.IGNORECASE)
_USER_LISTS = ("users.json", "org_users.json")
_CHANNEL_LISTS = ("channels.json", "groups.json", "mpims.json", "dms.json")
# What people uploaded, and what a Mac adds to a zip.
_NOT_THE_EXPORTS = re.compile(
    r"(?:^|/)(?:__MACOSX/|__uploads/|\.[^/]|F[A-Z0-9]{8,}-[^/]*$|attachments/(?!\d{4}-))"
)
_MOST_LISTED = 30

Opener = Callable[[Path], AbstractContextManager[IO[bytes]]]


@dataclass
class ExportedChannel:
    name: str
    id: str | None = None
    files: list[Source] = field(default_factory=list)


class SlackExport:
    """The channels of any number of zips, folders and files, in the order given."""

    def __init__(self, opener: Opener, encoding: str | None, stack: ExitStack) -> None:
        self.encoding = encoding
        self.people: set[str | None] = set()
        self.names: dict[str, str] = {}  # by user id
        self.lone_file: Source | None = None
        self._opener = opener
        self._stack = stack
        self._channels: dict[str, ExportedChannel] = {}
        self._channel_ids: dict[str, str] = {}  # by folded name
        self._lists_read: set[Path] = set()

    def add(self, path: Path, *, is_alone: bool) -> None:
        if path.is_dir():
            self._add_all(path, self._in_folder(path))
            if any(_DAY.fullmatch(file.name) for file in path.glob("*.json")):
                self._read_lists_in(path.resolve().parent)
        elif path.suffix.lower() == ".zip":
            self._add_all(path, self._in_zip(path))
        else:
            folder = path.parent.resolve()
            self.lone_file = self._source(path) if is_alone else None
            self._add_messages(folder, path.name, self._source(path))
            self._read_lists_in(folder.parent if _DAY.fullmatch(path.name) else folder)

    def channels(self, name_or_id: str | None = None) -> list[ExportedChannel]:
        every = list(self._channels.values())
        for channel in every:
            channel.id = channel.id or self._channel_ids.get(folded(channel.name))
        if name_or_id is None:
            return every
        wanted = folded(name_or_id).removeprefix("#")
        if chosen := [c for c in every if wanted in (folded(c.name), folded(c.id or c.name))]:
            return chosen
        names = [quoted(channel.name) for channel in every[:_MOST_LISTED]]
        more = ["more"] if len(every) > _MOST_LISTED else []
        raise InputError(
            f"The export has no channel {quoted(name_or_id)}. It has {listed(names + more)}."
        )

    def _source(self, path: Path) -> Source:
        return Source(str(path), partial(self._opener, path))

    def _in_folder(self, folder: Path) -> Iterator[tuple[str, Source]]:
        def refuse(error: OSError) -> None:
            raise InputError(f"{error.filename} cannot be read: {error.strerror}.")

        for parent, folders, names in os.walk(folder, onerror=refuse):
            folders.sort()
            for path in (Path(parent, name) for name in sorted(names)):
                if _is_wanted(inside := path.relative_to(folder).as_posix()) and path.is_file():
                    yield inside, self._source(path)

    def _in_zip(self, path: Path) -> Iterator[tuple[str, Source]]:
        with self._source(path).blamed():
            file = self._stack.enter_context(self._opener(path))
            archive = open_zip(file, "If it unpacks, give the folder instead.")
            named = ((each.filename.replace("\\", "/"), each) for each in archive.infolist())
            members = {name: member for name, member in named if _is_wanted(name)}
            require_unpackable(members.values(), MOST_BYTES)
        # A folder's own files come before its folders', as in `os.walk`.
        for name in sorted(members, key=lambda name: name.rpartition("/")):
            yield name, Source(f"{path}/{name}", partial(open_member, archive, members[name]))

    def _add_all(self, root: Path, members: Iterable[tuple[str, Source]]) -> None:
        place, found = root.resolve(), False
        for inside, source in members:
            folder, _, name = inside.rpartition("/")
            if name in _USER_LISTS + _CHANNEL_LISTS:
                self._read_list(name, source)
            elif holds_slack_messages(source, self.encoding):
                self._add_messages(place / folder.lstrip("/"), name, source)
                found = True
        if not found:
            raise InputError(
                f"{root} holds no Slack messages. An export has a folder for each channel, with "
                "a .json file for each day. To read a table inside it, give that file itself."
            )

    def _add_messages(self, folder: Path, name: str, source: Source) -> None:
        if _DAY.fullmatch(name):
            key, channel = str(folder), ExportedChannel(folder.name.removesuffix(".zip"))
        else:
            about = self._envelope(source)
            key = about.get("channel_id") or str(folder / name)
            channel = ExportedChannel(about.get("name") or Path(name).stem, about.get("channel_id"))
        self._channels.setdefault(key, channel).files.append(source)

    def _envelope(self, source: Source) -> dict[str, str]:
        with source.open_text(self.encoding) as file:
            document = Document(file)
            for _ in document:  # the keys that name the channel may follow its messages
                if document.is_bare or "name" in document.envelope:
                    break
            return document.envelope

    def _read_lists_in(self, folder: Path) -> None:
        """Read the lists of users and channels that lie beside one part of an unpacked export."""
        for path in {folder / name for name in _USER_LISTS + _CHANNEL_LISTS} - self._lists_read:
            self._lists_read.add(path)
            if path.is_file():
                self._read_list(path.name, self._source(path))

    def _read_list(self, kind: str, source: Source) -> None:
        with source.open_text(self.encoding) as file:
            for entry in Document(file):
                if not (identifier := _field(entry, "id")):
                    continue
                if kind in _CHANNEL_LISTS:
                    self._channel_ids[folded(_field(entry, "name") or identifier)] = identifier
                    continue
                name = _field(entry.get("profile"), "display_name") or _field(entry, "real_name")
                self.names[identifier] = name or _field(entry, "name") or identifier
                if not entry.get("is_bot"):
                    self.people.add(identifier)


def holds_slack_messages(source: Source, encoding: str | None) -> bool:
    """Whether a .json file is named for a day, or its first records have the marks of Slack's."""
    if _DAY.fullmatch(source.name.replace(os.sep, "/").rpartition("/")[2]):
        return True
    with source.open_text(encoding) as file:
        return any(
            TIMESTAMP.fullmatch(str(record.get("ts"))) or record.keys() & {"subtype", "bot_id"}
            for record in islice(Document(file), 100)
            if isinstance(record, dict)
        )


def _is_wanted(name: str) -> bool:
    return name.lower().endswith(".json") and not _NOT_THE_EXPORTS.search(name)


def _field(entry: Any, key: str) -> str:
    value = entry.get(key) if isinstance(entry, dict) else None
    return value if isinstance(value, str) else ""
