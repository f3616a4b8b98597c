"""How threads share out the slots of a batch.

Each thread starts in a stretch of its own, so that from step to step a game stays in one core's cache. When
that is done, it helps with the others' stretches.
"""

import numpy as np

from game_core.jit import Array, inline_rule
from game_core.jit.hardware import claim

PORTION = 128  # The slots that a thread takes at a time.
_APART = 16  # Counters, so that no two share a cache line.


def counters(threads: int) -> Array:
    """For one call: one for the tickets, and one for each stretch. A lone thread needs no ticket."""
    return np.zeros(1 if threads <= 1 else (1 + threads) * _APART, np.int64)


@inline_rule
def take_ticket(taken: Array) -> int:
    """The thread's own stretch. The caller's thread is at work first, and so keeps stretch 0."""
    return claim(taken, 1) if len(taken) > _APART else 0


@inline_rule
def next_portion(taken: Array, home: int, slots: int) -> tuple[int, int]:
    """The first slot and the end. They are equal when nothing is left."""
    stretches = max(len(taken) // _APART - 1, 1)
    length = -(-slots // (stretches * PORTION)) * PORTION
    for turn in range(stretches):
        stretch = (home + turn) % stretches
        first = stretch * length + claim(taken[min((1 + stretch) * _APART, len(taken) - 1) :], PORTION)
        if first < min((stretch + 1) * length, slots):
            return first, min(first + PORTION, slots)
    return 0, 0
