"""D.E.I.'s sections: what is set beside what, and the targets."""

from collections.abc import Iterator

from benchmarks import peers
from benchmarks.processes import peak_memory, start_times
from benchmarks.report import Row, compared, figure
from benchmarks.simulating import simulation
from benchmarks.timing import Schedule

HEARTS = "OpenSpiel Hearts"
BASE = "the base game"


def games(schedule: Schedule) -> Iterator[Row]:
    fauns, random, hearts, chrono = schedule.race(
        simulation("dei", "heuristic,automa:fauns", 16_000, threads=2),
        simulation("dei", "random,random", 40_000, threads=1),
        peers.hearts(),
        simulation("dei", "heuristic,automa:chrono", 16_000, threads=2),
    )
    yield compared("Random decisions/s, one thread", random.in_decisions(), HEARTS, hearts.in_decisions())
    yield Row("Heuristic against the Fauns, games/s, two threads", figure(fauns))
    yield Row("Heuristic against the Chrono Cult, games/s, two threads", figure(chrono))


def modules(schedule: Schedule) -> Iterator[Row]:
    """Every module on, beside the base game. The pack's factions are raced as well."""
    for name, agents, games in (
        ("Random", "random,random", 20_000),
        ("Heuristic against the Chrono Cult", "heuristic,automa:chrono", 4000),
        ("Heuristic against itself", "heuristic,heuristic", 3000),
    ):
        base, every, whole = schedule.race(
            simulation("dei", agents, games, threads=1),
            simulation("dei", agents, games, threads=1, modules="all"),
            simulation("dei", agents, games, threads=1, modules="all", factions="random"),
        )
        yield compared(f"{name}, all modules, games/s, one thread", every, BASE, base, target=0.5)
        yield compared(f"{name}, all modules and factions, games/s, one thread", whole, BASE, base)


def memory(schedule: Schedule) -> Iterator[Row]:
    return peak_memory("dei", "heuristic,automa:fauns", 100_000, 1_000_000, limit_mb=700)


def start(schedule: Schedule) -> Iterator[Row]:
    return start_times("dei", "heuristic,automa:fauns", cold_limit=180, warm_limit=4)
