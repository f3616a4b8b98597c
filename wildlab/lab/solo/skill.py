"""Where on the ladder a player stands, given their record: a posterior over a continuous skill.

Skill counts rungs from the weakest level. A cell's log-odds of a win are taken to be linear between rungs,
and the prior is flat from half a rung below the ladder to half a rung above it.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.special import expit, logit
from scipy.stats import betabinom

from game_core.jit import Array
from wildlab.lab.solo.cells import Cell
from wildlab.lab.solo.records import Record
from wildlab.stats.intervals import Estimate, Z

_POINTS_A_RUNG = 50
_MOST_OF_THE_LADDER = 0.7  # An interval that takes in more than this share of it tells nothing.
_UNLIKELY = 0.005  # A record this far into a tail, at the likeliest skill, fits none.

Ladder: TypeAlias = Sequence[Cell]  # One Automa and difficulty, from the weakest level up.


def grid_of(levels: int) -> Array:
    return (np.arange(levels * _POINTS_A_RUNG) + 0.5) / _POINTS_A_RUNG - 0.5


def curve(ladder: Ladder, handicap: int = 0) -> Array:
    """The chance of a win at each skill of the grid."""
    odds = logit([(cell.rate_with(handicap) * cell.games + 0.5) / (cell.games + 1) for cell in ladder])
    step, rungs = (odds[-1] - odds[0]) / (len(odds) - 1), np.arange(-1, len(odds) + 1)
    chances: Array = expit(np.interp(grid_of(len(odds)), rungs, [odds[0] - step, *odds, odds[-1] + step]))
    return chances


def _tail(record: Record, size: int, chance: float) -> float:
    """The probability of a result as far out as the record's, on its side."""
    odds = betabinom.pmf(np.arange(record.games + 1), record.games, size * chance, size * (1 - chance))
    return float(min(odds[: record.wins + 1].sum(), odds[record.wins :].sum()))


class Posterior(NamedTuple):
    levels: Sequence[str]
    weights: Array  # On the grid.
    fits: bool  # Whether the likeliest skill could have given the records.

    @classmethod
    def given(cls, levels: Sequence[str], records: Sequence[tuple[Record, Sequence[Ladder]]]) -> "Posterior":
        """Each record comes with the ladders that it may be of. A beta-binomial allows for their error."""
        likelihood, tails = np.zeros(len(grid_of(len(levels)))), []
        for record, ladders in records:
            chances = np.mean([curve(ladder, record.handicap) for ladder in ladders], axis=0)
            size = sum(ladder[0].games for ladder in ladders) + 1
            wins = betabinom(record.games, size * chances, size * (1 - chances))
            likelihood += wins.logpmf(record.wins)
            tails.append((record, size, chances))
        best, weights = likelihood.argmax(), np.exp(likelihood - likelihood.max())
        least = min(_tail(record, size, chances[best]) for record, size, chances in tails)
        return cls(levels, weights / weights.sum(), least >= _UNLIKELY / len(records))

    def summary(self, values: Array) -> Estimate:
        """The mean and the 95% credible interval of something that depends on the skill."""
        order = np.argsort(values, kind="stable")
        low, high = values[order][np.searchsorted(np.cumsum(self.weights[order]), [0.025, 0.975])]
        return Estimate(float(self.weights @ values), float(low), float(high))

    def rate(self, ladder: Ladder, handicap: int = 0) -> Estimate:
        """The player's win rate. The error of the ladder's own rates is added to the interval."""
        rate, low, high = self.summary(curve(ladder, handicap))
        error = Z * math.sqrt(rate * (1 - rate) / ladder[0].games)
        below, above = math.hypot(rate - low, error), math.hypot(high - rate, error)
        return Estimate(rate, max(rate - below, 0), min(rate + above, 1))

    @property
    def skill(self) -> Estimate:
        return self.summary(grid_of(len(self.levels)))

    @property
    def tells(self) -> bool:
        return self.skill.high - self.skill.low <= _MOST_OF_THE_LADDER * len(self.levels)

    @property
    def chances(self) -> Array:
        """That each level is the nearest."""
        shares: Array = self.weights.reshape(len(self.levels), -1).sum(axis=1)
        return shares

    def level_at(self, skill: float) -> str:
        return self.levels[min(max(round(skill), 0), len(self.levels) - 1)]

    def even_handicap(self, ladder: Ladder) -> int:
        """The one with which the expected win rate is nearest a half."""
        medians = [int(np.median(cell.margins)) for cell in ladder]
        reach = (max(medians) - min(medians)) // 2 + 1
        handicaps = sorted(range(-max(medians) - reach, -min(medians) + reach + 1), key=abs)
        return min(handicaps, key=lambda handicap: abs(self.weights @ curve(ladder, handicap) - 0.5))
