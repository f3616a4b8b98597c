"""Tables of content as spreadsheets and people save them."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

from game_core.content import rows
from game_core.content.cells import clean, guarded, is_sheet_error
from game_core.content.files import format_problem
from game_core.content.grids import MAX_ROWS, Grid
from game_core.content.headers import (
    FORMAT_COLUMN,
    MAX_HEADINGS,
    UNCOMPUTED,
    UNREAD_COLUMN,
    Column,
    Layout,
    Schema,
)
from game_core.content.originals import Block
from game_core.content.sheet import MAX_PROBLEMS, Sheet, some
from game_core.content.table_files import table_grids
from game_core.errors import InputError, quoted

__all__ = ["FORMAT_COLUMN", "MAX_PROBLEMS", "Sheet", "is_sheet_error", "literal", "read_sheet", "to_csv"]

_SAMPLED_ROWS = 200  # The items whose cells show what a column holds.


def read_sheet(
    source: Path | Grid,
    required: Sequence[str],
    optional: Sequence[str],
    *,
    spellings: Mapping[str, str],
    version: int,
    notes: list[str],
    phrases: Mapping[str, Callable[[str], bool]] | None = None,
    headings: Iterable[str] = (),
    layout: Layout | None = None,
) -> Sheet:
    """Find the header among any title rows, and read the known columns of the rows beneath it.

    A path is that of a text file or a workbook. The sheets that it names are joined.
    `phrases` tells, for a column whose text may contain a separator, whether a text is fit for it.
    `headings` are words that, alone in a row, head a group of rows.
    `layout` knows the columns under other headings, and those that must not go unread.
    """
    schema = Schema(required, optional, spellings, layout or Layout())
    grids, separator = ([source], "") if isinstance(source, Grid) else table_grids(source, schema, notes)
    sheet, tables, offset = Sheet(grids[0].place, file=grids[0].file), [], 0
    for grid in grids:
        if offset:
            sheet.further[offset] = grid.place
        tables.append(_Table(grid, separator, schema, sheet, offset, notes))
        tables[-1].check_header()
        sheet.blocks.append(tables[-1].block())
        offset += max(tables[-1].lines) + 1
    sheet.raise_problems()
    groups = {heading.casefold() for heading in headings}
    for table in tables:
        table.read_rows(version, (separator and phrases) or {}, groups)
    if any(table.uncomputed for table in tables):
        sheet.raise_problems()
    return sheet


class _Table:
    """One grid, on its way into a `Sheet`."""

    def __init__(
        self, grid: Grid, separator: str, schema: Schema, sheet: Sheet, offset: int, notes: list[str]
    ) -> None:
        self.grid, self.separator, self.schema, self.layout = grid, separator, schema, schema.layout
        self.sheet, self.offset, self.notes = sheet, offset, notes
        self.uncomputed = False  # Whether an item has a formula without a value.
        self.lines = _with_formulas(grid)
        if len(self.lines) > MAX_ROWS:
            raise InputError(
                f"{grid.place}: {len(self.lines):,} rows are filled, and the limit is {MAX_ROWS:,}"
            )
        self.header = schema.header(self.lines)
        if not self.header.known:
            needed = ", ".join(schema.required)
            raise InputError(
                f"{grid.place}: no header row was found. One row must name the columns: {needed}"
            )
        self.body = {number: line for number, line in self.lines.items() if number > self.header.row}
        above = [line for number, line in self.lines.items() if number <= self.header.row]
        self._header_lines = [_trimmed(line) for line in above[-1 - self.header.stacked :]]

        # In a text file, cells beyond the header are a fault of their row.
        beyond = 0 if separator else max(map(len, self.lines.values())) - len(self.header.headings)
        self.columns = schema.columns([*self.header.headings, *[""] * beyond])
        self.layout.identify(provisional := schema.columns(self.header.headings[:MAX_HEADINGS]))
        self.names = [column.name for column in provisional]
        complete = [line for line in self.body.values() if self._is_complete(line)]
        # Where every item starts with the mark, the first column holds tags or codes.
        self._tagged = len(complete) > 1 and all(rows.is_tag(line[0]) for line in complete)
        items = [line for line in complete if not self._comment(line)][:_SAMPLED_ROWS]
        for place, column in enumerate(self.columns[:MAX_HEADINGS]):
            column.cells = [clean(line[place]) if place < len(line) else "" for line in items]
        self.layout.identify(self.columns[:MAX_HEADINGS])
        self.names = [column.name for column in self.columns]
        self.implied = {k: v for k, v in self.layout.implied(grid.title).items() if k not in self.names}

    def block(self) -> Block:
        headings = tuple(column.heading for column in self.columns)
        names = (UNREAD_COLUMN if heading == UNREAD_COLUMN else None for heading in headings)
        known = tuple(name or other for name, other in zip(self.names, names, strict=True))
        return Block(self.grid.title, self.header.row, headings, known, self.implied, self.grid.rows)

    def _fault(self, row: int, column: str | None, message: str) -> None:
        self.sheet.fault(self.offset + row, column, message)

    def _note(self, text: str) -> None:
        self.notes.append(f"{self.grid.place}: {text}.")

    def _values(self, cells: Sequence[str]) -> dict[str, str]:
        return {name: cell for name, cell in zip(self.names, cells, strict=False) if name}

    def _is_complete(self, line: Sequence[str]) -> bool:
        """Whether a row has most of what an item needs, and is neither the header again nor totals."""
        values, required = self._values(list(map(clean, line))), self.schema.required
        needed = [values.get(name, "") for name in required if name in self.names]
        enough = 2 * sum(map(bool, needed)) > len(needed) and _trimmed(line) not in self._header_lines
        return enough and any(map(str.isalpha, "".join(needed))) and not rows.aside(values, required, ())

    def _comment(self, line: Sequence[str]) -> str | None:
        """The cell that comments a row out: its first, or its name."""
        slashes = not self.grid.exact
        is_data = not self.names[0] and (self._tagged or rows.is_colour(line[0]))
        cells = ["" if is_data else line[0], self._values(line).get(self.layout.label or "", "")]
        return next((clean(cell) for cell in cells if rows.is_comment(cell, slashes=slashes)), None)

    def check_header(self) -> None:
        schema, row, faults = self.schema, self.header.row, len(self.sheet.problems)
        unread = {
            place: column
            for place, column in enumerate(self.columns[:MAX_HEADINGS], 1)
            if not column.name and column.heading.casefold() != UNREAD_COLUMN
        }
        extra = [column.heading for column in unread.values() if column.heading][:100]
        for name in (*schema.required, *schema.optional):
            if len(twins := [quoted(c.heading) for c in self.columns if c.name == name]) > 1:
                self._fault(row, name, f"the column is there twice, as {some(twins)}. Remove or rename one")
            elif not twins and name not in self.implied:
                near = self.layout.hint(name, extra)
                hint = f" Is {quoted(near)} meant to be it?" if near else ""
                if name in schema.required:
                    self._fault(row, name, f"the column is missing.{hint or ' Add it to the header'}")
                elif near:
                    self._fault(row, name, f"the column is missing.{hint} If not, add an empty column {name}")
        if len(self.sheet.problems) > faults:
            return  # Until those are mended, it is not known which columns are left over.
        for place, column in unread.items():
            if objection := self.layout.objection(column, self.columns):
                self._fault(
                    row, quoted(column.heading) if column.heading else f"{place} (no heading)", objection
                )
        if extra:
            self._note(f"columns not read: {', '.join(map(quoted, extra))}")
        if guessed := [
            f"{_title(place, c)} as {c.name}" for place, c in enumerate(self.columns, 1) if c.doubt
        ]:
            self._note(f"read {some(guessed)}. If that is wrong, change the headings")
        for name, value in self.implied.items():
            self._note(f"the column {name} is missing, so each row has {value}, as the sheet's name says")
        if self.grid.caveat:
            self._note(self.grid.caveat)

    def read_rows(self, version: int, phrases: Mapping[str, Callable[[str], bool]], groups: set[str]) -> None:
        skipped: list[str] = []
        commented: list[str] = []
        struck: list[str] = []
        unheaded: set[int] = set()
        width = len(self.columns)
        even = 2 * sum(len(line) == width for line in self.body.values()) > len(self.body)
        for number, line in self.body.items():
            cells = [
                clean(cell, lines=name in self.layout.multiline)
                for cell, name in zip_longest(line, self.names[: len(line)])
            ]
            values = self._values(cells)
            found = values.pop(FORMAT_COLUMN, "").rstrip(rows.SEPARATORS)
            filled = [cell for cell in values.values() if cell]
            unread = [cell for cell, name in zip(cells, self.names, strict=False) if not name]
            trouble: tuple[str | None, str] | None
            if self.separator and rows.swallows(line, self.separator):
                trouble = None, "a quotation mark opens here and swallows the rows below. Close it"
            elif _trimmed(line) in self._header_lines or not any(cell.strip("-=:_ ") for cell in filled):
                continue
            elif comment := self._comment(line):
                commented += [f"{number} ({quoted(comment)})"] * (len(filled) > 1)
                continue
            elif words := rows.aside(values, self.schema.required, groups, unread):
                skipped.append(f"{number} ({quoted(words)})")
                continue
            elif self.grid.uncomputed and UNCOMPUTED in filled:
                self._refuse_formulas(number, values)
                continue
            else:
                trouble = self._trouble(number, cells, filled, phrases)
            if trouble:
                self._fault(number, *trouble)
                self.sheet.unclear += 1
                continue
            if found and (problem := format_problem(found, version)):
                self._fault(number, FORMAT_COLUMN, problem)
            pairs = enumerate(zip(self.columns, cells, strict=False), 1)
            unheaded.update(place for place, (c, cell) in pairs if cell and not (c.heading or c.name))
            if any(name and (number, place) in self.grid.struck for place, name in enumerate(self.names, 1)):
                struck.append(str(number))
            if self.separator and even and len(cells) < width:
                self.sheet.short[self.offset + number] = (
                    f"{self.sheet.place(self.offset + number)}: the row has {len(cells)} cells and the "
                    f"header {width}, so its values are in the wrong columns. Put back the missing cell"
                )
            self._enter(number, values)
        if commented:
            advice = "If one is a name, put an apostrophe before it"
            self._note(f"rows commented out, and not read: {some(commented)}. {advice}")
        if struck:
            advice = "To leave a row out, start it with #"
            self._note(f"rows with cells struck through, and read all the same: {some(struck)}. {advice}")
        if skipped:
            self._note(f"rows taken for remarks or totals, and not read: {some(skipped)}")
        if unheaded:
            self._note(f"columns with no heading, not read: {some([str(i) for i in sorted(unheaded)])}")

    def _refuse_formulas(self, number: int, values: Mapping[str, str]) -> None:
        self.uncomputed = True
        cause = "the formula's value was not saved: the program that wrote the file never calculated it"
        for name in (name for name, cell in values.items() if cell == UNCOMPUTED):
            self._fault(
                number, name, f"{cause}. Open the file in a spreadsheet program, recalculate and save it"
            )

    def _trouble(
        self,
        number: int,
        cells: Sequence[str],
        filled: Sequence[str],
        phrases: Mapping[str, Callable[[str], bool]],
    ) -> tuple[str | None, str] | None:
        """The column and the cause, if a row is not split as the header is."""
        width = len(self.columns)
        if not (spill := rows.spill(cells, self.names, self.separator, phrases)):
            cause = rows.misshapen(filled, cells[width:], self.separator)
            return (None, cause) if cause else None
        column, after = spill
        rest = quoted(cells[after])
        if len(cells) > width or self.names[after] or self.columns[after].heading.casefold() == UNREAD_COLUMN:
            return column, f"the text runs on into the next cell, {rest}. Put it all in quotes"
        self.notes.append(
            f"{self.sheet.place(self.offset + number, column)}: {rest} is in the next column, "
            "and is not read. If it belongs here, put the whole text in quotes."
        )
        return None

    def _enter(self, number: int, values: dict[str, str]) -> None:
        if (label := self.layout.label) in values:
            if (number, self.names.index(label) + 1) in self.grid.dates:
                cause = f"the spreadsheet has made a date or a time of it, {quoted(values[label])}"
                self._fault(number, label, f"{cause}. Type it again, after an apostrophe")
            if not self.grid.exact and values[label].startswith(f"'{rows.SLASHES}"):
                values[label] = values[label][1:]
        blank = dict.fromkeys((*self.schema.required, *self.schema.optional), "")
        self.sheet.rows[self.offset + number] = blank | self.implied | values


def _title(place: int, column: Column) -> str:
    return f"column {place}" + (f" ({quoted(column.heading)})" if column.heading else "")


def _trimmed(line: Sequence[str]) -> list[str]:
    cells = [clean(cell) for cell in line]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _with_formulas(grid: Grid) -> dict[int, list[str]]:
    """The rows, with a mark in each cell whose formula has no value."""
    lines = {number: list(line) for number, line in grid.rows.items()}
    for number, place in grid.uncomputed:
        line = lines.setdefault(number, [])
        line += [""] * (place - len(line))
        line[place - 1] = UNCOMPUTED
    return dict(sorted(lines.items()))


def literal(grid: Grid) -> Grid:
    """For cells that no spreadsheet has had: `read_sheet` then takes each text just as it stands."""
    lines = {number: list(map(guarded, row)) for number, row in grid.rows.items()}
    return grid._replace(rows=lines, exact=True)


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table whose text a spreadsheet will not take for formulas. `read_sheet` undoes the guard."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for line in (header, *rows):
        writer.writerow(guarded(cell) if isinstance(cell, str) else cell for cell in line)
    return text.getvalue()
