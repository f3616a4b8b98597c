"""Many games in flight, against an opponent that may be written in Python."""

from typing import Any, TypeAlias

import numpy as np

from game_core.batch.compiled import NO_CHOICE, CompiledDriver, Positions, Step
from game_core.batch.stepping import MAX_DEALS, Flag, Order, advance
from game_core.batch.turns import Agent, ask, is_agent, name_of
from game_core.errors import InputError
from game_core.game import Setup
from game_core.jit import Array
from game_core.jit.compiler import pinned
from game_core.players import Player

Opponent: TypeAlias = str | Agent


class Driver(CompiledDriver):
    """It lies above `Batch`, since an agent may ask for a batch to search in."""

    def __init__(self, setup: Setup, size: int, *, opponent: Opponent | None = None, **options: Any) -> None:
        self.agent: Agent | None = None
        super().__init__(setup, size, opponent=opponent, **options)  # type: ignore[arg-type]

    def _player(self, opponent: Any) -> Player:
        if not is_agent(opponent):
            return super()._player(opponent)
        self.agent = opponent
        return Player.PYTHON

    def _advanced(self, orders: Array) -> Step:
        """Then the agent moves, until no game waits for it."""
        if self.agent is None:
            return super()._advanced(orders)
        outputs = self.new_outputs()

        def play(orders: Array) -> int:
            return self._on_threads(pinned(self.setup.game.bind(advance), *self.arguments(orders, outputs)))

        flags = last = play(orders)
        who, first_games = f"the opponent {name_of(self.agent)}", self.slots["game"].copy()
        while last & Flag.OPPONENT_TO_MOVE:
            if (self.slots["game"] - first_games).max() >= MAX_DEALS:
                raise InputError(NO_CHOICE)
            games, orders = np.flatnonzero(self.slots["waiting"]), np.full(self.size, Order.SKIP, np.int64)
            positions, shown = Positions(self.setup, self.states), (outputs[0], self.masks)
            orders[games] = ask(who, self.agent, positions, self.slots, games, self._place, shown)
            last = play(orders)
            flags |= last
        return Step(*outputs, flags)
