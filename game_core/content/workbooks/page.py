"""A workbook's sheet as its file has it, whatever the format."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

MAX_ROWS = 5000  # That are filled.
MAX_COLUMNS = 256

Place = tuple[int, int]  # Row and column, from 1.


@dataclass
class Cells:
    """A reader may stop one filled row past `MAX_ROWS`."""

    values: dict[int, dict[int, object]] = field(default_factory=dict)
    merged: list[tuple[Place, Place]] = field(default_factory=list)  # First and last cell of each range.
    uncomputed: set[Place] = field(default_factory=set)  # Formulas that were never worked out.
    struck: set[Place] = field(default_factory=set)  # Cells whose text is struck through.
    caveat: str = ""  # What the file leaves in doubt.

    def put(self, row: int, column: int, value: object) -> None:
        if column <= MAX_COLUMNS and value is not None and str(value).strip():
            self.values.setdefault(row, {})[column] = value

    @property
    def full(self) -> bool:
        return len(self.values) > MAX_ROWS


class Page(NamedTuple):
    title: str
    visible: bool
    read: Callable[[], Cells]
