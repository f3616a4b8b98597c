"""Large arrays that are new to their holder, in memory that an earlier holder has let go of.

The system hands large blocks out as fresh pages, and clearing those takes longer than a step's own writing.
"""

import weakref
from collections import deque
from typing import Any

import numpy as np

from game_core.jit.records import Array

LEAST_BYTES = 2**25  # Smaller blocks are reused by the allocator itself.
_SPARE = 2


class _Lease:
    """The base of a lent array, and so of all its views. It lives as long as any of them."""

    def __init__(self, memory: Array) -> None:
        self.__array_interface__ = memory.__array_interface__


class Recycler:
    def __init__(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        self._form, self._spare = (shape, dtype), deque[Array](maxlen=_SPARE)

    def __call__(self) -> Array:
        """As `numpy.empty`."""
        memory = self._spare.pop() if self._spare else np.empty(*self._form)
        weakref.finalize(lease := _Lease(memory), self._spare.append, memory).atexit = False
        return np.asarray(lease)
