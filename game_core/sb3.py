"""The compiled batch as a Stable-Baselines3 `VecEnv`."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode

from game_core.batch.compiled import as_seed
from game_core.errors import InputError
from game_core.game import Game, Setup
from game_core.jit import Array
from game_core.vector_env import METHODS, GameVectorEnv

try:
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"{__name__} needs Stable-Baselines3: pip install sb3-contrib", name=error.name
    ) from error

__all__ = ["GameVecEnv"]

_SHARED = ("observation_space", "action_space", "render_mode", "metadata", "setup", "opponent")
_MOST_PICTURES = 16  # In one frame of a video.


class GameVecEnv(VecEnv):
    """For the same list of seeds, this returns just what `DummyVecEnv` over single environments does.

    The options are those of `gymnasium.make_vec`.
    """

    def __init__(
        self, game: str | Game | Setup, num_envs: int, *, seed: int | None = None, **options: Any
    ) -> None:
        if "autoreset_mode" in options:
            raise InputError(
                "autoreset_mode cannot be given: a VecEnv resets a game in the step that ends it"
            )
        self._envs = GameVectorEnv(game, num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options)
        self.setup, self.render_mode = self._envs.setup, self._envs.render_mode
        super().__init__(
            self._envs.num_envs, self._envs.single_observation_space, self._envs.single_action_space
        )
        self.metadata = self.metadata | {"render_fps": self._envs.metadata["render_fps"]}
        if seed is not None:
            self.seed(seed)

    @property
    def opponent(self) -> Any:
        return self._envs.opponent

    @opponent.setter
    def opponent(self, opponent: Any) -> None:
        self._envs.opponent = opponent

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Seed the next reset. The seeds are hashed, so that runs with seeds 0 and 1 share no games."""
        key = super().seed()[0] if seed is None else seed
        self._seeds = np.random.SeedSequence(as_seed(key)).generate_state(self.num_envs, np.uint64).tolist()
        return list(self._seeds)

    def reset(self) -> Any:
        if any(options != self._options[0] for options in self._options):
            raise InputError("the games of a batch share the options of reset. Give set_options one dict")
        observations, info = self._envs.reset(seed=self._seeds, options=self._options[0])
        self.reset_infos = _by_game(info)
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, info = self._envs.step(self._actions)
        infos, dones = _by_game(info), terminated | truncated
        if ended := np.flatnonzero(dones).tolist():
            for game, last in zip(ended, _by_game(info["final_info"], ended), strict=True):
                self.reset_infos[game] = infos[game]
                infos[game] = last | {"terminal_observation": info["final_obs"][game]}
        for each, cut in zip(infos, (truncated & ~terminated).tolist(), strict=True):
            each["TimeLimit.truncated"] = cut
        return observations, rewards.astype(np.float32), dones, infos

    def action_masks(self) -> Array:
        """Environments × actions: true for each legal action."""
        return self._envs.action_masks()

    def get_images(self) -> list[Array]:
        return [self._envs.draw(game).pixels() for game in range(min(self.num_envs, _MOST_PICTURES))]

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        if method_name not in METHODS:
            raise AttributeError(f"a game of the batch has no method {method_name!r}, only {METHODS}")
        results = getattr(self._envs, method_name)(*method_args, **method_kwargs)
        return [results[game] for game in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        games = self._get_indices(indices)
        if attr_name in METHODS:
            return [lambda game=game: self.env_method(attr_name, indices=game)[0] for game in games]
        if attr_name not in _SHARED:
            raise AttributeError(f"a game of the batch has no attribute {attr_name!r}")
        return [getattr(self, attr_name) for _ in games]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if attr_name == "opponent" and len(set(self._get_indices(indices))) < self.num_envs:
            raise InputError("the games of a batch share their opponent, so set it without indices")
        self._envs.set_attr(attr_name, [value] * self.num_envs)

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        self._envs.close()


def _by_game(info: dict[str, Any], games: list[int] | slice = slice(None)) -> list[dict[str, Any]]:
    """Gymnasium's dict of arrays as a single environment's info for each game."""
    keys = [key for key in info if not key.startswith(("_", "final_"))]
    columns = [info[key][games] for key in keys]
    values = [column.tolist() if column.ndim == 1 else column for column in columns]
    return [dict(zip(keys, each, strict=True)) for each in zip(*values, strict=True)]
