"""How win rates respond to the numbers: a Gaussian process for each, learnt from the versions played.

The prior is a variogram, the expected square of the difference between two versions. It is a sum over items,
with a goal's own item counting most, and has one more term for what changes do together.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve_triangular

from game_core.jit import Array

_REACH = 25  # The steps over which the effect of changes on each other builds up.
_LEVEL = 0.25  # The prior variance of an output's level.
_DECIMALS = 7  # Rounding keeps the last bits of the linear algebra out of the search's choices.


class Prior(NamedTuple):
    """By output, and then by unit (one item's levers) or lever."""

    units: Sequence[Array]  # The levers of each.
    spread: Array  # The standard deviation of one step's effect, by output and unit.
    direct: Array  # Whether the unit is the output's own, likewise.
    slope: Array  # The expected effect of one step, by output and lever.
    together: Array  # The standard deviation of what is not additive, by output.


class Belief(NamedTuple):
    """By version and output."""

    mean: Array
    variance: Array


def _apart(one: Array, other: Array) -> tuple[Array, Array]:
    """Between each pair of rows of one unit's values: the variogram for a spread of 1, and the steps."""
    gaps = abs(one[:, None] - other[None]).astype(float)
    return 0.5 * (gaps * np.sqrt(gaps)).sum(axis=-1) + 0.5 * np.linalg.norm(gaps, axis=-1), gaps.sum(axis=-1)


def _mixing(steps: Array) -> Array:
    mixing: Array = 2 * (1 - np.exp(-steps / _REACH))
    return mixing


class Surrogate:
    """`versions` has a row of the levers' values for each row of `seen`, which has the outputs measured."""

    def __init__(self, prior: Prior, versions: Array, seen: Belief) -> None:
        self.prior, self.versions, self.seen = prior, versions, seen
        apart = [_apart(versions[:, unit], versions[:, unit]) for unit in prior.units]
        self._by_unit, self._steps = (np.array(part) for part in zip(*apart, strict=True))
        self._all_steps = self._steps.sum(axis=0)
        self._variograms = np.tensordot(prior.spread**2, self._by_unit, 1)
        self._variograms += prior.together[:, None, None] ** 2 * _mixing(self._all_steps)
        self._factors, self._weights, means, variances = [], [], [], []
        expected = (versions - versions[0]) @ prior.slope.T
        for output, variogram in enumerate(self._variograms):
            noise = seen.variance[:, output]
            kernel = _LEVEL + (variogram[:1] + variogram[:, :1] - variogram) / 2
            factor = cho_factor(kernel + np.diag(noise), lower=True)
            inverse = cho_solve(factor, np.eye(len(noise)))
            weights = inverse @ (seen.mean[:, output] - expected[:, output])
            self._factors.append(factor[0])
            self._weights.append(weights)
            means.append(seen.mean[:, output] - noise * weights)
            variances.append(noise - noise**2 * np.diag(inverse))
        self.played = _belief(np.transpose(means), np.transpose(variances))

    def changes(self, origin: int, options: Sequence[Array]) -> list[Belief]:
        """For each unit: the effect of giving it each row of its options, in the version `origin`."""
        prior, owner = self.prior, np.repeat(np.arange(len(options)), [len(rows) for rows in options])
        gaps, steps, expected = [], [], []
        for number, (unit, rows) in enumerate(zip(prior.units, options, strict=True)):
            gap, step = _apart(rows, self.versions[:, unit])
            gaps.append(gap - self._by_unit[number, origin])
            steps.append(step - self._steps[number, origin] + self._all_steps[origin])
            expected.append((rows - self.versions[origin, unit]) @ prior.slope[:, unit].T)
        further, mixed = (
            np.concatenate(gaps),
            _mixing(np.concatenate(steps)) - _mixing(self._all_steps[origin]),
        )
        mean, variance = np.concatenate(expected), np.zeros((len(owner), len(prior.spread)))
        for output, (factor, weights) in enumerate(zip(self._factors, self._weights, strict=True)):
            # How much further each option is from each version than the origin is.
            growth = prior.spread[output, owner, None] ** 2 * further + prior.together[output] ** 2 * mixed
            covariance = (growth[:, :1] - growth) / 2
            mean[:, output] += covariance @ weights
            known = solve_triangular(factor, covariance.T, lower=True, check_finite=False)
            variance[:, output] = growth[:, origin] - (known**2).sum(axis=0)
        return [_belief(mean[owner == unit], variance[owner == unit]) for unit in range(len(options))]


def _belief(mean: Array, variance: Array) -> Belief:
    return Belief(mean.round(_DECIMALS), np.maximum(variance, 0).round(_DECIMALS + 3))
