"""What some games add up to: whole numbers, so that the order of adding cannot matter."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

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
