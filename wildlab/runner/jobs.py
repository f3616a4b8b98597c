"""Work that can be cut into pieces of any size, played anywhere, and added up in any order."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

import numpy as np

if TYPE_CHECKING:
    import pyarrow as pa

# Whole numbers and arrays of them, by name. A name that is missing counts as 0.
Sums: TypeAlias = dict[str, Any]


def add_sums(total: Sums, more: Sums) -> None:
    """An array that nears overflow goes over to Python's own integers."""
    for name, value in more.items():
        total[name] = value = total.get(name, 0) + value
        if isinstance(value, np.ndarray) and value.dtype != object and abs(value).max(initial=0) > 2**62:
            total[name] = value.astype(object)


@dataclass
class Piece:
    games: int = 0
    sums: Sums = field(default_factory=dict)
    rows: list[pa.Table] = field(default_factory=list)

    def add(self, other: Piece) -> None:
        self.games += other.games
        add_sums(self.sums, other.sums)
        self.rows += other.rows


class Pace(NamedTuple):
    """How a job may be cut, in games. Each size is a multiple of `group`."""

    group: int  # The games of one deal.
    chunk: int  # What is saved at once. It follows from the command alone.
    at_once: int  # With agents in Python, the size of a piece. Otherwise 0: any size, on any thread.
    fewest: int  # A smaller piece is mostly overhead.


class Job(Protocol):
    """It can be pickled, and a game's result depends on that game's number alone."""

    def pace(self, threads: int) -> Pace: ...

    def play(self, first: int, end: int, rows: bool) -> Piece:
        """Games `first` to `end` - 1. `first` is the first game of its deal."""
