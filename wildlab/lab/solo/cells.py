"""One cell of the solo table: a level of skill against one Automa at one difficulty."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from game_core.game import Setup
from game_core.jit import Array
from wildlab.agents.lineup import Lineup
from wildlab.runner.chunks import Chunk
from wildlab.runner.games import pace_of, played
from wildlab.runner.jobs import Pace
from wildlab.stats import intervals
from wildlab.stats.intervals import Estimate
from wildlab.stats.sums import Piece, Sums
from wildlab.stats.tally import WHOLE

_LOST, _WON = range(2)


@dataclass(frozen=True)
class SoloJob:
    """The player is player 0. Each game has a deal of its own, so that the games are independent."""

    setup: Setup
    lineup: Lineup
    seed: int

    def pace(self, threads: int) -> Pace:
        return pace_of(self.setup, [self.lineup], 1, threads)

    def play(self, first: int, end: int, rows: bool) -> Piece:
        chunk = played(Chunk(self.setup, self.lineup, self.seed, first, end, group=1, holdings=True))
        shares, origins = chunk.shares[:, 0], chunk.origins().astype(np.int64)
        sums: Sums = {"share": int(shares.sum())}
        for outcome, games in enumerate((shares == 0, shares == WHOLE)):
            own = origins[:, games]
            sums[f"games {outcome}"] = int(games.sum())
            sums[f"origins {outcome}"] = np.stack([own.sum(axis=1), (own**2).sum(axis=1)])
        for margin, games in zip(*np.unique(chunk.margins()[:, 0], return_counts=True), strict=True):
            sums[f"margin {margin}"] = int(games)
        return Piece(chunk.games, sums)


class Cell(NamedTuple):
    automa: str
    difficulty: str
    level: str
    games: int
    sums: Sums

    @property
    def rate(self) -> Estimate:
        return intervals.wilson(self.sums["share"] / WHOLE / self.games, self.games)

    @property
    def margins(self) -> Array:
        """The player's lead at the end of each game, in rising order."""
        counts = sorted((int(key[7:]), n) for key, n in self.sums.items() if key.startswith("margin "))
        return np.repeat(*np.array(counts).T)

    def rate_with(self, handicap: int) -> float:
        """As if the handicap were added at the end. It ignores what the head start does to the turn order."""
        if not handicap:
            return self.rate.value
        return float((np.sign(self.margins + handicap).mean() + 1) / 2)

    def origin_rows(self, origins: Sequence[str]) -> Iterator[dict[str, Any]]:
        """Each side's mean points from each source, in the games that the player won and in those lost."""
        games = np.array([self.sums[f"games {outcome}"] for outcome in (_LOST, _WON)], float)
        games[games < 2] = np.nan
        totals, squares = np.stack([self.sums[f"origins {outcome}"] for outcome in (_LOST, _WON)], axis=-1)
        means = totals / games
        errors = np.sqrt(((squares / games - means**2).clip(0) / (games - 1)).sum(axis=-1))
        for player, whose in enumerate(("player", "Automa")):
            for number, origin in enumerate(origins):
                if squares[number, player].any():
                    lost, won = means[number, player]
                    reach = intervals.Z * errors[number, player]
                    yield {"whose": whose, "origin": origin, "in_wins": won, "in_losses": lost} | {
                        "difference": won - lost,
                        "difference_low": won - lost - reach,
                        "difference_high": won - lost + reach,
                    }
