"""What some games add up to: whole numbers, so that the order of adding cannot matter."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

if TYPE_CHECKING:
    import pyarrow as pa

# Whole numbers and arrays of them, by name. A name that is missing counts as 0.
Sums: TypeAlias = dict[str, Any]


def padded(values: Any, shape: tuple[int, ...]) -> Any:
    """With zeros at the ends of its axes, up to this shape."""
    if all(own >= size for own, size in zip(values.shape, shape, strict=True)):
        return values
    return np.pad(values, [(0, max(size - own, 0)) for own, size in zip(values.shape, shape, strict=True)])


def _with_room(value: Any) -> Any:
    """An array that nears overflow goes over to Python's own integers."""
    near = isinstance(value, np.ndarray) and value.dtype != object and abs(value).max(initial=0) >= 2**62
    return value.astype(object) if near else value


def whole_array(values: list[Any]) -> Any:
    try:
        return np.array(values, np.int64)
    except OverflowError:
        return np.array(values, object)


def add_sums(total: Sums, more: Sums) -> None:
    for name, value in more.items():
        if type(value) is int and type(total.get(name, 0)) is int:
            total[name] = total.get(name, 0) + value
            continue
        if name == "events" and name in total:  # A stored chunk may be from before some kinds of event.
            total[name], value = padded(total[name], value.shape), padded(value, total[name].shape)
        total[name] = _with_room(total.get(name, 0) + _with_room(value))


def same_sums(one: Sums, other: Sums) -> bool:
    """Releases differ in their kinds of event, so those do not count."""
    return all(np.array_equal(one[name], other[name]) for name in (one.keys() & other.keys()) - {"events"})


@dataclass
class Piece:
    games: int = 0
    sums: Sums = field(default_factory=dict)
    rows: list[pa.Table] = field(default_factory=list)
    identity: str | None = None  # Of the user's own agents, if it was stored or played elsewhere.

    def add(self, other: Piece) -> None:
        self.games += other.games
        add_sums(self.sums, other.sums)
        self.rows += other.rows
