"""The agents' sections: search beside OpenSpiel's, and training beside MaskablePPO."""

import sys
import tempfile
from collections.abc import Iterator
from itertools import count
from statistics import median
from time import perf_counter

from benchmarks import learning, peers
from benchmarks.processes import peak_megabytes
from benchmarks.report import Row, compared
from benchmarks.timing import Job, Schedule, Work
from wildlab import Search, simulate

SIMULATIONS = 1000
_GAMES_FOR_A_THREAD = 4
_MOST_SEEDS = 3
_MEMORY_STEPS = 2_500_000  # Enough to fill the pool of past versions.
_MEMORY_LIMIT_MB = 2000


def searching(threads: int, playouts: str = "heuristic") -> Job:
    """Whole games in which the search has both seats."""
    seeds, agent = count(), Search(SIMULATIONS, playouts=playouts, threads=threads)

    def job() -> Work:
        started = perf_counter()
        games = _GAMES_FOR_A_THREAD * threads
        result = simulate("biowild", games=games, agents=agent, seed=next(seeds), threads=threads)
        return Work(perf_counter() - started, result.decisions * SIMULATIONS)

    return job


def search(schedule: Schedule) -> Iterator[Row]:
    one, peer, random, two = schedule.race(
        searching(1), peers.goofspiel_search(SIMULATIONS), searching(1, "random"), searching(2)
    )
    name = "OpenSpiel MCTS on Goofspiel"
    yield compared(f"mcts:{SIMULATIONS} simulations/s, one thread", one, name, peer, target=3)
    yield compared("The same with random playouts", random, name, peer)
    yield compared(f"mcts:{SIMULATIONS} simulations/s, two threads", two, "one thread", one)


def training(schedule: Schedule) -> Iterator[Row]:
    """Each contender takes a turn for each seed."""
    seeds = range(min(schedule.rounds, _MOST_SEEDS))
    runs = [(learning.wildlab(seed), learning.maskable_ppo(seed)) for seed in seeds]
    ratios = [theirs.seconds / ours.seconds for ours, theirs in runs]
    ours, theirs = (
        f"{median(run.seconds for run in side):.1f} s ({median(run.done for run in side):,.0f} steps)"
        for side in zip(*runs, strict=True)
    )
    ratio = f"{median(ratios):.2f}× ({min(ratios):.2f}–{max(ratios):.2f})"
    measure = f"Time to win {learning.GOAL:.0%} against random"
    yield Row(measure, ours, f"MaskablePPO: {theirs}", ratio, "10×", median(ratios) >= 10)


def training_memory(game: str, *flags: str) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "wildlab", "train", game, "--out", folder, *flags]
        peak = peak_megabytes([*command, "--steps", str(_MEMORY_STEPS), "--games", "1000"])
    shown = "not measured on Windows" if peak is None else f"{peak:,.0f} MB"
    yield Row(
        "Peak memory of training", shown, target="2 GB", met=None if peak is None else peak < _MEMORY_LIMIT_MB
    )
