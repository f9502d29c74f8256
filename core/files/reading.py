"""Read any number of files, of any kinds, as messages, labels, examples or threads."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import IO, NamedTuple

from core.counting.labels import Label
from core.errors import InputError
from core.files.archive import open_zip
from core.files.header import FileRow, FileTable, folded
from core.files.original import Original
from core.files.slack_comments import Linker, add_comments
from core.files.slack_export import Opener, SlackExport, holds_slack_messages
from core.files.slack_posts import WORDLESS, ThreadListing, chosen_posts, threads_of
from core.files.source import Choice, Notes, Source
from core.files.tables import (
    TABLES,
    as_flag,
    as_label,
    as_name,
    as_text,
    as_written,
    converted,
    open_table,
)
from core.reporting.export import AFTER_SAMPLE, SAMPLED, is_yes
from core.reporting.groups import refuse_people
from core.wording import quoted

STANDARD_INPUT = Path("-")


class LabelledRow(NamedTuple):
    """A row of a table, as `ratio` counts it. `group` and `reason` are empty where it has none."""

    group: str
    label: Label | None
    is_sampled: bool
    reason: str = ""
    is_newer: bool = False  # whether it was added after the sample was taken


class LabelledText(NamedTuple):
    text: str
    should_flag: bool
    extras: tuple[str, ...] = ()


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


class Files:
    """A command's input files. Each method streams them, and records in `notes` what it skipped."""

    def __init__(
        self, paths: Sequence[Path], choice: Choice | None = None, opener: Opener = _open
    ) -> None:
        self.paths = paths
        self.choice = choice or Choice()
        self.notes = Notes()
        self._opener = opener

    def __str__(self) -> str:
        return ", ".join(self._source(path).name for path in self.paths)

    def messages(self) -> Iterator[str]:
        """Yield each message's text, leaving out bots, notices and empty ones."""
        for part in self._parts():
            with part as opened:
                if isinstance(opened, SlackExport):
                    for _, post in chosen_posts(opened, self.choice, self.notes):
                        yield from self._if_written(post.message.text, WORDLESS)
                    continue
                at = opened.header.position(self.choice.text)
                for row in _filled(opened):
                    yield from self._if_written(converted(as_text, row, at))

    def labelled_rows(self, by: str | None = None) -> Iterator[LabelledRow]:
        """Yield each row's label and reason, with its cell in the column `by`."""
        wanted = [self.choice.label, *filter(None, [by, self.choice.reason_column])]
        for path in self.paths:
            with self._table(path, wanted) as table:
                yield from self._labels_in(table, by)

    def examples(self, *other_columns: str) -> Iterator[LabelledText]:
        """Yield each text that is labelled 1 or 0, with its cells in `other_columns`."""
        wanted = [self.choice.text, self.choice.label, *other_columns]
        for path in self.paths:
            with self._table(path, wanted) as table:
                text_at, label_at, *others = map(table.header.position, wanted)
                for row in _filled(table):
                    for text in self._if_written(converted(as_text, row, text_at)):
                        if (flag := converted(as_flag, row, label_at)) is None:
                            self.notes.left_out["unlabelled"] += 1
                            continue
                        yield LabelledText(
                            text, flag, tuple(as_written(row.at(at)) for at in others)
                        )

    def threads(self) -> Iterator[ThreadListing]:
        for path in self.paths:
            if path.exists() and not (_is_a_bundle(path) or path.suffix.lower() == ".json"):
                raise InputError(f"{path} is not a Slack export: give its zip, folder or .json.")
        with self._export(self.paths) as export:
            yield from threads_of(export, self.choice, self.notes)

    def whole(self, link: Linker | None = None) -> Original:
        """Load the comments to label, with everything that their export must give back."""
        original = Original(self.choice, is_paste=STANDARD_INPUT in self.paths)
        for part in self._parts():
            with part as opened:
                if isinstance(opened, SlackExport):
                    add_comments(original, opened, self.choice, self.notes, link)
                else:
                    original.add_table(opened, self.notes)
        return original

    def _labels_in(self, table: FileTable, by: str | None) -> Iterator[LabelledRow]:
        header, choice = table.header, self.choice
        label_at, group_at = header.position(choice.label), header.position(by) if by else None
        for name in filter(None, [by, choice.reason_column]):
            for heading in header.headings(header.position(name)):
                refuse_people(heading)
        width = None
        for row in _filled(table):
            if width != len(header.names):  # in JSON, a key may first appear on any row
                width = len(header.names)
                text_at, sampled_at, newer_at, reason_at = (
                    next(iter(header.positions(name)), None)
                    for name in (choice.text, SAMPLED, AFTER_SAMPLE, choice.reason)
                )
                if reason_at in (text_at, label_at) and not choice.reason_column:
                    reason_at = None
            label = converted(as_label, row, label_at)
            # A survey's unanswered question is nothing that could have been labelled.
            if label or text_at is None or as_written(row.at(text_at)).strip():
                is_sampled = is_yes(as_written(row.at(sampled_at)))
                is_newer = sampled_at is not None and is_yes(as_written(row.at(newer_at)))
                group, reason = as_name(row.at(group_at)), as_name(row.at(reason_at))
                yield LabelledRow(group, label, is_sampled, reason, is_newer)
            else:
                self.notes.left_out["empty"] += 1

    def _if_written(self, text: str, otherwise: str = "empty") -> Iterator[str]:
        if text.strip():
            yield text
        else:
            self.notes.left_out[otherwise] += 1

    def _parts(self) -> Iterator[AbstractContextManager[FileTable | SlackExport]]:
        """Yield each table or Slack export to open. Adjacent files of an export count as one."""
        kinds = {path: self._is_export(path) for path in self.paths}
        for is_export, paths in groupby(self.paths, kinds.get):
            if is_export:
                yield self._export(list(paths))
            else:
                yield from (self._table(path, [self.choice.text]) for path in paths)

    def _is_export(self, path: Path) -> bool:
        if path.suffix.lower() != ".json" or folded(self.choice.text) != "text":
            return _is_a_bundle(path)
        return holds_slack_messages(self._source(path), self.choice.encoding)

    def _table(self, path: Path, wanted: Sequence[str]) -> AbstractContextManager[FileTable]:
        source = self._source(path)
        if _is_a_bundle(path):
            self._refuse_zipped_table(path)
            raise InputError(
                f"{path} is not a table. For a Slack export, label it with `tonecheck triage`, "
                "export the labels, and give that CSV."
            )
        if path.exists() and (self.choice.channel or self.choice.thread):
            raise InputError(f"--channel and --thread choose in a Slack export: {path} is not one.")
        return open_table(source, wanted, self.choice, self.notes)

    @contextmanager
    def _export(self, paths: Sequence[Path]) -> Iterator[SlackExport]:
        for path in paths:
            self._refuse_zipped_table(path)
        if folded(self.choice.text) != "text" or self.choice.sheet:
            raise InputError("A Slack export has no columns or sheets: use --channel or --thread.")
        with ExitStack() as stack:
            export = SlackExport(self._opener, self.choice.encoding, stack)
            for path in paths:
                export.add(path, is_alone=len(self.paths) == 1)
            yield export

    def _refuse_zipped_table(self, path: Path) -> None:
        """Refuse a zip of tables, as survey tools make, before it is taken for a Slack export."""
        if path.suffix.lower() != ".zip":
            return
        with self._source(path).blamed(), self._opener(path) as file:
            names = open_zip(file, "If it unpacks, give the folder instead.").namelist()
        files = [each for each in map(Path, names) if not each.name.startswith(".")]
        tables = [each.name for each in files if each.suffix.lower() in TABLES]
        if tables and not any(each.suffix.lower() == ".json" for each in files):
            raise InputError(
                f"{path} holds {quoted(tables[0])}, and I read a zip only if it is a Slack "
                "export. Unpack it, and give that file."
            )

    def _source(self, path: Path) -> Source:
        name = "Standard input" if path == STANDARD_INPUT else str(path)
        return Source(name, partial(self._opener, path))


def _is_a_bundle(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def _filled(table: FileTable) -> Iterator[FileRow]:
    return (row for row in table.rows if any(as_written(c).strip() for c in row.cells if c != ""))
