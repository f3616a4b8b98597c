"""BioWild's sections: what is set beside what, and the targets."""

from collections.abc import Iterator

from benchmarks import peers
from benchmarks.processes import peak_memory, start_times, vector_memory
from benchmarks.report import Row, compared
from benchmarks.simulating import simulation
from benchmarks.stepping import BATCH, single_steps, vector_steps
from benchmarks.timing import Schedule

ENV_ID = "biowild_env:BioWild-v0"


def games(schedule: Schedule) -> Iterator[Row]:
    rlcard, goofspiel, one, two, skilled_one, skilled_two = schedule.race(
        peers.rlcard_leduc(),
        peers.goofspiel(),
        simulation("biowild", "random,random", 500_000, threads=1),
        simulation("biowild", "random,random", 1_000_000, threads=2),
        simulation("biowild", "heuristic,heuristic", 50_000, threads=1),
        simulation("biowild", "heuristic,heuristic", 100_000, threads=2),
    )
    yield compared("Random games/s, one thread", one, "OpenSpiel Goofspiel", goofspiel, target=15)
    yield compared("Random games/s, one thread", one, "RLCard Leduc", rlcard)
    yield compared("Random games/s, two threads", two, "one thread", one, target=1.7)
    yield compared("Heuristic games/s, two threads", skilled_two, "one thread", skilled_one)


def vector(schedule: Schedule) -> Iterator[Row]:
    default, pgx, one, large = schedule.race(
        vector_steps(ENV_ID),
        peers.pgx_leduc(),
        vector_steps(ENV_ID, threads=1),
        vector_steps(ENV_ID, size=10 * BATCH),
    )
    yield compared(f"Vector steps/s, {BATCH:,} environments", default, "Pgx Leduc", pgx, target=6)
    yield compared(f"Vector steps/s, {BATCH:,} environments, one thread", one, "Pgx Leduc", pgx)
    yield compared(f"Vector steps/s, {10 * BATCH:,} environments", large, f"{BATCH:,}", default)
    yield from vector_memory(ENV_ID, BATCH, 10 * BATCH)


def single(schedule: Schedule) -> Iterator[Row]:
    ours, cart_pole = schedule.race(single_steps(ENV_ID), single_steps("CartPole-v1"))
    yield compared("Single environment steps/s", ours, "CartPole", cart_pole, target=1)


def memory(schedule: Schedule) -> Iterator[Row]:
    return peak_memory("biowild", "random,random", 1_000_000, 10_000_000, limit_mb=500)


def start(schedule: Schedule) -> Iterator[Row]:
    return start_times("biowild", "heuristic,heuristic", cold_limit=45, warm_limit=3)
