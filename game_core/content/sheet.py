"""The rows that were read from a table, and their faults."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from game_core.content.cells import number_in
from game_core.content.originals import Block, Draft, Row, TableFile
from game_core.errors import InputError, quoted

MAX_PROBLEMS = 200


@dataclass
class Sheet:
    """The rows of a table by their numbers in the spreadsheet, and the faults found in them so far."""

    path: str
    rows: dict[int, dict[str, str]] = field(default_factory=dict)
    problems: list[tuple[int, str]] = field(default_factory=list)
    # Rows that could not be split into their columns. Each has a fault, and is not in `rows`.
    unclear: int = 0
    # The further sheets of a table that has several: what is added to the numbers of each one's rows.
    further: dict[int, str] = field(default_factory=dict)
    # For a row that has fewer cells than its neighbours, the message that stands for all its faults.
    short: dict[int, str] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)
    file: TableFile | None = None

    def draft(self) -> Draft:
        """The rows as they were typed, each with its place in the file."""
        offsets, rows = [0, *self.further], []
        for row, cells in self.rows.items():
            block = bisect_left(offsets, row) - 1
            rows.append(Row(cells, (block, row - offsets[block])))
        return Draft(tuple(rows), tuple(rows), tuple(self.blocks), self.file)

    def _origin(self, row: int) -> tuple[str, int]:
        offset = max((offset for offset in self.further if offset < row), default=0)
        return self.further.get(offset, self.path), row - offset

    def place(self, row: int, column: str | None = None) -> str:
        path, number = self._origin(row)
        return f"{path}, row {number}" + (f", column {column}" if column else "")

    def row_name(self, row: int) -> str:
        """'row 3', after its sheet if there are several."""
        return self.place(row) if self.further else f"row {row}"

    def fault(self, row: int, column: str | None, message: str) -> None:
        self.problems.append((row, f"{self.place(row, column)}: {message}"))

    def whole_number(self, row: int, column: str, low: int, high: int, unit: str = "") -> int:
        """A cell as a number. If it is not a fit one, the fault is noted and `low` stands in.

        `unit` is a pattern for a word that may stand beside the number.
        """
        text = self.rows[row][column]
        number = number_in(text, unit)
        if number is not None and low <= number <= high:
            return number
        if not text.lstrip("'"):
            cause = "the number is missing"
        elif number is not None:
            cause = f"{number} is {'negative' if number < 0 else 'out of range'}"
        else:
            cause = f"{quoted(text)} is not a plain whole number"
        self.fault(row, column, f"{cause}. Enter a whole number from {low} to {high}")
        return low

    def raise_problems(self) -> None:
        faults = Counter(row for row, _ in self.problems)
        shifted = {row: message for row, message in self.short.items() if faults[row] > 1}
        problems = [*shifted.items(), *((row, text) for row, text in self.problems if row not in shifted)]
        messages = [message for _, message in sorted(problems, key=lambda problem: problem[0])]
        if len(messages) > MAX_PROBLEMS:
            messages[MAX_PROBLEMS:] = [f"{self.path}: and {len(messages) - MAX_PROBLEMS} more faults"]
        if messages:
            raise InputError(*messages)


def some(texts: Sequence[str]) -> str:
    """A list for a message."""
    return ", ".join(texts[:20]) + (f" and {len(texts) - 20:,} more" if len(texts) > 20 else "")
