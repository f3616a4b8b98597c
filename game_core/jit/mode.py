"""Whether kernels run as machine code or as plain Python. Reading that needs no numba."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager


def _switched_on(variable: str) -> bool:
    return os.environ.get(variable, "").strip() not in ("", "0")


BOUNDS_CHECKED = _switched_on("NUMBA_BOUNDSCHECK")
_asked = [True] * _switched_on("NUMBA_DISABLE_JIT")


class _Kernel(threading.local):
    running = False  # This thread is inside a kernel that runs as Python.


KERNEL = _Kernel()


def in_python() -> bool:
    return bool(_asked)


@contextmanager
def plain_python() -> Iterator[None]:
    """Run the rules as plain Python within this block, on every thread, as `NUMBA_DISABLE_JIT=1` does."""
    _asked.append(True)
    try:
        yield
    finally:
        _asked.pop()
