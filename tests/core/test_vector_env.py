"""The compiled vector environment."""

import copy
import hashlib
import multiprocessing
import pickle
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import vector as wrappers

from game_core import InputError
from game_core.vector_env import GameVectorEnv
from tests.core.playing import (
    ENV_ID,
    Acting,
    SeededAgent,
    arrays_in,
    masked,
    play_steps,
    same,
    sample,
    scribble,
)

MODES = pytest.mark.parametrize("mode", AutoresetMode, ids=lambda mode: mode.name)
FORKS = pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
THREADED = 1024  # The smallest batch that is split among threads.
STEPS = 80  # More than a game.


def make(size=4, **options):
    return gymnasium.make_vec(ENV_ID, size, **options)


def make_sync(size=4, autoreset_mode=AutoresetMode.NEXT_STEP, **options):
    return SyncVectorEnv([lambda: gymnasium.make(ENV_ID, **options)] * size, autoreset_mode=autoreset_mode)


def digest(size=THREADED, steps=STEPS, seed=0, **options):
    """Of all that a run returns, without keeping it."""
    envs, random, total = make(size, **options), np.random.default_rng(seed), hashlib.sha1()
    result = envs.reset(seed=seed)
    for _ in range(steps):
        result = envs.step(sample(result[-1]["action_mask"], random))
        for array in arrays_in(result):
            total.update(array.tobytes())
    return total.hexdigest()


def test_make_vec_gives_the_compiled_batch():
    envs, single = make(3), gymnasium.make(ENV_ID)
    assert isinstance(envs, GameVectorEnv)
    assert envs.single_observation_space == single.observation_space
    assert envs.single_action_space == single.action_space
    observations, info = envs.reset(seed=0)
    assert observations in envs.observation_space
    assert np.array_equal(envs.action_masks(), info["action_mask"])


def test_each_batch_has_metadata_of_its_own():
    batches = [make(autoreset_mode=mode.value) for mode in AutoresetMode]
    assert [envs.metadata["autoreset_mode"] for envs in batches] == list(AutoresetMode)
    assert make().metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP


@pytest.mark.filterwarnings("ignore:A masked action")
@MODES
@pytest.mark.parametrize(
    ("options", "seed", "slips"),
    [
        ({}, 7, 0),
        ({"opponent": "heuristic", "seat": 1, "reward": "points"}, [9, 2**64 - 1, 9, 2**70], 0),
        ({"opponent": SeededAgent()}, [3, 1, 4, 1], 0),
        ({"reward": "points"}, 2**64 - 2, 0.03),
        ({"opponent": SeededAgent(), "reward": "points"}, 0, 0.03),
    ],
    ids=["plain", "heuristic", "python", "masked", "python-masked"],
)
def test_the_batch_equals_sync_vector_env(mode, options, seed, slips):
    """Along the way, some games are cut short by a partial reset, with new seeds or without."""
    ours, theirs = make(autoreset_mode=mode, **options), make_sync(autoreset_mode=mode, **options)
    assert same(ours.reset(seed=seed), theirs.reset(seed=seed))
    random, ended, steps = np.random.default_rng(0), 0, 0
    while ended < 10 or steps < 40:
        masks = ours.action_masks()
        actions = np.where(random.random(4) < slips, masked(masks), sample(masks, random))
        result = ours.step(actions)
        assert same(result, theirs.step(actions))
        ended, steps = ended + result[2].sum(), steps + 1
        which = result[2] & (mode is AutoresetMode.DISABLED)
        seeds = {5: None, 15: 11, 25: [None, 5, None, 6]}
        if steps in seeds:
            which |= np.array([True, True, False, False])
        if which.any():
            resets = [e.reset(seed=seeds.get(steps), options={"reset_mask": which}) for e in (ours, theirs)]
            assert same(*resets)


def test_slot_i_gets_the_seed_plus_i():
    assert np.array_equal(make().reset(seed=0)[0][1:], make().reset(seed=1)[0][:-1])
    assert same(make().reset(seed=5), make().reset(seed=np.arange(5, 9)))


def test_unseeded_batches_play_different_games():
    assert not same(make(32).reset(), make(32).reset())


def test_renderings_equal_those_of_single_environments():
    ours, theirs = make(render_mode="ansi"), make_sync(render_mode="ansi")
    assert same(play_steps(ours, 15), play_steps(theirs, 15))
    assert ours.render() == theirs.render()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seed": [1, 2]}, "4 games, but 2 seeds"),
        ({"seed": [1, 2, 3, -4]}, "a seed must be a whole number"),
        ({"seed": -1}, "a seed must be a whole number"),
        ({"seed": 1.5}, "a seed must be a whole number"),
        ({"options": {"reset_mask": np.ones(3, bool)}}, "array of 4 booleans"),
        ({"options": {"reset_mask": np.arange(4)}}, "array of 4 booleans"),
    ],
)
def test_a_bad_reset_changes_nothing(arguments, message):
    envs, twin = make(), make()
    assert same(envs.reset(seed=0), twin.reset(seed=0))
    with pytest.raises(InputError, match=message):
        envs.reset(**arguments)
    assert same(envs.reset(), twin.reset())


@pytest.mark.parametrize(
    "options", [{"size": 0}, {"size": 10**9}, {"threads": 0}, {"autoreset_mode": "never"}], ids=str
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        make(**options)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda actions, masks: np.r_[actions[:3], -1], "game 3: action -1 is outside"),
        (lambda actions, masks: np.r_[actions[:3], -2], "game 3: action -2 is outside"),
        (lambda actions, masks: np.r_[actions[:3], masks.shape[1]], "game 3: .* is outside"),
        (lambda actions, masks: np.r_[actions[:3], masked(masks[3])], "is masked"),
        (lambda actions, masks: actions[:3], "expected 4 whole-number actions"),
        (lambda actions, masks: actions[:, None], "expected 4 whole-number actions"),
        (lambda actions, masks: actions.astype(float), "expected 4 whole-number actions"),
    ],
)
def test_one_refused_action_changes_no_game(spoil, message):
    envs, twin = make(illegal="raise"), make()
    assert same(play_steps(envs, 2), play_steps(twin, 2))
    masks = envs.action_masks()
    actions = masks.argmax(axis=1)
    with pytest.raises(ValueError, match=message):
        envs.step(spoil(actions, masks))
    assert same(envs.step(actions), twin.step(actions))


def test_actions_may_be_a_list_or_any_array_of_whole_numbers():
    envs = make()
    actions = envs.reset(seed=0)[1]["action_mask"].argmax(axis=1)
    expected = copy.copy(envs).step(actions)
    read_only = np.frombuffer(actions.tobytes(), actions.dtype)
    for form in (actions.tolist(), actions.astype(np.uint8), np.repeat(actions, 2)[::2], read_only):
        assert same(copy.copy(envs).step(form), expected)


def test_a_masked_action_ends_its_own_game_alone_with_one_warning():
    envs = make()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for _ in range(2):
            masks = envs.reset()[1]["action_mask"]
            _, rewards, terminated, _, info = envs.step(np.r_[masked(masks[0]), masks[1:].argmax(axis=1)])
            assert rewards.tolist() == [-1, 0, 0, 0]
            assert terminated.tolist() == info["illegal_action"].tolist() == [True, False, False, False]
    assert len(caught) == 1


@pytest.mark.filterwarnings("ignore:A masked action")
def test_a_step_needs_games_in_progress():
    envs = make(autoreset_mode=AutoresetMode.DISABLED)
    with pytest.raises(ResetNeeded):
        envs.step(np.zeros(4, int))
    with pytest.raises(RuntimeError, match=r"call reset\(\) first"):
        envs.reset(options={"reset_mask": np.arange(4) == 0})
    envs.step(masked(envs.reset(seed=0)[1]["action_mask"]))
    with pytest.raises(ResetNeeded, match="autoreset is disabled"):
        envs.step(np.zeros(4, int))


def test_a_python_opponent_is_asked_for_all_its_games_at_once():
    turns = []
    opponent = Acting(lambda turn: turns.append(turn) or turn.masks.argmax(axis=1))
    seats = make(32, opponent=opponent).reset(seed=0)[1]["seat"]
    assert turns[0].game_ids.tolist() == np.flatnonzero(seats == 1).tolist()
    assert turns[0].new_game.all() and not turns[0].seats.any()


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_returned_arrays_are_the_callers(mode):
    kept = play_steps(make(autoreset_mode=mode), STEPS)
    envs, random = make(autoreset_mode=mode), np.random.default_rng(0)
    result = envs.reset(seed=0)
    for expected in kept:
        assert same(result, expected)
        scribble((result, envs.action_masks()))
        result = envs.step(sample(expected[-1]["action_mask"], random))


@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))],
    ids=["copy", "deepcopy", "pickle"],
)
def test_a_copy_keeps_the_positions_and_goes_its_own_way(duplicate):
    envs, random = make(opponent="heuristic"), np.random.default_rng(0)
    play_steps(envs, 12)
    twin = duplicate(envs)
    for _ in range(STEPS):
        actions = sample(envs.action_masks(), random)
        assert same(twin.step(actions), envs.step(actions))


@pytest.mark.parametrize(
    "options",
    [{}, {"autoreset_mode": AutoresetMode.SAME_STEP, "opponent": Acting(lambda turn: turn.masks.argmax(1))}],
    ids=["compiled", "python"],
)
def test_the_number_of_threads_changes_nothing(options):
    size = 3 * THREADED // 2 + 5
    assert len({digest(size, 50, threads=threads, **options) for threads in (1, 2, 7)}) == 1


def test_two_threads_can_step_batches_at_once():
    barrier = threading.Barrier(2)

    def run(seed):
        barrier.wait(60)
        return digest(steps=40, seed=seed, threads=2)

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run, (0, 1))) == [digest(steps=40, seed=seed, threads=1) for seed in (0, 1)]


@FORKS
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_work_in_a_child_forked_after_they_were_used():
    options = {"steps": 10, "threads": 2}
    expected = digest(**options)
    assert any(thread.name.startswith("wildlab") for thread in threading.enumerate())
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(digest, kwds=options).get(120) == expected
    assert digest(**options) == expected


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("context", [pytest.param("fork", marks=FORKS), "spawn"])
def test_async_vector_env_equals_the_batch(context):
    expected = play_steps(make(2), STEPS)
    envs = make(2, vectorization_mode="async", vector_kwargs={"context": context})
    try:
        assert same(play_steps(envs, STEPS), expected)
    finally:
        envs.close(terminate=True)


@pytest.mark.parametrize(
    "wrap",
    [
        wrappers.NormalizeObservation,
        wrappers.NormalizeReward,
        wrappers.FlattenObservation,
        lambda envs: wrappers.ClipReward(envs, -0.5, 0.5),
    ],
)
def test_common_wrappers_treat_it_as_they_do_sync_vector_env(wrap):
    assert same(play_steps(wrap(make()), STEPS), play_steps(wrap(make_sync()), STEPS))


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_episode_statistics_and_info_lists_give_each_games_result(mode):
    envs = wrappers.DictInfoToList(wrappers.RecordEpisodeStatistics(make(autoreset_mode=mode)))
    envs.reset(seed=0)
    random, ended = np.random.default_rng(0), 0
    while ended < 8:
        _, rewards, terminated, _, infos = envs.step(sample(envs.unwrapped.action_masks(), random))
        for game in np.flatnonzero(terminated):
            assert infos[game]["episode"]["r"] == rewards[game]
            ended += 1
