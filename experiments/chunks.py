"""A chunk of a run: how its game k is seated and dealt, and what its games add up to."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from agents.lineup import Lineup
from experiments.tally import Sums, Tally, add_game, end_cluster
from game_core.chance import AGENT_LANE, Stream, start
from game_core.contract import Outcome, begin, outcome
from game_core.events import MAX_KINDS, MAX_SEATS, Log
from game_core.game import Setup
from game_core.jit import Array, Ints, Record, Table, field, inline_rule, row, scratch


class Plan(Record):
    seed: Any = field(np.uint64)
    games_per_deal: int = field(np.int64)
    cooperative: bool = field(np.bool_)
    player: Ints = field(np.int8, MAX_SEATS)


class Seats(Record):
    player: Ints = field(np.int8, MAX_SEATS)
    stream: Table[Stream] = field(Stream, MAX_SEATS)


@inline_rule
def seat_players(state: Any, content: Any, log: Log, plan: Plan, seats: Seats, game: int) -> None:
    """Start a game of the run. `log` is that of its rotation, game % seats."""
    rotation = game % content.seats
    for player in range(content.seats):
        seat = (player + rotation) % content.seats
        seats.player[seat] = plan.player[player]
        start(seats.stream[seat], plan.seed, game, AGENT_LANE + seat)
    begin(state, content, log, plan.seed, game // plan.games_per_deal, rotation)


@inline_rule
def count_game(
    state: Any, content: Any, log: Log, plan: Plan, tally: Tally, game: int, points: Array
) -> None:
    """Games must be counted in their order."""
    result, rotation = scratch(Outcome), state.rotation
    outcome(state, content, result)
    for player in range(content.seats):
        points[player] = result.points[(player + rotation) % content.seats]
    add_game(tally, result, log, content.seats, rotation, plan.cooperative)
    if (game + 1) % plan.games_per_deal == 0:
        end_cluster(tally)


@dataclass
class Totals:
    """What some games add up to. All is whole numbers, so the order of adding cannot matter."""

    games: int
    decisions: int
    sums: dict[int, list[int]]  # By measure, the fields of `Sums`.
    uses: Array  # By item.
    events: Array  # By player + 1 (0 is nobody) and kind: how many, and the sum of their amounts.
    points: list[Counter[int]]  # By player: in how many games they had each score.

    def add(self, other: "Totals") -> None:
        self.games += other.games
        self.decisions += other.decisions
        self.uses += other.uses
        self.events += other.events
        for measure, sums in other.sums.items():
            known = self.sums.get(measure, [0] * len(sums))
            self.sums[measure] = [a + b for a, b in zip(known, sums, strict=True)]
        for own, more in zip(self.points, other.points, strict=True):
            own.update(more)

    def of(self, measure: int) -> dict[str, int]:
        names = Sums.dtype.names or ()
        return dict(zip(names, self.sums.get(measure, [0] * len(names)), strict=True))


def games_per_deal(setup: Setup, lineup: Lineup) -> int:
    """Where the agents differ, each deal is played once in every rotation of the seats."""
    return setup.seats if lineup.mixed else 1


class Chunk:
    """The arrays that a kernel fills in. Each rotation has a log, and each game a row of points."""

    def __init__(self, setup: Setup, lineup: Lineup, seed: int, games: int) -> None:
        plans, self.logs, self.tallies = Plan.zeros(), Log.zeros(setup.seats), Tally.zeros()
        plan = row(plans, 0)
        plan.seed, plan.games_per_deal = seed, games_per_deal(setup, lineup)
        plan.cooperative = setup.game.cooperative
        plan.player[: setup.seats] = lineup.players
        self.points = np.empty((games, setup.seats), np.int64)
        self.arrays = setup.content, plans, self.logs, self.tallies, self.points

    def totals(self) -> Totals:
        games, seats = self.points.shape
        events = np.zeros((seats + 1, MAX_KINDS, 2), np.int64)
        for rotation, by_seat in enumerate(self.logs["totals"]):
            order = [0, *((np.arange(seats) + rotation) % seats + 1)]
            events += by_seat[order].view(np.int64).reshape(events.shape)
        sums = self.tallies["sums"][0]
        return Totals(
            games=games,
            decisions=row(self.tallies, 0).decisions,
            sums={int(measure): list(sums[measure].item()) for measure in np.flatnonzero(sums["count"])},
            uses=self.logs["uses"].sum(axis=0),
            events=events,
            points=[_histogram(column) for column in self.points.T],
        )


def _histogram(points: Array) -> Counter[int]:
    values, counts = np.unique(points, return_counts=True)
    return Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))
