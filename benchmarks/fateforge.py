"""Fateforge's sections: what is set beside what, and the targets."""

from collections.abc import Iterator

from benchmarks import peers
from benchmarks.dei import HEARTS
from benchmarks.processes import peak_memory, start_times
from benchmarks.report import Row, compared, figure
from benchmarks.simulating import simulation
from benchmarks.timing import Schedule


def games(schedule: Schedule) -> Iterator[Row]:
    random, hearts, heuristic = schedule.race(
        simulation("fateforge", "random", 100_000, threads=1),
        peers.hearts(),
        simulation("fateforge", "heuristic", 60_000, threads=2),
    )
    yield compared("Random decisions/s, one thread", random.in_decisions(), HEARTS, hearts.in_decisions())
    yield Row("Heuristic games/s, two threads", figure(heuristic))


def memory(schedule: Schedule) -> Iterator[Row]:
    return peak_memory("fateforge", "heuristic", 100_000, 1_000_000, limit_mb=700)


def start(schedule: Schedule) -> Iterator[Row]:
    return start_times("fateforge", "heuristic", cold_limit=90, warm_limit=4)
