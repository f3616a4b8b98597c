"""Any game as a compiled Gymnasium vector environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from game_core import spaces
from game_core.batch.compiled import Seeds, Step
from game_core.batch.deals import reset_with
from game_core.batch.driver import Driver, Opponents
from game_core.batch.stepping import Flag
from game_core.errors import InputError, unknown, whole_number
from game_core.events import NOBODY
from game_core.game import Game, Setup
from game_core.jit import Array
from game_core.layouts import NATIVE
from game_core.pool import Pool

METHODS = ("action_masks", "render")  # Those that give one result for each game.
_SHARED = ("render_mode", "metadata", "setup", "spec", "opponent", "mask_in_observation")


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
    return _with_masks(values, which)


def _with_masks(values: dict[str, Array], which: Array) -> dict[str, Any]:
    return values | {"_" + key: which.copy() for key in values}


class GameVectorEnv(spaces.HasAnOpponent, VectorEnv[Any, Array, Array]):
    """For the same seeds, this returns just what `SyncVectorEnv` over single environments does."""

    metadata = {"render_modes": spaces.RENDER_MODES, "render_fps": spaces.RENDER_FPS}  # noqa: RUF012
    max_episode_steps: int | None = None

    def __init__(
        self,
        game: str | Game | Setup,
        num_envs: int = 1,
        *,
        opponent: Opponents = "random",
        seat: int | None = None,
        reward: str = "result",
        illegal: str = "lose",
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
        layout: str = NATIVE,
        decks: object = None,
        mask_in_observation: bool = False,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        setup, self._opponent = spaces.setup_for(game, decks, options), opponent
        self.mask_in_observation = spaces.checked_flag("mask_in_observation", mask_in_observation)
        if max_episode_steps not in (None, -1):  # As `gymnasium.make` has it, -1 is no limit.
            self.max_episode_steps = whole_number("max_episode_steps", max_episode_steps, 1)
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
            layout=layout,
        )
        self.setup = self._driver.setup  # With an Automa opponent in its seat.
        self.setup.require_learner()
        self.num_envs = self._driver.size
        self.single_observation_space = spaces.observation_space(setup.game, layout, self.mask_in_observation)
        self.single_action_space = spaces.action_space(setup.game, layout)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._all = np.ones(self.num_envs, np.bool_)
        self._elapsed = np.zeros(self.num_envs, np.int64)

    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        which = (options or {}).get("reset_mask", self._all)
        if not (isinstance(which, np.ndarray) and which.dtype == np.bool_ and which.shape == self._all.shape):
            raise InputError(f"options['reset_mask'] must be a NumPy array of {self.num_envs} booleans")
        step = reset_with(self._driver, seed, options, which)
        if self.max_episode_steps:
            self._elapsed[which] = 0
        if isinstance(seed, int):
            super().reset(seed=seed)
        self._show()
        observations = step.observations if which.all() else self._driver.observe(self._seats())
        return self._shown(observations, self._driver.masks), _vector_info(self._info(step), which)

    def step(self, actions: Array) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        driver = self._driver
        if not driver.started:
            raise gymnasium.error.ResetNeeded("no games are in progress: call reset()")
        if self.autoreset_mode is AutoresetMode.DISABLED and driver.slots["over"].any():
            raise gymnasium.error.ResetNeeded(
                f"game {driver.slots['over'].argmax()} has ended and autoreset is disabled: "
                "call reset(options={'reset_mask': terminated})"
            )
        restarting = driver.slots["over"].copy() if self.max_episode_steps else None
        step = driver.step(actions)
        seats, rewards, (terminated, illegal) = driver.viewed
        info, truncated, final = self._info(step, seats, illegal), np.zeros(self.num_envs, np.bool_), {}
        if restarting is not None:
            self._elapsed = np.where(restarting, 0, self._elapsed + 1)
            truncated = self._elapsed == self.max_episode_steps
            driver.slots["over"] |= truncated
        if self.autoreset_mode is AutoresetMode.SAME_STEP and (step.flags & Flag.FINISHED or truncated.any()):
            final = self._restart(step, info, terminated | truncated)
            info = self._info(step)
        self._show()
        observations = self._shown(step.observations, step.masks)
        return observations, rewards, terminated, truncated, _with_masks(info, self._all) | final

    def _restart(self, step: Step, info: dict[str, Array], ended: Array) -> dict[str, Any]:
        """Write new games over those that ended. Returns the entries of `info` about their ends."""
        observations = np.full(self.num_envs, None, object)
        for game in np.flatnonzero(ended):
            observations[game] = self._shown(step.observations[game].copy(), step.masks[game])
        last = _vector_info({key: value.copy() for key, value in info.items()}, ended)
        fresh = self._driver.reset(None, ended)
        for name in ("observations", "points", "masks"):
            getattr(step, name)[ended] = getattr(fresh, name)[ended]
        if self.max_episode_steps:
            self._elapsed[ended] = 0
        return {
            "final_obs": observations,
            "_final_obs": ended,
            "final_info": last,
            "_final_info": ended.copy(),
        }

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """For each game, an attribute of its environment or the result of a method."""
        if name in METHODS:
            return tuple(getattr(self, name)(*args, **kwargs))
        if name == "draw":
            return tuple(map(self.draw, range(self.num_envs)))
        if name in ("observation_space", "action_space"):
            name = f"single_{name}"
        elif name not in _SHARED:
            known = ", ".join((*METHODS, "draw", "observation_space", "action_space", *_SHARED))
            raise AttributeError(f"a game of the batch has no attribute {name!r}, only {known}")
        return (getattr(self, name),) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """As in Gymnasium, a list has a value for each game. All the games share their opponent."""
        if name != "opponent":
            raise AttributeError(f"{name!r} cannot be set: but for its opponent, a batch's options are fixed")
        each = values if isinstance(values, list | tuple) else [values] * self.num_envs
        if len(each) != self.num_envs or any(value is not each[0] and value != each[0] for value in each):
            raise InputError(
                "the games of a batch share their opponent. "
                "For a pool, give a dict of weights, such as {'random': 1, 'heuristic': 3}"
            )
        self.opponent = each[0]

    def _seats(self) -> Array:
        return np.array(self._driver.slots["viewer"], np.int64)

    def _info(self, step: Step, seats: Array | None = None, illegal: Array | None = None) -> dict[str, Array]:
        info = {
            "action_mask": step.masks,
            "seat": self._seats() if seats is None else seats,
            "points": step.points,
            "illegal_action": self._driver.slots["offender"] != NOBODY if illegal is None else illegal,
        }
        if type(self.setup) is Pool:
            info["deck"] = self._driver.decks()
        return info

    def action_masks(self) -> Array:
        """Environments × actions: true for each legal action."""
        return self._driver.masks.astype(np.bool_)

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        views = enumerate(self._seats().tolist())
        return tuple(spaces.show(self.render_mode, self._driver, game, seat) for game, seat in views)
