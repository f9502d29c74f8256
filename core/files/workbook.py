"""Find the table in an Excel workbook, and read it as a person sees it.

This streams a sheet. calamine is faster, but lays out every cell up to the farthest one, and ends
the process when a stray cell makes that too many.
"""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO
from zipfile import ZipFile

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import ARC_STYLE
from openpyxl.xml.functions import fromstring

from core.errors import InputError
from core.files.archive import open_zip, require_unpackable
from core.files.header import HEAD, FileRow, FileTable, Header, find_header, folded, no_such_column
from core.files.sheet import Sheet, SheetRow
from core.files.source import Choice, Notes
from core.wording import counted, listed, quoted

MOST_BYTES = 500_000_000

_SAVE_AGAIN = "Open it in a spreadsheet and save it as an Excel workbook, with no password."
_STRICT_NAMESPACE = b"http://purl.oclc.org/ooxml/spreadsheetml/main"
_EAST_ASIAN_DATES = dict.fromkeys([*range(27, 37), *range(50, 59)], "y")  # openpyxl lacks them
_TALLEST_HEADER = 3


def read_workbook(
    file: IO[bytes], name: str, wanted: Sequence[str], choice: Choice, notes: Notes
) -> FileTable:
    """Read the chosen sheet, or else the first that has the wanted columns."""
    sheets = _chosen(_sheets(file), choice.sheet)
    refusal = None
    for sheet in sheets:
        rows = _rows(sheet)
        top = list(islice(rows, HEAD))
        head = [row.cells for row in top]
        others = listed([quoted(each.title) for each in sheets if each is not sheet] or [""])
        hint = others and f" --sheet chooses another: {others}."
        merged_under = _rows_merged_under(top, sheet)
        if header := find_header(head, wanted, merged_under):
            if merged_under[first := len(header.above)]:
                span = f"rows {top[first].number} to {top[header.height - 1].number}"
                notes.remarks.append(f"Read {span} of {name} as its header, since they are merged.")
            notes.remarks += [f"Read the sheet {quoted(sheet.title)}.{hint}"] if hint else []
            body = _filled_down(chain(top[header.height :], rows), sheet, header, choice, notes)
            return FileTable(header, _with_remarks(body, sheet, name, notes))
        if any(head):
            problem = no_such_column(head, wanted, choice)
            refusal = refusal or InputError(f"sheet {quoted(sheet.title)}, {problem}{hint}")
    raise refusal or no_such_column([], wanted, choice)


def _sheets(file: IO[bytes]) -> list[Sheet]:
    members = open_zip(file, _SAVE_AGAIN).infolist()
    require_unpackable(members, MOST_BYTES)
    with _as_a_workbook():
        # Not `load_workbook`, which gives up over properties, names or styles that it dislikes.
        reader = ExcelReader(file, read_only=True, keep_links=False)
        _refuse_strict(reader.archive)
        reader.read_manifest()
        reader.read_strings()
        reader.read_workbook()
        formats = _number_formats(reader.archive)
        cell_parser = WorkSheetParser(
            file,  # unused: it is given one cell at a time
            reader.shared_strings,
            data_only=True,
            epoch=reader.wb.epoch,
            date_formats={at for at, code in enumerate(formats) if is_date_format(code)},
            timedelta_formats={at for at, code in enumerate(formats) if is_timedelta_format(code)},
        )
        # A program that cannot calculate saves 0 for each formula, and asks Excel to do it.
        zeros = b'fullCalcOnLoad="1"' in reader.archive.read(reader.parser.workbook_part_name)
        sheets = [
            Sheet(tab.name, tab.state == "visible", reader.archive, link.target, cell_parser, zeros)
            for tab, link in reader.parser.find_sheets()
            if "chartsheet" not in link.Type
        ]
    if not sheets:
        raise InputError(f"as a workbook: it has no sheets that I can read. {_SAVE_AGAIN}")
    return sheets


def _refuse_strict(archive: ZipFile) -> None:
    part = "xl/workbook.xml"
    if part in archive.namelist() and _STRICT_NAMESPACE in archive.read(part):
        raise InputError(
            "as a workbook: it was saved as Strict Open XML, which I cannot read. "
            "In Excel, choose Save As and then “Excel Workbook (.xlsx)”."
        )


def _number_formats(archive: ZipFile) -> list[str]:
    """List the number format of each cell style. Nothing else tells a date from a number."""
    if ARC_STYLE not in archive.namelist():
        return []
    styles = fromstring(archive.read(ARC_STYLE))
    codes = {str(key): code for key, code in {**_EAST_ASIAN_DATES, **BUILTIN_FORMATS}.items()}
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[custom.get("numFmtId", "")] = custom.get("formatCode", "")
    return [codes.get(xf.get("numFmtId", ""), "") for xf in styles.iterfind("{*}cellXfs/{*}xf")]


def _chosen(sheets: list[Sheet], name: str | None) -> list[Sheet]:
    if name is None:
        return [sheet for sheet in sheets if sheet.is_visible] or sheets
    if named := [sheet for sheet in sheets if folded(sheet.title) == folded(name)]:
        return named
    names = listed(quoted(sheet.title) for sheet in sheets)
    raise InputError(f"among its sheets: none is named {quoted(name)}. It has {names}.")


def _rows(sheet: Sheet) -> Iterator[SheetRow]:
    """Yield a sheet's rows. Near the top, blank ones are put back: they help to find the header."""
    rows, last = sheet.rows(), 0
    while True:
        with _as_a_workbook():  # around a batch, since warnings must not stay off across a yield
            batch = list(islice(rows, HEAD))
        if not batch:
            return
        for row in batch:
            yield from (SheetRow(n, []) for n in range(last + 1, min(row.number, HEAD + 1)))
            yield row
            last = row.number


def _rows_merged_under(top: Sequence[SheetRow], sheet: Sheet) -> list[int]:
    """For each row, count the rows that merged cells join to it, if they could be one header.

    A merged cell with nothing under it is a note beside the table, and names no column.
    """
    last_filled = {at: row.number for row in top for at, cell in enumerate(row.cells) if cell}
    counts = []
    for row in top:
        merges = sheet.merged_down.get(row.number, {}).items()
        under = [end - row.number for at, end in merges if last_filled.get(at, 0) > end]
        counts.append(max((n for n in under if n < _TALLEST_HEADER), default=0))
    return counts


def _filled_down(
    rows: Iterable[SheetRow], sheet: Sheet, header: Header, choice: Choice, notes: Notes
) -> Iterator[SheetRow]:
    """Give a merged cell's value to each row that it covers, and drop blank rows.

    A merged text is still one comment, so neither it nor its label is repeated.
    """
    texts, labels = (set(header.positions(name)) for name in (choice.text, choice.label))
    blank = 0  # rows under a merged label that hold nothing else
    covering: dict[int, tuple[int, str]] = {}  # by position: the last row, and the value
    for row in rows:
        if not (cells := row.cells):
            continue
        covering = {at: each for at, each in covering.items() if row.number <= each[0]}
        for at in covering.keys() - (texts | labels if texts & covering.keys() else ()):
            cells += [""] * (at + 1 - len(cells))
            cells[at] = covering[at][1]
            blank -= at in labels
        merges = sheet.merged_down.get(row.number, {})
        for at, last in merges.items():
            if at < len(cells):
                covering[at] = last, cells[at]
                blank += last - row.number if at in labels and not texts & merges.keys() else 0
        yield row
    if blank > 0:
        notes.remarks.append(
            f"Left out {counted(blank, 'row')} with nothing but a label that is merged from above."
        )


def _with_remarks(
    rows: Iterable[SheetRow], sheet: Sheet, name: str, notes: Notes
) -> Iterator[FileRow]:
    """Yield the rows, and then note where they differ from what a spreadsheet shows."""
    hidden = 0
    for row in rows:
        hidden += row.is_hidden
        yield FileRow(f"row {row.number}", row.cells)
    if hidden:
        notes.remarks.append(
            f"{name} has {counted(hidden, 'hidden row')}, which I read with the rest. To read "
            "only what a filter shows, copy the visible rows to a new sheet."
        )
    if unsaved := sheet.unsaved_formulas:
        notes.remarks.append(
            f"{name} has {counted(len(unsaved), 'formula')} with no saved value, starting at "
            f"{unsaved[0]}, which I read as empty. Open it in a spreadsheet, recalculate and save."
        )
    notes.remarks += [f"Left out the Total Row of {name}, row {n}." for n in sheet.total_rows]


@contextmanager
def _as_a_workbook() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of formatting that it would not save
            yield
    except (InputError, MemoryError):
        raise
    except Exception:  # on a damaged file, openpyxl raises whatever its parsing ran into
        raise InputError(f"as a workbook: it is damaged or misnamed. {_SAVE_AGAIN}") from None
