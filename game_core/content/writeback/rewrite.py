"""Which cells of the user's file an edit changes, and what else must follow from that."""

import csv
import io
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, count, takewhile
from pathlib import Path
from typing import NamedTuple

from openpyxl import Workbook
from openpyxl.utils import get_column_letter

from game_core.content.cells import guarded, starts_with_hash
from game_core.content.grids import MAX_KEPT, XLS_START
from game_core.content.originals import Draft, Row, TableFile
from game_core.content.rows import SLASHES
from game_core.content.workbooks.calamine import ODS_PART, xls_pages
from game_core.content.writeback.editor import Cell, Editor
from game_core.content.writeback.ods import OdsEditor
from game_core.content.writeback.packages import Package
from game_core.content.writeback.text import TextEditor
from game_core.content.writeback.xlsx import XlsxEditor
from game_core.errors import InputError, printable, quoted


class Columns(NamedTuple):
    """What writing must know of a table's columns."""

    label: str  # The one that names an item.
    numbers: Collection[str]
    quantity: str = ""  # Where a 0 leaves a row out. An empty cell there is 1.


def file_of(draft: Draft, notes: list[str]) -> TableFile:
    """The file to change. One is made for a table that had none, or whose format cannot be written."""
    if draft.file is None:
        text, lines = io.StringIO(), draft.blocks[0].lines
        rows = (
            [f"'{c}" if c.startswith(SLASHES) else c for c in lines.get(n + 1, ())] for n in range(max(lines))
        )
        csv.writer(text, lineterminator="\n").writerows(rows)
        encoding = "utf-8" if text.getvalue().isascii() else "utf-8-sig"
        return TableFile(Path("deck.csv"), text.getvalue().encode(encoding), encoding, ",")
    if len(draft.file.data) > MAX_KEPT:
        raise InputError(f"{draft.file.path}: it is over the limit of 100 MB, and cannot be written back")
    if not draft.file.data.startswith(XLS_START):
        return draft.file
    notes.append(
        "An .xls file comes back as .xlsx, with its values alone. To keep the rest, save it as .xlsx first."
    )
    return draft.file._replace(path=draft.file.path.with_suffix(".xlsx"), data=_as_xlsx(draft.file.data))


def _as_xlsx(data: bytes) -> bytes:
    book, written = Workbook(), io.BytesIO()
    book.remove(book.active)
    for page in xls_pages(io.BytesIO(data)):
        sheet, cells = book.create_sheet(page.title), page.read()
        sheet.sheet_state = "visible" if page.visible else "hidden"
        for row, line in cells.values.items():
            for column, value in line.items():
                cell = sheet.cell(row, column, _writable(value) if isinstance(value, str) else value)
                cell.data_type = "s" if isinstance(value, str) else cell.data_type
        for (top, left), (bottom, right) in cells.merged:
            sheet.merge_cells(start_row=top, start_column=left, end_row=bottom, end_column=right)
    book.save(written)
    return written.getvalue()


def _writable(text: str) -> str:
    return "\n".join(map(printable, text.splitlines()))


def rewritten(draft: Draft, columns: Columns, notes: list[str]) -> TableFile:
    """The user's file with the draft's edits. `notes` tells of all else that had to change."""
    file = file_of(draft, notes)
    if draft.rows == draft.original:
        return file
    editor: Editor
    if file.encoding:
        editor = TextEditor(file, max(draft.numbers(0)))
    else:
        editor = (OdsEditor if ODS_PART in Package(file.data).names else XlsxEditor)(file.data)
    _Rewriting(draft, columns, editor, bool(file.encoding), notes).run()
    return file._replace(data=editor.data(notes))


class _Rewriting:
    def __init__(
        self, draft: Draft, columns: Columns, editor: Editor, inserts: bool, notes: list[str]
    ) -> None:
        self.draft, self.columns, self.editor, self.notes, self.inserts = (
            draft,
            columns,
            editor,
            notes,
            inserts,
        )
        self.names = [list(block.names) for block in draft.blocks]
        self.formulas, self.changed = dict(editor.formulas()), list[Cell]()
        self.free = [self._free_rows(number) for number in range(len(draft.blocks))]

    def run(self) -> None:
        before, kept = {row.place: row for row in self.draft.original}, {row.place for row in self.draft.rows}
        for row in self.draft.rows:
            if row.place:
                old = before[row.place].cells
                self._write(*row.place, {k: text for k, text in row.cells.items() if text != old.get(k, "")})
            else:
                self._add(row)
        for place, row in before.items():
            if place and place not in kept:
                self._cut(*place, row.cells[self.columns.label])
        self._follow_formulas()

    def _free_rows(self, number: int) -> Iterator[int]:
        """Any empty ones beneath the last item, and then those beneath all that is on the sheet."""
        block = self.draft.blocks[number]
        filled = {*block.lines, *(cell.row for cell in self.formulas if cell.sheet == block.title)}
        last, end = max(self.draft.numbers(number), default=block.header), max(filled)
        gap = takewhile(lambda row: row not in filled, range(last + 1, end))
        return chain(() if self.inserts else gap, count(end + 1))

    def _add(self, row: Row) -> None:
        blocks = self.draft.blocks
        fitting = [n for n, block in enumerate(blocks) if block.implied.items() <= row.cells.items()]
        number = row.like[0] if row.like else (fitting or [len(blocks) - 1])[-1]
        like = row.like[1] if row.like else max(self.draft.numbers(number), default=blocks[number].header)
        copied = [column + 1 for column in self.draft.shared_columns(number) if row.like]
        self.editor.add_row(blocks[number].title, place := next(self.free[number]), like, copied)
        usual = {**blocks[number].implied, self.columns.quantity: "1"}
        own = {k: v for k, v in row.cells.items() if k in self.names[number] or v not in ("", usual.get(k))}
        self._write(number, place, own)

    def _cut(self, number: int, row: int, name: str) -> None:
        """The row stays, with its other cells, and is no longer read."""
        if self.columns.quantity in self.names[number]:
            self._write(number, row, {self.columns.quantity: "0"})
            self.notes.append(f"{quoted(name)} is cut: its row stays, with a quantity of 0.")
        else:
            self._put(self._cell(number, row, self.columns.label), f"# {name}", as_it_is=True)
            self.notes.append(f"{quoted(name)} is cut: its row stays, with # before the name.")

    def _write(self, number: int, row: int, cells: Mapping[str, str]) -> None:
        for name, text in cells.items():
            self._put(self._cell(number, row, name), self._value(name, text))

    def _value(self, name: str | None, text: str) -> str | int:
        return int(text) if name in self.columns.numbers and text.isascii() and text.isdecimal() else text

    def _cell(self, number: int, row: int, name: str) -> Cell:
        """A column that the sheet lacks is added after the others."""
        block, names = self.draft.blocks[number], self.names[number]
        if name not in names:
            names += [None] * (max(map(len, block.lines.values())) - len(names)) + [name]
            self.notes.append(
                f"The column {name} is added" + f" to {quoted(block.title)}" * bool(block.title) + "."
            )
            self._put(Cell(block.title, block.header, len(names)), name)
            usual = block.implied.get(name, "1" * (name == self.columns.quantity))
            for other in self.draft.numbers(number):
                self.editor.put(Cell(block.title, other, len(names)), self._value(name, usual), False)
        return Cell(block.title, row, names.index(name) + 1)

    def _put(self, cell: Cell, value: str | int, as_it_is: bool = False) -> None:
        self._unmerge(cell)
        if formula := self.formulas.pop(cell, None):
            self.notes.append(
                f"{_named(cell)} had the formula {quoted(formula.text)}, and now has {quoted(value)}."
            )
        if isinstance(value, str) and not as_it_is:
            # An apostrophe keeps a text from being read as a comment. CSV needs one before a formula too.
            hidden = starts_with_hash(value) or value.startswith(SLASHES) or guarded(value)[:2] == "''"
            value = "'" * hidden + _writable(value)
            value = (
                value if hidden or not self.inserts or _signed(value, self._typed(cell)) else guarded(value)
            )
        self.editor.put(cell, value)
        self.changed.append(cell)

    def _typed(self, cell: Cell) -> str:
        line = next(block for block in self.draft.blocks if block.title == cell.sheet).lines.get(cell.row, [])
        return "".join(line[cell.column - 1 : cell.column])

    def _unmerge(self, cell: Cell) -> None:
        """The other cells that it covered keep its value."""
        if not (area := self.editor.unmerge(cell)):
            return
        self.notes.append(f"{_named(cell)} was part of a merged cell, which is now split.")
        block = next(block for block in self.draft.blocks if block.title == cell.sheet)
        for row, line in block.lines.items():
            for column, text in enumerate(line, 1):
                if area.has(own := Cell(cell.sheet, row, column)) and (row, column) != (area.top, area.left):
                    name = block.names[column - 1] if column <= len(block.names) else None
                    self.editor.put(own, self._value(name, _writable(text)), False)

    def _follow_formulas(self) -> None:
        """A formula that rests on a changed cell is worked out again, unless that would change an item."""
        played = {
            Cell(self.draft.blocks[row.place[0]].title, row.place[1], column): (name, row.cells[name])
            for row in self.draft.rows
            if row.place
            for column, name in enumerate(self.names[row.place[0]], 1)
            if name and name in row.cells
        }
        changed = self.changed
        while changed:
            sheets = {cell.sheet for cell in changed}
            reached = [
                cell
                for cell, formula in self.formulas.items()
                if any(any(map(area.has, changed)) for area in formula.inputs if area.sheet in sheets)
            ]
            for cell in reached:
                if cell in played:
                    self._put(cell, self._value(*played[cell]))
                    self.notes[-1] += " That is its old value, which an edited cell would have changed."
                else:
                    self.editor.outdate(cell)
                    del self.formulas[cell]
            changed = [cell for cell in reached if cell not in played]


def _signed(text: str, old: str) -> bool:
    """A user who writes +2 with no apostrophe before it gets +3 back the same way."""
    return text[:1] in ("+", "-") and old.strip()[:1] == text[0]


def _named(cell: Cell) -> str:
    return f"Cell {get_column_letter(cell.column)}{cell.row} of {quoted(cell.sheet)}"
