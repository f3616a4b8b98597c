"""Rows of WIDTH numbers that rules add and multiply whole, in the processor's vector registers.

These bodies are what runs in plain Python. `native/vectors.py` has the compiled forms. Each lane is a
`float32`, no two operations are fused, and sums have a fixed order, so every processor gives the same bits.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from game_core.jit.python.views import bytes_of
from game_core.jit.records import Array, Floats, Ints

WIDTH = 64
LARGEST_WHOLE = 2.0**30


def _lanewise(operation: Callable[[Array, Array], Array]) -> Callable[[Vector, Vector | float], Vector]:
    def method(self: Vector, other: Vector | float) -> Vector:
        if isinstance(other, int | float):
            other = splat(other)
        return Vector(operation(self.lanes, other.lanes)) if isinstance(other, Vector) else NotImplemented

    return method


class Vector:
    """A value, like a number. On the right of +, -, * or / a number stands for all the lanes."""

    def __init__(self, lanes: Array) -> None:
        self.lanes = lanes

    __add__ = _lanewise(operator.add)
    __sub__ = _lanewise(operator.sub)
    __mul__ = _lanewise(operator.mul)
    __truediv__ = _lanewise(operator.truediv)


def _lanes(row: Any) -> Array:
    if row._layout.shape != (WIDTH,) or row._layout.base not in (np.float32, np.int32):
        raise TypeError(f"a vector's row has {WIDTH} numbers of float32 or int32")
    return np.frombuffer(bytes_of(row), row._layout.base)


def splat(number: float) -> Vector:
    return Vector(np.full(WIDTH, number, np.float32))


def load(row: Floats | Ints) -> Vector:
    return Vector(_lanes(row).astype(np.float32))


def store(row: Floats, vector: Vector) -> None:
    _lanes(row)[:] = vector.lanes


def add_whole(row: Ints, vector: Vector) -> None:
    """Add each lane's whole part, cut off at LARGEST_WHOLE. Such sums are the same in any order."""
    _lanes(row)[:] += np.fmin(np.fmax(vector.lanes, -LARGEST_WHOLE), LARGEST_WHOLE).astype(np.int32)


def where_positive(test: Vector, vector: Vector) -> Vector:
    """0 in the other lanes."""
    return Vector(np.where(test.lanes > 0, vector.lanes, np.float32(0)))


def root(vector: Vector) -> Vector:
    return Vector(np.sqrt(vector.lanes))


def total(vector: Vector) -> float:
    lanes = vector.lanes
    while (half := len(lanes) // 2) > 0:
        lanes = lanes[:half] + lanes[half:]
    return float(lanes[0])
