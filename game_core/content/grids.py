"""Tables that come already cut into cells: a workbook's sheets, and data frames."""

from __future__ import annotations

import datetime
import io
import os
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from game_core.content.originals import TableFile
from game_core.content.workbooks.calamine import ODS_PART, ods_pages, xls_pages
from game_core.content.workbooks.page import MAX_COLUMNS, MAX_ROWS, Cells, Page, Place
from game_core.content.workbooks.xlsx import WORKBOOK_PART, xlsx_pages
from game_core.errors import InputError, quoted, unknown

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["MAX_COLUMNS", "MAX_ROWS", "MAX_UNPACKED", "Grid", "cell_text", "frame_grid", "workbook_grids"]

MAX_UNPACKED = 10_000_000  # Bytes of a workbook's cells and texts. Pictures do not count.
MAX_KEPT = 100_000_000  # Bytes of a workbook that can be written back, pictures and all.
SHEET_MARK = "#"
EVERY_SHEET = "*"  # No spreadsheet allows it in a sheet's name.

XLS_START = b"\xd0\xcf\x11\xe0"
_ODS_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"


class Grid(NamedTuple):
    place: str  # For messages.
    rows: dict[int, list[str]]  # The filled ones, by their numbers from 1.
    # Cells that a formula fills, but whose values were never worked out: row and column, from 1.
    uncomputed: tuple[Place, ...] = ()
    dates: frozenset[Place] = frozenset()  # Cells that hold a date or a time, and not text.
    struck: frozenset[Place] = frozenset()  # Cells whose text is struck through.
    title: str = ""  # A sheet's name.
    caveat: str = ""  # What its file leaves in doubt.
    exact: bool = False  # Whether a program made the rows, so that none is commented out.
    file: TableFile | None = None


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
    values = list(frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None))
    rows = enumerate([header, *([cell_text(value) for value in row] for row in values)], 1)
    dates = _dates((number, enumerate(row, 1)) for number, row in enumerate(values, 2))
    return Grid(place, {number: row for number, row in rows if "".join(row).strip()}, dates=dates)


def _dates(rows: Iterable[tuple[int, Iterable[tuple[int, object]]]]) -> frozenset[Place]:
    kinds = (datetime.date, datetime.time, datetime.timedelta)
    return frozenset(
        (row, column) for row, cells in rows for column, value in cells if isinstance(value, kinds)
    )


def sheet_names(path: Path) -> tuple[Path, str | None]:
    """The two parts of `FILE#SHEETS`. A file whose own name has that form is just a file."""
    found = re.fullmatch(rf"(.+?\.(?:xls[xm]?|ods)){SHEET_MARK}(.*)", str(path), re.I)
    return (Path(found[1]), found[2]) if found and not os.path.exists(path) else (path, None)


def workbook_grids(path: Path) -> list[Grid] | None:
    """The visible sheets of a workbook, or those that `FILE#SHEET,SHEET` names. None for any other file."""
    path, names = sheet_names(path)
    if names is not None and not os.path.exists(path):
        raise InputError(f"{path}: cannot be read: there is no such file")
    if not os.path.isfile(path):
        return None
    try:
        with warnings.catch_warnings(action="ignore"), open(path, "rb") as file:
            if (pages := _pages(file)) is None:
                return None
            grids = [_grid(path, page.title, page.read()) for page in _chosen(pages, names)]
            file.seek(0)
            kept = TableFile(path.absolute(), file.read(MAX_KEPT + 1), sheets=names)
            return [grid._replace(file=kept) for grid in grids]
    except InputError as error:
        raise InputError(*(f"{path}: {problem}" for problem in error.problems)) from None
    except PermissionError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except (KeyboardInterrupt, SystemExit):
        raise
    except (
        BaseException
    ) as error:  # openpyxl has no error of its own, and calamine's panics are no Exception.
        raise InputError(f"{path}: the workbook is damaged: {quoted(error)}. Save it again") from None


def _pages(file: BinaryIO) -> list[Page] | None:
    """A workbook is known by its content, whatever the ending of its name."""
    if file.read(len(XLS_START)) == XLS_START:
        _check_size(os.fstat(file.fileno()).st_size)
        return xls_pages(file)
    if not zipfile.is_zipfile(file):
        return None
    archive = zipfile.ZipFile(file)
    parts = {part.filename: part.file_size for part in archive.infolist()}
    is_ods = {"mimetype", ODS_PART} <= parts.keys() and archive.open("mimetype").read(99).startswith(
        _ODS_TYPE
    )
    if not (is_ods or WORKBOOK_PART in parts):
        return None
    cells = [name for name in parts if not re.search("/media/|^Pictures/", name)]
    _check_size(sum(parts[name] for name in cells))
    if is_ods:
        return ods_pages(file, archive)
    # Without its pictures, so that nothing is read that was not counted.
    with zipfile.ZipFile(plain := io.BytesIO(), "w") as copy:
        for name, data in (dict.fromkeys(parts, b"") | {name: archive.read(name) for name in cells}).items():
            copy.writestr(name, data)
    return xlsx_pages(plain, archive)


def _check_size(size: int) -> None:
    if size > MAX_UNPACKED:
        raise InputError("unpacked, it is over the limit of 10 MB. Copy the table to a new file")


def _chosen(pages: Sequence[Page], names: str | None) -> list[Page]:
    """A sheet's own name may have the marks that part names, so the longest name that fits is taken."""
    if names in (None, EVERY_SHEET):
        return [page for page in pages if page.visible]
    titles = {page.title.strip().casefold(): page for page in pages}
    titles |= {page.title.casefold(): page for page in pages}
    pieces, chosen = re.split(f"([,+{SHEET_MARK}])", str(names)[:2000]), []
    while pieces:
        starts = ("".join(pieces[:end]).casefold() for end in range(1, len(pieces) + 1, 2))
        fitting = [
            (n, page) for n, name in enumerate(starts) if (page := titles.get(name, titles.get(name.strip())))
        ]
        if not fitting:
            raise InputError(unknown("sheet", pieces[0].strip(), [page.title for page in pages]))
        used, page = fitting[-1]
        if page in chosen:
            raise InputError(f"the sheet {quoted(page.title)} is named twice. Name it once")
        chosen.append(page)
        del pieces[: 2 * used + 2]
    return chosen


def _grid(path: Path, title: str, cells: Cells) -> Grid:
    _spread(cells)
    rows = {
        number: [cell_text(values.get(column)) for column in range(1, max(values) + 1)]
        for number, values in sorted(cells.values.items())
    }
    dates = _dates((number, values.items()) for number, values in cells.values.items())
    place, uncomputed = f"{path}{SHEET_MARK}{title}", tuple(sorted(cells.uncomputed))
    return Grid(place, rows, uncomputed, dates, frozenset(cells.struck), title, cells.caveat)


def _spread(cells: Cells) -> None:
    """A merged cell holds for each cell that it covers, in the rows and columns that have some of their own.

    One that is alone in its row is a title or a remark, and stays one cell.
    """
    values = cells.values
    rows, columns = sorted(values), sorted({column for line in values.values() for column in line})
    alone = {row for row, line in values.items() if len(line) == 1}
    room = MAX_ROWS * MAX_COLUMNS
    for (top, left), (bottom, right) in dict(cells.merged).items():
        if left not in values.get(top, ()):
            continue
        across = [left] if top in alone else _within(columns, left, right)
        down = _within(rows, top, bottom)
        if (room := room - len(across) * len(down)) < 0:
            raise ValueError("its merged cells overlap")
        for row in down:
            values[row].update(dict.fromkeys(across, values[top][left]))


def _within(numbers: Sequence[int], first: int, last: int) -> Sequence[int]:
    return numbers[bisect_left(numbers, first) : bisect_right(numbers, last)]
