"""The time that a learner takes to beat random play at BioWild. Both learn against it, on two cores.

The clock runs from the first game to the first check that the policy passes. Checks are off the clock.
"""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import gymnasium
import numpy as np

from benchmarks.biowild import ENV_ID
from benchmarks.timing import Work
from wildlab import Agent, Turn, load_game, simulate
from wildlab.agents.policy.agent import Policy, manifest_for
from wildlab.agents.training.config import PPOConfig

GOAL = 0.7
THREADS = 2
ENVIRONMENTS = 8
_CHECK_GAMES = 2000
_MOST_SECONDS = 900


def _until_it_wins(learn: Callable[[], int], agent: Callable[[], Agent]) -> Work:
    """`learn` makes one update, and gives the steps so far."""
    seconds = 0.0
    while seconds < _MOST_SECONDS:
        started = perf_counter()
        steps = learn()
        seconds += perf_counter() - started
        player = agent()
        if simulate("biowild", games=_CHECK_GAMES, agents=[player, "random"]).players["win_rate"][0] >= GOAL:
            return Work(seconds, steps)
    raise RuntimeError(f"a learner did not win {GOAL:.0%} within {_MOST_SECONDS} seconds")


def wildlab(seed: int) -> Work:
    """The default settings, at the start of its schedule."""
    from wildlab.agents.training.ppo import Learner, workers

    setup = load_game("biowild").setup()
    with workers(THREADS) as spread_over:
        Learner(setup, "random", PPOConfig(batch=64), seed).iterate(0, spread_over)  # Loads the kernels.
        learner = Learner(setup, "random", PPOConfig(), seed)

        def learn() -> int:
            learner.iterate(0, spread_over)
            return learner.steps

        return _until_it_wins(learn, lambda: Policy(learner.model.snapshot(), manifest_for(setup, {})))


class _Sampling:
    def __init__(self, model: Any) -> None:
        self.model = model

    def act(self, turn: Turn) -> Any:
        return self.model.predict(turn.observations, action_masks=turn.masks.astype(np.bool_))[0]


def maskable_ppo(seed: int) -> Work:
    """Its own defaults, but for the network, which is ours: one ReLU trunk under the policy and the value."""
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, create_mlp
    from stable_baselines3.common.vec_env import DummyVecEnv
    from torch import Tensor, nn

    config = PPOConfig()

    class Trunk(BaseFeaturesExtractor):
        def __init__(self, space: Any) -> None:
            super().__init__(space, config.width)
            self.layers = nn.Sequential(*create_mlp(space.shape[0], 0, [config.width] * config.layers))

        def forward(self, observations: Tensor) -> Any:
            return self.layers(observations)

    envs = DummyVecEnv([lambda: gymnasium.make(ENV_ID)] * ENVIRONMENTS)
    network = {"features_extractor_class": Trunk, "net_arch": []}
    model = MaskablePPO("MlpPolicy", envs, policy_kwargs=network, seed=ENVIRONMENTS * seed, device="cpu")

    def learn() -> int:
        return int(model.learn(1, reset_num_timesteps=False).num_timesteps)

    return _until_it_wins(learn, lambda: _Sampling(model))
