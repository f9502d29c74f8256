"""Keep every row and column of triage's input, so that its export can give them back."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from core.counting.labels import Label
from core.errors import InputError
from core.files.comments import Comment, require_few_enough
from core.files.header import FileTable, Header, folded
from core.files.source import Choice, Notes
from core.files.tables import as_label, as_text, as_written, converted
from core.reporting.export import AFTER_SAMPLE, SAMPLED, ExportRow, Kept, yes_or_no
from core.wording import counted, quoted


class _Column(NamedTuple):
    name: str
    turn: int = 1  # 2 for the second column of that name, and so on


_Cells = dict[_Column, str]
_LINK, _TIME, _TEXT, _LABEL = _FIRST = tuple(map(_Column, ExportRow._fields))


class Original:
    """The comments to label, with the rows that they came from.

    An export starts with link, time, text and label, and a file's own columns follow.
    """

    def __init__(self, choice: Choice, *, is_paste: bool = False) -> None:
        self.comments: list[Comment] = []
        self._choice = choice
        self._is_paste = is_paste
        self._labels = _LABEL if folded(choice.label) == "label" else _Column(choice.label)
        self._columns = dict.fromkeys(_FIRST)
        self._above: list[Sequence[str]] = []
        self._below: list[_Cells] = []
        self._rows: list[tuple[_Cells, int | None]] = []  # with the position of its comment

    def add_message(self, comment: Comment, row: ExportRow) -> None:
        self._rows.append(({_LINK: row.link, _TIME: row.time, _TEXT: row.text}, len(self.comments)))
        self.comments.append(comment)
        require_few_enough(len(self.comments), self._is_paste)

    def add_table(self, table: FileTable, notes: Notes) -> None:
        header, text_at = table.header, table.header.position(self._choice.text)
        rows, texts, total = [], [], len(self.comments)
        for row in table.rows:
            rows.append(row)
            texts.append(converted(as_text, row, text_at))
            require_few_enough(total := total + bool(texts[-1].strip()), self._is_paste)
        columns = _columns(header, max((len(row.cells) for row in rows), default=0))
        labels: list[Label | None] = [None] * len(rows)
        if header.positions(self._choice.label):
            label_at = header.position(self._choice.label)
            labels = self._take_up([row.at(label_at) for row in rows], columns, label_at, notes)
        if not self._rows:
            self._above = [row for row in header.above if not "".join(row).startswith("sep=")]
            self._below = [dict(zip(columns, row, strict=False)) for row in header.below]
        self._columns |= dict.fromkeys(columns)
        # In an earlier export, `label` only repeats the chosen column, and must keep up with it.
        is_an_echo = columns[:4] == list(_FIRST) and all(
            as_written(row.at(3)) == (label or "") for row, label in zip(rows, labels, strict=True)
        )
        for row, text, label in zip(rows, texts, labels, strict=True):
            cells = {_TEXT: text} | {
                column: as_written(cell)
                for column, cell in zip_longest(columns, row.cells)
                if (column in _FIRST or cell not in (None, ""))
                and not (is_an_echo and column == _LABEL and text.strip())
            }
            self._rows.append((cells, len(self.comments) if text.strip() else None))
            self.comments += [Comment(text, label=label)] if text.strip() else []

    def labelled(
        self,
        marks: Sequence[tuple[Label | None, bool]],
        *,
        is_a_sample: bool,
        newer: Collection[int] = (),
    ) -> Iterator[Sequence[str]]:
        """Yield every row of the export, starting with its header.

        `marks` has each comment's label, and whether it is in the sample. `newer` has the positions
        of the comments that were added since the sample was taken.
        """
        sampled = [_Column(SAMPLED)] if is_a_sample else []
        marks_newer = newer or (is_a_sample and _Column(AFTER_SAMPLE) in self._columns)
        after = [_Column(AFTER_SAMPLE)] if marks_newer else []
        columns = list(dict.fromkeys([*self._columns, self._labels, *sampled, *after]))
        newer = set(newer)
        yield from ([Kept(cell) for cell in row] for row in self._above)
        yield [Kept(column.name) for column in columns]
        for cells, at in [*((cells, None) for cells in self._below), *self._rows]:
            if at is not None:
                label, is_sampled = marks[at]
                cells = {_LABEL: label or ""} | cells | {self._labels: label or ""}
                cells |= dict.fromkeys(sampled, yes_or_no(is_sampled))
                cells |= dict.fromkeys(after, yes_or_no(at in newer))
            yield [(str if each == _TEXT else Kept)(cells.get(each, "")) for each in columns]

    def _take_up(
        self, cells: list[object], columns: list[_Column], at: int, notes: Notes
    ) -> list[Label | None]:
        """Read the labels in a column. If it holds anything else too, rename it to keep it."""
        labels: list[Label | None] = []
        others = []
        for cell in cells:
            try:
                labels.append(as_label(cell))
            except InputError:
                labels.append(None)
                others.append(as_written(cell))
        if others:
            name = f"{columns[at].name} (original)"
            columns[at] = _Column(name, 1 + sum(column.name == name for column in columns))
            notes.remarks.append(
                f"{quoted(self._choice.label)} has {counted(len(others), 'cell')} that I cannot "
                f"read as a label, such as {quoted(others[0])}. An export keeps the column as "
                f"{quoted(name)}."
            )
        else:
            columns[at] = self._labels = self._labels if self._rows else columns[at]
        return labels


def _columns(header: Header, width: int) -> list[_Column]:
    turns: Counter[str] = Counter()
    columns = []
    for name in header.names + [""] * (width - len(header.names)):
        # `Text` beside `text` would make the export ambiguous.
        name = folded(name) if folded(name) in (_TEXT.name, _LABEL.name, SAMPLED) else name
        turns[name] += 1
        columns.append(_Column(name, turns[name]))
    return columns
