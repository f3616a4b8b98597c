"""`tournament`: every pair of agents on the same deals, and ratings from the results."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from game_core.chance import MAX_SEED
from game_core.errors import Faults, InputError, whole_number
from game_core.game import Game, Setup, as_setup, game_of
from game_core.jit import Array
from game_core.players import AUTOMA, automa_of
from game_core.sources import MIXED_NOTICE
from game_core.threads import thread_count
from wildlab.agents.lineup import Agents, Entrant, Lineup, entrants, line_up
from wildlab.options import Options, verb
from wildlab.output.tournament import Tournament
from wildlab.progress import progress_bar
from wildlab.runner.games import play
from wildlab.runner.runs import MAX_GAMES
from wildlab.stats import intervals
from wildlab.stats.ratings import block_rate, bradley_terry, nash_average, tiers
from wildlab.stats.tally import WHOLE, Measure

MAX_AGENTS = 64

# Student's interval is 9% wider than the normal one over 16 blocks, and 21% over 8.
_MOST_BLOCKS = 16
_FEWEST_BLOCKS = 8
_GAMES_FOR_A_CALL = 128  # Agents that are asked from Python are slow in small batches.


@verb
def tournament(game: str | Game | Setup, *, options: Options) -> Tournament:
    """Play `games` games for each pair of `agents`. Further keywords are the game's content and settings."""
    given = {name: value for name, value in options.playing.items() if name != "precision"}
    run = prepare_tournament(game, dict(options.setup), **given)
    options.announce(run.notes, _agents_notes(run.seatings))
    with progress_bar(options.progress) as advance:
        result = run.play(lambda done: advance(done, run.total_games))
    options.on_result(result)
    if options.out is not None:
        result.save(options.out)
    return result


class Pairing(NamedTuple):
    """Two agents at a table. Player p is `sides[p % 2]`."""

    sides: tuple[int, int]
    setup: Setup
    lineup: Lineup


@dataclass(frozen=True)
class RoundRobin:
    """A tournament whose arguments have all been checked."""

    setup: Setup
    names: Sequence[str]
    seatings: Sequence[Pairing]
    deals: int
    seed: int
    threads: int
    notes: Sequence[str]

    @property
    def games(self) -> int:
        return self.deals * self.setup.seats * _orders(self.setup)

    @property
    def total_games(self) -> int:
        return self.deals * self.setup.seats * len(self.seatings)

    def blocks(self) -> list[range]:
        """The deals, in runs whose variance gives the ratings' intervals."""
        wanted = self.deals * self.setup.seats // _GAMES_FOR_A_CALL
        count = min(max(wanted, _FEWEST_BLOCKS), _MOST_BLOCKS, self.deals)
        return [range(*ends) for ends in pairwise(self.deals * index // count for index in range(count + 1))]

    def play(self, on_progress: Callable[[int], None]) -> Tournament:
        """Every pair plays a block before any plays the next, so that an agent's fault shows early."""
        blocks, seats, done = self.blocks(), self.setup.seats, 0
        shares = np.zeros((len(blocks), len(self.names), len(self.names)), np.int64)
        sums: dict[tuple[int, int], Counter[str]] = {seating.sides: Counter() for seating in self.seatings}
        for block, deals in zip(shares, blocks, strict=True):
            for sides, setup, lineup in self.seatings:

                def report(more: int, before: int = done) -> None:
                    on_progress(before + more)

                first, games = deals.start * seats, len(deals) * seats
                totals = play(setup, lineup, games, self.seed, self.threads, report, first=first)
                for player in range(seats):
                    block[sides[::-1] if player % 2 else sides] += totals.of(Measure.PLAYER + player)["share"]
                sums[sides].update(totals.of(Measure.PLAYER))
                done += games
        sizes = np.array([len(deals) for deals in blocks]) * seats * _orders(self.setup)
        return self._result(shares / WHOLE, sizes, sums)

    def _result(self, wins: Array, sizes: Array, sums: Mapping[tuple[int, int], Counter[str]]) -> Tournament:
        names, rows = list(self.names), []
        rates = np.full(wins.shape[1:], np.nan)
        for one, other in combinations(range(len(names)), 2):
            if _orders(self.setup) == 1:  # One player's own sums know each deal, not only each block.
                rate = intervals.win_rate(sums[one, other])
            else:
                rate = block_rate(wins[:, one, other], sizes, self.deals)
            rates[one, other], rates[other, one] = rate.value, 1 - rate.value
            rows.append((names[one], names[other], self.games, *rate))
        pairs = pd.DataFrame(rows, columns=["agent", "opponent", "games", "win_rate", "ci_low", "ci_high"])
        matrix = pd.DataFrame(rates, pd.Index(names, name="agent"), pd.Index(names, name="opponent"))

        weights, averages = nash_average(wins, sizes, self.deals)
        ratings = pd.DataFrame({"agent": names, "games": self.games * (len(names) - 1)})
        ratings[["elo", "elo_low", "elo_high"]] = np.array(bradley_terry(wins, sizes))
        ratings["nash_weight"] = weights
        ratings[["nash_average", "nash_low", "nash_high"]] = np.array(averages)
        ratings = ratings.sort_values("elo", ascending=False, kind="stable", ignore_index=True)

        notices = {seating.setup.stand_in_notice for seating in self.seatings}
        notice = notices.pop() if len(notices) == 1 else MIXED_NOTICE
        for frame in (pairs, matrix, ratings):
            frame.attrs["notice"] = notice
        sweeps = list(_sweeps([[names[agent] for agent in group] for group in tiers(wins)]))
        return Tournament(
            self.setup, self.games, self.seed, notice, self.notes, sweeps, pairs, matrix, ratings
        )


def _sweeps(groups: Sequence[Sequence[str]]) -> Iterator[str]:
    for better, worse in pairwise(groups):
        yield (
            f"{', '.join(better)} won every game against {', '.join(worse)}. "
            "The gap in Elo has no upper limit: as shown, it grows with the number of games."
        )


def prepare_tournament(
    game: str | Game | Setup,
    options: dict[str, Any],
    *,
    agents: Agents,
    games: int,
    seed: int,
    threads: int | None,
) -> RoundRobin:
    faults, workers = Faults(), 1
    with faults:
        games = whole_number("games", games, 1, MAX_GAMES)
    with faults:
        seed = whole_number("seed", seed, 0, MAX_SEED)
    with faults:
        workers = thread_count(threads)
    with faults:
        field = _field(game_of(game), agents, workers)
    with faults:
        setup = as_setup(game, options)
        _require_rivals(setup)
    faults.raise_any()

    seatings = []
    for one, other in combinations(range(len(field)), 2):
        for sides in ((one, other), (other, one))[: _orders(setup)]:
            with faults:
                seatings.append(_seat(setup, field, sides))
    faults.raise_any()

    group = setup.seats * _orders(setup)
    deals = -(-games // group)
    # A note that holds for some tables only, such as that no Automa is seated, is not true of the whole.
    notes = [note for note in setup.notes if all(note in seating.setup.notes for seating in seatings)]
    notes += _agents_notes(seatings)
    if games % group:
        notes.append(f"A deal takes {group} games here, so each pair plays {deals * group:,}, not {games:,}.")
    return RoundRobin(setup, [entrant.name for entrant in field], seatings, deals, seed, workers, notes)


def _agents_notes(seatings: Sequence[Pairing]) -> list[str]:
    return list(dict.fromkeys(note for seating in seatings for note in seating.lineup.notes))


def _field(game: Game, agents: Agents, threads: int) -> list[Entrant]:
    """The entrants, each with a name of its own."""
    given = entrants(game, agents, threads)
    if not 2 <= len(given) <= MAX_AGENTS:
        raise InputError(
            f"a tournament takes 2 to {MAX_AGENTS} agents, as in random,heuristic, not {len(given):,}"
        )
    field: dict[str, Entrant] = {}
    reserved = {entrant.name for entrant in given}
    for entrant in given:
        name, copies = entrant.name, 1
        while name in field or (copies > 1 and name in reserved):
            copies += 1
            name = f"{entrant.name} #{copies}"
        field[name] = Entrant(name, entrant.agent)
    return list(field.values())


def _require_rivals(setup: Setup) -> None:
    title = setup.game.title
    if setup.game.cooperative:
        raise InputError(
            f"a tournament needs rivals, and {title} is co-operative. Compare teams with simulate"
        )
    if setup.seats < 2:
        raise InputError(f"a tournament needs two seats or more, and {title} has {setup.seats} here")
    if automa := next(filter(None, setup.automas), None):
        raise InputError(
            f"a tournament seats only its agents, but the settings seat an Automa. "
            f"Remove it there, and name {AUTOMA}{automa} among the agents"
        )


def _orders(setup: Setup) -> int:
    """2 if it can matter who is player 0: it may hold more seats, or content of its own."""
    return 2 if setup.seats > 2 or setup.asymmetric else 1


def _seat(setup: Setup, field: Sequence[Entrant], sides: tuple[int, int]) -> Pairing:
    players = [field[sides[player % 2]] for player in range(setup.seats)]
    for entrant in players[2:]:
        if automa := automa_of(entrant.agent):
            raise InputError(
                f"{AUTOMA}{automa} takes one seat, so it can enter only a tournament of two seats, "
                f"not {setup.seats}"
            )
    return Pairing(sides, *line_up(setup, players))
