"""What the core gives any game: any number of seats, competitive or co-operative."""

import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from game_core import Batch, InputError
from game_core.aec_env import GameAECEnv
from game_core.gym_env import GameEnv
from game_core.vector_env import GameVectorEnv
from tests.core.playing import Acting, SeededAgent, masked, play_out, play_steps, same
from tests.core.toy_games import DARE, FACES, RELAY, Dare, Flaw, Relay
from wildlab import simulate


@pytest.mark.parametrize("seats", [3, 5])
def test_simulation_shares_out_every_win(seats):
    agents = ["heuristic"] + ["random"] * (seats - 1)
    result = simulate(DARE, games=3001, agents=agents, seats=seats)
    assert list(result.players.agent) == agents
    assert (result.players.games == 3001).all()
    assert result.players.win_rate.sum() == pytest.approx(1)
    assert result.seats.win_rate.sum() == pytest.approx(1)
    assert result.players.win_rate.idxmax() == 0
    assert result.items.win_rate[:FACES].is_monotonic_increasing
    assert result.items.uses.iloc[-1] == result.decisions


def test_simulation_of_one_seat():
    result = simulate(DARE, games=500, agents="heuristic", seats=1)
    assert list(result.players.win_rate) == [1]  # Banking twice always reaches the target.
    assert result.decisions == 2 * 500


def test_simulation_of_a_cooperative_game_gives_all_one_result():
    result = simulate(RELAY, games=3000, agents="heuristic", seats=3)
    assert result.players.win_rate.nunique() == 1
    # Seat 0 moves on totals of 0, 3 and 6, so it can stop on one target of the four.
    assert result.players.win_rate[0] == pytest.approx(1 / 4, abs=0.04)


@pytest.mark.parametrize(("seats", "offender"), [(1, 0), (2, 1), (3, 0), (3, 2), (5, 3)])
def test_a_masked_action_loses_and_the_rest_share_the_win(seats, offender):
    batch = Batch(DARE, 1, seed=0, seats=seats)
    for _ in range(offender):
        batch.step([Dare.BANK_ONE])
    with pytest.warns(UserWarning, match="masked action"):
        shares = (batch.step([Dare.BANK_TWO])[0] + 1) / 2
    assert shares == pytest.approx([0 if seat == offender else 1 / (seats - 1) for seat in range(seats)])
    assert batch.finished.all() and batch.illegal_action.all()


def test_a_masked_action_loses_a_cooperative_game_for_all():
    batch = Batch(RELAY, 1, seed=0, seats=3)
    batch.step([Relay.ADD_ONE])
    with pytest.warns(UserWarning, match="masked action"):
        assert batch.step([Relay.STOP]).tolist() == [[-1, -1, -1]]


@pytest.mark.filterwarnings("ignore:A masked action")
@pytest.mark.parametrize("game", [DARE, RELAY], ids=["dare", "relay"])
def test_a_masked_action_is_a_loss_in_points_even_when_ahead(game):
    env = GameEnv(game, seats=1, reward="points")
    env.reset(seed=0)
    _, gain, _, _, info = env.step(Dare.BANK_ONE if game is DARE else Relay.ADD_TWO)
    assert gain > 0
    assert gain + env.step(masked(info["action_mask"]))[1] < 0


def test_the_learner_holds_every_seat_of_a_cooperative_game():
    env = GameEnv(RELAY, seats=3)
    _, info = env.reset(seed=0)
    seats = [info["seat"]] + [env.step(Relay.ADD_ONE)[4]["seat"] for _ in range(4)]
    assert seats == [0, 1, 2, 0, 1]


def test_a_game_may_end_with_no_seat_to_move():
    batch = Batch(DARE, 64, seed=0, seats=3)
    for action in (Dare.WAIT, Dare.WAIT, Dare.CALL):
        batch.step(np.full(64, action))
    assert batch.finished.all()
    last_mover = batch.observe(2)
    assert np.array_equal(batch.observe(), last_mover)
    assert np.array_equal(batch.observe(), last_mover)  # The first came from the step; this one is new.
    batch.redeal()
    assert np.array_equal(batch.observe(), last_mover)


@pytest.mark.parametrize("opponent", ["random", SeededAgent()], ids=["compiled", "python"])
def test_a_game_that_ends_before_the_learner_has_a_choice_is_passed_over(opponent):
    env = GameEnv(DARE, seats=5, seat=4, opponent=opponent)
    for seed in range(30):
        _, info = env.reset(seed=seed)
        assert info["seat"] == 4 and info["action_mask"].tolist() == [1, 1, 1, 0]
        assert play_out(env, info)[-1][4]["seat"] == 4


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("reward", ["result", "points"])
def test_vector_and_single_pass_over_the_same_games(mode, reward):
    options = {"seats": 5, "opponent": SeededAgent(), "reward": reward}
    ours = GameVectorEnv(DARE, 4, autoreset_mode=mode, **options)
    theirs = SyncVectorEnv([lambda: GameEnv(DARE, **options)] * 4, autoreset_mode=mode)
    assert same(play_steps(ours, 30), play_steps(theirs, 30))


def test_a_learner_that_never_gets_a_choice_is_an_error_and_no_hang():
    with pytest.raises(InputError, match="ended before the caller had a choice"):
        GameEnv(DARE, flaw=Flaw.OVER_AT_ONCE).reset(seed=0)


def test_a_python_opponent_that_always_ends_the_game_first_is_an_error_and_no_hang():
    calls = []

    def call(turn):
        calls.append(turn)
        assert len(calls) < 10_000, "the environment deals new games for ever"
        return np.full(len(turn.seats), Dare.CALL)

    env = GameEnv(DARE, seat=1, opponent=Acting(call))
    with pytest.raises(InputError, match="ended before the caller had a choice"):
        env.reset(seed=0)
    with pytest.raises(Exception, match=r"call reset\(\)"):
        env.step(Dare.WAIT)


def test_a_seat_that_never_moved_still_gets_its_result():
    env = GameAECEnv(DARE, seats=5)
    env.reset(seed=0)
    env.step(Dare.CALL)
    results = {}
    for agent in env.agent_iter():
        _, results[agent], terminated, _, info = env.last()
        assert terminated
        env.step(None)
    points = np.array(info["points"])
    shares = (points == points.max()) / (points == points.max()).sum()
    assert [results[agent] for agent in env.possible_agents] == pytest.approx(2 * shares - 1)


def test_rewards_in_points_add_up_to_the_lead_over_the_best_rival():
    env = GameEnv(DARE, seats=5, reward="points", opponent="heuristic")
    for seed in range(20):
        steps = play_out(env, env.reset(seed=seed)[1], seed)
        points, seat = steps[-1][4]["points"], steps[-1][4]["seat"]
        assert sum(step[1] for step in steps) == points[seat] - np.delete(points, seat).max()
