"""The batch in which every seat is the caller's, and what a redeal keeps and changes."""

import copy
import pickle

import numpy as np
import pytest

from game_core import Batch, InputError
from tests.core.playing import masked, same, sample, scribble


def started(size=8, steps=22, **options):
    batch, random = Batch("biowild", size, seed=0, **options), np.random.default_rng(0)
    for _ in range(steps):
        batch.step(sample(batch.masks(), random))
    return batch


def view(batch, games=slice(None)):
    """All that a caller can learn about some games."""
    seen = batch.observe(), batch.observe(0), batch.observe(1)
    return tuple(part[games] for part in (*seen, batch.masks(), batch.to_move, batch.finished, batch.points))


def play_out(batch):
    """The total rewards, when each game takes its last legal action every time."""
    total = 0
    while not batch.finished.all():
        total += batch.step(batch.masks().cumsum(axis=1).argmax(axis=1))
    return total


def test_each_seat_is_paid_its_result_once():
    batch = started(64)
    total = play_out(batch)
    assert np.array_equal(total, np.sign(batch.points - batch.points[:, ::-1]))
    assert (batch.to_move == -1).all() and not batch.masks().any()


def test_rewards_in_points_add_up_to_each_seats_lead():
    batch = started(64, 0, reward="points")
    assert np.array_equal(play_out(batch), batch.points - batch.points[:, ::-1])


@pytest.mark.parametrize("action", [0, -1, 10**6])
def test_a_finished_game_ignores_its_action(action):
    batch = started(illegal="raise")
    play_out(batch)
    before = view(batch)
    assert not batch.step(np.full(8, action)).any()
    assert same(view(batch), before)


def test_the_default_observation_is_that_of_the_seat_to_move():
    batch = started(64, 30)
    live = ~batch.finished
    expected = np.where(batch.to_move[:, None] == 1, batch.observe(1), batch.observe(0))
    assert np.array_equal(batch.observe()[live], expected[live])
    assert np.array_equal(batch.observe(batch.to_move.clip(0))[live], expected[live])


def test_neighbouring_seeds_share_no_games_and_size_does_not_matter():
    def games(size, seed):
        batch = Batch("biowild", size, seed=seed)
        play_out(batch)
        return [observation.tobytes() for observation in batch.observe(0)]

    assert len({*games(8, 0), *games(8, 1)}) == 16
    assert games(3, 0) == games(8, 0)[:3]
    assert games(2, [4, 9]) == games(2, [9, 4])[::-1]


def test_the_number_of_threads_changes_nothing():
    assert same(view(started(1100, threads=1)), view(started(1100, threads=2)))


@pytest.mark.parametrize(
    "duplicate",
    [Batch.copy, copy.copy, copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))],
    ids=["method", "copy", "deepcopy", "pickle"],
)
def test_a_copy_keeps_the_positions_and_goes_its_own_way(duplicate):
    batch = started(reward="points")
    before, twin = view(batch), duplicate(batch)
    total = play_out(twin)
    assert same(view(batch), before)
    assert np.array_equal(play_out(batch), total)


@pytest.mark.parametrize("games", [[2, 2, 0, 7] * 3, np.arange(8) % 3 == 0, 5], ids=["list", "mask", "one"])
def test_a_copy_of_some_games_plays_as_they_do(games):
    batch = started()
    twin, index = batch.copy(games), np.atleast_1d(np.arange(8)[games])
    assert same(view(twin), view(batch, index))
    assert np.array_equal(play_out(twin), play_out(batch)[index])


@pytest.mark.parametrize("games", [[], [8], [0.5], [[0, 1], [2, 3]], [True, False], [False] * 8], ids=str)
def test_a_copy_of_games_that_are_not_there_is_refused(games):
    with pytest.raises(InputError, match="games"):
        started(steps=0).copy(games)


@pytest.mark.parametrize("seed", [None, 3])
def test_a_partial_reset_leaves_the_other_games_alone(seed):
    batch, untouched, all_new = started(steps=30), started(steps=30), started(steps=30)
    which = np.arange(8) % 2 == 0
    batch.reset(which, seed=seed)
    all_new.reset(seed=seed)
    now = view(batch)
    assert same(tuple(part[which] for part in now), view(all_new, which))
    assert same(tuple(part[~which] for part in now), view(untouched, ~which))


def test_a_reset_clears_a_forfeit():
    batch = started()
    with pytest.warns(UserWarning, match="masked action"):
        batch.step(masked(batch.masks()))
    batch.reset(np.arange(8) < 3)
    assert batch.illegal_action.tolist() == batch.finished.tolist() == [False] * 3 + [True] * 5


@pytest.mark.parametrize(
    "misuse",
    [
        lambda batch: batch.reset([0, 1]),
        lambda batch: batch.reset(seed=[1]),
        lambda batch: batch.observe(2),
        lambda batch: batch.observe(-1),
        lambda batch: batch.observe([0, 1]),
        lambda batch: batch.redeal(2),
        lambda batch: batch.redeal(0.5),
        lambda batch: batch.redeal(seed=-1),
        lambda batch: batch.render(8),
        lambda batch: batch.render(0, seat=2),
        lambda batch: batch.step(np.full(8, -1)),
    ],
)
def test_bad_arguments_change_nothing(misuse):
    batch = started()
    with pytest.raises(ValueError):
        misuse(batch)
    assert same(view(batch), view(started()))


def test_returned_arrays_are_the_callers():
    batch = started()
    scribble((view(batch), batch.advise(), batch.illegal_action))
    kept = view(batch)
    batch.reset(np.arange(8) < 4)
    play_out(batch)
    assert same(kept, view(started()))


@pytest.mark.parametrize("seat", [0, 1])
def test_a_redeal_changes_nothing_that_reaches_the_seat(seat):
    batch, random = started(16, 0, hands=2), np.random.default_rng(1)
    while not batch.finished.all():
        twin, moves = batch.copy(), batch.to_move == seat
        twin.redeal(seat, seed=int(random.integers(2**32)))
        assert np.array_equal(twin.observe(seat), batch.observe(seat))
        assert np.array_equal(twin.masks()[moves], batch.masks()[moves])
        assert np.array_equal(twin.advise()[moves], batch.advise()[moves])
        # An environment's info is the mask and these.
        assert np.array_equal(twin.to_move, batch.to_move)
        assert np.array_equal(twin.points, batch.points)
        assert np.array_equal(twin.illegal_action, batch.illegal_action)
        assert all(twin.render(game, seat) == batch.render(game, seat) for game in range(4))
        batch.step(sample(batch.masks(), random))


@pytest.mark.parametrize("seat", [0, 1])
def test_a_redeal_redraws_the_opponents_order_and_stances(seat):
    """After the first round: its fighter stays, and the other eight cards may lie in any way."""
    batch = started(1, 0)
    while batch._driver.states["round"][0] == 0:
        batch.step(batch.masks().argmax(axis=1))
    twins = batch.copy([0] * 2000)
    twins.redeal(seat, seed=0)
    before, after = batch._driver.states[0], twins._driver.states
    fighter, *hidden = before["line"][1 - seat]
    known = [fighter, *before["line"][seat]]
    assert (after["line"][:, seat] == before["line"][seat]).all()
    assert (after["line"][:, 1 - seat, 0] == fighter).all()
    assert (after["stance"][:, known] == before["stance"][known]).all()

    lines = after["line"][:, 1 - seat, 1:]
    assert (np.sort(lines) == sorted(hidden)).all()
    for card in hidden:
        assert (lines == card).mean(axis=0) == pytest.approx(1 / len(hidden), abs=0.04)
    assert after["stance"][:, hidden].mean(axis=0) == pytest.approx(0.5, abs=0.06)
    assert not np.array_equal(twins.observe(1 - seat)[0], batch.observe(1 - seat)[0])


def test_a_redeal_redraws_the_deals_to_come():
    twins = started(1, hands=2).copy([0] * 20)
    twins.redeal(seed=0)
    play_out(twins)
    assert len({tuple(sorted(line)) for line in twins._driver.states["line"][:, 0]}) > 10


def test_a_redeal_follows_its_seed():
    def redealt(seed):
        batch = started()
        batch.redeal(seed=seed)
        return view(batch)

    assert same(redealt(1), redealt(1))
    assert not same(redealt(1), redealt(2))
    assert not same(redealt(None), redealt(None))
