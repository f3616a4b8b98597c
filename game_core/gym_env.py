"""Any game as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from game_core import spaces
from game_core.driver import Driver, Opponent, Step
from game_core.game import Game, Setup
from game_core.jit import Array
from game_core.registry import as_setup
from game_core.stepping import Flag

_FINISHED = Flag.FINISHED.value
_ILLEGAL = Flag.ILLEGAL.value


class GameEnv(spaces.OwnsItsGames, gymnasium.Env[Array, Any]):
    """One seat against an opponent, or all the seats of a co-operative game."""

    metadata = {"render_modes": spaces.RENDER_MODES, "render_fps": spaces.RENDER_FPS}  # noqa: RUF012

    def __init__(
        self,
        game: str | Game | Setup,
        *,
        opponent: Opponent = "random",
        seat: int | None = None,
        reward: str = "result",
        illegal: str = "lose",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        setup = as_setup(game, options)
        self.render_mode = spaces.checked_render_mode(render_mode)
        self.observation_space = spaces.observation_space(setup.game)
        self.action_space = spaces.action_space(setup.game)
        opponent = spaces.checked_opponent(setup, opponent, 1)
        self._driver = Driver(setup, 1, opponent=opponent, seat=seat, reward=reward, illegal=illegal)
        self.setup = self._driver.setup  # With an Automa opponent in its seat.
        self.setup.require_learner()
        self._order = np.zeros(1, np.int64)
        self._over = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=int(seed) if isinstance(seed, np.integer) else seed)
        if seed is None and not self._driver.started:
            seed = int(self.np_random.integers(2**63))
        step = self._driver.reset(seed)
        return step.observations[0], self._arrive(step)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if self._over or not self._driver.started:
            raise gymnasium.error.ResetNeeded("no game is in progress: call reset()")
        self._order[0] = spaces.checked_action(self._driver, action)
        step = self._driver.act(self._order)
        info = self._arrive(step)
        return step.observations[0], step.rewards.item(info["seat"]), self._over, False, info

    def _arrive(self, step: Step) -> dict[str, Any]:
        """Note where a step has led, and give its info."""
        self._over = bool(step.flags & _FINISHED)
        if self.render_mode == "human":
            self.render()
        return {
            "action_mask": self._driver.masks[0].copy(),
            "seat": self._driver.slots["viewer"].item(),
            "points": step.points[0],
            "illegal_action": bool(step.flags & _ILLEGAL),
        }

    def action_masks(self) -> Array:
        """True for each legal action."""
        return np.array(self._driver.masks[0], np.bool_)

    def render(self) -> Any:
        return spaces.show(self.render_mode, self._driver, 0, self._driver.slots["viewer"].item())
