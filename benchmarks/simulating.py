"""Jobs that play whole games through the public function, with all its statistics and frames."""

from itertools import count
from time import perf_counter
from typing import Any

from benchmarks.timing import Job, Work
from game_core.game import Setup
from wildlab import Search, simulate


def simulation(game: str | Setup, agents: Any, games: int, threads: int, **options: Any) -> Job:
    seeds = count()

    def job() -> Work:
        started = perf_counter()
        result = simulate(game, games=games, agents=agents, seed=next(seeds), threads=threads, **options)
        return Work(perf_counter() - started, result.games, result.decisions)

    return job


def searching(
    game: str | Setup, simulations: int, games: int, threads: int, playouts: str = "heuristic"
) -> Job:
    """It counts the simulations of whole games in which the search has every seat."""
    play = simulation(game, Search(simulations, playouts=playouts, threads=threads), games, threads)

    def job() -> Work:
        work = play()
        return Work(work.seconds, int(work.decisions) * simulations)

    return job
