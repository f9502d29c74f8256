"""Read the rows of one worksheet.

openpyxl converts each cell. Its own row reader is not used, since it drops rows and cells that are
out of order, and tells nothing of hidden rows, merged cells or formulas with no value.
"""

from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from itertools import islice
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse
from xml.parsers import expat
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter, range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS

from core.errors import InputError
from core.files.source import MOST_COLUMNS, MOST_ROWS

_MOST_CELLS = 50_000_000  # counting the empty ones before a row's last value
_ROW, _CELL, _FORMULA, _VALUE, _INLINE_TEXT, _MERGE = (
    f"{SHEET_MAIN_NS}}}{name}" for name in ("row", "c", "f", "v", "is", "mergeCell")
)


class SheetRow(NamedTuple):
    number: int
    cells: list[str]  # up to the last value
    is_hidden: bool = False


@dataclass
class Sheet:
    """One worksheet. The fields from `merged_down` on are filled in as `rows` is read."""

    title: str
    is_visible: bool
    archive: ZipFile
    part: str  # its file in the archive
    cell_parser: Any  # openpyxl's
    has_dummy_zeros: bool  # whether a formula's saved 0 only stands in for its value
    # From a merged range's first row, to its first column's position, to its last row.
    merged_down: dict[int, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    total_rows: list[int] = field(default_factory=list)
    unsaved_formulas: list[str] = field(default_factory=list)  # their addresses

    def rows(self) -> Iterator[SheetRow]:
        """Yield the rows that the file holds, in the order of their numbers."""
        rows_in_use, is_in_order = self._scan()
        rows = islice(self._as_stored(), rows_in_use)
        yield from rows if is_in_order else sorted(rows, key=lambda row: row.number)

    def _scan(self) -> tuple[int, bool]:
        """Check the limits and find the merged cells, which are listed after the last row.

        Return how many rows there are up to the last value, and whether they are in order.
        Formatting a whole column can leave a million empty rows after that.
        """
        rows = rows_in_use = cells = number = merged = 0
        is_in_order = True

        def on_element(tag: str, attributes: dict[str, str]) -> None:
            nonlocal rows, rows_in_use, cells, number, merged, is_in_order
            if tag == _CELL:
                if (cells := cells + 1) > MOST_COLUMNS:
                    raise _too_large(f"a row may have {MOST_COLUMNS:,} cells")
            elif tag == _ROW:
                previous, number = number, _row_number(attributes, number)
                rows, cells, is_in_order = rows + 1, 0, is_in_order and previous <= number
                if max(rows, number) > MOST_ROWS:
                    raise _too_large(f"a sheet may have {MOST_ROWS:,} rows")
            elif tag in (_VALUE, _FORMULA, _INLINE_TEXT):
                rows_in_use = rows
            elif tag == _MERGE:
                left, top, _, bottom = range_boundaries(attributes["ref"])
                if left and top and bottom and bottom > top:
                    self.merged_down[top][left - 1] = bottom
                    _require_few_cells(merged := merged + left * min(bottom - top, rows))

        parser = expat.ParserCreate(namespace_separator="}")
        parser.StartElementHandler = on_element
        parser.EntityDeclHandler = _refuse_entity
        with self.archive.open(self.part) as xml:
            parser.ParseFile(xml)
        return rows_in_use, is_in_order

    def _as_stored(self) -> Iterator[SheetRow]:
        totals = self._total_cells()
        number = laid_out = 0
        with self.archive.open(self.part) as xml:
            for _, element in iterparse(xml):
                if element.tag[1:] != _ROW:
                    continue
                number = _row_number(element.attrib, number)
                values = dict(self._values(element, number, totals.get(number, ())))
                cells = [""] * (max(values, default=-1) + 1)
                for at, text in values.items():
                    cells[at] = text
                _require_few_cells(laid_out := laid_out + len(cells))
                self.total_rows += [number] if number in totals else []
                yield SheetRow(number, cells, element.get("hidden") in ("1", "true"))
                element.clear()

    def _values(
        self, row: Element, number: int, totals: Container[int]
    ) -> Iterator[tuple[int, str]]:
        """Yield the position and text of each cell that has a value and is not a total."""
        column = 0
        for cell in row:
            column = coordinate_to_tuple(address)[1] if (address := cell.get("r")) else column + 1
            if not len(cell) or column in totals:
                continue
            if self._is_unsaved_formula(cell):
                self.unsaved_formulas.append(f"{get_column_letter(column)}{number}")
            elif (value := self.cell_parser.parse_cell(cell)["value"]) is not None:
                yield column - 1, _as_shown(value)

    def _is_unsaved_formula(self, cell: Element) -> bool:
        if cell.find("{" + _FORMULA) is None or cell.get("t") == "inlineStr":
            return False
        saved = cell.findtext("{" + _VALUE)
        if cell.get("t") == "str":
            return saved is None  # empty text is a result too
        return not saved or (saved == "0" and self.has_dummy_zeros)

    def _total_cells(self) -> dict[int, set[int]]:
        """Find the Total Row of each table in the sheet: its number, and its columns."""
        totals: dict[int, set[int]] = defaultdict(set)
        parts = set(self.archive.namelist())
        folder, _, name = self.part.rpartition("/")
        if (links := f"{folder}/_rels/{name}.rels") not in parts:
            return totals
        for link in get_dependents(self.archive, links).find(f"{REL_NS}/table"):
            if link.target not in parts:
                continue
            table = fromstring(self.archive.read(link.target))
            if table.get("totalsRowCount", "0") != "0":
                left, _, right, bottom = range_boundaries(table.attrib["ref"])
                if left and right and bottom:
                    totals[bottom].update(range(left, right + 1))
        return totals


def _row_number(attributes: dict[str, str], previous: int) -> int:
    return int(float(attributes.get("r", previous + 1)))


def _refuse_entity(*_: object) -> None:
    raise ValueError("No spreadsheet declares XML entities, which can expand without limit.")


def _require_few_cells(cells: int) -> None:
    if cells > _MOST_CELLS:
        raise _too_large(f"a sheet may span {_MOST_CELLS:,} cells")


def _too_large(limit: str) -> InputError:
    return InputError(f"as a workbook: {limit} at most.")


def _as_shown(value: object) -> str:
    match value:
        case str():
            # Excel writes a return as `_x000D_`, and an emoji as two halves: `_xD83D__xDE44_`.
            halves = unescape(value).replace("\r\n", "\n")
            return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case datetime() if value.time() == time():
            return str(value.date())
        case timedelta():
            minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
            return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case _:
            return str(value)
