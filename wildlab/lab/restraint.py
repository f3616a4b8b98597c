"""What keeps a patch printable: the content's own range, small steps, and each item's character."""

from collections.abc import Sequence
from itertools import combinations
from statistics import median_low

import numpy as np

from game_core.game import Number
from game_core.jit import Array

# In steps, unless the number is returning to what is typical: as a rule, and for an item that is far out.
USUAL_REACH, LONG_REACH = 2, 4
_STEPS_TO_TYPICAL = 5  # From 0. It makes a step longer than 1 where numbers are large.


def _typical(number: Number, numbers: Sequence[Number]) -> int:
    return (
        median_low(other.value for other in numbers if other.scale == number.scale)
        if number.scale
        else number.value
    )


def step_of(number: Number, numbers: Sequence[Number]) -> int:
    return max(_typical(number, numbers) // _STEPS_TO_TYPICAL, 1)


def restrained(number: Number, numbers: Sequence[Number], steps: int = USUAL_REACH) -> Number:
    """With narrower bounds. A number that stands out from its scale may come back as far as the typical."""
    reach, typical = steps * step_of(number, numbers), _typical(number, numbers)
    low, high = min(number.value - reach, typical), max(number.value + reach, typical)
    if number.scale:
        alike = [other.value for other in numbers if other.scale == number.scale]
        low, high = max(low, min(alike)), min(high, max(alike))
    elif number.value > _STEPS_TO_TYPICAL:  # Nothing says what is typical, and it may be far too large.
        low = min(low, number.value // 3)
    return number._replace(low=max(low, number.low), high=min(high, number.high))


def in_character(levers: Sequence[Number], fixed: Sequence[Number], rows: Array) -> Array:
    """For rows of values of one item's levers: whether its numbers of each scale keep their order.

    They may come to tie, but a side that led on some scale still leads on one, and so keeps a purpose.
    """
    numbers = [*levers, *fixed]
    values = np.hstack([rows, np.tile([number.value for number in fixed], (len(rows), 1))])
    kept, leads, led = np.ones(len(rows), bool), dict[int, Array](), set[int]()
    for (i, one), (j, other) in combinations(enumerate(numbers), 2):
        if one.scale and one.scale == other.scale:
            side, gap = int(np.sign(one.value - other.value)), values[:, i] - values[:, j]
            kept &= gap * side >= 0
            leads |= {sign: leads.get(sign, False) | (gap * sign > 0) for sign in (-1, 1)}
            led.add(side)
    return np.asarray(np.all([kept, *(leads[side] for side in led - {0})], axis=0))
