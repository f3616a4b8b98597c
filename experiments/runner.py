"""Playing many games, chunk by chunk. Without agents in Python, a chunk stays wholly in compiled code."""

import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing

from agents.lineup import Lineup
from experiments.chunks import Chunk, Seats, Totals, count_game, games_per_deal, seat_players
from experiments.lockstep import games_at_once, play_in_step
from experiments.tally import end_cluster
from game_core.contract import Choices, apply
from game_core.game import Setup
from game_core.jit import Array, kernel, row, scratch
from game_core.players import Player, choose

__all__ = ["Totals", "games_per_deal", "play", "play_chunk"]

_FIRST_DEALS = 64
_MOST_DEALS = 32768
_CHUNK_SECONDS = 0.1


@kernel("simulation")
def play_games(
    states: Array, contents: Array, plans: Array, logs: Array, tallies: Array, points: Array, first: int
) -> None:
    """Play games `first` onwards, one for each row of `points`."""
    content, plan, tally = row(contents, 0), row(plans, 0), row(tallies, 0)
    state, seats, choices = scratch(row(states, 0)), scratch(Seats), scratch(Choices)
    decisions = 0
    for game in range(first, first + len(points)):
        log = row(logs, game % content.seats)
        seat_players(state, content, log, plan, seats, game)
        while not state.finished:
            seat = state.to_move
            apply(
                state, content, log, choose(state, content, seats.player[seat], seats.stream[seat], choices)
            )
            decisions += 1
        count_game(state, content, log, plan, tally, game, points[game - first])
    end_cluster(tally)
    tally.decisions = decisions


def play_chunk(setup: Setup, lineup: Lineup, seed: int, first: int, end: int) -> Totals:
    """Games `first` to `end` - 1 of a run. `first` must be the first game of its deal."""
    if Player.PYTHON in lineup.players:
        return play_in_step(setup, lineup, seed, first, end)
    chunk = Chunk(setup, lineup, seed, end - first)
    setup.game.bind(play_games)(setup.game.state.zeros(), *chunk.arrays, first)
    return chunk.totals()


def play(
    setup: Setup,
    lineup: Lineup,
    games: int,
    seed: int,
    threads: int,
    on_progress: Callable[[int], None],
    first: int = 0,
) -> Totals:
    """`games` games of a run, from its game `first`, which must be the first of its deal."""
    totals = play_chunk(setup, lineup, seed, 0, 0)  # Compiles here, before any thread starts.
    on_progress(0)
    source = _one_by_one if Player.PYTHON in lineup.players else _side_by_side
    with closing(source(setup, lineup, seed, first, first + games, threads)) as chunks:
        for chunk in chunks:
            totals.add(chunk)
            on_progress(totals.games)
    return totals


def _one_by_one(
    setup: Setup, lineup: Lineup, seed: int, first: int, end: int, threads: int
) -> Generator[Totals]:
    """A user's agent is only ever called from this thread. Search and policies spread their own work."""
    group = games_per_deal(setup, lineup)
    size = -(-games_at_once(setup, lineup, threads) // group) * group
    for start in range(first, end, size):
        yield play_chunk(setup, lineup, seed, start, min(start + size, end))


def _side_by_side(
    setup: Setup, lineup: Lineup, seed: int, first: int, end: int, threads: int
) -> Generator[Totals]:
    """Chunks are sized to take a tenth of a second, which keeps the threads level and Ctrl-C prompt."""

    def timed(start: int, stop: int) -> tuple[Totals, float]:
        started = time.perf_counter()
        return play_chunk(setup, lineup, seed, start, stop), time.perf_counter() - started

    pending: deque[Future[tuple[Totals, float]]] = deque()
    group, deals = games_per_deal(setup, lineup), _FIRST_DEALS
    pool = ThreadPoolExecutor(threads, "wildlab")
    try:
        while pending or first < end:
            while first < end and len(pending) < 2 * threads:
                fair = max((end - first) // (2 * threads * group), 4 * _FIRST_DEALS)
                stop = min(first + group * min(deals, fair), end)
                pending.append(pool.submit(timed, first, stop))
                first = stop
            chunk, seconds = pending.popleft().result()
            yield chunk
            deals = min(max(int(chunk.games / group * _CHUNK_SECONDS / (seconds + 1e-6)), 1), _MOST_DEALS)
    finally:
        pool.shutdown(cancel_futures=True)
