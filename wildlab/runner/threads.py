"""Spreading a job's pieces over threads or a cluster, and getting them back in order."""

import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, TypeAlias

from game_core.jit.mode import in_python
from wildlab.runner.jobs import Job
from wildlab.stats.sums import Piece

Timed: TypeAlias = tuple[Piece, float]


def timed(job: Job, first: int, end: int, rows: bool) -> Timed:
    started = time.perf_counter()
    return job.play(first, end, rows), time.perf_counter() - started


class Workers(Protocol):
    threads: int
    seconds: float  # How long a piece should take.

    def prepare(self, job: Job) -> None:
        """Do what must come before the first piece."""

    def width(self, job: Job) -> int:
        """How many pieces should be under way."""

    def submit(self, job: Job, first: int, end: int, rows: bool) -> Callable[[], Timed]:
        """Start a piece. The function that is returned waits for it."""

    def drop(self) -> None:
        """Give up the pieces that are still under way."""


class Threads:
    """A user's agent is only ever called from the caller's thread. Search and policies spread their work."""

    seconds = 0.1  # Keeps the threads level and Ctrl-C prompt.

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._pool: ThreadPoolExecutor | None = None

    def prepare(self, job: Job) -> None:
        job.play(0, 0, False)  # Compiles here, where Ctrl-C can stop it.

    def width(self, job: Job) -> int:
        return 1 if self._here(job) else 2 * self.threads

    def _here(self, job: Job) -> bool:
        return bool(job.pace(self.threads).at_once) or in_python()  # A debugger follows only this thread.

    def submit(self, job: Job, first: int, end: int, rows: bool) -> Callable[[], Timed]:
        if self._here(job):
            return lambda: timed(job, first, end, rows)
        self._pool = self._pool or ThreadPoolExecutor(self.threads, "wildlab")
        return self._pool.submit(timed, job, first, end, rows).result

    def drop(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = None


def pieces(
    workers: Workers,
    job: Job,
    first: int,
    end: int,
    rows: bool = False,
    cut: Callable[[int], int] | None = None,
) -> Generator[Piece]:
    """Games `first` to `end` - 1. `cut` gives the furthest that a piece may reach from a game."""
    pace = job.pace(workers.threads)
    group, at_once, fewest = pace.group, pace.at_once, pace.fewest
    pending: deque[Callable[[], Timed]] = deque()
    size = at_once or fewest
    try:
        while pending or first < end:
            width = workers.width(job)
            while first < end and len(pending) < width:
                sharing = 1 if isinstance(workers, Threads) and workers.threads == 1 else width
                fair = at_once or max((end - first) // (sharing * group) * group, 4 * fewest)
                stop = min(first + min(size, fair), cut(first) if cut else end, end)
                pending.append(workers.submit(job, first, stop, rows))
                first = stop
            piece, seconds = pending.popleft()()
            yield piece
            deals = min(int(piece.games / group * workers.seconds / (seconds + 1e-6)), pace.most_deals)
            size = at_once or max(group * deals, fewest)
    finally:
        workers.drop()
