"""Rates and means with their 95% intervals, from the sums of `tally.py`. See docs/reference/methods.md."""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wildlab.stats.tally import WHOLE


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def normal(comparisons: int = 1) -> float:
    """How many standard errors an interval reaches, if all of so many are to hold 95% of the time."""
    return NormalDist().inv_cdf(1 - 0.025 / comparisons)


Z = normal()


def wilson(rate: float, size: float, comparisons: int = 1) -> Estimate:
    if not size:
        return UNKNOWN
    z = normal(comparisons)
    centre = (rate + z**2 / (2 * size)) / (1 + z**2 / size)
    half_width = z * math.sqrt(rate * (1 - rate) / size + z**2 / (4 * size**2)) / (1 + z**2 / size)
    return Estimate(rate, min(max(centre - half_width, 0.0), rate), max(min(centre + half_width, 1.0), rate))


def _variance(sums: Mapping[str, int], name: str) -> float:
    """The sum over clusters of (quantity - mean × count)², worked out in whole numbers."""
    count, total = sums["count"], sums[name]
    squares = count**2 * sums[f"{name}_squared"] - 2 * count * total * sums[f"{name}_by_count"]
    return (squares + total**2 * sums["count_squared"]) / count**2


def clustered_rate(rate: float, size: float, ratio: float, clusters: int, comparisons: int = 1) -> Estimate:
    """Wilson's interval, at the number of independent won-or-lost games that would be as informative.

    `ratio` is the variance that was measured, as a share of that of `size` such games. A few clusters can
    agree by luck, so they earn less of the discount.
    """
    return wilson(rate, size / max(ratio, min(1.0, ratio + 2 / clusters)), comparisons)


def win_rate(sums: Mapping[str, int], comparisons: int = 1) -> Estimate:
    """With the variance measured over deals."""
    if not sums["count"]:
        return UNKNOWN
    rate = sums["share"] / (WHOLE * sums["count"])
    # The variance if there were no draws, and the games of a cluster always ended alike.
    worst = rate * (1 - rate) * sums["count_squared"]
    ratio = _variance(sums, "share") / WHOLE**2 / worst if worst else 1.0
    return clustered_rate(
        rate, sums["count"] ** 2 / sums["count_squared"], ratio, sums["clusters"], comparisons
    )


def mean(sums: Mapping[str, int], name: str, comparisons: int = 1) -> Estimate:
    """Student's interval for the mean margin or points, over clusters."""
    if not sums["count"]:
        return UNKNOWN
    value, freedom = sums[name] / sums["count"], sums["clusters"] - 1
    if not freedom:
        return Estimate(value, math.nan, math.nan)
    error = math.sqrt(_variance(sums, name) * (freedom + 1) / freedom) / sums["count"]
    half_width = student(freedom, comparisons) * error
    return Estimate(value, value - half_width, value + half_width)


def crossed(rates: ArrayLike) -> Estimate:
    """The mean of a table of rates, such as seeds × decks, whose rows and columns are both samples.

    Student's interval, with Satterthwaite's degrees of freedom. The variances of the two margins are added,
    which counts the noise of the cells twice, and so errs on the wide side.
    """
    cells = np.asarray(rates, float)
    margins = [margin for margin in (cells.mean(axis=0), cells.mean(axis=1)) if len(margin) > 1]
    value, parts = float(cells.mean()), [float(own.var(ddof=1)) / len(own) for own in margins]
    if not sum(parts):
        return Estimate(value, *[value if parts else math.nan] * 2)
    freedom = sum(parts) ** 2 / sum(
        part**2 / (len(own) - 1) for part, own in zip(parts, margins, strict=True)
    )
    half_width = student(max(int(freedom + 1e-9), 1)) * math.sqrt(sum(parts))
    return Estimate(value, max(value - half_width, 0.0), min(value + half_width, 1.0))


def over_decks(sums: Sequence[Sequence[Mapping[str, int]]]) -> Estimate:
    """`crossed`, from the sums of each agent on each deck. It is no narrower than the games alone allow."""
    cells = [cell for row in sums for cell in row]
    rate = crossed([[cell["share"] / (WHOLE * cell["count"]) for cell in row] for row in sums])
    return widened(rate, win_rate({name: sum(cell[name] for cell in cells) for name in cells[0]}))


def widened(rate: Estimate, least: Estimate) -> Estimate:
    """With an interval that holds that of `least`. An unknown one becomes that."""
    return Estimate(rate.value, min(least.low, rate.low, rate.value), max(least.high, rate.high, rate.value))


def student(freedom: int, comparisons: int = 1) -> float:
    """Like `normal`, for Student's t. SciPy is slow to import, and past 1,000 one term gives 4 decimals."""
    if freedom > 1000:
        z = normal(comparisons)
        return z + (z**3 + z) / (4 * freedom)
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - 0.025 / comparisons))
