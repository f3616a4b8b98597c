"""Playing many games of one line-up, in the fastest loop that suits its agents."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from game_core.game import Setup
from game_core.jit import Array
from game_core.players import Player
from wildlab.agents.lineup import Lineup
from wildlab.runner.chunks import (
    Chunk,
    Totals,
    games_per_deal,
    require_countable,
)
from wildlab.runner.compiled import play_games
from wildlab.runner.engine import Engine
from wildlab.runner.jobs import Pace
from wildlab.runner.lockstep import games_at_once, play_in_step, searches
from wildlab.runner.policies import compiled_policies, play_policies
from wildlab.runner.threads import Threads
from wildlab.stats.sums import Piece

_FEWEST_DEALS = 64
_MOST_DEALS = 2**18  # It keeps little for each game.
_CHUNK_GAMES = 65_536
_SEARCHED_CHUNK_GAMES = 256
_BATCHES_A_CHUNK = 8


def played(chunk: Chunk, referee: Array | None = None) -> Chunk:
    setup = chunk.setup
    if referee is None and (policies := compiled_policies(setup, chunk.lineup)):
        play_policies(chunk, policies)
    elif referee is not None or Player.PYTHON in chunk.lineup.players:
        play_in_step(chunk, referee)
    else:
        given = setup.game.state.zeros(), setup.content, chunk.plans, chunk.logs
        setup.game.bind(play_games)(*given, *chunk.outputs)
        require_countable(chunk.tallies)
    return chunk


def pace_of(setup: Setup, lineups: Sequence[Lineup], group: int, threads: int) -> Pace:
    """For a job that plays each deal once with each of these line-ups."""

    def whole(games: int) -> int:
        return -(-games // group) * group

    slow, learns = [lineup for lineup in lineups if lineup.in_python], any(own.experts for own in lineups)
    agents = tuple(agent for lineup in lineups for agent in lineup.agents if agent is not None)
    if not slow:
        chunk = whole(max(_CHUNK_GAMES // len(lineups), 4096))
        return Pace(group, chunk, 0, _FEWEST_DEALS * group, learns, agents)
    at_once = whole(min(games_at_once(setup, lineup, threads) for lineup in slow))
    searching = any(any(searches(lineup)) for lineup in slow)
    chunk = whole(_SEARCHED_CHUNK_GAMES) if searching else _BATCHES_A_CHUNK * at_once
    if all(compiled_policies(setup, lineup) for lineup in slow):  # They may play on any thread.
        return Pace(group, chunk, 0, _FEWEST_DEALS * group, learns, agents)
    return Pace(group, chunk, at_once, at_once, learns, agents)


@dataclass(frozen=True)
class SimulationJob:
    """The job behind `simulate`. `labels` and `players` shape its rows: see `rows.py`."""

    setup: Setup
    lineup: Lineup
    seed: int
    start: int = 0  # The run's game with which this job begins.
    labels: Mapping[str, str] = field(default_factory=dict)
    players: int = 0

    def pace(self, threads: int) -> Pace:
        pace = pace_of(self.setup, [self.lineup], games_per_deal(self.setup, self.lineup), threads)
        return pace._replace(most_deals=_MOST_DEALS)

    def play(self, first: int, end: int, rows: bool) -> Piece:
        span = self.start + first, self.start + end
        chunk = played(Chunk(self.setup, self.lineup, self.seed, *span, holdings=rows))
        piece = Piece(chunk.games, chunk.sums())
        if rows:
            from wildlab.runner.rows import game_rows

            piece.rows.append(game_rows(chunk, self.labels, self.players))
        return piece


def play(
    setup: Setup,
    lineup: Lineup,
    games: int,
    seed: int,
    threads: int,
    on_progress: Callable[[int], None],
    first: int = 0,
) -> Totals:
    """`games` games of a run, here and now, from its game `first`, which must be the first of its deal."""
    job = SimulationJob(setup, lineup, seed, first)
    return Totals(Engine(Threads(threads)).run("", job, games, lambda done, _: on_progress(done)).sums)
