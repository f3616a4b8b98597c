"""How players, seats and the holders of items fared, game by game and in sum."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from game_core.jit import Array
from wildlab.runner.chunks import Chunk
from wildlab.stats.jackknife import Figures, panel_of, ratio, replicates
from wildlab.stats.sums import Sums
from wildlab.stats.tally import WHOLE


class Part(IntEnum):
    COUNT = 0
    SHARE = 1
    MARGIN = 2
    GAMES = 3


def outcomes(chunk: Chunk) -> Array:
    """By game, player and the first three parts."""
    return np.stack([np.ones_like(chunk.shares), chunk.shares, chunk.margins()], axis=-1)


def rotations(chunk: Chunk) -> Array:
    return np.arange(chunk.first, chunk.first + chunk.games) % chunk.setup.seats


def standings(chunk: Chunk) -> Array:
    """By game, row and part. The rows are the draws, the players, the seats and the items."""
    own, seats = outcomes(chunk), chunk.setup.seats
    players = (np.arange(seats) - rotations(chunk)[:, None]) % seats
    drawn = ((chunk.shares > 0) & (chunk.shares < WHOLE)).any(axis=1)
    table = np.ones((chunk.games, 1 + 2 * seats + chunk.held.shape[2], len(Part)), np.int32)
    table[:, 0, Part.SHARE], table[:, 0, Part.MARGIN] = WHOLE * drawn, own[..., Part.MARGIN].max(axis=1)
    table[:, 1 : 1 + seats, : Part.GAMES] = own
    table[:, 1 + seats : 1 + 2 * seats, : Part.GAMES] = np.take_along_axis(own, players[..., None], axis=1)
    table[:, 1 + 2 * seats :, : Part.GAMES] = chunk.held.transpose(0, 2, 1).astype(np.int32) @ own
    table[..., Part.GAMES] = table[..., Part.COUNT] > 0
    return table


class Standings:
    """The sums of `standings`. Methods in the plural give replicates, and those in the singular figures."""

    DRAWS = (0,)  # Its share is that of drawn games, and its margin the winner's.

    def __init__(self, sums: Sums, seats: int, arm: int = 0) -> None:
        self._sums, self.panel = replicates(sums, f"standings {arm}"), panel_of(sums)
        self.players, self.seats = range(1, 1 + seats), range(1 + seats, 1 + 2 * seats)

    def items(self, items: Sequence[int]) -> list[int]:
        return [self.seats.stop + item for item in items]

    def games(self, rows: Sequence[int]) -> Array:
        return self._sums[0, list(rows), Part.GAMES].astype(np.int64)

    def rates(self, rows: Sequence[int]) -> Array:
        sums = self._sums[:, list(rows)]
        return ratio(sums[..., Part.SHARE], WHOLE * sums[..., Part.COUNT])

    def margins(self, rows: Sequence[int]) -> Array:
        sums = self._sums[:, list(rows)]
        return ratio(sums[..., Part.MARGIN], sums[..., Part.COUNT])

    def pooled_rates(self, rows: Sequence[int]) -> Array:
        sums = self._sums[:, list(rows)].sum(axis=1, keepdims=True)
        return ratio(sums[..., Part.SHARE], WHOLE * sums[..., Part.COUNT])

    def rate(self, rows: Sequence[int]) -> Figures:
        return Figures.of(self.rates(rows), self.games(rows), 1, (0, 1), self.panel)

    def margin(self, rows: Sequence[int]) -> Figures:
        return Figures.of(self.margins(rows), self.games(rows), panel=self.panel)

    def edge(self, rows: Sequence[int]) -> Figures:
        """Each row's win rate less that of them all."""
        return self.differences(self.rates(rows) - self.pooled_rates(rows), self.games(rows))

    def differences(self, values: Array, games: Array) -> Figures:
        """From the replicates of differences between win rates."""
        return Figures.of(values, games, 1, (-1, 1), self.panel)
