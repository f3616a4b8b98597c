"""OpenDocument's .ods and Excel's older .xls, through calamine."""

from __future__ import annotations

import functools
import zipfile
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, BinaryIO
from xml.etree.ElementTree import Element, fromstring

from game_core.content.workbooks.page import MAX_COLUMNS, Cells, Page
from game_core.errors import InputError, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

# calamine holds every cell from a sheet's first to its last, empty or not.
MAX_EXTENT = 2_000_000
ODS_PART = "content.xml"


def xls_pages(file: BinaryIO) -> list[Page]:
    caveat = (
        "in an .xls file, a formula that failed or was never calculated reads as an empty cell. "
        "If it has formulas, save it as .xlsx"
    )
    return _pages(file, lambda title: Cells(caveat=caveat))


def ods_pages(file: BinaryIO, archive: zipfile.ZipFile) -> list[Page]:
    """calamine tells nothing of an .ods file's merged cells and failed formulas, so its XML is asked."""
    tables = fromstring(archive.read(ODS_PART)).iterfind(".//{*}spreadsheet/{*}table")
    marks, room = {}, MAX_EXTENT
    for table in tables:  # calamine reads them all as it opens the file.
        title = _attributes(table)["name"]
        marks[title], extent = _ods_marks(title, table, room)
        room -= extent
    return _pages(file, marks.__getitem__)


def _pages(file: BinaryIO, marks: Callable[[str], Cells]) -> list[Page]:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    file.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(file)
    except PasswordError:
        raise InputError("the workbook has a password. Save it without one") from None
    return [
        Page(
            sheet.name,
            sheet.visible == SheetVisibleEnum.Visible,
            functools.partial(_cells, book, sheet.name, marks(sheet.name)),
        )
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    ]


def _cells(book: CalamineWorkbook, title: str, cells: Cells) -> Cells:
    sheet = book.get_sheet_by_name(title)
    last_row, last_column = sheet.end or (0, 0)
    _check_extent(title, (last_row + 1) * (last_column + 1), MAX_EXTENT)
    for row, values in enumerate(sheet.to_python(skip_empty_area=False), 1):
        for column, value in enumerate(values[:MAX_COLUMNS], 1):
            if value != "" and column not in cells.values.get(row, ()):
                cells.put(row, column, value)
        if cells.full:
            break
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        cells.merged.append(((top + 1, left + 1), (bottom + 1, right + 1)))
    return cells


def _check_extent(title: str, extent: int, room: int) -> None:
    if extent > room:
        raise InputError(
            f"with the sheet {quoted(title)}, it spans more than the limit of {MAX_EXTENT:,} cells. "
            "Delete any stray cell far from the table, or copy the table to a new file"
        )


def _attributes(element: Element) -> dict[str, str]:
    """Without their namespaces. A cell's type is given in two, and the one that says 'error' counts."""
    pairs = sorted(element.attrib.items(), key=lambda pair: pair[1] == "error")
    return {name.rpartition("}")[2]: value for name, value in pairs}


def _repeated(elements: list[Element], count: str) -> Iterator[tuple[range, Element, dict[str, str]]]:
    """Each row or cell with the numbers that it stands for."""
    first = 1
    for element in elements:
        about = _attributes(element)
        numbers = range(first, first + max(int(about.get(count, 1)), 1))
        yield numbers, element, about
        first = numbers.stop


def _ods_marks(title: str, table: Element, room: int) -> tuple[Cells, int]:
    """A sheet's merged cells and its failed and unsaved formulas, and how many cells it spans."""
    cells, height, width = Cells(), 0, 0
    for rows, line, _ in _repeated(table.findall(".//{*}table-row"), "number-rows-repeated"):
        for columns, cell, about in _repeated(list(line), "number-columns-repeated"):
            if not about.keys() & {"value-type", "formula"}:
                continue
            height, width = rows[-1], max(width, columns[-1])
            _check_extent(title, height * width, room)
            down, across = (int(about.get(f"number-{way}-spanned", 1)) - 1 for way in ("rows", "columns"))
            shown = "".join(text for part in cell.iterfind("{*}p") for text in part.itertext())
            unsaved = "formula" in about and not (about.keys() & {"value", "value-type"} or len(cell))
            failed = about.get("value-type") == "error" or ("formula" in about and shown[:1] == "#")
            marked = rows if down or across or unsaved or failed else ()
            for row, column in ((row, column) for row in marked for column in columns[:MAX_COLUMNS]):
                if down or across:
                    cells.merged.append(((row, column), (row + down, column + across)))
                if unsaved and column <= MAX_COLUMNS:
                    cells.uncomputed.add((row, column))
                if failed:
                    cells.put(row, column, shown or "#N/A")
    return cells, height * width
