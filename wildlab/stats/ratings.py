"""Ratings from a round robin: Bradley–Terry and the Nash average. See docs/reference/methods.md.

Every pair plays the same blocks of deals. `wins[b, i, j]` is agent i's share of the wins against agent j in
block b, and `games[b]` is the games of a pair in that block. Blocks are independent; nothing within one is.
"""

import math

import numpy as np
from scipy import linalg, optimize, special
from scipy.sparse import csgraph

from game_core.jit import Array
from wildlab.stats.intervals import Estimate, Z, clustered_rate, student

ELO = 400 / math.log(10)
_NEWTON_STEPS = 200


def block_mean(totals: Array, games: Array) -> Estimate:
    """A mean for each game, with Student's interval over the blocks."""
    value = float(totals.sum() / games.sum())
    half_width = math.sqrt(_covariance((totals - value * games)[:, None])[0, 0]) / games.sum()
    return Estimate(value, value - half_width, value + half_width)


def block_rate(wins: Array, games: Array, deals: int) -> Estimate:
    """A win rate, with the variance measured over blocks."""
    rate, low, _ = block_mean(wins, games)
    rate = min(max(rate, 0.0), 1.0)
    worst = rate * (1 - rate) / deals
    ratio = ((rate - low) / Z) ** 2 / worst if len(games) > 1 and worst > 1e-15 / deals else 1.0
    return clustered_rate(rate, deals, ratio, deals)


def _covariance(residuals: Array) -> Array:
    """The covariance of the sums of blocks × quantities, times the square of Student's 97.5% point."""
    blocks = len(residuals)
    scale = student(blocks - 1) ** 2 * blocks / (blocks - 1) if blocks > 1 else math.nan
    return np.asarray(scale * residuals.T @ residuals)


def bradley_terry(wins: Array, games: Array) -> list[Estimate]:
    """Elo ratings with a mean of 0, and their sandwich intervals.

    Each agent is given one more game, a draw that is spread over its pairs, so that a clean sweep has a
    finite rating. As in Haldane's interval for odds, the half game that it loses adds to the variance too.
    """
    agents = wins.shape[1]
    half = (1 - np.eye(agents)) / (2 * (agents - 1))
    won = wins.sum(axis=0) + half
    strengths, information = _fit(won)
    by_agent = wins.sum(axis=2)
    residuals = by_agent - np.outer(games, by_agent.sum(axis=0) / games.sum())
    inverse = np.linalg.inv(information + 1 / agents) - 1 / agents
    half_widths = np.sqrt(np.diag(inverse @ (_covariance(residuals) + Z**2 * _laplacian(half)) @ inverse))
    return [
        Estimate(value, value - half_width, value + half_width)
        for value, half_width in zip((ELO * strengths).tolist(), (ELO * half_widths).tolist(), strict=True)
    ]


def _laplacian(weights: Array) -> Array:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)


def _fit(won: Array) -> tuple[Array, Array]:
    """The likeliest strengths in natural log odds, and Fisher's information there, by Newton's method."""

    def slopes(strengths: Array) -> Array:
        upsets = won * special.expit(strengths - strengths[:, None])
        return np.asarray((upsets - upsets.T).sum(axis=1))

    strengths = np.zeros(len(won))
    for _ in range(_NEWTON_STEPS):
        chances = special.expit(strengths[:, None] - strengths)
        information = _laplacian((won + won.T) * chances * chances.T)
        step = np.linalg.solve(information + 1 / len(won), slopes(strengths))
        step -= step.mean()
        # A long step must not pass the top. Within a short one the curvature changes by less than 2×.
        while np.ptp(step) > 0.5 and slopes(strengths + step) @ step < 0:
            step /= 2
        strengths += step
        if np.ptp(step) < 1e-9:
            break
    return strengths, information


def tiers(wins: Array) -> list[list[int]]:
    """The agents in groups, best first, such that each group won every game against all below it."""
    total = wins.sum(axis=0)
    count, labels = csgraph.connected_components(total > 0, connection="strong")
    groups = [np.flatnonzero(labels == label).tolist() for label in range(count)]
    return sorted(groups, key=lambda group: -total[group].sum(axis=1).mean())


def _widest_equilibrium(payoffs: Array) -> Array:
    """One that gives weight to every agent that has any in some equilibrium.

    By Tucker's theorem there is one in which each agent either has weight or loses. This makes the least of
    those weights and losses as large as it can be.
    """
    agents = len(payoffs)
    zeros, ones, total = np.zeros((agents, 1)), np.ones((agents, 1)), [[1] * agents + [0]]
    last = np.eye(agents + 1)[-1]
    limits = np.block([[payoffs, zeros], [payoffs - np.eye(agents), ones]])
    found = optimize.linprog(-last, limits, np.zeros(2 * agents), total, [1])
    if not found.success:  # Among near copies, rounding can leave no room. The least beatable mixture has it.
        found = optimize.linprog(last, np.hstack([payoffs, -ones]), np.zeros(agents), total, [1])
    weights = found.x[:-1]
    weights = np.where(weights > np.maximum(-payoffs @ weights, 0), weights, 0)
    return np.asarray(weights / weights.sum())


def maxent_nash(payoffs: Array) -> Array:
    """Of the mixtures that no agent beats in an antisymmetric game, the one with the most entropy."""
    payoffs = payoffs / (np.abs(payoffs).max() or 1)
    weights = _widest_equilibrium(payoffs)
    used = weights > 0
    start, inside, outside = weights[used], payoffs[used][:, used], payoffs[~used][:, used]
    directions = linalg.null_space(np.vstack([inside, np.ones(len(start))]), rcond=1e-12)
    if not directions.size:
        return np.asarray(weights)

    def negentropy(move: Array) -> tuple[float, Array]:
        mixture = np.maximum(start + directions @ move, 1e-300)
        return mixture @ np.log(mixture), np.log(mixture) @ directions

    limits = np.vstack([np.eye(len(start)), -outside])
    best = optimize.minimize(
        negentropy,
        np.zeros(directions.shape[1]),
        jac=True,
        method="SLSQP",
        constraints=optimize.LinearConstraint(limits @ directions, np.minimum(-limits @ start, 0)),
        options={"ftol": 1e-15, "maxiter": 1000},
    )
    weights[used] = np.maximum(start + directions @ best.x, 0)
    return np.asarray(weights)


def nash_average(wins: Array, games: Array, deals: int) -> tuple[Array, list[Estimate]]:
    """Each agent's weight in the equilibrium, and its win rate against that mixture.

    An agent wins exactly half against itself. The intervals hold the mixture fixed.
    """
    total = wins.sum(axis=0)
    weights = maxent_nash((total - total.T) / games.sum())
    rates = []
    for agent in range(len(weights)):
        others = np.where(np.arange(len(weights)) == agent, 0, weights)
        rest = float(others.sum())
        rate = block_rate(wins[:, agent] @ others / rest, games, deals) if rest else Estimate(0.5, 0.5, 0.5)
        rates.append(Estimate(*((1 - rest) / 2 + rest * part for part in rate)))
    return weights, rates
