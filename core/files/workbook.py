"""Excel workbooks, a row at a time.

openpyxl streams a sheet. calamine is faster, but lays out every cell up to the farthest one, and
ends the process when a stray cell makes that too many.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, time
from itertools import chain, islice
from typing import IO, Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.escape import unescape

from core.errors import InputError
from core.files.archive import open_zip, require_unpackable
from core.files.header import HEAD, FileRow, FileTable, find_header, folded, no_such_column
from core.files.source import Choice, Notes
from core.wording import listed, quoted

MOST_BYTES = 500_000_000

_MOST_ROWS = 1_048_576  # as in Excel
_SAVE_AGAIN = "Open it in a spreadsheet and save it as an Excel workbook, with no password."


def read_workbook(
    file: IO[bytes], wanted: Sequence[str], choice: Choice, notes: Notes
) -> FileTable:
    """The chosen sheet, or else the first that has the wanted columns."""
    sheets = _chosen(_sheets(file), choice.sheet)
    refusal = None
    for sheet in sheets:
        rows = _rows(sheet)
        top = list(islice(rows, HEAD))
        head = [row.cells for row in top]
        others = listed([quoted(each.title) for each in sheets if each is not sheet] or [""])
        hint = others and f" --sheet chooses another: {others}."
        if header := find_header(head, wanted):
            notes.remarks += [f"Read the sheet {quoted(sheet.title)}.{hint}"] if hint else []
            return FileTable(
                header, (row for row in chain(top[header.height :], rows) if row.cells)
            )
        if any(head):
            problem = no_such_column(head, wanted, choice)
            refusal = refusal or InputError(f"sheet {quoted(sheet.title)}, {problem}{hint}")
    raise refusal or no_such_column([], wanted, choice)


def _sheets(file: IO[bytes]) -> list[Any]:
    members = open_zip(file, _SAVE_AGAIN).infolist()
    require_unpackable(members, MOST_BYTES)
    with _as_a_workbook():
        # Not `load_workbook`, which gives up over properties, names or colours that it dislikes.
        reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
        reader.read_manifest()
        reader.read_strings()
        reader.read_workbook()
        with suppress(TypeError, ValueError, IndexError):
            apply_stylesheet(reader.archive, reader.wb)  # it tells dates from numbers
        reader.read_worksheets()
    if not reader.wb.worksheets:
        raise InputError(f"as a workbook: it has no sheets that I can read. {_SAVE_AGAIN}")
    return list(reader.wb.worksheets)


def _chosen(sheets: list[Any], name: str | None) -> list[Any]:
    if name is None:
        return [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    if named := [sheet for sheet in sheets if folded(sheet.title) == folded(name)]:
        return named
    names = listed(quoted(sheet.title) for sheet in sheets)
    raise InputError(f"among its sheets: none is named {quoted(name)}. It has {names}.")


def _rows(sheet: Any) -> Iterator[FileRow]:
    sheet.reset_dimensions()  # some programs state one cell, and some the whole grid
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    while True:
        with _as_a_workbook():
            batch = [(number, _cells(values)) for number, values in islice(rows, HEAD)]
        if not batch:
            return
        if batch[-1][0] > _MOST_ROWS:
            raise InputError(f"as a workbook: a sheet may have {_MOST_ROWS:,} rows at most.")
        yield from (FileRow(f"row {number}", cells) for number, cells in batch)


def _cells(values: Sequence[object]) -> list[str]:
    """Up to the last value: one formatted cell can stretch a row to thousands."""
    filled = {at: _as_shown(value) for at, value in enumerate(values) if value is not None}
    cells = [""] * (max(filled, default=-1) + 1)
    for at, text in filled.items():
        cells[at] = text
    return cells


def _as_shown(value: object) -> str:
    match value:
        case str():
            return unescape(value).replace("\r\n", "\n")  # Excel writes a return as `_x000D_`
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case datetime() if value.time() == time():
            return str(value.date())
        case _:
            return str(value)


@contextmanager
def _as_a_workbook() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of formatting that it would not save
            yield
    except MemoryError:
        raise
    except Exception:  # on a damaged file, openpyxl raises whatever its parsing ran into
        raise InputError(f"as a workbook: it is damaged or misnamed. {_SAVE_AGAIN}") from None
