"""Finding a table's header, and what each of its columns holds."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import NamedTuple

from game_core.content.cells import clean, plain
from game_core.errors import closest

FORMAT_COLUMN = "wildlab_format"
UNREAD_COLUMN = "source"
UNCOMPUTED = "=?"  # Stands for a formula whose value was never worked out.
HEADER_ROWS = 50  # The header is among this many filled rows.
MAX_HEADINGS = 1000


@dataclass
class Column:
    """A column of a user's table, as a `Layout` examines it."""

    heading: str
    name: str | None  # The known column that it is read as.
    cells: Sequence[str] = ()  # One for each row that seems to be an item.
    doubt: bool = False  # Its name is a guess, which the user is to be told.


class Layout:
    """What a game knows of its table besides the names of the columns. This one knows nothing more."""

    # The columns whose cells keep their line breaks.
    multiline: Collection[str] = ()
    # The column that names an item. A row can be commented out there, and it never holds a date.
    label: str | None = None

    def understands(self, heading: str) -> bool:
        """Whether a heading says all by itself which column it is."""
        return False

    def identify(self, columns: Sequence[Column]) -> None:
        """Name the columns that go by other headings. While the header is sought, they have no cells."""

    def hint(self, name: str, headings: Sequence[str]) -> str | None:
        """Which of these unread headings may be a slip for a missing column."""
        return closest(name, headings)

    def objection(self, column: Column, columns: Sequence[Column]) -> str | None:
        """Why a column must not be left unread, and the cure."""
        return None

    def implied(self, title: str) -> Mapping[str, str]:
        """The cells that a sheet's name gives to each row, for columns that it lacks."""
        return {}


class Header(NamedTuple):
    known: int = 0  # How many known columns it names.
    stacked: bool = False  # Whether the row above is part of it.
    row: int = 0
    headings: Sequence[str] = ()


@dataclass
class Schema:
    required: Sequence[str]
    optional: Sequence[str]
    spellings: Mapping[str, str]
    layout: Layout
    _names: dict[str, str] = field(init=False)

    def __post_init__(self) -> None:
        self._names = {self._key(name): name for name in (*self.required, *self.optional, FORMAT_COLUMN)}

    def _key(self, heading: str) -> str:
        key = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", plain(heading[:200])).casefold())
        for other, usual in self.spellings.items():
            key = key.replace(other, usual)
        return key

    def name(self, heading: str) -> str | None:
        """The column that has this very name, give or take letter case, spacing and spelling."""
        return self._names.get(self._key(heading))

    def columns(self, headings: Sequence[str]) -> list[Column]:
        return [Column(heading, self.name(heading)) for heading in headings]

    def header(self, lines: Mapping[int, Sequence[str]]) -> Header:
        """The row that names the most known columns."""
        best = Header()
        above: list[str] = []
        for number, line in islice(lines.items(), HEADER_ROWS):
            cells = [clean(cell) for cell in line]
            stacked = self._stacked(above[:MAX_HEADINGS], cells[:MAX_HEADINGS])
            columns = self.columns(stacked or cells[:MAX_HEADINGS])
            self.layout.identify(columns)
            found = Header(len({c.name for c in columns if c.name}), bool(stacked), number, stacked or cells)
            best, above = max(best, found, key=lambda header: header[:2]), cells
        return best

    def _stacked(self, above: Sequence[str], below: Sequence[str]) -> list[str] | None:
        """The headings of a header in two rows, where each heading above spans a group of repeated ones."""
        counts, headings, joined, group = Counter(below), [], False, ""
        for own, cell in zip_longest(above, below, fillvalue=""):
            group = own or group
            both = f"{group} {cell}"
            if group and cell and counts[cell] > 1 and not cell.isdecimal() and self.layout.understands(both):
                headings.append(both)
                joined = True
            else:
                headings.append(cell or own)
        return headings if joined else None
