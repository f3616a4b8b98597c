"""The single Gymnasium environment."""

import copy
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

from game_core import InputError, load_game
from tests.core.playing import ENV_ID, Acting, SeededAgent, masked, play_out, same, sample, scribble

OPPONENTS = pytest.mark.parametrize(
    "opponent", ["random", "heuristic", SeededAgent()], ids=["random", "heuristic", "python"]
)


def make(**options):
    return gymnasium.make(ENV_ID, **options)


def started(steps=3, **options):
    """An environment a few steps into a game, and its last info."""
    env = make(**options)
    _, info = env.reset(seed=5)
    for _ in range(steps):
        info = env.step(info["action_mask"].argmax())[4]
    return env, info


@OPPONENTS
def test_gymnasiums_checker_passes(opponent):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        check_env(make(opponent=opponent, render_mode="ansi").unwrapped)
    assert [str(w.message) for w in caught if "masked action" not in str(w.message)] == []


def test_an_observation_is_a_flat_box_of_named_blocks():
    env = make()
    observation, info = env.reset(seed=0)
    assert isinstance(env.observation_space, gymnasium.spaces.Box)
    assert observation.dtype == np.float32 and observation.ndim == 1
    blocks = load_game("biowild").observation.blocks(observation)
    assert np.array_equal(np.concatenate([block.ravel() for block in blocks.values()]), observation)
    assert all(step[0] in env.observation_space for step in play_out(env, info))


def test_the_spaces_do_not_depend_on_the_settings():
    one, other = make(), make(hands=3, domain_mode="kinship")
    assert (one.observation_space, one.action_space) == (other.observation_space, other.action_space)


def test_the_mask_is_in_the_info_and_reachable_through_wrappers():
    env, random = wrappers.RecordEpisodeStatistics(make()), np.random.default_rng(0)
    (_, info), over = env.reset(seed=0), False
    while not over:
        mask = info["action_mask"]
        assert mask.dtype == np.int8 and mask.shape == (env.action_space.n,) and mask.sum() >= 2
        assert np.array_equal(env.get_wrapper_attr("action_masks")(), mask)
        assert mask[env.action_space.sample(mask)]
        _, _, over, truncated, info = env.step(sample(mask, random))
        assert not truncated and not info["illegal_action"]
    assert not info["action_mask"].any()


@OPPONENTS
def test_a_seed_fixes_this_game_and_the_next(opponent):
    def two_games(seed):
        env = make(opponent=opponent)
        return play_out(env, env.reset(seed=seed)[1]), play_out(env, env.reset()[1])

    first, second = two_games(1)
    assert same((first, second), two_games(np.int64(1)))
    assert not same(first, second)
    assert not same(first, two_games(2)[0])


def test_seeds_beyond_64_bits_are_all_different():
    env = make(seat=0)
    games = [play_out(env, env.reset(seed=seed)[1]) for seed in (0, 2**64 - 1, 2**64, 2**128)]
    assert len({b"".join(step[0].tobytes() for step in game) for game in games}) == 4


def test_the_seat_is_drawn_unless_fixed():
    for seat, expected in ((None, {0, 1}), (0, {0}), (1, {1})):
        env = make(seat=seat)
        assert {env.reset(seed=seed)[1]["seat"] for seed in range(40)} == expected


@OPPONENTS
def test_the_reward_is_the_learners_final_result(opponent):
    env = make(opponent=opponent)
    for seed in range(10):
        *before, (_, reward, _, _, info) = play_out(env, env.reset(seed=seed)[1], seed)
        assert not any(step[1] for step in before)
        assert reward == np.sign(info["points"][info["seat"]] - info["points"][1 - info["seat"]])


@OPPONENTS
def test_rewards_in_points_follow_the_learners_lead(opponent):
    env = make(opponent=opponent, reward="points")
    for seed in range(5):
        total = 0
        for _, reward, _, _, info in play_out(env, env.reset(seed=seed)[1], seed):
            total += reward
            assert total == info["points"][info["seat"]] - info["points"][1 - info["seat"]]


def test_the_heuristic_is_the_harder_opponent():
    def returns(opponent):
        env = make(opponent=opponent)
        return sum(play_out(env, env.reset(seed=seed)[1], seed)[-1][1] for seed in range(100))

    assert returns("heuristic") < returns("random")


def test_a_python_opponent_is_told_its_seat_and_when_a_game_is_new():
    turns = []
    env = make(seat=1, opponent=Acting(lambda turn: turns.append(turn) or turn.masks.argmax(axis=1)))
    for _ in range(2):
        turns.clear()
        play_out(env, env.reset()[1])
        assert [turn.new_game.item() for turn in turns] == [True] + [False] * (len(turns) - 1)
        assert {(turn.seats.item(), turn.game_ids.item()) for turn in turns} == {(0, 0)}
        assert len({turn.seeds.item() for turn in turns}) == len(turns)
        assert all(turn.observations[0] in env.observation_space for turn in turns)


def test_a_python_opponent_may_overwrite_its_turn():
    def act(turn):
        actions = SeededAgent().act(turn)
        scribble(vars(turn))
        return actions

    rough, gentle = make(opponent=Acting(act)), make(opponent=SeededAgent())
    assert same(play_out(rough, rough.reset(seed=0)[1]), play_out(gentle, gentle.reset(seed=0)[1]))


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda turn: None, "must return 1 whole-number actions"),
        (lambda turn: 0, "must return 1 whole-number actions"),
        (lambda turn: [0, 0], "must return 1 whole-number actions"),
        (lambda turn: [0.5], "must return 1 whole-number actions"),
        (lambda turn: ["pass"], "must return 1 whole-number actions"),
        (lambda turn: ([0], [[0.5, 0.5]]), "must return 1 whole-number actions"),
        (lambda turn: [-1], "outside the space"),
        (lambda turn: [turn.masks.shape[1]], "outside the space"),
        (lambda turn: np.array([2**64 - 1], np.uint64), "outside the space"),
        (lambda turn: masked(turn.masks), "is masked.*legal: "),
    ],
)
def test_a_bad_reply_names_the_opponent_and_needs_a_reset(act, message):
    opponent = Acting(act)
    env = make(seat=1, opponent=opponent).unwrapped
    with pytest.raises(InputError, match=f"the opponent Acting.*{message}"):
        env.reset(seed=0)
    with pytest.raises(ResetNeeded):
        env.step(0)
    opponent.act = SeededAgent().act
    assert not play_out(env, env.reset()[1])[-1][4]["illegal_action"]


def test_an_opponents_own_error_reaches_the_caller():
    env, info = started(0, seat=0, opponent=Acting(lambda turn: 1 / 0))
    with pytest.raises(ZeroDivisionError):
        play_out(env, info)
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponent": "heurstic"}, "Did you mean 'heuristic'"),
        ({"opponent": SeededAgent}, r"an instance with act\(turn\)"),
        ({"opponent": 3}, r"an instance with act\(turn\)"),
        ({"seat": 2}, "seat must be a whole number from 0 to 1"),
        ({"seat": -1}, "seat must be a whole number from 0 to 1"),
        ({"reward": "dense"}, "Valid: result, points"),
        ({"illegal": "ignore"}, "Valid: lose, raise"),
        ({"hnads": 2}, "Did you mean 'hands'"),
    ],
)
def test_a_bad_option_says_what_is_valid(options, message):
    with pytest.raises(InputError, match=message):
        make(**options)


@pytest.mark.parametrize("action", [-1, -2, "size", 2**70, 1.0, None, "0", [0], np.array([0, 1])], ids=repr)
def test_an_action_outside_the_space_raises_and_changes_nothing(action):
    env, info = started()
    with pytest.raises(ValueError, match="outside the space"):
        env.step(env.action_space.n if isinstance(action, str) and action == "size" else action)
    assert same(play_out(env, info), play_out(*started()))


@pytest.mark.parametrize("kind", [int, np.uint8, np.int32, np.array])
def test_an_action_may_be_any_kind_of_whole_number(kind):
    (env, info), (twin, _) = started(), started()
    action = info["action_mask"].argmax()
    assert same(env.step(kind(action)), twin.step(action))


def test_a_masked_action_loses_with_one_warning():
    env = make(render_mode="ansi")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for seed in range(3):
            _, info = env.reset(seed=seed)
            assert not info["illegal_action"]
            _, reward, terminated, truncated, info = env.step(masked(info["action_mask"]))
            assert (reward, terminated, truncated, info["illegal_action"]) == (-1, True, False, True)
            assert f"seat {info['seat']} chose a masked action" in env.render()
    assert ["masked action" in str(warning.message) for warning in caught] == [True]


def test_illegal_raise_names_the_legal_actions_and_changes_nothing():
    env, info = started(illegal="raise")
    with pytest.raises(ValueError, match="is masked") as error:
        env.step(masked(info["action_mask"]))
    assert str(np.flatnonzero(info["action_mask"]).tolist()) in str(error.value)
    assert same(play_out(env, info), play_out(*started()))


def test_a_step_needs_a_game_in_progress():
    env = make().unwrapped
    with pytest.raises(ResetNeeded):
        env.step(0)
    play_out(env, env.reset(seed=0)[1])
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_returned_arrays_are_the_callers():
    (env, info), (twin, _) = started(), started()
    kept, copies, over = [], [], False
    while not over:
        action = info["action_mask"].argmax()
        kept.append(env.step(action))
        copies.append(copy.deepcopy(kept[-1]))
        result = twin.step(action)
        assert same(result, kept[-1])
        scribble((result, twin.unwrapped.action_masks()))
        _, _, over, _, info = kept[-1]
    assert same(kept, copies)


@OPPONENTS
@pytest.mark.parametrize(
    "duplicate",
    [lambda env: copy.copy(env.unwrapped), copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))],
    ids=["copy", "deepcopy", "pickle"],
)
def test_a_copy_keeps_the_position_and_goes_its_own_way(duplicate, opponent):
    env, info = started(opponent=opponent, reward="points", hands=2)
    twin = duplicate(env)
    assert same(play_out(twin, info), play_out(env, info))
    assert same(twin.reset(), env.reset())


def test_ansi_returns_what_human_prints(capsys):
    text = started(1, render_mode="ansi")[0].render()
    assert "BioWild" in text and capsys.readouterr().out == ""
    started(1, render_mode="human")
    assert capsys.readouterr().out.endswith(text + "\n\n")


@pytest.mark.parametrize(
    "wrap",
    [
        wrappers.RecordEpisodeStatistics,
        wrappers.FlattenObservation,
        wrappers.NormalizeObservation,
        wrappers.NormalizeReward,
        wrappers.Autoreset,
        lambda env: wrappers.FrameStackObservation(env, 3),
        lambda env: wrappers.TimeLimit(env, 1000),
        lambda env: wrappers.RenderCollection(env),
    ],
)
def test_common_wrappers_play_the_same_game(wrap):
    env, plain = wrap(make(render_mode="ansi")), make()
    steps, expected = play_out(env, env.reset(seed=0)[1]), play_out(plain, plain.reset(seed=0)[1])
    assert len(steps) == len(expected)
    assert np.array_equal(steps[-1][4]["points"], expected[-1][4]["points"])
    assert steps[-1][0].shape == env.observation_space.shape
