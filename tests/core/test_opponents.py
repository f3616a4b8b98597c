"""Opponents that change, pools of them, and the vector form's `call`, `get_attr` and `set_attr`."""

import gymnasium
import numpy as np
import pytest

from game_core import InputError
from tests.core.playing import ENV_ID, play_out, play_steps, same


class Counting:
    def __init__(self):
        self.games = 0

    def act(self, turn):
        self.games += turn.new_game.sum()
        return turn.masks.argmax(axis=1)


@pytest.mark.parametrize("opponent", ["heuristic", "ppo", Counting()], ids=["compiled", "named", "object"])
def test_an_opponent_that_is_set_plays_as_one_that_was_given(opponent):
    changed, given = gymnasium.make(ENV_ID), gymnasium.make(ENV_ID, opponent=opponent)
    before = play_out(changed, changed.reset(seed=1)[1])
    changed.set_wrapper_attr("opponent", opponent)
    assert changed.unwrapped.opponent == opponent
    after, expected = (play_out(env, env.reset(seed=1)[1]) for env in (changed, given))
    assert same(after, expected) and not same(after, before)


def test_a_new_opponent_takes_over_in_the_games_in_progress():
    envs, agent = gymnasium.make_vec(ENV_ID, 6, seat=0), Counting()
    play_steps(envs, 7)
    envs.set_attr("opponent", agent)
    for _ in range(3):
        envs.step(envs.action_masks().argmax(axis=1))
    assert agent.games == 6 and envs.get_attr("opponent") == (agent,) * 6


def test_a_pool_draws_one_opponent_for_each_game_by_its_weight():
    rare, common, never = Counting(), Counting(), Counting()
    envs = gymnasium.make_vec(ENV_ID, 4000, opponent={rare: 1, common: 3, never: 0, "random": 4}, seat=1)
    play_steps(envs, 3)
    assert abs(rare.games - 500) < 80 and abs(common.games - 1500) < 120 and not never.games


def test_call_and_get_attr_answer_as_gymnasiums_own_vector_form():
    ours, theirs = (gymnasium.make_vec(ENV_ID, 3, mode, render_mode="ansi") for mode in (None, "sync"))
    for envs in (ours, theirs):
        envs.reset(seed=0)
    assert same(ours.call("action_masks"), theirs.call("action_masks"))
    for name in ("render", "render_mode", "opponent", "action_space"):
        assert ours.get_attr(name) == theirs.get_attr(name)
    with pytest.raises(AttributeError, match="no attribute 'hands', only action_masks"):
        ours.call("hands")


@pytest.mark.parametrize(
    ("opponent", "cause"),
    [
        ([], "a pool has 1 to 64 opponents, not 0"),
        ({"random": -1}, "the weight of random must be a number of 0 or more, not '-1'"),
        ({"random": np.nan}, "must be a number of 0 or more"),
        ({"random": 0}, "every opponent of the pool has the weight 0"),
        (["random", "heuristc"], "unknown agent 'heuristc'"),
        (None, "an opponent cannot be None"),
    ],
)
def test_a_bad_opponent_is_refused_and_the_last_one_stays(opponent, cause):
    env = gymnasium.make(ENV_ID, opponent="heuristic").unwrapped
    with pytest.raises(InputError, match=cause):
        env.opponent = opponent
    assert env.opponent == "heuristic"


def test_games_of_a_batch_cannot_have_an_opponent_each():
    with pytest.raises(InputError, match=r"share their opponent\. For a pool, give a dict"):
        gymnasium.make_vec(ENV_ID, 2).set_attr("opponent", ["random", "heuristic"])
