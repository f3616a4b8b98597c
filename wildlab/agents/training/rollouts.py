"""Whole games played by a network, as the rows that PPO learns from. No row is a reset or another's move."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game_core.batch.driver import Driver, Opponents
from game_core.game import Setup
from game_core.jit import Array
from game_core.layouts import NATIVE
from wildlab.agents.policy.logits import LogitNetwork
from wildlab.agents.policy.network import Network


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

    def column(self, name: str) -> Array:
        return np.concatenate([getattr(moves, name) for moves in self.steps])

    def advantages(self, result_worth: float, point_worth: float, gae_lambda: float) -> Array:
        """Generalised advantage estimates, each seat's along its own moves.

        What happens between two moves of a seat, in whoever's turn, is the reward for the first of them.
        """
        later_lead, later_value = self.leads.copy(), result_worth * self.results
        later_advantage = np.zeros(self.results.shape)
        advantages = []
        for moves in reversed(self.steps):
            mover = moves.games, moves.seats
            td_error = point_worth * (later_lead[mover] - moves.leads) + later_value[mover] - moves.values
            advantages.append(td_error + gae_lambda * later_advantage[mover])
            later_lead[mover], later_value[mover] = moves.leads, moves.values
            later_advantage[mover] = advantages[-1]
        return np.concatenate(advantages[::-1]).astype(np.float32)


def leads_of(points: Array, cooperative: bool) -> Array:
    """Points less the best rival's, as `contract.margin` has it. The last axis is the seats."""
    if cooperative or points.shape[-1] == 1:
        return points.astype(np.float64)
    ranked = np.sort(points)
    best, second = ranked[..., -1:], ranked[..., -2:-1]
    return np.array(points - np.where(points == best, second, best), np.float64)


def play_out(
    setup: Setup,
    network: Network | LogitNetwork,
    opponent: Opponents | None,
    games: int,
    random: np.random.Generator,
    contents: Array | None = None,
    layout: str = NATIVE,
) -> Rollout:
    """Without an opponent the network holds every seat; with one, a seat drawn for each game.

    The games take `contents` in turn, in place of the setup's own.
    """
    driver = Driver(setup, games, opponent=opponent, layout=layout)
    if contents is not None:
        driver.content = contents
    over, viewers = driver.slots["over"], driver.slots["viewer"]
    step = driver.reset(random.bit_generator.random_raw(games))
    results, orders, choices, points = np.zeros(step.rewards.shape), np.zeros(games, np.int64), [], []
    while len(live := (~over).nonzero()[0]):
        seen, masks = step.observations, step.masks
        if len(live) < games:
            seen, masks = seen[live], masks[live]
        decided = network.decide(seen, masks, random.bit_generator.random_raw(len(live)))
        choices.append((live, viewers[live], seen, masks, decided))
        points.append(step.points)
        orders[live] = decided.actions
        step = driver.act(orders)
        results += step.rewards
    *before, last = leads_of(np.array([*points, step.points]), setup.game.cooperative)
    steps = [
        Moves(live, seats, leads[live, seats], seen, masks, *decided)
        for leads, (live, seats, seen, masks, decided) in zip(before, choices, strict=True)
    ]
    return Rollout(steps, results, last)
