"""An observation is a record of `float32` blocks, whose bytes are the flat vector that an agent gets."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from game_core.jit import Array, Floats, Record, inline_rule, members
from game_core.jit.records import Field


@dataclass(frozen=True)
class _Block(Field):
    low: float
    high: float


def block(*shape: int, low: float = 0, high: float = 1) -> Any:
    """Declare a block of an observation, with the bounds of its values."""
    return _Block(np.dtype(np.float32), tuple(int(size) for size in shape), low, high)


class BaseObservation(Record):
    @classmethod
    def size(cls) -> int:
        return cls.dtype.itemsize // 4

    @classmethod
    def bounds(cls) -> tuple[Array, Array]:
        low, high = cls.zeros(), cls.zeros()
        for name in cls.dtype.names or ():
            low[name], high[name] = getattr(cls, name).low, getattr(cls, name).high
        return low.view(np.float32), high.view(np.float32)

    @classmethod
    def blocks(cls, observations: Array) -> dict[str, Array]:
        """One observation, or an array of them, by the names of its blocks."""
        flat = np.ascontiguousarray(observations, np.float32)
        if flat.shape[-1:] != (cls.size(),):
            raise ValueError(f"an observation has {cls.size()} numbers, but the shape is {flat.shape}")
        records = flat.view(cls.dtype)[..., 0]
        return {name: records[name] for name in cls.dtype.names or ()}


@inline_rule
def mark(plane: Floats, bits: int) -> None:
    """Set a block's value to 1 for each member of a set."""
    for member in members(bits):
        plane[member] = 1
