"""A chunk of a run: how its game k is seated and dealt, and what its games leave behind."""

import re
from collections import Counter
from typing import Annotated, Any, TypeAlias

import numpy as np

from game_core.batch.turns import layout_of
from game_core.chance import AGENT_LANE, start
from game_core.contract import Outcome, begin_cleared, outcome, seat_of_player
from game_core.errors import InputError
from game_core.events import MAX_KINDS, MAX_SEATS, Log
from game_core.game import Setup
from game_core.jit import (
    SEATS,
    SOME,
    Array,
    Ints,
    Record,
    clear,
    field,
    inline_rule,
    reads,
    row,
    scratch,
    writes,
)
from game_core.players import Seats
from wildlab.agents.lineup import Lineup
from wildlab.stats.sums import Sums, padded
from wildlab.stats.tally import (
    MAX_POINTS,
    MOMENTS,
    WHOLE,
    Measure,
    Tally,
    add_game,
    add_lone_game,
    end_cluster,
    settle_lone_games,
    whole_sums,
)

_LOW_BITS = 2**31 - 1


class ChunkPlan(Record):
    seed: Any = field(np.uint64)
    first: int = field(np.int64)
    games_per_deal: int = field(np.int64)
    agent_lane: int = field(np.int64)
    stepped_bytes: int = field(np.int64)  # If not 0, the rules touch only so much of a state.
    cooperative: bool = field(np.bool_)
    remembers: bool = field(np.bool_)
    player: Ints = field(np.int8, MAX_SEATS)
    origins: Ints = field(
        np.int16, MAX_KINDS
    )  # The kinds of event that score, if `results` has room for them.


# A chunk's arrays, as kernels take them.
Plans: TypeAlias = Annotated[Array, reads(ChunkPlan, 1)]
Tallies: TypeAlias = Annotated[Array, writes(Tally, 1)]
Results: TypeAlias = Annotated[Array, writes(np.int32, SOME, "games", SEATS)]
Decisions: TypeAlias = Annotated[Array, writes(np.int32, "games")]
Held: TypeAlias = Annotated[Array, writes(np.uint8, "games", SEATS, None, optional=True)]


@inline_rule
def seat_players(state: Any, content: Any, log: Log, plan: ChunkPlan, seats: Seats, game: int) -> None:
    """Start a game of the run. `log` is that of its rotation, game % seats."""
    clear(state)
    seat_in_rotation(state, content, log, plan, seats, game, game % content.seats)


@inline_rule
def seat_in_rotation(
    state: Any, content: Any, log: Log, plan: ChunkPlan, seats: Seats, game: int, rotation: int
) -> None:
    """`seat_players`, for a state that is already cleared."""
    deal = game // plan.games_per_deal if plan.games_per_deal > 1 else game
    begin_cleared(state, content, log, plan.seed, deal, rotation)
    state.remembers = plan.remembers
    for seat in range(content.seats):
        start(seats.streams[seat], plan.seed, game, plan.agent_lane + seat)


@inline_rule
def count_game(
    state: Any,
    content: Any,
    log: Log,
    plan: ChunkPlan,
    tally: Tally,
    i: int,
    results: Array,
    held: Array,
    deferring: bool = False,
) -> None:
    """The chunk's game `i`. Games must be counted in their order.

    It is quicker when `deferring`, but some sums then wait for `flush_tally`.
    """
    result, rotation = scratch(Outcome), state.rotation
    outcome(state, content, result)
    for player in range(content.seats):
        seat = seat_of_player(state, content, player)
        results[0, i, player] = result.points[seat]
        results[1, i, player] = int(result.share[seat] * WHOLE + 0.5)
        for origin in range(len(results) - 2):  # The log's total so far, cut to 31 bits.
            results[2 + origin, i, player] = log.totals[seat + 1, plan.origins[origin]].amount & _LOW_BITS
    for index in range(log.holdings if len(held) else 0):
        player = log.holder[index] - rotation
        player += content.seats * (player < 0)
        held[i, player, log.held[index]] = min(held[i, player, log.held[index]] + 1, 255)
    alone = deferring and plan.games_per_deal == 1
    if alone and add_lone_game(tally, result, log, content.seats, rotation, plan.cooperative):
        return
    add_game(tally, result, log, content.seats, rotation, plan.cooperative)
    if (plan.first + i + 1) % plan.games_per_deal == 0:
        end_cluster(tally)


@inline_rule
def flush_tally(tally: Tally) -> None:
    """After a chunk's last `count_game`."""
    end_cluster(tally)
    settle_lone_games(tally)


def origin_column(origin: str) -> str:
    """For the points from one source, as in `from_market_cards`."""
    return "from_" + "_".join(re.findall(r"\w+", origin.casefold()))


def games_per_deal(setup: Setup, lineup: Lineup) -> int:
    """Where the agents differ, each deal is played once in every rotation of the seats."""
    return setup.seats if lineup.mixed else 1


class Chunk:
    """Games `first` to `end` - 1, as the arrays that a kernel fills in. `first` starts a deal.

    `points`, `shares` (in parts of WHOLE) and `held` go by game and player; `held` then by item.
    Another `replay` has the same deals, and other random choices by the agents.
    """

    def __init__(
        self,
        setup: Setup,
        lineup: Lineup,
        seed: int,
        first: int,
        end: int,
        *,
        group: int = 0,
        holdings: bool = False,
        replay: int = 0,
    ) -> None:
        self.setup, self.lineup, self.seed, self.first, self.games = setup, lineup, seed, first, end - first
        self.group = group or games_per_deal(setup, lineup)
        self.plans, self.logs, self.tallies = ChunkPlan.zeros(), Log.zeros(setup.seats), Tally.zeros()
        plan = row(self.plans, 0)
        plan.seed, plan.first, plan.games_per_deal = seed, first, self.group
        plan.agent_lane, plan.cooperative = AGENT_LANE + replay * MAX_SEATS, setup.game.cooperative
        plan.player[: setup.seats] = lineup.players
        plan.remembers = any(layout_of(agent, setup.game).remembers for agent in lineup.agents)
        if (
            not plan.remembers
            and (stepped := setup.stepped_bytes(setup.content)) < setup.game.state.dtype.itemsize
        ):
            plan.stepped_bytes = stepped
        kinds = [kind % MAX_KINDS for kind in setup.game.scores] * holdings
        plan.origins[: len(kinds)] = kinds
        results = np.zeros((2 + len(kinds), self.games, setup.seats), np.int32)
        self.points: Array = results[0]
        self.shares: Array = results[1]
        self._totals = results[2:]
        self.decisions = np.zeros(self.games, np.int32)
        self.held = np.zeros((self.games * holdings, setup.seats, len(setup.items)), np.uint8)
        self.outputs = self.tallies, results, self.decisions, self.held

    def origins(self) -> Array:
        """With `holdings`: the points by source, game and player. The games take the logs in turn."""
        logs, gains = len(self.logs), self._totals.copy()
        gains[:, logs:] -= self._totals[:, :-logs]
        signed: Array = gains << 1 >> 1
        return signed

    def margins(self) -> Array:
        """By game and player, as `contract.margin` has them."""
        if self.setup.game.cooperative or self.setup.seats == 1:
            return self.points
        ranked = np.sort(self.points, axis=1)
        return self.points - np.where(self.points == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])

    def sums(self) -> Sums:
        """What `Totals` reads."""
        seats, kinds = self.setup.seats, max((k % MAX_KINDS for k in self.setup.game.events), default=0) + 1
        events = np.zeros((seats + 1, kinds, 2), np.int64)
        for rotation in range(seats):
            by_seat = np.ascontiguousarray(self.logs["totals"][rotation::seats, : seats + 1, :kinds])
            order = [0, *((np.arange(seats) + rotation) % seats + 1)]
            events += by_seat.view(np.int64).reshape(-1, *events.shape).sum(axis=0)[order]
        sums: Sums = {
            "decisions": int(self.decisions.sum()),
            "uses": self.logs["uses"][:, : len(self.setup.items)].sum(axis=0),
            "events": events,
        }
        (measures,) = whole_sums(self.tallies, Measure.END)
        for measure in np.flatnonzero(measures[:, MOMENTS.index("count")]):
            sums[f"measure {measure}"] = measures[measure].copy()
        for player, points in enumerate(self.points.T):
            for score, games in zip(*(part.tolist() for part in _counted(points)), strict=True):
                sums[f"points {player} {score}"] = games
        return sums


def _counted(points: Array) -> tuple[Array, Array]:
    """The different scores, and how often each occurs. Counting is faster than sorting, if they lie close."""
    points = points.astype(np.intp)
    lowest = points.min(initial=0)
    if points.max(initial=0) - lowest > len(points):
        return np.unique(points, return_counts=True)
    counts = np.bincount(points - lowest if lowest else points)
    return np.flatnonzero(counts) + lowest, counts[counts > 0]


def require_countable(*tallies: Array) -> None:
    if any((tally["largest"] > MAX_POINTS).any() for tally in tallies):
        raise InputError(
            f"the points of one deal passed the limit of {MAX_POINTS:,}. "
            "Look in the content for abilities that set each other off"
        )


def moments(values: Any) -> dict[str, int]:
    return dict(zip(MOMENTS, map(int, values), strict=True))


class Totals:
    """What some games add up to. All is whole numbers, so the order of adding cannot matter."""

    def __init__(self, sums: Sums) -> None:
        self._sums = sums
        self.decisions: int = sums["decisions"]
        self.uses: Array = sums["uses"]  # By item.
        # By player + 1 (0 is nobody) and kind: how many, and the sum of their amounts.
        self.events: Array = padded(sums["events"], (0, MAX_KINDS, 0))

    def of(self, measure: int) -> dict[str, int]:
        return moments(self._sums.get(f"measure {measure}", [0] * len(MOMENTS)))

    def scores(self, player: int) -> Counter[int]:
        """In how many games a player had each score."""
        start = f"points {player} "
        return Counter({int(key[len(start) :]): n for key, n in self._sums.items() if key.startswith(start)})
