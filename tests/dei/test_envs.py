"""D.E.I. through Gymnasium and PettingZoo, with and without Automas."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

import dei_env
from dei_env.constants import MAX_FACTIONS
from dei_env.settings import AUTOMAS
from game_core import InputError, load_game
from tests.core.playing import masked, play_out, play_steps, same, sample

ENV_ID = "dei_env:DEI-v0"
TITLES = {"fauns": "Fauns Automa", "chrono": "Chrono Cult Automa"}


def blocks(observation):
    return load_game("dei").observation.blocks(observation)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("automa", AUTOMAS)
def test_a_game_against_an_automa(automa, seat):
    env = gymnasium.make(ENV_ID, opponent=f"automa:{automa}", seat=seat, illegal="raise")
    observation, info = env.reset(seed=1)
    own, rival = blocks(observation)["factions"][:2].argmax(axis=1)
    assert own < MAX_FACTIONS and rival == MAX_FACTIONS + AUTOMAS.index(automa)

    steps = play_out(env, info)
    assert {step[4]["seat"] for step in steps} == {seat}
    assert all(step[0] in env.observation_space for step in steps)
    points = steps[-1][4]["points"]
    assert points[seat] == points[1 - seat] or steps[-1][1] == np.sign(points[seat] - points[1 - seat])


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_the_setup_is_the_one_with_the_automa_seated(make):
    setup = make(ENV_ID, opponent="automa:chrono", difficulty="hard").unwrapped.setup
    assert (setup.automas, setup.settings["automas"]) == ((None, "chrono"), ["chrono"])
    assert setup.digest == load_game("dei").setup(automas="chrono", difficulty="hard").digest
    assert TITLES["fauns"] not in [item.name for item in setup.items]


def test_the_learner_keeps_its_faction_in_every_seat():
    factions = load_game("dei").setup().box.factions.entries
    envs = gymnasium.make_vec(ENV_ID, 32, opponent="automa:fauns", factions=[factions[-1].name])
    observations, info = envs.reset(seed=0)
    assert set(info["seat"]) == {0, 1}
    assert (blocks(observations)["factions"][:, 0].argmax(axis=1) == len(factions) - 1).all()


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("automa", AUTOMAS)
def test_the_vector_form_equals_single_games_against_an_automa(automa, mode):
    options = {"opponent": f"automa:{automa}", "modules": "weather", "reward": "points"}
    compiled = gymnasium.make_vec(ENV_ID, 2, autoreset_mode=mode, **options)
    singles = gymnasium.make_vec(ENV_ID, 2, "sync", {"autoreset_mode": mode}, **options)
    steps = play_steps(compiled, 400)
    assert same(steps, play_steps(singles, 400))
    assert any(step[2].any() for step in steps[1:])


@pytest.mark.parametrize(
    ("seats", "automas"), [(2, []), (3, []), (4, []), (3, ["fauns"]), (4, ["fauns", "chrono"])]
)
def test_every_table_has_the_same_spaces_and_plays_to_its_end(seats, automas):
    env, plain = gymnasium.make(ENV_ID, seats=seats, automas=automas, seat=seats - 1), gymnasium.make(ENV_ID)
    assert (env.observation_space, env.action_space) == (plain.observation_space, plain.action_space)
    observation, info = env.reset(seed=0)
    assert blocks(observation)["seats"][:, 0].sum() == seats
    assert blocks(observation)["factions"][:, MAX_FACTIONS:].sum() == len(automas)
    assert len(play_out(env, info)[-1][4]["points"]) == seats


def test_dense_rewards_add_up_to_the_margin_over_the_automa():
    env = gymnasium.make(ENV_ID, opponent="automa:chrono", seat=0, reward="points")
    steps = play_out(env, env.reset(seed=3)[1])
    own, rival = steps[-1][4]["points"]
    assert sum(step[1] for step in steps) == own - rival


def test_a_copy_goes_on_against_the_same_automa():
    env = gymnasium.make(ENV_ID, opponent="automa:fauns")
    _, info = env.reset(seed=2)
    assert same(play_out(copy.deepcopy(env), info), play_out(env, info))


def test_a_masked_action_loses_to_the_automa():
    env = gymnasium.make(ENV_ID, opponent="automa:fauns", render_mode="ansi")
    _, info = env.reset(seed=0)
    with pytest.warns(UserWarning, match="masked action"):
        _, reward, terminated, _, info = env.step(masked(info["action_mask"]))
    assert (reward, terminated, info["illegal_action"]) == (-1, True, True)
    assert "chose a masked action" in env.render()


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"opponent": "automa:faun"}, "Did you mean 'automa:fauns'?"),
        ({"opponent": "automa:fauns", "seats": 3}, "use the setting automas=fauns"),
        ({"opponent": "automa:fauns", "automas": "chrono"}, "the setting automas has chrono"),
        ({"automas": "fauns,chrono"}, "no seat is left"),
        ({"seats": 3, "seat": 3}, "seat must be a whole number from 0 to 2"),
        ({"deck": "deck.csv"}, "D.E.I. has no deck"),
    ],
)
def test_bad_options(make, options, expected):
    with pytest.raises(InputError, match=expected):
        make(ENV_ID, **options)


@pytest.mark.parametrize("automa", AUTOMAS)
def test_the_rendering_labels_the_stand_ins_and_names_the_automa_and_the_winner(automa):
    env = gymnasium.make(ENV_ID, opponent=f"automa:{automa}", seat=1, modules="weather", render_mode="ansi")
    _, info = env.reset(seed=0)
    view = env.render()
    assert view.startswith("D.E.I. (stand-in content). Round 1") and "Forecast: " in view
    assert f"Seat 0, {TITLES[automa]}:" in view and "Seat 1 (you)" in view and "Seat 1 to " in view
    reward = play_out(env, info)[-1][1]
    assert f"Won by seat { {1: '1', -1: '0', 0: '0 and 1'}[reward] }." in env.render()


def test_a_rendering_shows_only_the_viewers_face_down_advantages():
    envs = gymnasium.make_vec(ENV_ID, 3, seats=4, render_mode="ansi")
    envs.reset(seed=0)
    assert [view.count("(face down)") for view in envs.render()] == [3, 3, 3]


@pytest.mark.parametrize(("automas", "asked"), [([], 3), (["chrono"], 2)])
def test_pettingzoo_asks_every_seat_but_an_automas(automas, asked):
    game, random, movers = dei_env.aec_env(seats=3, automas=automas), np.random.default_rng(0), set()
    game.reset(seed=0)
    for agent in game.agent_iter():
        seen, _, terminated, _, _ = game.last()
        if not terminated:
            movers.add(agent)
        game.step(None if terminated else sample(seen["action_mask"], random))
    assert (movers, game.agents) == ({f"player_{seat}" for seat in range(asked)}, [])
