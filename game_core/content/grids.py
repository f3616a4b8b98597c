"""Tables that come already cut into cells: a workbook's sheets, and data frames."""

from __future__ import annotations

import os
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from game_core.errors import InputError, quoted, unknown

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 5000  # That are filled.
MAX_COLUMNS = 256
MAX_UNPACKED = 10_000_000  # Bytes of a workbook's cells and texts. Pictures do not count.
_SHEET_MARK = "#"
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')


class Grid(NamedTuple):
    place: str  # For messages.
    rows: dict[int, list[str]]  # The filled ones, by their numbers from 1.
    # Cells that a formula fills, but whose values were never worked out: row and column, from 1.
    uncomputed: tuple[tuple[int, int], ...] = ()


def cell_text(value: object) -> str:
    if isinstance(value, float) and abs(value) < 1e15 and abs(value - round(value)) < 1e-9:
        return str(round(value))
    return "" if value is None else str(value)


def frame_grid(frame: pd.DataFrame) -> Grid:
    """A named index counts as a column."""
    place = "the DataFrame (whose header is row 1)"
    if len(frame) > MAX_ROWS or frame.shape[1] > MAX_COLUMNS:
        raise InputError(f"{place}: the limit is {MAX_ROWS:,} rows and {MAX_COLUMNS} columns")
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(named)
    header = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    values = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    rows = enumerate([header, *([cell_text(value) for value in row] for row in values)], 1)
    return Grid(place, {number: row for number, row in rows if "".join(row).strip()})


def workbook_grids(path: Path) -> list[Grid] | None:
    """The visible sheets of an .xlsx file, or the one that `FILE#SHEET` names. None for any other file."""
    name = None
    if not os.path.exists(path) and (
        found := re.fullmatch(rf"(.+?\.xls[xm]){_SHEET_MARK}(.*)", str(path), re.I)
    ):
        path, name = Path(found[1]), found[2]
        if not os.path.exists(path):
            raise InputError(f"{path}: cannot be read: there is no such file")
    if not (os.path.isfile(path) and zipfile.is_zipfile(path)):
        return None
    try:
        with zipfile.ZipFile(path) as archive, warnings.catch_warnings(action="ignore"):
            if "xl/workbook.xml" not in archive.namelist():
                return None
            if (
                sum(part.file_size for part in archive.infolist() if "/media/" not in part.filename)
                > MAX_UNPACKED
            ):
                raise InputError(
                    f"{path}: unpacked, it is over the limit of 10 MB. Copy the table to a new file"
                )
            return list(_sheets(path, archive, name))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file.
        raise InputError(f"{path}: the workbook is damaged: {quoted(error)}. Save it again") from None


def _sheets(path: Path, archive: zipfile.ZipFile, name: str | None) -> Iterator[Grid]:
    from openpyxl import load_workbook

    with (
        path.open("rb") as file,  # Given a path, openpyxl would judge the file by its ending.
        closing(load_workbook(file, read_only=True, data_only=True)) as values,
        closing(load_workbook(file, read_only=True)) as formulas,
    ):
        chosen: list[Any] = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
        if name is not None:
            chosen = [sheet for sheet in values.worksheets if sheet.title.casefold() == name.casefold()]
            if not chosen:
                raise InputError(f"{path}: {unknown('sheet', name, values.sheetnames)}")
        for sheet in chosen:
            rows, uncomputed = _cells(sheet, formulas[sheet.title])
            for merged in _MERGED.findall(archive.read(sheet._worksheet_path)):
                _fill_down(rows, merged.decode())
            yield Grid(f"{path}{_SHEET_MARK}{sheet.title}", rows, uncomputed)


def _cells(values: Any, formulas: Any) -> tuple[dict[int, list[str]], tuple[tuple[int, int], ...]]:
    """It stops one row past the limit."""
    rows, uncomputed = {}, []
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # Some programs state a wrong size.
    for number, (shown, typed) in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1):
        texts = [cell_text(cell.value) for cell in shown[:MAX_COLUMNS]]
        for column, (cell, formula) in enumerate(zip(shown[:MAX_COLUMNS], typed, strict=False), 1):
            # A formula that gives an empty text has been worked out, and has the type of a text.
            if formula.data_type == "f" and cell.value is None and cell.data_type == "n":
                uncomputed.append((number, column))
        if "".join(texts).strip():
            rows[number] = texts
        if len(rows) > MAX_ROWS:
            break
    return rows, tuple(uncomputed)


def _fill_down(rows: dict[int, list[str]], merged: str) -> None:
    """A cell that is merged down a column holds for each of its rows, as a Domain beside its cards does."""
    from openpyxl.utils import range_boundaries

    column, top, _, bottom = (int(part or 0) for part in range_boundaries(merged))
    if column > len(rows.get(top, ())):
        return
    for number in range(top + 1, min(bottom, top + MAX_ROWS) + 1):
        if number in rows:
            rows[number] += [""] * (column - len(rows[number]))
            rows[number][column - 1] = rows[top][column - 1]
