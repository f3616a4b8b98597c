"""One restriction by itself, outside a whole `balance`."""

from game_core.game import Setup
from game_core.metrics import Restriction
from wildlab.lab.standings import Standings
from wildlab.lab.trials import Arm, Versions
from wildlab.runner.engine import Engine
from wildlab.runner.referee import restricting
from wildlab.runner.runs import prepare
from wildlab.runner.threads import Threads
from wildlab.stats.intervals import Estimate


def restricted_rate(setup: Setup, restriction: Restriction | None, games: int, seed: int = 0) -> Estimate:
    """The win rate of a restricted heuristic against free ones, on each deal from every seat."""
    run = prepare(setup, {}, games=games, agents="heuristic", seed=seed, threads=None)
    referee = None if restriction is None else restricting(setup.game, 0, restriction)
    job = Versions([Arm(run.setup, run.lineup, referee=referee)], run.seed, setup.seats)
    table = Standings(Engine(Threads(run.threads)).run("", job, games).sums, setup.seats, 0)
    return table.rate(table.players).estimate(0, 1)
