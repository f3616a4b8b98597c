"""A CSV file, of which every byte stays but those of the changed cells."""

import codecs
import re
from collections.abc import Collection

from game_core.content.originals import TableFile
from game_core.content.writeback.editor import Cell, Editor

# Python's own choice of byte order would not always be the file's. In these the mark is a character.
_BY_MARK = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class TextEditor(Editor):
    """New rows are inserted beneath the row `last`."""

    def __init__(self, file: TableFile, last: int) -> None:
        marked = (name for mark, name in _BY_MARK.items() if file.data.startswith(mark))
        self._encoding, self._separator, self._last = next(marked, file.encoding), file.separator, last
        whole = file.data.decode(self._encoding)
        text = whole.lstrip("\ufeff")
        self._head, text = whole[: len(whole) - len(text)], text.rstrip("\0\x1a")
        self._tail, mark = whole[len(self._head) + len(text) :], re.escape(file.separator)
        self._rows: dict[int, list[str]] = {1: []}
        self._ends: dict[int, str] = {}
        for found in re.finditer(rf'((?: *"(?:[^"]|"")*+")?[^{mark}\r\n]*)({mark}|\r\r?\n?|\n|\Z)', text):
            self._rows[number := len(self._rows)].append(found[1])
            if found[2] != file.separator:
                self._ends[number] = found[2]
                if not found[2]:
                    break
                self._rows[number + 1] = []
        self._added: dict[int, list[str]] = {}

    def add_row(self, sheet: str, row: int, like: int, copied: Collection[int]) -> None:
        self._added[row] = [cell if n in copied else "" for n, cell in enumerate(self._rows[like], 1)]

    def put(self, cell: Cell, value: str | int, marked: bool = True) -> None:
        line = self._added.get(cell.row) or self._rows[cell.row]
        line += [""] * (cell.column - len(line))
        old, text = line[cell.column - 1], str(value)
        bare = old.strip(" ")
        if bare.startswith('"') or re.search(rf'["\n{re.escape(self._separator)}]', text):
            text = '"' + text.replace('"', '""') + '"'
        line[cell.column - 1] = old.replace(bare, text, 1) if bare else old + text

    def data(self, notes: list[str]) -> bytes:
        usual, parts = self._ends[1] or "\n", []
        for number, line in self._rows.items():
            lines = [line, *(self._added.values() if number == self._last else ())]
            parts += [usual.join(map(self._separator.join, lines)), self._ends[number]]
        try:
            return "".join([self._head, *parts, self._tail]).encode(self._encoding)
        except UnicodeEncodeError:
            notes.append(f"The sheet is written in UTF-8, since {self._encoding} lacks some of its letters.")
            return "".join(parts).encode("utf-8-sig")
