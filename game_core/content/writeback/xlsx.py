"""An .xlsx file, changed in its XML. Saved by openpyxl, it would lose its shapes and its formulas' values."""

import copy
import posixpath
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

from lxml import etree
from openpyxl.formula import Tokenizer
from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.utils import coordinate_to_tuple, get_column_letter, range_boundaries

from game_core.content.workbooks.xlsx import WORKBOOK_PART
from game_core.content.writeback.editor import MARK, Area, Cell, Editor, Formula
from game_core.content.writeback.packages import Package

_RELATIONS, _TYPES = "xl/_rels/workbook.xml.rels", "[Content_Types].xml"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_FAR = 2**21  # Past any row or column.


def _child(parent: Any, name: str, index: int | None = None, **attributes: str) -> Any:
    element = parent.makeelement(etree.QName(etree.QName(parent).namespace, name).text, attributes)
    parent.insert(len(parent) if index is None else index, element)
    return element


def _name(cell: Cell) -> str:
    return f"{get_column_letter(cell.column)}{cell.row}"


def _area(sheet: str, reference: str) -> Area:
    left, top, right, bottom = range_boundaries(reference)
    return Area(sheet, top or 1, left or 1, bottom or _FAR, right or _FAR)


class XlsxEditor(Editor):
    def __init__(self, data: bytes) -> None:
        self._package = Package(data)
        book, links = self._package.part(WORKBOOK_PART), list(self._package.part(_RELATIONS))
        paths = {
            link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.get("Target")))[1:]
            for link in links
        }
        self._parts = {link.get("Type").rpartition("/")[2]: paths[link.get("Id")] for link in links}
        self._sheets = {
            sheet.get("name"): self._package.part(paths[value])
            for sheet in book.iterfind(".//{*}sheet")
            for key, value in sheet.attrib.items()
            if key.endswith("}id")
        }
        self._titles = {title.casefold(): title for title in self._sheets}
        self._defined = {n.get("name").casefold(): n.text or "" for n in book.iterfind(".//{*}definedName")}
        self._rows: dict[tuple[str, int], Any] = {}
        self._cells = {cell: element for title in self._sheets for cell, element in self._indexed(title)}
        self._marked: dict[tuple[str, bool], str] = {}
        self._texts = dict(self._formula_texts())

    def _indexed(self, title: str) -> Iterator[tuple[Cell, Any]]:
        """A row or a cell without an address follows the one before."""
        number = 0
        for row in self._sheets[title].iterfind("{*}sheetData/{*}row"):
            number, column = int(row.get("r", number + 1)), 0
            self._rows[title, number] = row
            row.set("r", str(number))
            for element in row.iterfind("{*}c"):
                column = coordinate_to_tuple(element.get("r"))[1] if element.get("r") else column + 1
                element.set("r", _name(cell := Cell(title, number, column)))
                yield cell, element

    def _formula_texts(self) -> Iterator[tuple[Cell, str]]:
        """Cells that share a formula have it written only in the first."""
        shared: dict[tuple[str, str], Any] = {}
        for cell, element in self._cells.items():
            if (formula := element.find("{*}f")) is not None:
                text, key = f"={formula.text or ''}", (cell.sheet, formula.get("si"))
                with suppress(TokenizerError, TranslatorError):
                    if formula.get("t") == "shared" and formula.text:
                        shared[key] = Translator(text, _name(cell))
                    elif key in shared:
                        text = shared[key].translate_formula(_name(cell))
                yield cell, text

    def formulas(self) -> Mapping[Cell, Formula]:
        return {cell: Formula(text, list(self._inputs(cell, text))) for cell, text in self._texts.items()}

    def _inputs(self, cell: Cell, text: str, named: bool = True) -> Iterator[Area]:
        with suppress(TokenizerError):
            for token in Tokenizer(text).items:
                sheet, _, reference = token.value.rpartition("!")
                title = self._titles.get(sheet.strip("'").replace("''", "'").casefold(), cell.sheet)
                if token.subtype != token.RANGE:
                    continue
                if reference.casefold() in self._defined and named:
                    yield from self._inputs(cell, f"={self._defined[reference.casefold()]}", False)
                elif "#this row" in reference.casefold():
                    yield Area(title, cell.row, 1, cell.row, _FAR)
                elif "[" in reference:  # A column of a table, which may be on any sheet.
                    yield from (Area(each, 1, 1, _FAR, _FAR) for each in self._sheets)
                else:
                    with suppress(ValueError):
                        yield _area(title, reference)

    def _element(self, cell: Cell) -> Any:
        if cell not in self._cells:
            sheet = self._sheets[cell.sheet]
            for extent in sheet.findall("{*}dimension"):  # It is optional, and may no longer be right.
                sheet.remove(extent)
            if cell[:2] not in self._rows:
                rows = sheet.find("{*}sheetData")
                above = sum(int(row.get("r")) < cell.row for row in rows)
                self._rows[cell[:2]] = _child(rows, "row", above, r=str(cell.row))
            (row := self._rows[cell[:2]]).attrib.pop("spans", None)
            before = sum(coordinate_to_tuple(own.get("r"))[1] < cell.column for own in row.iterfind("{*}c"))
            self._cells[cell] = _child(row, "c", before, r=_name(cell))
        return self._cells[cell]

    def put(self, cell: Cell, value: str | int, marked: bool = True) -> None:
        element = self._element(cell)
        runs, style = self._runs(element), element.get("s", "0")
        self._release(cell)
        element.clear()
        element.set("r", _name(cell))
        element.set("s", self._style(style, str(value).startswith(tuple("=+-@"))) if marked else style)
        if isinstance(value, int):
            _child(element, "v").text = str(value)
        elif value:
            element.set("t", "inlineStr")
            words = _child(element, "is")
            words.extend(runs)
            texts = [run.find("{*}t") for run in runs] or [_child(words, "t")]
            for text, part in zip(
                texts, _shared_out([text.text or "" for text in texts], value), strict=True
            ):
                text.text = part
                text.set(_SPACE, "preserve")

    def _runs(self, element: Any) -> list[Any]:
        """The parts of a text that is not all of one style."""
        words = element.find("{*}is")
        if element.get("t") == "s" and element.findtext("{*}v"):
            strings = self._package.part(self._parts["sharedStrings"]).findall("{*}si")
            words = strings[int(element.findtext("{*}v"))]
        return [] if words is None else [copy.deepcopy(run) for run in words.iterfind("{*}r")]

    def _release(self, cell: Cell) -> None:
        """Before a formula goes, those that share it get their own, and Excel's index of formulas goes."""
        if (formula := self._cells[cell].find("{*}f")) is None:
            return
        group = formula.get("si")
        for other, text in self._texts.items():
            own = self._cells[other].find("{*}f")
            if group and own is not None and other.sheet == cell.sheet and own.get("si") == group:
                own.attrib.clear()
                own.text = text[1:]
        if (chain := self._parts.pop("calcChain", None)) in self._package.names:
            self._package.names.remove(chain)
            for root in map(self._package.part, (_RELATIONS, _TYPES)):
                root[:] = [entry for entry in root if "calcChain" not in "".join(entry.attrib.values())]

    def _style(self, number: str, quoted: bool) -> str:
        """The same style with the mark. A quoted text stays one when it is edited."""
        if "styles" not in self._parts:
            return number
        styles = self._package.part(self._parts["styles"])
        fills, formats = styles.find("{*}fills"), styles.find("{*}cellXfs")
        if not self._marked:
            _child(
                _child(_child(fills, "fill"), "patternFill", patternType="solid"), "fgColor", rgb=f"FF{MARK}"
            )
            fills.set("count", str(len(fills)))
        if (number, quoted) not in self._marked:
            formats.append(own := copy.deepcopy(formats[int(number)]))
            own.attrib.update({"fillId": str(len(fills) - 1), "applyFill": "1"})
            own.attrib.update({"quotePrefix": "1"} if quoted else {})
            formats.set("count", str(len(formats)))
            self._marked[number, quoted] = str(len(formats) - 1)
        return self._marked[number, quoted]

    def add_row(self, sheet: str, row: int, like: int, copied: Collection[int]) -> None:
        for model in [cell for cell in self._cells if cell[:2] == (sheet, like)]:
            old, new = self._cells[model], self._element(cell := model._replace(row=row))
            new.set("s", old.get("s", "0"))
            if model in self._texts:
                with suppress(TokenizerError, TranslatorError):
                    moved = Translator(self._texts[model], _name(model)).translate_formula(_name(cell))
                    _child(new, "f", ca="1").text = moved[1:]
            elif cell.column in copied:
                new[:] = [copy.deepcopy(part) for part in old]
                new.set("t", old.get("t", "n"))
        heights = {
            key: value
            for key, value in self._rows[sheet, like].attrib.items()
            if key in ("ht", "customHeight")
        }
        self._rows[sheet, row].attrib.update(heights)

    def outdate(self, cell: Cell) -> None:
        element = self._cells[cell]
        element[:] = [element.find("{*}f")]
        element[0].set("ca", "1")
        element.attrib.pop("t", None)

    def unmerge(self, cell: Cell) -> Area | None:
        sheet = self._sheets[cell.sheet]
        for merged in sheet.iterfind("{*}mergeCells/{*}mergeCell"):
            if (area := _area(cell.sheet, merged.get("ref"))).has(cell):
                (every := merged.getparent()).remove(merged)
                every.set("count", str(len(every)))
                if not len(every):
                    sheet.remove(every)
                return area
        return None

    def data(self, notes: list[str]) -> bytes:
        return self._package.data()


def _shared_out(parts: list[str], text: str) -> list[str]:
    """The new text, cut where the old one changed its style."""
    owners = [number for number, part in enumerate(parts) for _ in part] or [0]
    shares = [""] * len(parts)
    for kind, first, _, start, end in SequenceMatcher(None, "".join(parts), text, False).get_opcodes():
        for offset, letter in enumerate(text[start:end]):
            place = first + offset if kind == "equal" else max(first - (kind == "insert"), 0)
            shares[owners[min(place, len(owners) - 1)]] += letter
    return shares
