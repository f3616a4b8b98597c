import functools

import numpy as np
import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms import exploitability as open_spiel

from game_core import Batch, InputError, load_game
from game_core.batch.stepping import score
from game_core.chance import AGENT_LANE, Stream, start
from game_core.contract import Choices
from game_core.jit import kernel, row, scratch
from game_core.open_spiel import AgentPolicy, load
from game_core.players import Player, choose
from tests.core.toy_games import DARE, FACES, RELAY, Dare
from wildlab import simulate
from wildlab.agents.policy.agent import Policy, manifest_for
from wildlab.agents.policy.network import Network
from wildlab.agents.solvers import exact
from wildlab.agents.solvers.exact import exploitability, heuristic_probabilities, tree_size


def setup_of(name):
    return DARE.setup() if name == "dare" else load_game("biowild").setup(deck=name)


def seeded_policy(setup, seed, width=16):
    rng = np.random.default_rng(seed)
    inputs, outputs = setup.game.observation.size(), len(setup.game.actions) + 1
    shapes = (inputs,), (inputs, width), (1, width, width), (2, width), (outputs, width), (outputs,)
    centre, *weights = (rng.normal(0, 0.4, shape).astype(np.float32) for shape in shapes)
    return Policy(Network(0 * centre, *weights), manifest_for(setup, {}), threads=1)


def scores_of(setup, states):
    scores = np.full((len(states), len(setup.game.actions)), -np.inf, np.float32)
    setup.game.bind(score)(states, setup.content, scores)
    return scores


@kernel("a test")
def count_choices(states, contents, counts, times):
    choices, stream = scratch(Choices), scratch(Stream)
    for i in range(len(states)):
        start(stream, np.uint64(0), i, AGENT_LANE)
        for _ in range(times):
            counts[i, choose(row(states, i), row(contents, 0), Player.HEURISTIC, stream, choices)] += 1


class Replying:
    def __init__(self, reply):
        self.probabilities = reply


@pytest.mark.parametrize("seed", [None, 1], ids=["uniform", "network"])
@pytest.mark.parametrize("name", ["dare", "four"])
def test_exploitability_equals_open_spiels(name, seed):
    setup = setup_of(name)
    game, agent = load(setup), "random" if seed is None else seeded_policy(setup, seed)
    theirs = policy.UniformRandomPolicy(game) if seed is None else AgentPolicy(game, agent)
    expected = open_spiel.exploitability(game, theirs)
    assert expected > 0.05
    assert exploitability(setup, agent).exploitability == pytest.approx(expected, abs=1e-9)


def test_the_heuristics_exploitability_equals_open_spiels():
    setup = setup_of("four")
    chances_of = functools.cache(lambda scores: heuristic_probabilities(np.array([scores]))[0])

    class Heuristic(policy.Policy):
        def action_probabilities(self, state, player_id=None):
            states = np.frombuffer(state.node.state, setup.game.state.dtype).copy()
            chances = chances_of(tuple(scores_of(setup, states)[0].tolist()))
            return {action: chances[action] for action in state.legal_actions()}

    game = load(setup)
    expected = open_spiel.exploitability(game, Heuristic(game, [0, 1]))
    assert exploitability(setup, "heuristic").exploitability == pytest.approx(expected, abs=1e-9)


def test_each_seats_values_equal_open_spiels():
    setup = DARE.setup()
    game, agent = load(setup), seeded_policy(setup, 2)
    theirs = [open_spiel.best_response(game, AgentPolicy(game, agent), seat) for seat in (0, 1)]
    ours = exploitability(setup, agent)
    assert ours.best_response == pytest.approx([seat["best_response_value"] for seat in theirs], abs=1e-9)
    assert ours.on_policy == pytest.approx([seat["on_policy_value"] for seat in theirs], abs=1e-9)


def test_dares_tree_has_the_size_that_its_rules_give():
    # Four turns, each with a call and two ways to go on.
    choices, ends = 1 + 2 + 4 + 8, 1 + 2 + 4 + 8 + 16
    found = exploitability(DARE.setup(), "random")
    assert (found.histories, found.information_states) == (FACES**2 * (choices + ends), FACES * choices)
    assert tree_size(DARE.setup()) == pytest.approx(found.histories, rel=0.03)


def test_a_best_response_to_waiting_and_to_the_heuristic_is_worth_what_the_dice_give():
    waiter = Replying(lambda turn: np.eye(len(Dare))[[Dare.WAIT] * len(turn.masks)])
    # A bank of 3 draws once in 16, and wins otherwise.
    assert exploitability(DARE.setup(), waiter).best_response == pytest.approx((15 / 16, 15 / 16))
    # The heuristic always banks. Seat 1 can do no better than to bank too, and nor can seat 0.
    assert exploitability(DARE.setup(), "heuristic").exploitability == pytest.approx(0, abs=1e-12)


def test_the_value_of_self_play_agrees_with_played_games():
    setup = DARE.setup()
    agent = seeded_policy(setup, 2)
    seat = simulate(setup, agents=[agent], games=50_000, threads=1).seats.iloc[0]
    rate, width = (exploitability(setup, agent).on_policy[0] + 1) / 2, seat.ci_high - seat.ci_low
    assert abs(rate - seat.win_rate) < width < abs(rate - 0.5) / 2


def test_the_result_does_not_depend_on_how_the_walk_is_cut_up(monkeypatch):
    setup = setup_of("four")
    agent, done = seeded_policy(setup, 3), []
    whole = exploitability(setup, agent)
    monkeypatch.setattr(exact, "_CHUNK", 64)
    monkeypatch.setattr(exact, "_MOST_BYTES", 2**17)
    parts = exploitability(setup, agent, on_progress=done.append)
    assert np.hstack(parts) == pytest.approx(np.hstack(whole), abs=1e-12)
    assert len(done) > 50 and (np.diff(done) > -1e-12).all() and (done[0], done[-1]) == (0, 1)


def test_two_scores_follow_the_triangle_of_two_draws():
    scores = np.array([[0, 0, -np.inf], [0.25, 0, -np.inf], [-np.inf, 3, 4], [7, 7, 7]], np.float32)
    behind = 0.75**2 / 2
    expected = [[0.5, 0.5, 0], [1 - behind, behind, 0], [0, 0, 1], [1 / 3] * 3]
    assert heuristic_probabilities(scores) == pytest.approx(np.array(expected))


def test_many_scores_agree_with_sampled_draws():
    rng, draws = np.random.default_rng(0), 100_000
    scores = np.where(rng.random((12, 9)) < 0.2, -np.inf, rng.uniform(0, 1.5, (12, 9))).astype(np.float32)
    found = heuristic_probabilities(scores)
    sampled = [np.bincount((own + rng.random((draws, 9))).argmax(axis=1), minlength=9) for own in scores]
    assert found.sum(axis=1) == pytest.approx(1, abs=1e-12)
    assert (abs(sampled - draws * found) <= 4 * np.sqrt(draws * found) + 1e-9).all()


def test_the_heuristic_plays_its_moves_as_often_as_their_probabilities_say():
    setup, times = load_game("biowild").setup(), 20_000
    batch = Batch(setup, 8, seed=0, threads=1)
    positions = []
    for step in range(32):
        if step % 5 == 0:
            positions.append(batch._driver.states.copy())
        batch.step(batch.advise().argmax(axis=1))
    states = np.concatenate(positions, dtype=setup.game.state.dtype)
    expected = times * heuristic_probabilities(scores_of(setup, states))
    counts = np.zeros(expected.shape, np.int64)
    setup.game.bind(count_choices)(states, setup.content, counts, times)
    assert ((expected > 100).sum(axis=1) > 2).sum() > 10
    assert (abs(counts - expected) <= 4 * np.sqrt(expected) + 2 * (expected > 0)).all()


@pytest.mark.parametrize(
    ("setup", "agent", "words"),
    [
        (RELAY.setup(), "random", "Relay is co-operative"),
        (DARE.setup(seats=3), "random", "needs two seats, and Dare has 3"),
        (load_game("dei").setup(automas="fauns"), "random", "an Automa has one"),
        (DARE.setup(), "mcts:10", "'mcts:10' does not give it"),
        (DARE.setup(), object(), "the agent object does not give it"),
        (DARE.setup(), Policy, "Policy is a class"),
        (load_game("biowild").setup(), seeded_policy(DARE.setup(), 0), "trained for 'dare', not for biowild"),
    ],
)
def test_what_cannot_be_solved_is_refused_with_the_reason(setup, agent, words):
    with pytest.raises(InputError, match=words):
        exploitability(setup, agent)


def test_a_large_game_is_refused_before_the_agent_is_asked():
    asked = []
    with pytest.raises(
        InputError, match=r"BioWild has about \d\.\de\+\d\d histories.* limit .* 2,000,000,000"
    ):
        exploitability(load_game("biowild").setup(), Replying(asked.append))
    with pytest.raises(InputError, match="limit must be a whole number"):
        exploitability(DARE.setup(), Replying(asked.append), limit=0)
    assert not asked


def test_a_walk_stops_if_the_estimate_was_far_too_low(monkeypatch):
    monkeypatch.setattr(exact, "tree_size", lambda setup: 1)
    with pytest.raises(InputError, match="more than 400 histories"):
        exploitability(DARE.setup(), "random", limit=100)


def test_a_walk_stops_if_it_has_no_room(monkeypatch):
    monkeypatch.setattr(exact, "_MOST_BYTES", 1000)
    with pytest.raises(InputError, match="no room"):
        exploitability(DARE.setup(), "random")


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (lambda turn: "fold", "an array of numbers"),
        (lambda turn: turn.masks[:, :2], "the masks' shape"),
        (lambda turn: turn.masks * np.nan, "0 or more, not nan"),
        (lambda turn: turn.masks, "add up to 1 in each row, not 3"),
        (lambda turn: np.full(turn.masks.shape, 0.25), "0 for masked actions"),
    ],
)
def test_bad_probabilities_are_refused(reply, words):
    with pytest.raises(InputError, match=f"the agent Replying must .*{words}"):
        exploitability(DARE.setup(), Replying(reply))
