"""What numba does not offer: two instructions for kernels that sweep a batch, and a hint for branches."""

import threading

from game_core.jit.records import Array

CACHE_LINE = 64  # Bytes.
_CLAIMING = threading.Lock()


def prefetch(rows: Array, index: int, first: int, end: int) -> None:
    """Start to bring bytes `first` to `end` - 1 of a row into the cache. The row need not exist."""


def unlikely(condition: bool) -> bool:
    """The condition itself. The compiler moves the code that it guards out of the usual path."""
    return condition


def claim(counter: Array, amount: int) -> int:
    """Add to `counter[0]`, an int64 that threads share, and return what it was."""
    with _CLAIMING:
        counter[0] += amount
        return int(counter[0] - amount)
