"""The values worth trying for one item's numbers."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from statistics import median_low

import numpy as np

from game_core.game import Number
from game_core.jit import Array

_STEPS = (1, 2, 3, 5)
_FURTHEST = 6  # From both the user's value and the typical one, unless the bounds lie further off.
_MOST_RESTORED = 6  # Levers whose every subset is tried at its typical value.


def typical_values(numbers: Sequence[Number]) -> dict[str, int]:
    fields = dict.fromkeys(number.field for number in numbers)
    return {field: median_low(n.value for n in numbers if n.field == field) for field in fields}


def neighbours(levers: Sequence[Number], now: Array, typical: Array, stuck: bool) -> Array:
    """Rows of values for `levers`, whose own `value` is the user's. One out of bounds may stay as it is."""
    own, low, high = (np.array(column) for column in zip(*(n[2:5] for n in levers), strict=True))
    low = np.maximum(low, np.minimum(np.minimum(own, typical) - _FURTHEST, high))
    high = np.minimum(high, np.maximum(np.maximum(own, typical) + _FURTHEST, low))
    rows = np.array([now, own, *_moved(now, own, typical, stuck)])
    return np.unique(np.where(rows == own, own, np.clip(rows, low, high)), axis=0)


def _moved(now: Array, own: Array, typical: Array, stuck: bool) -> Iterator[Array]:
    each, changed = np.eye(len(now), dtype=now.dtype), np.flatnonzero(now != own).tolist()
    for step in _STEPS:
        for start in (now, own):
            yield from start + step * np.concatenate([each, -each])
    for lever in changed:  # Undo a change, and perhaps make up for it with another.
        undone = np.where(each[lever], own, now)
        yield undone
        yield from undone + np.concatenate([each, -each, 2 * each[changed], -2 * each[changed]])
    for one, other in permutations(range(len(now)) if stuck else changed, 2):
        yield now + each[one] - each[other]
        if stuck:
            yield from (
                own + each[one] - each[other],
                own + 2 * each[one] - each[other],
                own + each[one] - 2 * each[other],
            )
    odd = np.flatnonzero(abs(now - typical) > 1)[:_MOST_RESTORED]
    for size in range(1, len(odd) + 1):
        yield from (np.where(each[list(some)].any(axis=0), typical, now) for some in combinations(odd, size))
