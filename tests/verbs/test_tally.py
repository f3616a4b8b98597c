"""The quick count of games that are clusters by themselves gives the sums of the general one."""

import numpy as np
import pytest

from game_core.contract import Outcome
from game_core.events import Log
from game_core.jit import Array, kernel, row
from wildlab.stats.tally import (
    Measure,
    Tally,
    add_game,
    add_lone_game,
    end_cluster,
    settle_lone_games,
    whole_sums,
)


@kernel("a test")
def count_games(tallies: Array, outcomes: Array, logs: Array, held: Array, seats: int, quick: bool) -> int:
    tally, log, lone = row(tallies, 0), row(logs, 0), 0
    for i in range(len(outcomes)):
        log.holdings = held.shape[1]
        for index in range(held.shape[1]):
            log.holder[index], log.held[index] = index % seats, held[i, index]
        if quick and add_lone_game(tally, row(outcomes, i), log, seats, i % seats, False):
            lone += 1
        else:
            add_game(tally, row(outcomes, i), log, seats, i % seats, False)
            end_cluster(tally)
    settle_lone_games(tally)
    return lone


@pytest.mark.parametrize("seats", [1, 2, 5])
def test_the_sums_are_the_same_with_shared_wins_vast_points_and_items_held_twice(seats):
    random, outcomes = np.random.default_rng(seats), Outcome.zeros(500)
    points = random.integers(-3, 4, (500, seats)) * np.where(random.random((500, 1)) < 0.1, 10**8, 1000)
    best = points == points.max(axis=1, keepdims=True)
    outcomes["points"][:, :seats], outcomes["share"][:, :seats] = (
        points,
        best / best.sum(axis=1, keepdims=True),
    )
    held, tallies = random.integers(12, size=(500, 3)), Tally.zeros(2)
    lone = [
        count_games.bind("Tally")(tallies[n : n + 1], outcomes, Log.zeros(), held, seats, bool(n))
        for n in range(2)
    ]
    general, quick = whole_sums(tallies, Measure.END)
    assert 250 < lone[1] < 450 and np.array_equal(general, quick)
