"""Playing many games wholly inside compiled code, chunk by chunk, on a pool of threads."""

import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from agents.lineup import Lineup
from experiments.tally import Sums, Tally, add_game, end_cluster
from game_core.chance import AGENT_LANE, Stream, start
from game_core.contract import Choices, Outcome, apply, begin, outcome
from game_core.events import MAX_KINDS, MAX_SEATS, Log
from game_core.game import Setup
from game_core.jit import Array, Ints, Record, Table, field, kernel, row, scratch
from game_core.players import choose

_FIRST_DEALS = 64
_MOST_DEALS = 32768
_CHUNK_SECONDS = 0.1


class Plan(Record):
    seed: Any = field(np.uint64)
    games_per_deal: int = field(np.int64)
    cooperative: bool = field(np.bool_)
    player: Ints = field(np.int8, MAX_SEATS)


class Seats(Record):
    player: Ints = field(np.int8, MAX_SEATS)
    stream: Table[Stream] = field(Stream, MAX_SEATS)


@kernel("simulation")
def play_games(
    states: Array, contents: Array, plans: Array, logs: Array, tallies: Array, points: Array, first: int
) -> None:
    """Play games `first` onwards, one for each row of `points`. There is a log for each rotation."""
    content, plan, tally = row(contents, 0), row(plans, 0), row(tallies, 0)
    state, seats = scratch(row(states, 0)), scratch(Seats)
    choices, result = scratch(Choices), scratch(Outcome)
    decisions = 0
    for game in range(first, first + len(points)):
        rotation = game % content.seats
        log = row(logs, rotation)
        for player in range(content.seats):
            seat = (player + rotation) % content.seats
            seats.player[seat] = plan.player[player]
            start(seats.stream[seat], plan.seed, game, AGENT_LANE + seat)
        begin(state, content, log, plan.seed, game // plan.games_per_deal, rotation)
        while not state.finished:
            seat = state.to_move
            apply(
                state, content, log, choose(state, content, seats.player[seat], seats.stream[seat], choices)
            )
            decisions += 1
        outcome(state, content, result)
        for player in range(content.seats):
            points[game - first, player] = result.points[(player + rotation) % content.seats]
        add_game(tally, result, log, content.seats, rotation, plan.cooperative)
        if (game + 1) % plan.games_per_deal == 0:
            end_cluster(tally)
    end_cluster(tally)
    tally.decisions = decisions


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


def play_chunk(setup: Setup, lineup: Lineup, seed: int, first: int, end: int) -> Totals:
    """Games `first` to `end` - 1 of a run. `first` must be the first game of its deal."""
    plans, logs, tallies = Plan.zeros(), Log.zeros(setup.seats), Tally.zeros()
    plan = row(plans, 0)
    plan.seed, plan.games_per_deal = seed, games_per_deal(setup, lineup)
    plan.cooperative = setup.game.cooperative
    plan.player[: setup.seats] = lineup.players
    points = np.empty((end - first, setup.seats), np.int64)
    setup.game.bind(play_games)(setup.game.state.zeros(), setup.content, plans, logs, tallies, points, first)

    events = np.zeros((setup.seats + 1, MAX_KINDS, 2), np.int64)
    for rotation, by_seat in enumerate(logs["totals"]):
        seats = [0, *((np.arange(setup.seats) + rotation) % setup.seats + 1)]
        events += by_seat[seats].view(np.int64).reshape(events.shape)
    sums = tallies["sums"][0]
    return Totals(
        games=end - first,
        decisions=row(tallies, 0).decisions,
        sums={int(measure): list(sums[measure].item()) for measure in np.flatnonzero(sums["count"])},
        uses=logs["uses"].sum(axis=0),
        events=events,
        points=[_histogram(column) for column in points.T],
    )


def _histogram(points: Array) -> Counter[int]:
    values, counts = np.unique(points, return_counts=True)
    return Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))


def play(
    setup: Setup, lineup: Lineup, games: int, seed: int, threads: int, on_progress: Callable[[int], None]
) -> Totals:
    """Chunks are sized to take a tenth of a second, which keeps the threads level and Ctrl-C prompt."""
    group = games_per_deal(setup, lineup)
    totals = play_chunk(setup, lineup, seed, 0, 0)  # Compiles here, before any thread starts.

    def timed(first: int, end: int) -> tuple[Totals, float]:
        started = time.perf_counter()
        return play_chunk(setup, lineup, seed, first, end), time.perf_counter() - started

    pending: deque[Future[tuple[Totals, float]]] = deque()
    handed_out, deals = 0, _FIRST_DEALS
    pool = ThreadPoolExecutor(threads, "wildlab")
    try:
        while totals.games < games:
            on_progress(totals.games)
            while handed_out < games and len(pending) < 2 * threads:
                fair = max((games - handed_out) // (2 * threads * group), 4 * _FIRST_DEALS)
                end = min(handed_out + group * min(deals, fair), games)
                pending.append(pool.submit(timed, handed_out, end))
                handed_out = end
            chunk, seconds = pending.popleft().result()
            totals.add(chunk)
            deals = min(max(int(chunk.games / group * _CHUNK_SECONDS / (seconds + 1e-6)), 1), _MOST_DEALS)
    finally:
        pool.shutdown(cancel_futures=True)
    on_progress(games)
    return totals
