"""Telling a table's items from its comments, totals and footnotes, and from rows that are badly split."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

from game_core.content.cells import integer, plain, starts_with_hash
from game_core.errors import quoted
from game_core.sources import Source

SEPARATORS = ",;\t|"
SLASHES = "//"

_ROW_NUMBERS = 5  # A text with as many is taken for a whole row.
_COLOUR = re.compile(r"#(?:[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)
_REMARK = re.compile(r"[*†(]|//|```|(notes?|source|version|updated)\b|.*(: |[:.]$)|.{61}", re.IGNORECASE)
_SUMMARY = re.compile(
    r"((grand|sub)\W?)?(totals?|sum|averages?|avg|mean|median|min|max|count)( (cards|copies))?\W*",
    re.IGNORECASE,
)


def is_comment(cell: str, *, slashes: bool) -> bool:
    cell = cell.strip()
    return starts_with_hash(cell) or (slashes and cell.startswith(SLASHES))


def is_tag(cell: str) -> bool:
    return bool(re.match(r"\s*#\w", cell))


def is_colour(cell: str) -> bool:
    return bool(_COLOUR.fullmatch(cell.strip()))


def swallows(line: Sequence[str], separator: str) -> bool:
    """Whether an unclosed quote has taken other rows into a cell."""
    later = (rest.split(separator) for cell in line for rest in cell.split("\n")[1:])
    return any(sum(integer(part.strip()) is not None for part in parts) >= _ROW_NUMBERS for parts in later)


def _holds_a_row(text: str) -> bool:
    words = re.split(f"[{SEPARATORS} ]", text)
    return sum(integer(word) is not None for word in words) >= _ROW_NUMBERS


def _words(cells: Sequence[str]) -> set[str]:
    return {cell for cell in map(plain, cells) if cell[:1].isalpha()}


def aside(
    values: Mapping[str, str], required: Sequence[str], groups: Collection[str], unread: Sequence[str] = ()
) -> str | None:
    """The words of a footnote, a heading or totals. A bare name is none: it may be an unfinished item."""
    filled = [cell for cell in values.values() if cell]
    complete = all(values.get(name) for name in required)
    words, least = _words(filled), 2
    if not words and not complete:
        words, least = _words(unread), 1  # The label of totals may stand in a column of ids.
    if len(words) == 1 and _SUMMARY.fullmatch(word := words.pop()):
        return word if len(filled) >= least else None
    # A number in an optional column, such as a sum of quantities, does not make a row an item.
    rest = [
        cell for name, cell in values.items() if cell and (name in required or any(map(str.isalpha, cell)))
    ]
    if not rest:
        return filled[0]
    if complete or any(integer(plain(cell)) is not None for cell in rest) or _holds_a_row(" ".join(rest)):
        return None
    heads_group = len(set(rest)) == 1 and plain(rest[0]).casefold() in groups
    return rest[0] if heads_group or _REMARK.match(rest[0]) else None


def spill(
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
        # Trying a phrase is dear, and a number or a source label is what its own column should hold.
        if (beside and integer(plain(rest)) is not None) or rest in tuple(Source):
            continue
        if cell and plain(rest).strip(SEPARATORS + ".") and phrases[name](f"{cell}{separator} {rest}"):
            return name, after
    return None


def misshapen(filled: Sequence[str], surplus: Sequence[str], separator: str) -> str | None:
    """Why a row cannot be read column by column."""
    if any(surplus):
        return f"there are more cells than columns. Put text that contains {separator!r} in quotes"
    if any(map(_holds_a_row, filled)) and len(filled) < 4:
        advice = f"Put {separator!r} between the cells" if separator else "Give each value a cell of its own"
        return f"the row is not split into its columns. {advice}"
    if len(filled) == 1 or not any(map(str.isdecimal, "".join(filled))):
        advice = "Fill it in or, if it is a remark, start it with #"
        return f"the row has {quoted(filled[0])} and none of its numbers. {advice}"
    return None
