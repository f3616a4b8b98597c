"""Threads for kernels that release the GIL. numba's own `parallel=True` survives neither a fork nor two
callers at once."""

import functools
import os
from concurrent.futures import ThreadPoolExecutor

from game_core.errors import whole_number

MAX_THREADS = 1024


def thread_count(threads: int | None) -> int:
    """The number asked for, or else one for each core that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1, MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@functools.cache
def shared_pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_count(None), "wildlab")


if hasattr(os, "register_at_fork"):
    # A child has the pool but none of its threads.
    os.register_at_fork(after_in_child=shared_pool.cache_clear)
