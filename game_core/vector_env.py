"""Any game as a compiled Gymnasium vector environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from game_core import spaces
from game_core.batch.compiled import Seeds, Step
from game_core.batch.driver import Driver, Opponent
from game_core.batch.stepping import Flag
from game_core.errors import InputError, unknown
from game_core.events import NOBODY
from game_core.game import Game, Setup, as_setup
from game_core.jit import Array


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    for known in AutoresetMode:
        if mode in (known, known.value):
            return known
    raise InputError(unknown("autoreset_mode", mode, [known.value for known in AutoresetMode]))


def _vector_info(values: dict[str, Array], which: Array) -> dict[str, Any]:
    """Gymnasium's form: each key beside a mask of the slots that have it, and zeros in the others."""
    if not which.all():
        for value in values.values():
            value[~which] = 0
    return values | {f"_{key}": which.copy() for key in values}


class GameVectorEnv(spaces.OwnsItsGames, VectorEnv[Array, Array, Array]):
    """For the same seeds, this returns just what `SyncVectorEnv` over single environments does."""

    metadata = {"render_modes": spaces.RENDER_MODES, "render_fps": spaces.RENDER_FPS}  # noqa: RUF012

    def __init__(
        self,
        game: str | Game | Setup,
        num_envs: int = 1,
        *,
        opponent: Opponent = "random",
        seat: int | None = None,
        reward: str = "result",
        illegal: str = "lose",
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
        **options: Any,
    ) -> None:
        setup = as_setup(game, options)
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.render_mode = spaces.checked_render_mode(render_mode)
        self._driver = Driver(
            setup,
            num_envs,
            opponent=spaces.checked_opponent(setup, opponent, threads),
            seat=seat,
            reward=reward,
            illegal=illegal,
            restart=self.autoreset_mode is AutoresetMode.NEXT_STEP,
            threads=threads,
        )
        self.setup = self._driver.setup  # With an Automa opponent in its seat.
        self.setup.require_learner()
        self.num_envs = self._driver.size
        self.single_observation_space = spaces.observation_space(self.setup.game)
        self.single_action_space = spaces.action_space(self.setup.game)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._all = np.ones(self.num_envs, np.bool_)
        self._row_starts = np.arange(self.num_envs) * self.setup.seats

    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        which = (options or {}).get("reset_mask", self._all)
        if not (isinstance(which, np.ndarray) and which.dtype == np.bool_ and which.shape == self._all.shape):
            raise InputError(f"options['reset_mask'] must be a NumPy array of {self.num_envs} booleans")
        step = self._driver.reset(seed, which)
        if isinstance(seed, int):
            super().reset(seed=seed)
        self._show()
        observations = step.observations if which.all() else self._driver.observe(self._seats())
        return observations, _vector_info(self._info(step), which)

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        driver = self._driver
        if not driver.started:
            raise gymnasium.error.ResetNeeded("no games are in progress: call reset()")
        if self.autoreset_mode is AutoresetMode.DISABLED and driver.slots["over"].any():
            raise gymnasium.error.ResetNeeded(
                f"game {driver.slots['over'].argmax()} has ended and autoreset is disabled: "
                "call reset(options={'reset_mask': terminated})"
            )
        step = driver.step(actions)
        info = self._info(step)
        rewards = step.rewards.take(self._row_starts + info["seat"])
        terminated = driver.slots["over"].copy()
        final = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and step.flags & Flag.FINISHED:
            final_observations = np.full(self.num_envs, None, object)
            for game in np.flatnonzero(terminated):
                final_observations[game] = step.observations[game].copy()
            final = {
                "final_obs": final_observations,
                "_final_obs": terminated.copy(),
                "final_info": _vector_info({key: value.copy() for key, value in info.items()}, terminated),
                "_final_info": terminated.copy(),
            }
            fresh = driver.reset(None, terminated)
            step.observations[terminated] = fresh.observations[terminated]
            step.points[terminated] = fresh.points[terminated]
            step.masks[terminated] = fresh.masks[terminated]
            info = self._info(step)
        self._show()
        return step.observations, rewards, terminated, ~self._all, _vector_info(info, self._all) | final

    def _seats(self) -> Array:
        return np.array(self._driver.slots["viewer"], np.int64)

    def _info(self, step: Step) -> dict[str, Array]:
        return {
            "action_mask": step.masks,
            "seat": self._seats(),
            "points": step.points,
            "illegal_action": self._driver.slots["offender"] != NOBODY,
        }

    def action_masks(self) -> Array:
        """Environments × actions: true for each legal action."""
        return self._driver.masks.astype(np.bool_)

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        views = enumerate(self._seats().tolist())
        return tuple(spaces.show(self.render_mode, self._driver, game, seat) for game, seat in views)
