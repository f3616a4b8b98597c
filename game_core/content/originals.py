"""A user's table as it was read, with the place of each cell; and the same table as it is being edited."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self


class TableFile(NamedTuple):
    """Its bytes are kept, since the file may change before the table is written back."""

    path: Path
    data: bytes
    encoding: str = ""  # Empty for a workbook.
    separator: str = ""
    sheets: str | None = None  # What followed the # in its name.

    def __repr__(self) -> str:
        return f"TableFile({self.path!r})"


class Block(NamedTuple):
    """The table on one sheet."""

    title: str
    header: int  # Its row.
    headings: tuple[str, ...]
    names: tuple[str | None, ...]  # What each column was read as.
    implied: Mapping[str, str]  # The cells that the sheet's name gives to each row.
    lines: Mapping[int, list[str]]  # All the filled rows.


class Row(NamedTuple):
    """An item's cells, by the names of the columns. The text is the user's own."""

    cells: Mapping[str, str]
    place: tuple[int, int] | None = None  # Its block and its row in the original, unless it is new.
    like: tuple[int, int] | None = None  # For a copy, the place of what it was copied from.


@dataclass(frozen=True)
class Draft:
    """A table with any edits. It never changes."""

    rows: tuple[Row, ...]
    original: tuple[Row, ...] = field(repr=False)
    blocks: tuple[Block, ...] = field(repr=False)
    file: TableFile | None = None  # None for a table that a program made.

    def with_rows(self, rows: list[Row] | tuple[Row, ...]) -> Self:
        return replace(self, rows=tuple(rows))

    def with_cells(self, index: int, cells: Mapping[str, str]) -> Self:
        row = self.rows[index]._replace(cells={**self.rows[index].cells, **cells})
        return self.with_rows((*self.rows[:index], row, *self.rows[index + 1 :]))

    def unread(self, row: Row) -> dict[str, str]:
        """A row's cells in the columns that are not for play, by their headings."""
        if (place := row.place or row.like) is None:
            return {}
        block, line = self.blocks[place[0]], self.blocks[place[0]].lines[place[1]]
        columns = self.unread_columns(place[0]) if row.place else self.shared_columns(place[0])
        return {block.headings[n]: line[n] if n < len(line) else "" for n in columns if block.headings[n]}

    def unread_columns(self, block: int) -> list[int]:
        return [column for column, name in enumerate(self.blocks[block].names) if not name]

    def shared_columns(self, block: int) -> list[int]:
        """The unread columns that sort items, such as a rarity. A copy takes those, and not an id."""
        lines = [self.blocks[block].lines[number] for number in self.numbers(block)]
        filled = {
            n: [line[n] for line in lines if line[n : n + 1] > [""]] for n in self.unread_columns(block)
        }
        return [column for column, cells in filled.items() if 2 * len(set(cells)) <= len(cells)]

    def numbers(self, block: int) -> list[int]:
        """The rows of a block's original items."""
        return [row.place[1] for row in self.original if row.place and row.place[0] == block]
