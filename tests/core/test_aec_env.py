"""The PettingZoo environment."""

import copy
import pickle
import warnings

import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from biowild_env import aec_env
from game_core import load_game
from tests.core.playing import masked, same, sample, scribble


def started(steps=3, **options):
    env = aec_env(**options)
    env.reset(seed=5)
    for _ in range(steps):
        env.step(env.last()[0]["action_mask"].argmax())
    return env


def play_out(env, seed=0):
    """Each agent in turn, with what `last` gave it."""
    random, turns = np.random.default_rng(seed), []
    for agent in env.agent_iter():
        seen, _, terminated, _, _ = last = env.last()
        turns.append((agent, *last))
        env.step(None if terminated else sample(seen["action_mask"], random))
    return tuple(turns)


def returns(turns):
    return [sum(turn[2] for turn in turns if turn[0] == agent) for agent in ("player_0", "player_1")]


@pytest.mark.filterwarnings("ignore")  # PettingZoo remarks on observations that are dicts.
def test_pettingzoos_checkers_pass(capsys):
    from pettingzoo.test import api_test, render_test, seed_test

    api_test(aec_env(), num_cycles=1000)
    seed_test(aec_env)
    render_test(aec_env)
    assert "Passed API test" in capsys.readouterr().out


def test_only_the_selected_agent_has_legal_actions():
    env, random = started(0), np.random.default_rng(0)
    while not env.last()[2]:
        for agent in env.agents:
            seen = env.observe(agent)
            assert seen in env.observation_space(agent) and seen["action_mask"].dtype == np.int8
            assert seen["action_mask"].any() == (agent == env.agent_selection)
        env.step(sample(env.last()[0]["action_mask"], random))


@pytest.mark.parametrize(("reward", "worth"), [("result", np.sign), ("points", int)])
def test_each_agent_is_paid_its_result_once(reward, worth):
    env = aec_env(reward=reward)
    for seed in range(5):
        env.reset(seed=seed)
        turns = play_out(env, seed)
        first, second = turns[-1][5]["points"]
        assert returns(turns) == [worth(first - second), worth(second - first)]


def test_a_masked_action_loses_for_that_agent_with_one_warning():
    env = aec_env()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for _ in range(2):
            env.reset()
            while env.agent_selection != "player_1":
                env.step(env.last()[0]["action_mask"].argmax())
            env.step(masked(env.last()[0]["action_mask"]))
            assert [info["illegal_action"] for info in env.infos.values()] == [False, True]
            assert returns(play_out(env)) == [1, -1]
    assert len(caught) == 1


def test_a_refused_action_changes_nothing():
    env = started(illegal="raise")
    for action in (-1, env.action_space("player_0").n, None, 0.5, masked(env.last()[0]["action_mask"])):
        with pytest.raises(ValueError, match=r"outside the space|is masked"):
            env.step(action)
    assert same(play_out(env), play_out(started()))


def test_a_step_needs_a_game_in_progress():
    env = aec_env()
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.reset(seed=0)
    play_out(env)
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_returned_arrays_are_the_callers():
    env = started()
    kept = env.last()
    before = copy.deepcopy(kept)
    scribble(env.last())
    assert same(play_out(env), play_out(started()))
    assert same(kept, before)


@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))],
    ids=["copy", "deepcopy", "pickle"],
)
def test_a_copy_keeps_the_position_and_goes_its_own_way(duplicate):
    env = started(25, reward="points")
    assert same(play_out(duplicate(env)), play_out(env))


def test_the_last_position_can_be_rendered_after_the_agents_have_left():
    env = started(render_mode="ansi")
    play_out(env)
    assert "BioWild" in env.render()


def test_it_plays_a_setup_of_ones_own():
    setup = load_game("biowild").setup(hands=2)
    assert aec_env(game=setup).setup is setup
