"""Whole games played by a network, as the rows that PPO learns from. No row is a reset or another's move."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from agents.network import Network
from game_core.driver import Driver, Opponent
from game_core.game import Setup
from game_core.jit import Array


class Moves(NamedTuple):
    """The learner's choices at one step of a batch, a row for each game that is still going."""

    games: Array
    seats: Array
    leads: Array  # The mover's lead in points, before the move.
    observations: Array
    masks: Array
    actions: Array
    log_probabilities: Array
    values: Array


@dataclass(frozen=True)
class Rollout:
    steps: list[Moves]
    # Games × seats, at the end.
    results: Array  # From -1 to 1.
    leads: Array
    learners: Array  # By game: the seat that the learner held, where it held only one.

    def column(self, name: str) -> Array:
        return np.concatenate([getattr(moves, name) for moves in self.steps])

    @property
    def shares(self) -> Array:
        """By game: the learner's share of the win."""
        return np.array((self.results[np.arange(len(self.results)), self.learners] + 1) / 2)

    def advantages(self, result_worth: float, point_worth: float, trace: float) -> Array:
        """Generalised advantage estimates, each seat's along its own moves.

        What happens between two moves of a seat, in whoever's turn, is the reward for the first of them.
        """
        later_lead, later_value = self.leads.copy(), result_worth * self.results
        later_advantage = np.zeros(self.results.shape)
        advantages = []
        for moves in reversed(self.steps):
            mover = moves.games, moves.seats
            surprise = point_worth * (later_lead[mover] - moves.leads) + later_value[mover] - moves.values
            advantages.append(surprise + trace * later_advantage[mover])
            later_lead[mover], later_value[mover] = moves.leads, moves.values
            later_advantage[mover] = advantages[-1]
        return np.concatenate(advantages[::-1]).astype(np.float32)


def leads_of(points: Array, cooperative: bool) -> Array:
    """Games × seats: points less the best rival's, as `contract.margin` has it."""
    if cooperative or points.shape[1] == 1:
        return points.astype(np.float64)
    ranked = np.sort(points, axis=1)
    return np.array(points - np.where(points == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:]), np.float64)


def play_out(
    setup: Setup,
    network: Network,
    opponent: Opponent | None,
    games: int,
    random: np.random.Generator,
    keep: bool = True,
) -> Rollout:
    """Without an opponent the network holds every seat; with one, a seat drawn for each game."""
    driver = Driver(setup, games, opponent=opponent, illegal="lose")
    cooperative = setup.game.cooperative
    step = driver.reset(random.bit_generator.random_raw(games))
    results, actions, steps = np.zeros(step.rewards.shape), np.zeros(games, np.int64), []
    while len(live := np.flatnonzero(~driver.slots["over"])):
        seen, masks = step.observations, step.masks
        if len(live) < games:
            seen, masks = seen[live], masks[live]
        decided = network.decide(seen, masks, random.bit_generator.random_raw(len(live)))
        if keep:
            seats = driver.slots["viewer"][live]
            steps.append(
                Moves(live, seats, leads_of(step.points, cooperative)[live, seats], seen, masks, *decided)
            )
        actions[live] = decided.actions
        step = driver.act(actions)
        results += step.rewards
    return Rollout(steps, results, leads_of(step.points, cooperative), driver.states["rotation"].copy())
