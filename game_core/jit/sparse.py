"""Sparse products over plain arrays of `float32`, for layers of any width.

These bodies are what runs in plain Python. `native/sparse.py` has the compiled forms, with the same bits.
"""

import numpy as np

from game_core.jit.records import Array, Floats, Ints
from game_core.jit.vectors import WIDTH, Vector


def load_at(values: Array, first: int) -> Vector:
    """From a contiguous array, which is no field of a record."""
    if not 0 <= first <= len(values) - WIDTH:
        raise IndexError(f"no vector starts at {first} in an array of {len(values)}")
    return Vector(values[first : first + WIDTH].copy())


def compress(numbers: Ints, sizes: Floats, count: int, vector: Vector, first: int) -> int:
    """List the lanes that are not 0, after `count` others, with numbers from `first`. Returns the new count.

    `numbers` is a field of `int32`. Both fields need WIDTH places from `count` on, which may be overwritten.
    """
    for lane in np.flatnonzero(vector.lanes).tolist():
        numbers[count], sizes[count] = first + lane, float(vector.lanes[lane])
        count += 1
    return count


def add_rows(vector: Vector, rows: Array, first: int, numbers: Ints, sizes: Floats, count: int) -> Vector:
    """Add each listed row times its size. The rows lie end to end, from `rows[first]` on.

    They are added four at a time, as (a + b) + (c + d), and the rest one by one.
    """
    terms = [load_at(rows, first + numbers[n] * WIDTH) * sizes[n] for n in range(count)]
    for n in range(0, count - 3, 4):
        vector += (terms[n] + terms[n + 1]) + (terms[n + 2] + terms[n + 3])
    return sum(terms[count & -4 :], vector)
