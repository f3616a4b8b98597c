"""An .ods file, changed in its XML."""

import copy
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from lxml import etree
from openpyxl.utils import range_boundaries

from game_core.content.workbooks.calamine import ODS_PART
from game_core.content.writeback.editor import MARK, Area, Cell, Editor, Formula
from game_core.content.writeback.packages import Package

_OFFICE, _TABLE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text", "style")
)
_BACKGROUND = "{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}background-color"
_ROWS, _COLUMNS = f"{_TABLE}number-rows-repeated", f"{_TABLE}number-columns-repeated"
_DOWN, _ACROSS = f"{_TABLE}number-rows-spanned", f"{_TABLE}number-columns-spanned"
_CELL, _FORMULA, _LOOK = f"{_TABLE}table-cell", f"{_TABLE}formula", f"{_TABLE}style-name"
# As in [.A1], [.A1:.B2] or [$'My sheet'.A1].
_REFERENCE = re.compile(r"\[\$?('(?:[^']|'')*'|[^.'\]]*)\.([$\w]+)(?::[^.\]]*\.([$\w]+))?\]")
_FAR = 2**21


def _numbered(elements: list[Any], repeats: str) -> Iterator[tuple[int, int, Any]]:
    """Each with its first number, and how many it stands for."""
    first = 1
    for element in elements:
        yield first, (count := max(int(element.get(repeats, 1)), 1)), element
        first += count


def _single(parent: Any, elements: list[Any], number: int, repeats: str, tag: str) -> Any:
    """The row or cell of that number, split from any that were written with it."""
    if (missing := number - sum(count for _, count, _ in _numbered(elements, repeats))) > 0:
        more = parent.makeelement(tag, {repeats: str(missing)})
        elements[-1].addnext(more) if elements else parent.append(more)
        elements = [*elements, more]
    first, count, element = next(own for own in _numbered(elements, repeats) if number < own[0] + own[1])
    for others, insert in (
        (number - first, element.addprevious),
        (first + count - number - 1, element.addnext),
    ):
        if others:
            insert(twin := copy.deepcopy(element))
            twin.set(repeats, str(others))
    element.attrib.pop(repeats, None)
    return element


def _emptied(element: Any, *kept: str) -> None:
    """A comment or a picture on the cell stays."""
    element[:] = [part for part in element if part.tag != f"{_TEXT}p"]
    for key in set(element.attrib) - {_LOOK, _DOWN, _ACROSS, f"{_TABLE}content-validation-name", *kept}:
        del element.attrib[key]


class OdsEditor(Editor):
    def __init__(self, data: bytes) -> None:
        self._package = Package(data)
        self._root = self._package.part(ODS_PART)
        tables = self._root.iterfind(".//{*}spreadsheet/{*}table")
        self._sheets = {table.get(f"{_TABLE}name"): table for table in tables}

    def _rows(self, sheet: str) -> list[Any]:
        return list(self._sheets[sheet].iterfind(".//{*}table-row"))

    def _row(self, sheet: str, number: int) -> Any:
        return _single(self._sheets[sheet], self._rows(sheet), number, _ROWS, f"{_TABLE}table-row")

    def _element(self, cell: Cell) -> Any:
        row = self._row(cell.sheet, cell.row)
        return _single(row, list(row), cell.column, _COLUMNS, _CELL)

    def _written(self, sheet: str) -> Iterator[tuple[Cell, int, Any]]:
        for row, _, line in _numbered(self._rows(sheet), _ROWS):
            for column, count, element in _numbered(list(line), _COLUMNS):
                yield Cell(sheet, row, column), count, element

    def formulas(self) -> Mapping[Cell, Formula]:
        return {
            cell._replace(column=cell.column + step): Formula(
                text.partition(":")[2], list(_inputs(sheet, text))
            )
            for sheet in self._sheets
            for cell, count, element in self._written(sheet)
            if (text := element.get(_FORMULA))
            for step in range(count)
        }

    def put(self, cell: Cell, value: str | int, marked: bool = True) -> None:
        _emptied(element := self._element(cell))
        if isinstance(value, int):
            element.attrib.update({f"{_OFFICE}value-type": "float", f"{_OFFICE}value": str(value)})
        elif value:
            element.set(f"{_OFFICE}value-type", "string")
        for line in str(value).splitlines():
            etree.SubElement(element, f"{_TEXT}p").text = line
        if marked:
            element.set(_LOOK, self._marked(element.get(_LOOK) or self._column_style(cell)))

    def _column_style(self, cell: Cell) -> str:
        columns = _numbered(list(self._sheets[cell.sheet].iterfind(".//{*}table-column")), _COLUMNS)
        key = f"{_TABLE}default-cell-style-name"
        return str(
            next((own.get(key) for first, count, own in columns if cell.column < first + count), "")
            or "Default"
        )

    def _marked(self, name: str) -> str:
        """A style like this one, with the mark."""
        if (styles := self._root.find("{*}automatic-styles")) is None:
            self._root.find("{*}body").addprevious(
                styles := self._root.makeelement(f"{_OFFICE}automatic-styles")
            )
        known, marked = {style.get(f"{_STYLE}name"): style for style in styles}, f"{name}_changed"
        if marked not in known:
            plain = {f"{_STYLE}family": "table-cell", f"{_STYLE}parent-style-name": name}
            own = copy.deepcopy(known[name]) if name in known else styles.makeelement(f"{_STYLE}style", plain)
            own.set(f"{_STYLE}name", marked)
            if (look := own.find("{*}table-cell-properties")) is None:
                own.insert(0, look := own.makeelement(f"{_STYLE}table-cell-properties"))
            look.set(_BACKGROUND, f"#{MARK}")
            styles.append(own)
        return marked

    def add_row(self, sheet: str, row: int, like: int, copied: Collection[int]) -> None:
        for column in copied:
            self._element(Cell(sheet, like, column))
        old, new = self._row(sheet, row), copy.deepcopy(self._row(sheet, like))
        old.getparent().replace(old, new)
        for column, _, element in list(_numbered(list(new), _COLUMNS)):
            element.tag = _CELL
            for key in (_DOWN, _ACROSS):
                element.attrib.pop(key, None)
            if column not in copied or element.get(_FORMULA):
                _emptied(element, _COLUMNS)
                del element[:]

    def outdate(self, cell: Cell) -> None:
        _emptied(self._element(cell), _FORMULA)

    def unmerge(self, cell: Cell) -> Area | None:
        for (sheet, top, left), _, element in self._written(cell.sheet):
            down, across = (int(element.get(key, 1)) for key in (_DOWN, _ACROSS))
            if down * across > 1 and (area := Area(sheet, top, left, top + down - 1, left + across - 1)).has(
                cell
            ):
                for key in (_DOWN, _ACROSS):
                    element.attrib.pop(key, None)
                for own, _, covered in self._written(sheet):
                    covered.tag = _CELL if area.has(own) else covered.tag
                return area
        return None

    def data(self, notes: list[str]) -> bytes:
        return self._package.data()


def _inputs(sheet: str, formula: str) -> Iterator[Area]:
    for title, first, last in _REFERENCE.findall(formula):
        try:
            left, top, right, bottom = range_boundaries(f"{first}:{last or first}")
        except ValueError:
            continue
        yield Area(
            title.strip("'").replace("''", "'") or sheet, top or 1, left or 1, bottom or _FAR, right or _FAR
        )
