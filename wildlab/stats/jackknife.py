"""Intervals for any function of a run's sums, by the jackknife over blocks of deals.

Deal d belongs to block d % BLOCKS. An array of replicates has first the sums of all blocks, and then the sums
without each block in turn. Arithmetic on replicates gives the replicates of the result.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from game_core.jit import Array
from wildlab.stats.blocks import BLOCKS, member_of
from wildlab.stats.intervals import Estimate, normal
from wildlab.stats.panels import MOST_POOLED, disagreement
from wildlab.stats.sums import Sums


def by_block(values: Array, first: int, group: int) -> Array:
    """The sums by block of whole numbers by game, from game `first` on."""
    period, shape = BLOCKS * group, values.shape[1:]
    before = first % period
    laps = -(-(before + len(values)) // period)
    padded = np.zeros((laps * period, *shape), values.dtype)
    padded[before : before + len(values)] = values
    large = values.dtype == np.int64 and int(abs(values).max(initial=0)) * laps * group >= 2**63
    whole = object if large else np.int64
    sums: Array = padded.reshape(laps, BLOCKS, group, *shape).sum(axis=(0, 2), dtype=whole)
    return sums


def replicates(sums: Sums, name: str) -> Array:
    blocks = np.asarray(sums[name], float)[np.asarray(sums["games"]) > 0]
    total = blocks.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - blocks])


def panel_of(sums: Sums) -> Array | None:
    """The expert that played each block of `replicates`, if a panel shared them out."""
    if "members" not in sums:
        return None
    played = np.flatnonzero(sums["games"])
    return member_of(played, int(sums["members"].sum() // sums["games"].sum()))


def sampling_only(sums: Sums) -> Sums:
    """As if one agent had played them all. More games narrow no other part of an interval."""
    return {name: value for name, value in sums.items() if name != "members"}


def ratio(top: Array, bottom: Array) -> Array:
    quotient: Array = top / np.where(bottom == 0, np.nan, bottom)
    return quotient


@dataclass(frozen=True)
class Figures:
    """Estimates of like things, along one axis."""

    value: Array
    error: Array
    games: Array
    freedom: Array
    # The most that one game can change. It keeps an interval open where all games so far were alike.
    swing: float = 0.0
    limits: tuple[float, float] = (-np.inf, np.inf)

    @classmethod
    def of(
        cls,
        values: Array,
        games: Array,
        swing: float = 0.0,
        limits: tuple[float, float] = (-np.inf, np.inf),
        panel: Array | None = None,
    ) -> Figures:
        """From replicates, and the games behind each figure. A panel's spread is part of the error."""
        blocks, games = len(values) - 1, np.broadcast_to(games, values.shape[1:]).ravel()
        values = values.reshape(len(values), games.size)
        error = np.sqrt((blocks - 1) * values[1:].var(axis=0))
        sampled = cls(values[0], error, games.astype(np.int64), np.minimum(games, blocks) - 1, swing, limits)
        return sampled if panel is None else sampled._across(values, panel)

    def _across(self, values: Array, panel: Array) -> Figures:
        """Each expert's figure is the mean of its blocks' pseudo-values. The freedom is Satterthwaite's."""
        blocks, sizes = len(panel), np.bincount(panel)
        pseudo = blocks * values[0] - (blocks - 1) * values[1:]
        groups = [pseudo[panel == member] for member in np.flatnonzero(sizes > 1)]
        if len(groups) < 2:
            return self
        variances = np.array([group.var(axis=0, ddof=1) / len(group) for group in groups])
        sampling = variances.sum(axis=0) / len(groups) ** 2
        between = disagreement(np.array([group.mean(axis=0) for group in groups]), variances)
        between = between * (self.error > 0)  # What is the same in every game takes no spread from others.
        pooled = (len(groups) - 1) * min(max(int(np.isfinite(self.value).sum()), 1), MOST_POOLED)
        doubt = sampling**2 / np.maximum(self.freedom, 1) + between**2 / pooled
        freedom = np.fmin(ratio((sampling + between) ** 2, doubt), self.freedom)
        return replace(self, error=np.sqrt(sampling + between), freedom=freedom)

    def __len__(self) -> int:
        return len(self.value)

    def half_width(self, comparisons: int | None = None) -> Array:
        """By default, the intervals of all the figures that are known hold together."""
        comparisons = comparisons or max(int(np.isfinite(self.value).sum()), 1)
        slack = normal(comparisons) * self.swing / np.maximum(self.games, 1)
        points = stdtrit(np.where(self.freedom > 0, self.freedom, np.nan), 1 - 0.025 / comparisons)
        half_width: Array = points * np.hypot(self.error, slack)
        return half_width

    def bounds(self, comparisons: int | None = None) -> tuple[Array, Array]:
        half_width = self.half_width(comparisons)
        return np.clip(self.value - half_width, *self.limits), np.clip(self.value + half_width, *self.limits)

    def estimate(self, index: int, comparisons: int) -> Estimate:
        one = (column[index : index + 1] for column in (self.value, self.error, self.games, self.freedom))
        value, error, games, freedom = one
        low, high = Figures(value, error, games, freedom, self.swing, self.limits).bounds(comparisons)
        return Estimate(float(value[0]), float(low[0]), float(high[0]))

    def columns(self, name: str, comparisons: int | None = None) -> dict[str, Array]:
        return dict(zip(column_names(name), (self.value, *self.bounds(comparisons)), strict=True))


def column_names(name: str) -> tuple[str, str, str]:
    """A figure's column, and those of its interval."""
    prefix = {"win_rate": "ci", "mean_margin": "margin"}.get(name, name)
    return name, f"{prefix}_low", f"{prefix}_high"
