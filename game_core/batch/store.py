"""Where a batch keeps its states.

A large batch outgrows the cache, and then steps a fifth slower if each state has an unused tail. So while
only steps need the states, their leading bytes lie side by side, and the tails, all zeros, are left out.
"""

import numpy as np

from game_core.jit import Array

FEWEST_PACKED = 1024
PATIENCE = 16  # Steps. A caller who reads the states more often than this would pay more than packing saves.


class StateStore:
    def __init__(self, states: Array) -> None:
        self._rows = states
        self._wait = 0

    def whole(self) -> Array:
        """The records themselves, to read or write until the next step."""
        self._wait = PATIENCE
        self._lay_out(self._rows.itemsize)
        return self._rows

    def leading(self, name: str) -> Array:
        """A field of `BaseState`, which every game has to itself however the records lie."""
        return self._rows[name]

    def for_stepping(self, stepped_bytes: int) -> Array:
        """For `advance` alone: the records may overlap, so that only their `stepped_bytes` are their own."""
        packs = self._wait == 0 and len(self._rows) >= FEWEST_PACKED
        self._wait = max(self._wait - 1, 0)
        self._lay_out(stepped_bytes if packs else self._rows.itemsize)
        return self._rows

    def _lay_out(self, stride: int) -> None:
        old = self._rows
        if stride != old.strides[0]:
            space = np.zeros((len(old) - 1) * stride + old.itemsize, np.uint8)
            self._rows = np.ndarray(len(old), old.dtype, space, strides=(stride,))
            kept = np.dtype(
                {"names": ["head"], "formats": [f"V{min(stride, old.strides[0])}"], "itemsize": old.itemsize}
            )
            self._rows.view(kept)["head"] = old.view(kept)["head"]
