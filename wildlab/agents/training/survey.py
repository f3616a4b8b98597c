"""The sizes of things in a game, measured before training: observed values, a final lead, a game's length."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game_core.batch.batch import Batch
from game_core.game import Setup
from game_core.jit import Array
from game_core.layouts import NATIVE
from wildlab.agents.training.rollouts import leads_of

_BATCHES = 16
_GAMES = 64
_ROWS_A_STEP = 4
_MOST_VALUES = 30_000_000
_LEAST_DEVIATION = 0.2  # So that a rare value is not blown up.


class Inputs(NamedTuple):
    """How observations are scaled for learning. Values that never vary are left out."""

    centre: Array  # Each value's median.
    columns: Array
    mean: Array  # By column, as is the next.
    scale: Array

    def scaled(self, observations: Array) -> Array:
        chosen = observations.take(self.columns, axis=1)
        chosen -= self.mean
        chosen *= self.scale
        return chosen


class Survey(NamedTuple):
    inputs: Inputs
    spread: float  # The standard deviation of a final lead.
    relevance: float  # From 0 to 1: whether a lead in points goes with winning.
    steps_a_game: float


def survey(setups: Sequence[Setup], random: np.random.Generator, layout: str = NATIVE) -> Survey:
    """Half the games are played by the heuristic, and half at random."""
    seen, leads, results, steps = [], [], np.zeros((_BATCHES, _GAMES, setups[0].seats)), 0
    low, high = np.inf, -np.inf
    for index in range(_BATCHES):
        setup = setups[index * len(setups) // _BATCHES]
        batch = Batch(setup, _GAMES, seed=int(random.integers(2**63)), threads=1, layout=layout)
        advised, rows = np.arange(_GAMES)[:, None] % 2 == 0, []
        while len(live := np.flatnonzero(~batch.finished)):
            steps += len(live)
            observations = batch.observe()[live]
            low, high = np.minimum(low, observations.min(axis=0)), np.maximum(high, observations.max(axis=0))
            rows.append(observations[random.permutation(len(live))[:_ROWS_A_STEP]])
            scores = np.where(advised, batch.advise(), np.where(batch.masks(), 0, -np.inf))
            results[index] += batch.step((scores + random.random(scores.shape)).argmax(axis=1))
        most = _MOST_VALUES // (_BATCHES * batch.layout.observation.size())
        seen.append(random.permutation(np.concatenate(rows))[:most].copy())
        leads.append(leads_of(batch.points, setup.game.cooperative))
    columns, centre = np.flatnonzero(np.less(low, high)), seen[0][0].copy()
    varying = np.concatenate([rows[:, columns] for rows in seen])
    centre[columns] = np.quantile(varying, 0.5, axis=0, method="lower")
    scale = 1 / np.maximum(varying.std(axis=0), _LEAST_DEVIATION)
    inputs, spread = Inputs(centre, columns, varying.mean(axis=0), scale), max(float(np.std(leads)), 1.0)
    covariance = np.cov(np.ravel(leads), results.ravel())[0, 1]
    correlation = covariance / (spread * results.std()) if results.std() > 1e-9 else 1.0
    return Survey(inputs, spread, float(np.clip(2 * correlation, 0, 1)), steps / (_BATCHES * _GAMES))
