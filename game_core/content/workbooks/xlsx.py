"""Excel's .xlsx, through openpyxl: calamine gives a failed or unsaved formula as an empty cell."""

import functools
import re
import zipfile
from typing import Any, BinaryIO
from xml.etree.ElementTree import iterparse

from game_core.content.workbooks.page import MAX_COLUMNS, Cells, Page
from game_core.errors import InputError

WORKBOOK_PART = "xl/workbook.xml"
MAX_SHEETS = 1000

_SHEET = re.compile(rb"<(?:\w+:)?sheet\s")
# A script that cannot calculate asks the spreadsheet to. openpyxl reports this flag even where it is absent.
_TO_CALCULATE = re.compile(rb"""fullCalcOnLoad\s*=\s*["'](1|true)""")


def xlsx_pages(file: BinaryIO, archive: zipfile.ZipFile) -> list[Page]:
    from openpyxl import load_workbook

    contents = archive.read(WORKBOOK_PART)
    if (sheets := len(_SHEET.findall(contents))) > MAX_SHEETS:
        raise InputError(f"it has {sheets:,} sheets, and the limit is {MAX_SHEETS:,}")
    book, scripted = load_workbook(file, read_only=True, data_only=True), bool(_TO_CALCULATE.search(contents))
    return [
        Page(sheet.title, sheet.sheet_state == "visible", functools.partial(_cells, book, sheet, scripted))
        for sheet in book.worksheets
    ]


def _cells(book: Any, sheet: Any, scripted: bool) -> Cells:
    """It visits only the cells that the file has. `iter_rows` makes up all those between, by the billion."""
    from openpyxl.utils import range_boundaries
    from openpyxl.worksheet._reader import FORMULA_TAG, ROW_TAG, WorkSheetParser

    cells = Cells()
    fonts = {n for n, font in enumerate(book._fonts) if font.strike}
    struck = {n for n, style in enumerate(book._cell_styles) if style.fontId in fonts}
    parser = WorkSheetParser(
        None, sheet._shared_strings, data_only=True, epoch=book.epoch, date_formats=book._date_formats
    )
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            if element.tag.endswith("}mergeCell"):
                left, top, right, bottom = (int(end or 0) for end in range_boundaries(element.get("ref")))
                cells.merged.append(((top, left), (bottom, right)))
            elif element.tag == ROW_TAG:
                row, parsed = parser.parse_row(element)
                for cell, typed in zip(parsed, element, strict=True):
                    _enter(cells, row, cell, typed.find(FORMULA_TAG) is not None, scripted)
                    if cell["style_id"] in struck and cell["value"] is not None:
                        cells.struck.add((row, cell["column"]))
                element.clear()
                if cells.full:
                    break
    return cells


def _enter(cells: Cells, row: int, cell: dict[str, Any], formula: bool, scripted: bool) -> None:
    column, value = cell["column"], cell["value"]
    # A formula that gives an empty text has been worked out, and has the type of a text.
    unsaved = (value is None and cell["data_type"] == "n") or (scripted and value in (0, "0"))
    if formula and unsaved and column <= MAX_COLUMNS:
        cells.uncomputed.add((row, column))
        return
    if formula and scripted:
        cells.caveat = (
            "a script stored the values of its formulas, and they may be out of date. "
            "To be sure, recalculate it in a spreadsheet program and save it"
        )
    cells.put(row, column, value.replace("_x000D_", "") if isinstance(value, str) else value)
