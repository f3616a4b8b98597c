"""A quick hash of a record. This body is what runs in plain Python, and `native/digests.py` is compiled."""

import hashlib
from typing import Any

import numpy as np

from game_core.jit.python.views import bytes_of
from game_core.jit.records import Array


def salts(size: int) -> Array:
    """For `digest`: a fixed random number for each four bytes, and one more to make whole pairs."""
    return np.frombuffer(hashlib.shake_128(b"digest").digest(-(-size // 8) * 8), np.uint32)


def digest(record: Any) -> Any:
    """A 64-bit hash (NH, of Black and others, 1999) of a record whose fields are all four bytes wide."""
    words = salts(len(bytes_of(record))).copy()
    words[: len(bytes_of(record)) // 4] += np.frombuffer(bytes_of(record), np.uint32)
    return (words[::2].astype(np.uint64) * words[1::2]).sum()
