"""What is asked of a file that is being changed cell by cell, whatever its format."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

MARK = "FFF2A8"  # The background of a changed cell.


class Cell(NamedTuple):
    """Rows and columns count from 1."""

    sheet: str
    row: int
    column: int


class Area(NamedTuple):
    sheet: str
    top: int
    left: int
    bottom: int
    right: int

    def has(self, cell: Cell) -> bool:
        sheet, row, column = cell
        return self.top <= row <= self.bottom and self.left <= column <= self.right and sheet == self.sheet


class Formula(NamedTuple):
    text: str
    inputs: Sequence[Area]


class Editor(ABC):
    """No row or column of a workbook ever moves, so whatever refers to one stays right."""

    @abstractmethod
    def put(self, cell: Cell, value: str | int, marked: bool = True) -> None:
        """In place of any formula. In a workbook, a text is never taken for one."""

    @abstractmethod
    def add_row(self, sheet: str, row: int, like: int, copied: Collection[int]) -> None:
        """Give an empty row the look of another, and that one's cells in the columns `copied`."""

    @abstractmethod
    def data(self, notes: list[str]) -> bytes: ...

    def formulas(self) -> Mapping[Cell, Formula]:
        return {}

    def outdate(self, cell: Cell) -> None:  # noqa: B027
        """Drop a formula's stored value, so that a spreadsheet works it out again."""

    def unmerge(self, cell: Cell) -> Area | None:
        """Split the merged cell that covers this one, if there is any."""
        return None
