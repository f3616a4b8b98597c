"""Tables of content as spreadsheets and people save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from game_core.errors import InputError, closest, quoted
from game_core.files import format_problem, read_text

FORMAT_COLUMN = "wildlab_format"
MAX_PROBLEMS = 200

_SEPARATORS = ",;\t|"
_FORMULA_STARTS = ("=", "+", "-", "@")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\xad\u200e\u200f"))


@dataclass
class Sheet:
    """The rows of a table by their numbers in the spreadsheet, and the faults found in them so far."""

    path: Path
    rows: dict[int, dict[str, str]] = field(default_factory=dict)
    problems: list[tuple[int, str]] = field(default_factory=list)

    def fault(self, row: int, column: str | None, message: str) -> None:
        place = f"row {row}" + (f", column {column}" if column else "")
        self.problems.append((row, f"{self.path}, {place}: {message}"))

    def whole_number(self, row: int, column: str, low: int, high: int) -> int:
        """A cell as a number. If it is not a fit one, the fault is noted and `low` stands in."""
        text = unicodedata.normalize("NFKC", self.rows[row][column]).replace("−", "-").lstrip("'")
        # "3.000" is left out: in much of the world it means three thousand.
        match = re.fullmatch(r"([+-]?[0-9]{1,12})(?:[.,](?:0{0,2}|0{4,}))?", text)
        if match and low <= int(match[1]) <= high:
            return int(match[1])
        if not text:
            cause = "the number is missing"
        elif match:
            cause = f"{match[1]} is {'negative' if int(match[1]) < 0 else 'out of range'}"
        else:
            cause = f"{quoted(text)} is not a plain whole number"
        self.fault(row, column, f"{cause}. Enter a whole number from {low} to {high}")
        return low

    def raise_problems(self) -> None:
        messages = [message for _, message in sorted(self.problems, key=lambda problem: problem[0])]
        if len(messages) > MAX_PROBLEMS:
            messages[MAX_PROBLEMS:] = [f"{self.path}: and {len(messages) - MAX_PROBLEMS} more faults"]
        if messages:
            raise InputError(*messages)


def read_sheet(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str],
    *,
    spellings: Mapping[str, str],
    version: int,
    notes: list[str],
) -> Sheet:
    """Find the header among any title rows, and read the known columns of the rows beneath it."""
    columns = {_key(name, spellings): name for name in (*required, *optional, FORMAT_COLUMN)}
    text = read_text(path, notes)
    separator = max(_SEPARATORS, key=lambda s: _header(_split(text, s, 50), columns, spellings)[0])
    try:
        lines = list(_reader(text, separator))
    except csv.Error as error:
        raise InputError(f"{path}: cannot be read as a table ({error}). Look for an unclosed quote") from None
    known, header_row = _header(lines, columns, spellings)
    if not known:
        raise InputError(
            f"{path}: no header row was found. One row must name the columns: {', '.join(required)}"
        )

    sheet = Sheet(path)
    header = [_clean(cell) for cell in lines[header_row - 1]]
    names = [columns.get(_key(cell, spellings)) for cell in header]
    _check_header(sheet, header_row, header, names, required, optional, notes)
    for number, line in enumerate(lines[header_row:], header_row + 1):
        cells = [_clean(cell) for cell in line]
        values = {name: cell for name, cell in zip(names, cells, strict=False) if name}
        found = values.pop(FORMAT_COLUMN, "")
        if not any(values.values()) or cells == header:
            continue
        if cells[0].startswith("#") and sum(map(bool, values.values())) == 1:
            continue
        if any(cell.count("\n") and cell.count(separator) >= len(required) for cell in line):
            sheet.fault(number, None, "a quotation mark opens here and swallows the rows below. Close it")
        elif any(cells[len(header) :]):
            cause = f"there are more cells than columns. Put text that contains {separator!r} in quotes"
            sheet.fault(number, None, cause)
        elif found and (problem := format_problem(re.sub(r"[.,]0*$", "", found), version)):
            sheet.fault(number, FORMAT_COLUMN, problem)
        sheet.rows[number] = dict.fromkeys((*required, *optional), "") | values
    return sheet


def _reader(text: str, separator: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _split(text: str, separator: str, rows: int) -> list[list[str]]:
    """The first rows that are not empty, each read alone so that a stray quote spoils only its own."""
    lines = [line[:10_000] for line in text.split("\n") if line.strip(_SEPARATORS + " ")][:rows]
    return [next(iter(_reader(line, separator))) for line in lines]


def _header(
    lines: list[list[str]], columns: Mapping[str, str], spellings: Mapping[str, str]
) -> tuple[int, int]:
    """How many known columns the likeliest header names, and its row."""
    best = (0, 0)
    filled = [(number, line) for number, line in enumerate(lines, 1) if any(line)][:50]
    for number, line in filled:
        known = len({_key(cell, spellings) for cell in line[:1000]} & columns.keys())
        if known > best[0]:
            best = (known, number)
    return best


def _check_header(
    sheet: Sheet,
    row: int,
    header: list[str],
    names: list[str | None],
    required: Sequence[str],
    optional: Sequence[str],
    notes: list[str],
) -> None:
    extra = [cell for cell, name in zip(header, names, strict=True) if cell and not name][:100]
    for name in (*required, *optional):
        if names.count(name) > 1:
            sheet.fault(row, name, "the column is there twice. Remove or rename one")
        elif name not in names:
            near = closest(name, extra)
            hint = f" Is {quoted(near)} meant to be it?" if near else ""
            if name in required:
                sheet.fault(row, name, f"the column is missing.{hint or ' Add it to the header'}")
            elif near:
                sheet.fault(row, name, f"the column is missing.{hint} If not, add an empty column {name}")
    sheet.raise_problems()
    if ignored := [cell for cell in extra if cell.casefold() != "source"]:
        notes.append(f"{sheet.path}: columns not read: {', '.join(map(quoted, ignored))}.")


def _key(heading: str, spellings: Mapping[str, str]) -> str:
    key = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading[:200]).casefold())
    for other, usual in spellings.items():
        key = key.replace(other, usual)
    return key


def _clean(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", cell.translate(_INVISIBLE)).split())
    return text[1:] if text.startswith("'") and text.lstrip("'").startswith(_FORMULA_STARTS) else text


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table whose text a spreadsheet will not take for formulas. `read_sheet` undoes the guard."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for line in (header, *rows):
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.lstrip("'").startswith(_FORMULA_STARTS) else cell
            for cell in line
        )
    return text.getvalue()
