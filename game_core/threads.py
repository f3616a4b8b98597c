"""Threads for kernels that release the GIL. numba's own `parallel=True` survives neither a fork nor two
callers at once."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from game_core.errors import whole_number
from game_core.jit.mode import in_python

MAX_THREADS = 1024
T = TypeVar("T")


def thread_count(threads: int | None) -> int:
    """The number asked for, or else one for each core that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1, MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@functools.cache
def shared_pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_count(None), "wildlab")


def together(work: Callable[[], T], threads: int) -> list[T]:
    """Call `work` here and on other threads. Each call takes what is left of a shared job, until none is."""
    if in_python():  # Threads would gain nothing, and a debugger follows only this one.
        return [work()]
    others = [shared_pool().submit(work) for _ in range(threads - 1)]
    try:
        results = [work()]
    finally:
        started = [other for other in others if not other.cancel()]  # The rest have nothing left to do.
    return results + [other.result() for other in started]


if hasattr(os, "register_at_fork"):
    # A child has the pool but none of its threads.
    os.register_at_fork(after_in_child=shared_pool.cache_clear)
