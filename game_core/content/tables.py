"""Tables of content as spreadsheets and people save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import zip_longest
from pathlib import Path

from game_core.content.files import format_problem, read_text
from game_core.content.grids import MAX_ROWS, Grid, workbook_grids
from game_core.errors import InputError, closest, quoted

FORMAT_COLUMN = "wildlab_format"
MAX_PROBLEMS = 200

_SEPARATORS = ",;\t|"
_UNREAD_COLUMN = "source"
_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
_SHEET_ERROR = re.compile(r"#[A-Z/0]+[?!]|#N/A|Err:\d+")
_REMARK = re.compile(r"[*†(]|//|```|(notes?|source|version|updated)\b|.*(: |[:.]$)|.{61}", re.IGNORECASE)
_SUMMARY = re.compile(
    r"((grand|sub)\W?)?(totals?|sum|averages?|avg|mean|median|min|max|count)\W*", re.IGNORECASE
)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\xad\u200e\u200f"))


@dataclass
class Sheet:
    """The rows of a table by their numbers in the spreadsheet, and the faults found in them so far."""

    path: str
    rows: dict[int, dict[str, str]] = field(default_factory=dict)
    problems: list[tuple[int, str]] = field(default_factory=list)
    # Rows that could not be split into their columns. Each has a fault, and is not in `rows`.
    unclear: int = 0

    def fault(self, row: int, column: str | None, message: str) -> None:
        place = f"row {row}" + (f", column {column}" if column else "")
        self.problems.append((row, f"{self.path}, {place}: {message}"))

    def whole_number(self, row: int, column: str, low: int, high: int) -> int:
        """A cell as a number. If it is not a fit one, the fault is noted and `low` stands in."""
        text = unicodedata.normalize("NFKC", self.rows[row][column]).replace("−", "-").lstrip("'")
        number = _integer(text)
        if number is not None and low <= number <= high:
            return number
        if not text:
            cause = "the number is missing"
        elif number is not None:
            cause = f"{number} is {'negative' if number < 0 else 'out of range'}"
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


def _integer(text: str) -> int | None:
    # "3.000" is left out: in much of the world it means three thousand.
    if match := re.fullmatch(r"([+-]?[0-9]{1,12})(?:[.,](?:0{0,2}|0{4,}))?", text):
        return int(match[1])
    if re.fullmatch(r"[+-]?[0-9](?:[.,][0-9]{1,15})?[Ee]\+?0?[0-9]", text):
        number = Decimal(text.replace(",", "."))
        # So is "1E+01", which may be 12 rounded.
        if int(number.as_tuple().exponent) <= 0 and number == int(number):
            return int(number)
    return None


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
) -> Sheet:
    """Find the header among any title rows, and read the known columns of the rows beneath it.

    A path is that of a text file or a workbook.
    `phrases` tells, for a column whose text may contain a separator, whether a text is fit for it.
    `headings` are words that, alone in a row, head a group of rows.
    """
    columns = {_key(name, spellings): name for name in (*required, *optional, FORMAT_COLUMN)}
    if isinstance(source, Path) and (grids := workbook_grids(source)) is not None:
        source = _only_table(source, grids, columns, spellings, len(required))
    if isinstance(source, Grid):
        (path, lines, uncomputed), separator, phrases = source, "", None
    else:
        path, uncomputed = str(source), ()
        lines, separator = _text_lines(source, columns, spellings, notes)
    if len(lines) > MAX_ROWS:
        raise InputError(f"{path}: {len(lines):,} rows are filled, and the limit is {MAX_ROWS:,}")
    known, header_row = _header(lines, columns, spellings)
    if not known:
        raise InputError(
            f"{path}: no header row was found. One row must name the columns: {', '.join(required)}"
        )

    sheet = Sheet(path)
    header = [_clean(cell) for cell in lines[header_row]]
    names = [columns.get(_key(cell, spellings)) for cell in header]
    _check_header(sheet, header_row, header, names, required, optional, notes)
    for number, place in uncomputed:
        if number > header_row and place <= len(names) and names[place - 1]:
            advice = "Open the file in a spreadsheet program and save it"
            sheet.fault(number, names[place - 1], f"the formula's value was not saved. {advice}")
    sheet.raise_problems()
    groups = {heading.casefold() for heading in headings}
    skipped: list[str] = []
    unheaded: set[int] = set()
    for number, line in lines.items():
        if number <= header_row:
            continue
        cells = [_clean(cell) for cell in line]
        values = {name: cell for name, cell in zip(names, cells, strict=False) if name}
        found = values.pop(FORMAT_COLUMN, "").rstrip(_SEPARATORS)
        filled = [cell for cell in values.values() if cell]
        trouble: tuple[str | None, str] | None
        if separator and _swallows(line, separator):
            trouble = None, "a quotation mark opens here and swallows the rows below. Close it"
        elif cells[: len(header)] == header or not any(cell.strip("-=:_ ") for cell in filled):
            continue
        elif _is_comment(line[0].strip()):
            skipped += [f"{number} ({quoted(cells[0])})"] * (len(filled) > 1)
            continue
        elif _is_aside(filled, [values.get(name, "") for name in required], groups):
            skipped.append(f"{number} ({quoted(filled[0])})")
            continue
        elif spill := _spill(cells, names, separator, phrases or {}):
            column, after = spill
            trouble = (
                column,
                f"the text runs on into the next cell, {quoted(cells[after])}. Put it all in quotes",
            )
            if len(cells) <= len(header) and _may_hold_anything(header[after], names[after]):
                notes.append(
                    f"{path}, row {number}, column {column}: {quoted(cells[after])} is in the next column, "
                    "and is not read. If it belongs here, put the whole text in quotes."
                )
                trouble = None
        else:
            trouble = _misshapen(filled, cells[len(header) :] if separator else (), separator)
        if trouble:
            sheet.fault(number, *trouble)
            sheet.unclear += 1
            continue
        if found and (problem := format_problem(found, version)):
            sheet.fault(number, FORMAT_COLUMN, problem)
        unheaded.update(
            i for i, (head, cell) in enumerate(zip_longest(header, cells), 1) if cell and not head
        )
        sheet.rows[number] = dict.fromkeys((*required, *optional), "") | values
    if skipped:
        notes.append(f"{path}: rows taken for remarks or totals, and not read: {_some(skipped)}.")
    if unheaded:
        notes.append(
            f"{path}: columns with no heading, not read: {_some([str(i) for i in sorted(unheaded)])}."
        )
    return sheet


def _text_lines(
    path: Path, columns: Mapping[str, str], spellings: Mapping[str, str], notes: list[str]
) -> tuple[dict[int, list[str]], str]:
    """The filled rows, and the separator under which the header makes the most sense."""
    text = read_text(path, notes)
    separator = max(_SEPARATORS, key=lambda s: _header(_split(text, s, 50), columns, spellings)[0])
    try:
        lines = {n: line for n, line in enumerate(_reader(text, separator), 1) if "".join(line).strip()}
    except csv.Error as error:
        raise InputError(f"{path}: cannot be read as a table ({error}). Look for an unclosed quote") from None
    return lines, separator


def _only_table(
    path: Path, grids: Sequence[Grid], columns: Mapping[str, str], spellings: Mapping[str, str], required: int
) -> Grid:
    """The sheet with the best header. A second one that nearly has it all may be the one that was meant."""
    known = [_header(grid.rows, columns, spellings)[0] for grid in grids]
    tables = [grid.place for grid, count in zip(grids, known, strict=True) if count >= required - 1]
    if len(tables) > 1:
        raise InputError(f"{path}: {len(tables)} sheets have such a table. Name one: {_some(tables)}")
    return grids[known.index(max(known))] if grids else Grid(str(path), {})


def _swallows(line: Sequence[str], separator: str) -> bool:
    return any(_holds_a_row(rest) and separator in rest for cell in line for rest in cell.split("\n")[1:])


def _some(texts: Sequence[str]) -> str:
    return ", ".join(texts[:20]) + (f" and {len(texts) - 20:,} more" if len(texts) > 20 else "")


def _is_comment(cell: str) -> bool:
    """'#1 Wolf' is a name, and '#REF!' a fault."""
    return cell.startswith("#") and not cell[1:2].isdecimal() and not is_sheet_error(cell)


def is_sheet_error(cell: str) -> bool:
    """Whether this is what a spreadsheet shows for a formula that failed."""
    return bool(_SHEET_ERROR.fullmatch(cell))


def _holds_a_row(text: str) -> bool:
    words = re.split(f"[{_SEPARATORS} ]", text)
    return sum(_integer(word) is not None for word in words) >= 5


def _is_aside(filled: Sequence[str], required: Sequence[str], groups: set[str]) -> bool:
    """Whether a row is a footnote, a heading or totals. A bare name is none: it may be an unfinished item."""
    if _SUMMARY.fullmatch(filled[0]):
        return len(filled) > 1 and not any(cell[0].isalpha() for cell in filled[1:])
    if any(_integer(cell) is not None for cell in filled) or _holds_a_row(" ".join(filled)) or all(required):
        return False
    return bool(_REMARK.match(filled[0])) or (len(filled) == 1 and filled[0].casefold() in groups)


def _spill(
    cells: Sequence[str],
    names: Sequence[str | None],
    separator: str,
    phrases: Mapping[str, Callable[[str], bool]],
) -> tuple[str, int] | None:
    """A column whose phrase an unquoted separator seems to have cut, and the place of the cell after it."""
    for after, (name, cell, rest) in enumerate(zip(names, cells, cells[1:], strict=False), 1):
        beside = names[after] if after < len(names) else None
        if name is None or name not in phrases or beside in phrases:
            continue
        if cell and rest.strip(_SEPARATORS + ".") and phrases[name](f"{cell}{separator} {rest}"):
            return name, after
    return None


def _may_hold_anything(heading: str, name: str | None) -> bool:
    return not name and heading.casefold() != _UNREAD_COLUMN


def _misshapen(filled: Sequence[str], surplus: Sequence[str], separator: str) -> tuple[None, str] | None:
    if any(surplus):
        return None, f"there are more cells than columns. Put text that contains {separator!r} in quotes"
    if any(map(_holds_a_row, filled)) and len(filled) < 4:
        advice = f"Put {separator!r} between the cells" if separator else "Give each value a cell of its own"
        return None, f"the row is not split into its columns. {advice}"
    if len(filled) == 1 or not any(map(str.isdecimal, "".join(filled))):
        advice = "Fill it in or, if it is a remark, start it with #"
        return None, f"the row has {quoted(filled[0])} and none of its numbers. {advice}"
    return None


def _reader(text: str, separator: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _split(text: str, separator: str, rows: int) -> dict[int, list[str]]:
    """The first rows that are not empty, each read alone so that a stray quote spoils only its own."""
    lines = [line[:10_000] for line in text.split("\n") if line.strip(_SEPARATORS + " ")][:rows]
    return {number: next(iter(_reader(line, separator))) for number, line in enumerate(lines, 1)}


def _header(
    lines: Mapping[int, list[str]], columns: Mapping[str, str], spellings: Mapping[str, str]
) -> tuple[int, int]:
    """How many known columns the likeliest header names, and its row."""
    best = (0, 0)
    for number, line in list(lines.items())[:50]:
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
    if ignored := [cell for cell in extra if cell.casefold() != _UNREAD_COLUMN]:
        notes.append(f"{sheet.path}: columns not read: {', '.join(map(quoted, ignored))}.")


def _key(heading: str, spellings: Mapping[str, str]) -> str:
    key = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading[:200]).casefold())
    for other, usual in spellings.items():
        key = key.replace(other, usual)
    return key


def _clean(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", cell.translate(_INVISIBLE)).split())
    return text[1:] if text.startswith("'") and _needs_guard(text) else text


def _needs_guard(text: str) -> bool:
    text = text.lstrip("'")
    return text.startswith(_FORMULA_STARTS) or _is_comment(text)


def literal(grid: Grid) -> Grid:
    """For cells that no spreadsheet has had: `read_sheet` then takes each text just as it stands."""
    return grid._replace(rows={number: list(map(_guarded, row)) for number, row in grid.rows.items()})


def _guarded(text: str) -> str:
    """A cell that is taken neither for a formula nor for a remark."""
    return f"'{text}" if _needs_guard(text) else text


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table whose text a spreadsheet will not take for formulas. `read_sheet` undoes the guard."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for line in (header, *rows):
        writer.writerow(_guarded(cell) if isinstance(cell, str) else cell for cell in line)
    return text.getvalue()
