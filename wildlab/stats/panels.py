"""How far the experts of a panel disagree, beyond what sampling explains: a random-effects estimate."""

import math
from collections.abc import Sequence

import numpy as np

from game_core.jit import Array
from wildlab.stats.intervals import Estimate, normal

# A few experts say little of one figure's spread, so it is pooled with that of the figures beside it.
_OWN_SHARE = 0.2
MOST_POOLED = 10  # As many figures as this count towards the degrees of freedom.


def disagreement(values: Array, variances: Array, pooled: bool = True) -> Array:
    """By figure: the variance of a further expert's true figure about the panel's mean.

    `values` and their sampling `variances` go by expert and figure. Where one is unknown, it gives 0.
    """
    excess = values.var(axis=0, ddof=1) - variances.mean(axis=0)
    known = np.isfinite(excess)
    if pooled and known.any():
        usual, own = max(float(excess[known].mean()), 0.0), max(_OWN_SHARE, 1 / int(known.sum()))
        excess = own * np.where(known, excess, usual) + (1 - own) * usual
    return np.asarray(np.maximum(np.nan_to_num(excess), 0) * (1 + 1 / len(values)))


def widened(
    whole: Sequence[Estimate],
    parts: Sequence[Sequence[Estimate]],
    comparisons: int,
    limits: tuple[float, float] = (0, 1),
    pooled: bool = True,
) -> list[Estimate]:
    """Intervals for all the games, with the spread of each expert's own. All are for these comparisons."""
    if len(parts) < 2 or not whole:
        return list(whole)
    points, (values, lows, highs) = normal(comparisons), np.moveaxis(np.array(parts, float), -1, 0)
    extras = points * np.sqrt(disagreement(values, ((highs - lows) / (2 * points)) ** 2, pooled))
    return [
        Estimate(
            value,
            max(value - math.hypot(value - low, extra), limits[0]),
            min(value + math.hypot(high - value, extra), limits[1]),
        )
        for (value, low, high), extra in zip(whole, extras.tolist(), strict=True)
    ]
