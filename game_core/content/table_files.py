"""From a path to the grids that hold a table: a text file's rows, or the right sheets of a workbook."""

import csv
import io
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from game_core.content.files import decoded, is_stored, read_bytes
from game_core.content.grids import EVERY_SHEET, SHEET_MARK, Grid, sheet_names, workbook_grids
from game_core.content.headers import HEADER_ROWS, Layout, Schema
from game_core.content.originals import TableFile
from game_core.content.rows import SEPARATORS
from game_core.content.sheet import some
from game_core.errors import InputError


def table_grids(path: Path, schema: Schema, notes: list[str]) -> tuple[list[Grid], str]:
    """The grids, and the separator if they come from text."""
    if (grids := workbook_grids(path)) is not None:
        return _tables(path, grids, schema, notes), ""
    text, encoding = decoded(path, data := read_bytes(path), notes)
    separator = max(SEPARATORS, key=lambda separator: schema.header(_first_rows(text, separator)).known)
    try:
        lines = {n: line for n, line in enumerate(_reader(text, separator), 1) if "".join(line).strip()}
    except csv.Error as error:
        raise InputError(f"{path}: cannot be read as a table ({error}). Look for an unclosed quote") from None
    file = TableFile(path.absolute(), data, encoding, separator)
    return [Grid(str(path), lines, exact=is_stored(path), file=file)], separator


def _tables(path: Path, grids: list[Grid], schema: Schema, notes: list[str]) -> list[Grid]:
    """The sheets named, or else the one with the best header. A second one may be the one that was meant."""
    file, names = sheet_names(path)
    if names not in (None, EVERY_SHEET):
        return grids
    known = [schema.header(grid.rows).known for grid in grids]
    tables = [grid for grid, count in zip(grids, known, strict=True) if count >= len(schema.required) - 1]
    if names == EVERY_SHEET and tables:
        return _noting_the_rest(tables, [grid for grid in grids if grid.rows], notes)
    # Names with one more known column, such as a list of abilities, may have been meant as part of the table.
    related = [grid for grid, count in zip(grids, known, strict=True) if count > 1]
    strict = replace(schema, layout=Layout())  # The columns' own names outrank other spellings.
    exact = [grid for grid in tables if strict.header(grid.rows).known >= len(schema.required) - 1]
    if len(chosen := exact or tables) == 1:
        return _noting_the_rest(chosen, related, notes)
    if len(tables) > 1:
        several = f"{file}{SHEET_MARK}{tables[0].title},{tables[1].title}"
        raise InputError(
            f"{path}: {len(tables)} sheets have such a table. Name one: {some([g.place for g in tables])}. "
            f'To join several, write "{several}", or "{file}{SHEET_MARK}{EVERY_SHEET}" for all'
        )
    return [grids[known.index(max(known))] if grids else Grid(str(path), {})]


def _noting_the_rest(chosen: list[Grid], others: list[Grid], notes: list[str]) -> list[Grid]:
    if rest := [grid.place for grid in others if grid not in chosen]:
        notes.append(f"Sheets not read: {some(rest)}.")
    return chosen


def _reader(text: str, separator: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _first_rows(text: str, separator: str) -> dict[int, list[str]]:
    """The first filled rows. The text is cut short of the length at which csv refuses a cell."""
    filled = (line for line in _reader(text.lstrip(SEPARATORS + " \n")[:100_000], separator) if any(line))
    return dict(enumerate(islice(filled, HEADER_ROWS), 1))
