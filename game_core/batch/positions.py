"""Some games' states, and what any layout shows of them."""

from typing import Any, NamedTuple

import numpy as np

from game_core.batch.stepping import look, mark_legal, renumber, score
from game_core.errors import InputError
from game_core.game import Setup
from game_core.jit import Array
from game_core.jit.boundary import owned
from game_core.layouts import NATIVE


class Positions(NamedTuple):
    """The games behind a turn, secrets and all. Whatever reads these must redeal them first."""

    setup: Setup
    states: Array

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled_positions, tuple(self)

    def take(self, games: Array) -> "Positions":
        return Positions(self.setup, self.states.take(games))

    def observe(self, seats: Array, layout: str = NATIVE) -> Array:
        game = self.setup.game
        record = game.layout(layout).observation
        if game.layout(layout).remembers and not self.states["remembers"].all():
            raise InputError(
                f"the layout {layout} shows a game's history, which these games have not kept. "
                f"Start new ones with the agent in place, or make them with layout='{layout}'"
            )
        observations = np.empty((len(self.states), record.size()), np.float32)
        game.bind(look, layout)(self.states, self.setup.content, record.zeros(), seats, observations)
        return observations

    def masks(self, layout: str = NATIVE) -> Array:
        masks = np.zeros((len(self.states), len(self.setup.game.actions)), np.int8)
        self.setup.game.bind(mark_legal)(self.states, self.setup.content, masks)
        return self.by_action(masks, NATIVE, layout, 0)

    def advice(self, layout: str = NATIVE) -> Array:
        """The heuristic's scores, and minus infinity for a masked action."""
        scores = np.full((len(self.states), len(self.setup.game.actions)), -np.inf, np.float32)
        self.setup.game.bind(score)(self.states, self.setup.content, scores)
        return self.by_action(scores, NATIVE, layout, -np.inf)

    def _numbers(self, layout: str) -> Array:
        """Games × actions of the rules: the layout's number for each legal one, and -1 for the rest."""
        game = self.setup.game
        if layout == NATIVE:
            return np.where(self.masks(), np.arange(len(game.actions)), -1)
        numbers = np.full((len(self.states), len(game.actions)), -1, np.int16)
        record = game.layout(layout).observation.zeros()
        game.bind(renumber, layout)(self.states, self.setup.content, record, numbers)
        return numbers

    def renumbered(self, actions: Array, source: str, target: str) -> Array:
        """A legal action for each game, from one layout into another."""
        if source == target:
            return actions
        own = (self._numbers(source) == actions[:, None]).argmax(axis=1)
        return np.array(self._numbers(target)[np.arange(len(own)), own], np.int64)

    def by_action(self, table: Array, source: str, target: str, masked: float) -> Array:
        """A table of games × actions, from one layout into another."""
        if source == target:
            return table
        before, after = self._numbers(source), self._numbers(target)
        games, legal = np.nonzero(before >= 0)
        moved = np.full((len(table), len(self.setup.game.layout(target).actions)), masked, table.dtype)
        moved[games, after[games, legal]] = table[games, before[games, legal]]
        return moved


def _unpickled_positions(setup: Setup, states: Array) -> Positions:
    return Positions(
        setup, owned(states) if states.dtype == setup.game.state.dtype else setup.restored(states)
    )
