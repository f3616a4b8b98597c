"""How a card's win rate goes with its numbers.

Its holder plays whichever side is better, so weakening one side helps only until the other takes over. The
card's strength is therefore a soft maximum of its sides', each of which is linear in that side's numbers. A
Gaussian process learns what that leaves unexplained.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit, logsumexp, softmax

from game_core.game import Number
from game_core.jit import Array
from wildlab.lab.surrogate import Belief, Prior, Surrogate

_SATURATED = 0.005
_SOFTNESS = 0.06  # A side that is this much weaker is still played about a quarter of the time.
_SLOPE, _SLOPE_SPREAD = 0.03, 0.025  # What a step does to a side that is always played.
_SPREAD, _TOGETHER = 0.008, 0.01  # Of what the sides do not explain.


def strength(rate: Array | float) -> Array:
    """The log of the odds, scaled to agree with win rates near a half. It does not level off near 0 or 1."""
    return np.asarray(logit(np.clip(rate, _SATURATED, 1 - _SATURATED)) / 4)


class CardModel:
    """Rows are steps of `numbers`. `sides` has their sides, and `alone` each side's win rate by itself."""

    def __init__(
        self, numbers: Sequence[Number], sides: Sequence[int], rate: float, alone: Sequence[float]
    ) -> None:
        self.rate, self._numbers, self._alone = rate, numbers, strength(np.array(alone))
        self._sides = np.array(sides)[:, None] == np.arange(len(alone))
        self._slopes = _SLOPE * np.array([number.helps for number in numbers], float)
        self._rows, self._seen = [np.zeros(len(numbers), np.int64)], [(0.0, 1e-4)]

    def see(self, row: Array, change: float, error: float) -> None:
        if np.isfinite(change + error):
            rate = self.rate + change
            self._rows.append(row)
            self._seen.append(
                (
                    float(strength(rate) - strength(self.rate)),
                    error / max(4 * rate * (1 - rate), 4 * _SATURATED),
                )
            )

    def fit_slopes(self) -> None:
        """From the single steps seen. A side that is seldom played borrows from like numbers of the other."""
        rows, (means, errors) = np.array(self._rows), np.array(self._seen).T
        felt = rows * (self._sides @ self.uses(rows[:1])[0])
        weights = felt / (errors[:, None] ** 2 + _SPREAD**2)
        precision, evidence, prior = (weights * felt).sum(axis=0), weights.T @ means, _SLOPE_SPREAD**-2
        scales = np.array([number.scale or number.field for number in self._numbers])
        alike = scales[:, None] == scales
        shared = (alike @ evidence + prior * self._slopes) / (alike @ precision + prior)
        self._slopes = (evidence + 4 * prior * shared) / (precision + 4 * prior)

    def _strengths(self, rows: Array) -> Array:
        return np.asarray((self._alone + (rows * self._slopes) @ self._sides) / _SOFTNESS)

    def uses(self, rows: Array) -> Array:
        """By row and side: about how often it would be played."""
        return np.asarray(softmax(self._strengths(rows), axis=1))

    def _expected(self, rows: Array) -> Array:
        return np.asarray(
            _SOFTNESS * (logsumexp(self._strengths(rows), axis=1) - logsumexp(self._alone / _SOFTNESS))
        )

    def predicted(self, rows: Array) -> Belief:
        """The change in strength."""
        known, (means, errors), one = np.array(self._rows), np.array(self._seen).T, np.ones((1, 1))
        size = known.shape[1]
        prior = Prior([np.arange(size)], _SPREAD * one, one > 0, np.zeros((1, size)), _TOGETHER * one[0])
        rest = Belief((means - self._expected(known))[:, None], errors[:, None] ** 2)
        mean, variance = Surrogate(prior, known, rest).changes(0, [rows])[0]
        return Belief((self._expected(rows) + mean[:, 0]).round(7), variance[:, 0])
