"""Stable-Baselines3 and sb3-contrib as real clients, on the single environment and on the batch."""

import importlib
import sys

import gymnasium
import numpy as np
import pytest

from game_core import InputError
from tests.core.playing import ENV_ID, SeededAgent, masked, same, sample

pytest.importorskip("sb3_contrib")

from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.vec_env import DummyVecEnv, VecCheckNan, VecMonitor, VecNormalize

from game_core.sb3 import GameVecEnv


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"opponent": "heuristic", "seat": 1, "reward": "points"},
        {"opponent": SeededAgent(), "deck": "six"},
    ],
    ids=["default", "dense", "python opponent"],
)
def test_the_batch_equals_a_dummy_vec_env_of_single_environments(options):
    ours = GameVecEnv("biowild", 5, **options)
    theirs = DummyVecEnv([lambda: gymnasium.make(ENV_ID, **options)] * 5)
    theirs._seeds = ours.seed(3)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert same(ours.reset(), theirs.reset())
    random, ended = np.random.default_rng(0), 0
    for _ in range(100):
        masks = get_action_masks(ours)
        assert same(masks, get_action_masks(theirs))
        assert same(tuple(ours.reset_infos), tuple(theirs.reset_infos))
        actions = sample(masks, random)
        (*arrays, infos), (*expected, expected_infos) = ours.step(actions), theirs.step(actions)
        assert same((*arrays, *infos), (*expected, *expected_infos))
        ended += sum("terminal_observation" in info for info in infos)
    assert ended >= 10
    assert same(ours.reset(), theirs.reset())


def test_a_seed_repeats_and_neighbouring_seeds_share_no_deal():
    def deals(seed):
        return [observation.tobytes() for observation in GameVecEnv("biowild", 8, seed=seed).reset()]

    assert deals(0) == deals(0)
    assert len({*deals(0), *deals(1), *deals(None), *deals(None)}) > 30


def test_a_masked_action_loses_that_game_alone():
    envs = GameVecEnv("biowild", 2, seed=0)
    envs.reset()
    masks = envs.action_masks()
    with pytest.warns(UserWarning, match="masked action"):
        _, rewards, dones, infos = envs.step(np.array([masked(masks[0]), masks[1].argmax()]))
    assert (rewards.tolist(), dones.tolist()) == ([-1, 0], [True, False])
    assert [info["illegal_action"] for info in infos] == [True, False]


def test_methods_and_attributes_are_asked_for_by_game_and_through_wrappers():
    batch = GameVecEnv("biowild", 3, seed=0, render_mode="ansi")
    envs = VecCheckNan(VecNormalize(VecMonitor(batch)))
    envs.reset()
    masks = batch.action_masks()
    assert len({mask.tobytes() for mask in masks}) == 3
    assert is_masking_supported(envs) and same(get_action_masks(envs), masks)
    assert same(np.stack(envs.env_method("action_masks", indices=[2, 0])), masks[[2, 0]])
    assert same(np.stack([method() for method in envs.get_attr("action_masks")]), masks)
    assert envs.get_attr("render_mode", 1) == ["ansi"]
    assert ["(you)" in view for view in envs.env_method("render")] == [True] * 3
    assert not envs.has_attr("compute_reward")
    with pytest.raises(AttributeError, match="no method 'step'"):
        envs.env_method("step", 0)
    with pytest.raises(AttributeError, match="fixed"):
        envs.set_attr("reward", "points")
    envs.set_attr("opponent", "heuristic")
    assert envs.get_attr("opponent") == ["heuristic"] * 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"num_envs": 0}, "number of games"),
        ({"seed": -1}, "seed must be a whole number"),
        ({"autoreset_mode": "NextStep"}, "autoreset_mode cannot be given"),
        ({"opponent": "rnadom"}, "Did you mean 'random'"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        GameVecEnv("biowild", **{"num_envs": 2} | options)


def test_maskable_ppo_takes_the_single_environment_as_gymnasium_makes_it():
    env = gymnasium.make(ENV_ID, illegal="raise")
    model = MaskablePPO("MlpPolicy", env, n_steps=128, n_epochs=1, seed=0, device="cpu").learn(256)
    assert len(model.ep_info_buffer) >= 5
    rewards, _ = evaluate_policy(model, env, 6, return_episode_rewards=True, warn=False)
    assert len(rewards) == 6 and set(rewards) <= {-1, 0, 1}


def test_training_repeats_from_its_seed_and_works_with_an_evaluation_callback():
    def trained():
        envs, others = (VecMonitor(GameVecEnv("biowild", 8, seed=1, deck="four")) for _ in range(2))
        callback = MaskableEvalCallback(others, eval_freq=8, n_eval_episodes=16, verbose=0)
        model = MaskablePPO("MlpPolicy", envs, n_steps=8, n_epochs=1, seed=0, device="cpu")
        return model.learn(128, callback).policy.parameters_to_vector(), callback.last_mean_reward

    first = trained()
    assert same(first, trained()) and -1 <= first[1] <= 1


def test_maskable_ppo_learns_to_beat_random_play_on_the_batch():
    def result(model, games=2048):
        """With seats drawn, play no better than random has a mean of 0. The standard error is below 0.023."""
        envs = VecMonitor(GameVecEnv("biowild", 256, seed=1, deck="six", illegal="raise"))
        return evaluate_policy(model, envs, games, deterministic=False)[0]

    envs = GameVecEnv("biowild", 256, deck="six", illegal="raise")
    model = MaskablePPO(
        "MlpPolicy", envs, n_steps=16, batch_size=512, n_epochs=4, learning_rate=3e-3, seed=0, device="cpu"
    )
    assert abs(result(model)) < 0.1
    assert result(model.learn(40_000)) > 0.2


def test_without_the_library_the_import_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, "game_core.sb3")
    monkeypatch.setitem(sys.modules, "stable_baselines3.common.vec_env.base_vec_env", None)
    with pytest.raises(ImportError, match="pip install sb3-contrib"):
        importlib.import_module("game_core.sb3")
