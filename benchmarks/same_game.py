"""The examples beside the peers' own versions of the same games."""

from collections.abc import Iterator

from benchmarks import peers
from benchmarks.report import Row, compared
from benchmarks.simulating import searching, simulation
from benchmarks.stepping import BATCH, vector_steps
from benchmarks.timing import Schedule
from examples import goofspiel

SIMULATIONS = 1000
_LEDUC = "examples.leduc:Leduc-v0"


def games(schedule: Schedule) -> Iterator[Row]:
    bots, ours, rollouts = schedule.race(
        peers.goofspiel_bots(),
        simulation(goofspiel.GAME.setup(cards=peers.CARDS), "random", 5_000_000, threads=1),
        peers.goofspiel_rollouts(),
    )
    yield compared("Random games/s, one thread", ours, "OpenSpiel's bots", bots, target=60)
    yield compared("Random games/s, one thread", ours, "OpenSpiel's rollouts", rollouts, target=60)


def search(schedule: Schedule) -> Iterator[Row]:
    ours, theirs = schedule.race(
        searching(goofspiel.GAME.setup(cards=peers.CARDS), SIMULATIONS, 128, 1, "random"),
        peers.goofspiel_search(SIMULATIONS),
    )
    yield compared("Search simulations/s, one thread", ours, "OpenSpiel's MCTS", theirs, target=10)


def vector(schedule: Schedule) -> Iterator[Row]:
    for size in (BATCH, 8 * BATCH):
        ours, theirs = schedule.race(vector_steps(_LEDUC, size=size), peers.pgx_leduc(size))
        yield compared(f"Vector steps/s, {size:,} environments", ours, "Pgx", theirs, target=8)
