"""The balance lab's sections: its waiting times, the cost of keeping rows, and its tuner beside CMA-ES."""

import sys
import tempfile
from collections.abc import Iterator
from statistics import median
from time import perf_counter

import numpy as np

from benchmarks.processes import peak_megabytes
from benchmarks.report import Row, compared
from benchmarks.simulating import simulation
from benchmarks.timing import Job, Schedule, Work
from biowild_env.setup import load
from game_core.game import Number, Setup
from wildlab import simulate, tune

_WILDLAB = (sys.executable, "-m", "wildlab")
_LONG_RUN = 100_000_000
_TOLERANCE, _BUDGET, _MOST_CHANGES = 0.015, 4_800_000, 27
# Two cards far too strong and one too weak: what is added to their Attack, Defence and Speed in both Stances.
PLANTINGS = (
    {"Thunder Roc": (5, 5, 0), "Volt Eel": (4, 4, 4), "Root Badger": (-3, -3, 0)},
    {"Gale Kestrel": (6, 6, 6), "Reef Crab": (6, 6, 6), "Tide Otter": (-9, -9, -9)},
    {"Mist Moth": (8, 0, 0), "Ironback Boar": (4, 4, 0), "Abyss Angler": (-3, -3, -3)},
)


def _stats(setup: Setup) -> list[Number]:
    return [number for number in setup.numbers() if not number.group]


def planted(planting: dict[str, tuple[int, int, int]]) -> Setup:
    setup = load()
    numbers = [
        (n, planting[n.item][place % 3]) for place, n in enumerate(_stats(setup)) if n.item in planting
    ]
    return setup.with_numbers({(n.item, n.field): max(n.value + more, 0) for n, more in numbers})


def timed(measure: str, seconds: list[float], limit: float) -> Row:
    digits = 2 if limit < 10 else 0
    shown = f"{median(seconds):.{digits}f} s ({min(seconds):.{digits}f}–{max(seconds):.{digits}f})"
    return Row(measure, shown, target=f"{limit:g} s", met=median(seconds) < limit)


def notebook(schedule: Schedule) -> Iterator[Row]:
    setup, seconds = load(), []
    for turn in range(schedule.rounds + 1):
        started = perf_counter()
        simulate(setup.with_card("Ash Raven", attack_a=turn % 5), precision=0.005, seed=turn)
        seconds.append(perf_counter() - started)
    yield timed("Change a card, and see every win rate to ±0.5", seconds[1:], 1)


def _keeping(agents: str, games: int) -> Job:
    def job() -> Work:
        with tempfile.TemporaryDirectory() as folder:
            return simulation("biowild", agents, games, threads=2, out=folder)()

    return job


def rows(schedule: Schedule) -> Iterator[Row]:
    for agents, games in (("random", 1_000_000), ("heuristic", 100_000)):
        kept, plain = schedule.race(_keeping(agents, games), simulation("biowild", agents, games, threads=2))
        yield compared(f"{agents.title()} games/s, keeping rows", kept, "without", plain, target=0.7)


def long_run(schedule: Schedule) -> Iterator[Row]:
    reading = "import wildlab, sys; wildlab.open_run(sys.argv[1]).items()"
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--agents", "random", "--games", str(_LONG_RUN), "--out", folder]
        for measure, command in (
            (f"Peak memory, {_LONG_RUN:,} games kept", [*_WILDLAB, "simulate", "biowild", *flags]),
            ("Peak memory, win rates from their rows", [sys.executable, "-c", reading, folder]),
        ):
            if (peak := peak_megabytes(command)) is not None:
                yield Row(measure, f"{peak:,.0f} MB", target="1 GB", met=peak < 1000)


def _cma_es(setup: Setup, seed: int, games: int) -> Setup:
    """CMA-ES with margin, its form for whole numbers, on the misses beyond a point and the changes."""
    from cmaes import CMAwM

    numbers = _stats(setup)
    own = np.array([number.value for number in numbers], float)
    bounds = np.array([(0, max(own)) for _ in numbers], float)
    optimiser = CMAwM(mean=own, sigma=1.0, bounds=bounds, steps=np.ones(len(own)), seed=seed)

    def version(values: np.ndarray) -> Setup:
        return setup.with_numbers(
            {n[:2]: round(max(value, 0)) for n, value in zip(numbers, values, strict=True)}
        )

    for generation in range(_BUDGET // games // optimiser.population_size):
        scored = []
        for _ in range(optimiser.population_size):
            values, raw = optimiser.ask()
            misses = abs(simulate(version(values), games=games, seed=generation).items["win_rate"] - 0.5)
            scored.append((raw, (misses - 0.01).clip(0).sum() + 0.06 * _TOLERANCE * (values != own).sum()))
        optimiser.tell(scored)
    return version(optimiser.mean)


def _judged(before: Setup, after: Setup) -> tuple[str, bool]:
    """On a million games that neither optimiser saw."""
    old, new = (
        simulate(setup, games=games, seed=2**40) for setup, games in ((before, 200_000), (after, 1_000_000))
    )
    worst, draws = abs(new.items["win_rate"] - 0.5).max(), new.draws.value - old.draws.value
    changes = sum(one != other for one, other in zip(before.numbers(), after.numbers(), strict=True))
    met = bool(worst <= _TOLERANCE and changes <= _MOST_CHANGES and draws <= 0.02)
    return f"±{100 * worst:.2f}, {changes} numbers, draws {100 * draws:+.2f}", met


def tuning(schedule: Schedule) -> Iterator[Row]:
    tune("biowild", agents="heuristic", budget=1000, games=100)  # Fills the cache.
    seconds = []
    for number, planting in enumerate(PLANTINGS[: schedule.rounds]):
        before, started = planted(planting), perf_counter()
        after = tune(before, agents="heuristic", seed=100 + number).setup
        seconds.append(perf_counter() - started)
        (ours, met), (theirs, _) = _judged(before, after), _judged(before, _cma_es(before, number, 4000))
        yield Row(
            f"tune, planted deck {number + 1}", ours, f"CMA-ES: {theirs}", target="±1.5, 27, +2", met=met
        )
    yield timed("tune with the heuristic, with its confirmation", seconds, 180)
