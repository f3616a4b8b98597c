"""Agents that answer a `Batch` or a turn in any layout: the compiled two, a user's, and greedy play."""

from typing import Any

import numpy as np

from game_core.batch.turns import (
    Adapter,
    Turn,
    answering,
    as_array,
    checked_reply,
    declared_layout,
    name_of,
    notes_on,
    positions_of,
)
from game_core.errors import InputError
from game_core.game import Game, Setup
from game_core.jit import Array
from wildlab.agents.policy.logits import drawn, uniform
from wildlab.agents.solvers.exact import heuristic_probabilities

GREEDY = "+greedy"


class Uniform:
    name = "random"

    @answering(0.0)
    def probabilities(self, turn: Turn) -> Array:
        shares: Array = turn.masks / turn.masks.sum(axis=1, keepdims=True)
        return shares

    @answering()
    def act(self, turn: Turn) -> Array:
        return drawn(self.probabilities(turn), turn.seeds)


class Heuristic:
    name = "heuristic"

    @answering(0.0)
    def probabilities(self, turn: Turn) -> Array:
        return heuristic_probabilities(positions_of(turn).advice(turn.layout))

    @answering()
    def act(self, turn: Turn) -> Array:
        scores = positions_of(turn).advice(turn.layout)
        rows, actions = np.nonzero(turn.masks)
        scores[rows, actions] += uniform(turn.seeds[rows] + actions.astype(np.uint64))
        best: Array = scores.argmax(axis=1)
        return best


class Wrapped(Adapter):
    """Another agent, which need only know turns of its own layout."""

    def __init__(self, agent: Any) -> None:
        self.agent, self.name = agent, name_of(agent)
        if hasattr(agent, "probabilities"):
            self.probabilities = self._probabilities

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.agent,)

    def layout_in(self, game: Game) -> str | None:
        return declared_layout(self.agent, game)

    def check(self, setup: Setup) -> list[str]:
        return notes_on(self.agent, setup)

    @answering()
    def act(self, turn: Turn) -> Array:
        masks, setup = turn.masks.copy(), positions_of(turn).setup
        reply, ids = self.agent.act(turn), turn.game_ids
        return checked_reply(
            f"the agent {self.name}", reply, masks, setup, lambda i: f"game {ids[i]}", turn.layout
        )

    @answering(0.0)
    def _probabilities(self, turn: Turn) -> Array:
        return as_array(self.agent.probabilities(turn))


class Greedy(Wrapped):
    """It always takes another agent's likeliest action."""

    def __init__(self, agent: Any) -> None:
        if not hasattr(agent, "probabilities"):
            raise InputError(f"{name_of(agent)} cannot play greedily: it has no probabilities(turn)")
        super().__init__(agent)
        self.name += GREEDY

    @property
    def digest(self) -> object:
        return getattr(self.agent, "digest", None)

    @answering()
    def act(self, turn: Turn) -> Array:
        best: Array = np.where(turn.masks, as_array(self.agent.probabilities(turn)), -1).argmax(axis=1)
        return best

    @answering(0.0)
    def _probabilities(self, turn: Turn) -> Array:
        return np.array(self.act(turn)[:, None] == np.arange(turn.masks.shape[1]), np.float64)
