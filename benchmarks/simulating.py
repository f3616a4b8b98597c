"""The job that plays whole games through the public function, with all its statistics and frames."""

from itertools import count
from time import perf_counter
from typing import Any

from benchmarks.timing import Job, Work
from game_core.game import Setup
from wildlab import simulate


def simulation(game: str | Setup, agents: str, games: int, threads: int, **options: Any) -> Job:
    seeds = count()

    def job() -> Work:
        started = perf_counter()
        result = simulate(game, games=games, agents=agents, seed=next(seeds), threads=threads, **options)
        return Work(perf_counter() - started, result.games, result.decisions)

    return job
