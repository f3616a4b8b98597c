"""Frames as JSON, CSV and workbooks. Users' text stays text in each."""

import io
import zipfile
from collections.abc import Mapping
from datetime import datetime
from typing import Any

import pandas as pd

from game_core.content.tables import to_csv
from game_core.errors import printable

SUMMARY_FORMAT = 1
_NO_DATE = datetime(1980, 1, 1)  # So that equal frames give equal bytes.


def _plain(frame: pd.DataFrame) -> pd.DataFrame:
    """With Python's own numbers, and None for what is unknown."""
    return frame.astype(object).where(frame.notna(), None)


def frame_csv(frame: pd.DataFrame) -> str:
    return to_csv(list(frame.columns), _plain(frame).itertuples(index=False))


def records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    """A frame's rows for JSON, each interval as a pair."""
    rows = _plain(frame).to_dict("records")
    prefixes = [name.removesuffix("_low") for name in frame.columns if name.endswith("_low")]
    for record in rows:
        for prefix in prefixes:
            key = "ci95" if prefix == "ci" else f"{prefix}_ci95"
            record[key] = [record.pop(f"{prefix}_low"), record.pop(f"{prefix}_high")]
    return rows


def workbook(frames: Mapping[str, pd.DataFrame]) -> bytes:
    """A sheet for each frame."""
    from openpyxl import Workbook
    from openpyxl.writer.excel import ExcelWriter

    book = Workbook()
    book.remove(book.active)
    book.properties.created = book.properties.modified = _NO_DATE
    book.properties.creator = "Wildlab"
    for name, frame in frames.items():
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "A2"
        lines: list[Any] = [frame.columns, *_plain(frame).itertuples(index=False)]
        for row, values in enumerate(lines, 1):
            for column, value in enumerate(values, 1):
                cell = sheet.cell(row, column, printable(value) if isinstance(value, str) else value)
                if isinstance(value, str):
                    cell.data_type = "s"  # openpyxl takes text that starts with = for a formula.
    draft, final = io.BytesIO(), io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(draft, "w")).save()
    with zipfile.ZipFile(draft) as parts, zipfile.ZipFile(final, "w") as archive:
        for name in parts.namelist():
            archive.writestr(zipfile.ZipInfo(name), parts.read(name), zipfile.ZIP_DEFLATED)
    return final.getvalue()
