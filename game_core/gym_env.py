"""Any game as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from game_core import spaces
from game_core.batch.compiled import Step
from game_core.batch.driver import Driver, Opponent
from game_core.batch.stepping import Flag, advance
from game_core.game import Game, Setup, as_setup
from game_core.jit import Array
from game_core.jit.compiler import pinned

_FINISHED = Flag.FINISHED.value
_ILLEGAL = Flag.ILLEGAL.value


class _Shortcut:
    """The usual step, a legal action against a compiled opponent, with all that it needs made beforehand."""

    def __init__(self, driver: Driver) -> None:
        self._driver, self._order, outputs = driver, np.zeros(1, np.int64), driver.new_outputs()
        *args, self._taken = driver.arguments(self._order, outputs)
        self._advance = pinned(driver.setup.game.bind(advance), *args, self._taken)
        self._observation, self._rewards, self._points, self._mask = (output[0] for output in outputs)
        self._viewer = driver.slots["viewer"]

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        self._order[0], self._taken[0] = action, 0
        over, seat = bool(self._advance() & _FINISHED), self._viewer.item()
        info = _info(self._mask.copy(), seat, self._points.copy(), False)
        return self._observation.copy(), self._rewards.item(seat), over, False, info

    def __reduce__(self) -> tuple[Any, ...]:
        return _Shortcut, (self._driver,)


def _info(mask: Array, seat: int, points: Array, illegal: bool) -> dict[str, Any]:
    return {"action_mask": mask, "seat": seat, "points": points, "illegal_action": illegal}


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
        self._shortcut: _Shortcut | None = None
        self._over = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=int(seed) if isinstance(seed, np.integer) else seed)
        if seed is None and not self._driver.started:
            seed = int(self.np_random.integers(2**63))
        step = self._driver.reset(seed)
        if self._shortcut is None and self._driver.agent is None:
            self._shortcut = _Shortcut(self._driver)
        return step.observations[0], self._arrive(step)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if self._over or not self._driver.started:
            raise gymnasium.error.ResetNeeded("no game is in progress: call reset()")
        action = spaces.checked_action(self._driver, action)
        if self._shortcut and self._driver.masks.item(action) and self.render_mode != "human":
            result = self._shortcut.step(action)
            self._over = result[2]
            return result
        step = self._driver.act(np.array([action], np.int64))
        info = self._arrive(step)
        return step.observations[0], step.rewards.item(info["seat"]), self._over, False, info

    def _arrive(self, step: Step) -> dict[str, Any]:
        """Note where a step has led, and give its info."""
        self._over = bool(step.flags & _FINISHED)
        if self.render_mode == "human":
            self.render()
        seat = self._driver.slots["viewer"].item()
        return _info(step.masks[0], seat, step.points[0], bool(step.flags & _ILLEGAL))

    def action_masks(self) -> Array:
        """True for each legal action."""
        return np.array(self._driver.masks[0], np.bool_)

    def render(self) -> Any:
        return spaces.show(self.render_mode, self._driver, 0, self._driver.slots["viewer"].item())
