"""Any game as a Gymnasium environment."""

import sys
from typing import Any

import gymnasium
import numpy as np

from game_core import spaces
from game_core.batch.compiled import Step
from game_core.batch.deals import reset_with
from game_core.batch.driver import Driver, Opponents
from game_core.batch.stepping import Flag
from game_core.game import Game, Setup
from game_core.jit import Array
from game_core.jit.compiler import pinned
from game_core.layouts import NATIVE
from game_core.pool import Pool

_FINISHED = Flag.FINISHED.value
_ILLEGAL = Flag.ILLEGAL.value

Result = tuple[Any, float, bool, bool, dict[str, Any]]


class _Shortcut:
    """The usual step, a legal action against a compiled opponent, with all that it needs made beforehand."""

    def __init__(self, driver: Driver) -> None:
        self._driver, self._order, outputs = driver, np.zeros(1, np.int64), driver.new_outputs()
        *args, self._taken = driver.arguments(self._order, outputs)
        self._advance = pinned(driver.kernel(), *args, self._taken)
        self._observation, self._rewards, self._points, self._mask = (output[0] for output in outputs)
        self._viewer = driver.slots["viewer"]

    def step(self, action: int) -> Result:
        self._order[0], self._taken[0] = action, 0
        over, seat = bool(self._advance() & _FINISHED), self._viewer.item()
        info = _info(self._mask.copy(), seat, self._points.copy(), False)
        return self._observation.copy(), self._rewards.item(seat), over, False, info

    def __reduce__(self) -> tuple[Any, ...]:
        return _Shortcut, (self._driver,)


def _info(mask: Array, seat: int, points: Array, illegal: bool) -> dict[str, Any]:
    return {"action_mask": mask, "seat": seat, "points": points, "illegal_action": illegal}


class GameEnv(spaces.HasAnOpponent, gymnasium.Env[Any, Any]):
    """One seat against an opponent, or all the seats of a co-operative game."""

    metadata = {"render_modes": spaces.RENDER_MODES, "render_fps": spaces.RENDER_FPS}  # noqa: RUF012
    _plain, _typed = True, False

    def __init__(
        self,
        game: str | Game | Setup,
        *,
        opponent: Opponents = "random",
        seat: int | None = None,
        reward: str = "result",
        illegal: str = "lose",
        render_mode: str | None = None,
        layout: str = NATIVE,
        decks: object = None,
        mask_in_observation: bool = False,
        **options: Any,
    ) -> None:
        # TorchRL's reader of `info` takes NumPy's numbers alone.
        self._typed = "torchrl" in sys.modules
        setup = spaces.setup_for(game, decks, options)
        self.render_mode = spaces.checked_render_mode(render_mode)
        self.mask_in_observation = spaces.checked_flag("mask_in_observation", mask_in_observation)
        self.observation_space = spaces.observation_space(setup.game, layout, self.mask_in_observation)
        self.action_space = spaces.action_space(setup.game, layout)
        self._opponent, opponent = opponent, spaces.checked_opponent(setup, opponent, 1)
        self._driver = Driver(
            setup, 1, opponent=opponent, seat=seat, reward=reward, illegal=illegal, layout=layout
        )
        self.setup = self._driver.setup  # With an Automa opponent in its seat.
        self.setup.require_learner()
        self._shortcut: _Shortcut | None = None
        self._over = False
        self._plain = not (self._typed or self.mask_in_observation or isinstance(setup, Pool))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=int(seed) if isinstance(seed, np.integer) else seed)
        if seed is None and not self._driver.started:
            seed = int(self.np_random.integers(2**63))
        step = reset_with(self._driver, seed, options)
        if self._shortcut is None and self._driver.agent is None:
            self._shortcut = _Shortcut(self._driver)
        observation, *_, info = self._arrive(step)
        return observation, info

    def step(self, action: Any) -> Result:
        if self._over or not self._driver.started:
            raise gymnasium.error.ResetNeeded("no game is in progress: call reset()")
        action = spaces.checked_action(self._driver, action)
        if self._shortcut and self._driver.masks.item(action) and self.render_mode != "human":
            result = self._shortcut.step(action)
            self._over = result[2]
            return result if self._plain else self._dressed(result)
        return self._arrive(self._driver.act(np.array([action], np.int64)))

    def _arrive(self, step: Step) -> Result:
        self._over = bool(step.flags & _FINISHED)
        if self.render_mode == "human":
            self.render()
        seat = self._driver.slots["viewer"].item()
        info = _info(step.masks[0], seat, step.points[0], bool(step.flags & _ILLEGAL))
        return self._dressed((step.observations[0], step.rewards.item(seat), self._over, False, info))

    def _dressed(self, result: Result) -> Result:
        observation, reward, over, truncated, info = result
        if isinstance(self.setup, Pool):
            info["deck"] = self._driver.decks().item()
        if self._typed:
            info |= {name: np.int64(info[name]) for name in ("seat", "deck") if name in info}
            info["illegal_action"] = np.array(info["illegal_action"])
        return self._shown(observation, info["action_mask"]), reward, over, truncated, info

    def _opponent_changed(self) -> None:
        self._shortcut = None

    def action_masks(self) -> Array:
        """True for each legal action."""
        return np.array(self._driver.masks[0], np.bool_)

    def render(self) -> Any:
        return spaces.show(self.render_mode, self._driver, 0, self._driver.slots["viewer"].item())
