"""Many games in flight, against opponents that may be written in Python."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np

from game_core.batch.compiled import NO_CHOICE, CompiledDriver, Step
from game_core.batch.opponents import is_pool, weighted
from game_core.batch.stepping import MAX_DEALS, Flag, Order
from game_core.batch.turns import Agent, ask, is_agent, layout_of, name_of
from game_core.errors import InputError
from game_core.game import Setup
from game_core.jit import Array, row
from game_core.jit.compiler import pinned
from game_core.players import Player, automa_of

Opponent: TypeAlias = str | Agent
Opponents: TypeAlias = Opponent | Sequence[Opponent | tuple[Opponent, float]] | Mapping[Opponent, float]


class Driver(CompiledDriver):
    """It lies above `Batch`, since an agent may ask for a batch to search in."""

    pool: Sequence[Opponent] = ()  # If it was given several.

    def __init__(self, setup: Setup, size: int, *, opponent: Opponents | None = None, **options: Any) -> None:
        self.agent: Agent | None = None  # The first opponent that Python runs.
        super().__init__(setup, size, opponent=opponent, **options)  # type: ignore[arg-type]

    def _player(self, opponent: Any) -> Player:
        return Player.PYTHON if is_agent(opponent) else super()._player(opponent)

    def _seat(self, opponent: Any) -> None:
        members, shares = zip(*weighted(opponent), strict=True)
        if is_pool(opponent) and (automa := next(filter(automa_of, members), None)):
            raise InputError(f"{automa} changes the game's set-up, so it cannot be in a pool of opponents")
        players, agents = list(map(self._player, members)), list(filter(is_agent, members))
        if any(layout_of(agent, self.setup.game).remembers for agent in agents):
            self.remember()
        self.agent, self.pool = next(iter(agents), None), members if is_pool(opponent) else ()
        seating = row(self.seating, 0)
        seating.player[1:], seating.opponents = players[0], len(self.pool)
        seating.opponent[: len(players)], seating.shares[: len(shares)] = players, list(accumulate(shares))

    def change_opponent(self, opponent: Opponents) -> None:
        """It takes over in the games in progress, and meets each of them as a new one."""
        if self.every_seat:
            raise InputError(f"there is no seat for an opponent in {self.setup.game.title}")
        if automa_of(opponent) or (any(self.setup.automas) and all(self.setup.automas[1:])):
            raise InputError("an Automa is part of a game's set-up. Make a new environment to change it")
        self._seat(opponent)
        self.slots["asked"] = self.slots["opponent"] = 0

    def _advanced(self, orders: Array) -> Step:
        """Then the agents move, until no game waits for one."""
        if self.agent is None:
            return super()._advanced(orders)
        outputs, self.viewed = self.new_outputs(), self.new_viewer_step()

        def play(orders: Array) -> int:
            return self._on_threads(pinned(self.kernel(), *self.arguments(orders, outputs), *self.viewed))

        flags = last = play(orders)
        first_games = self.slots["game"].copy()
        while last & Flag.OPPONENT_TO_MOVE:
            if (self.slots["game"] - first_games).max() >= MAX_DEALS:
                raise InputError(NO_CHOICE)
            last = play(self._replies((outputs[0], self.masks)))
            flags |= last
        return Step(*outputs, flags)

    def _replies(self, shown: tuple[Array, Array]) -> Array:
        orders, slots = np.full(self.size, Order.SKIP, np.int64), self.slots
        members: Sequence[Any] = self.pool or [self.agent]
        for number, agent in enumerate(members):
            if len(games := np.flatnonzero(slots["waiting"] & (slots["opponent"] == number))):
                who = f"the opponent {name_of(agent)}"
                orders[games] = ask(who, agent, self.positions, slots, games, self._place, shown, self.shown)
        return orders
