"""OpenSpiel as a real client: its simulation test, CFR and exploitability, and what a seat may know."""

import importlib
import pickle
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from game_core import InputError, load_game
from game_core import tree as trees
from game_core.match import Match
from tests.core.toy_games import DARE, FACES, RELAY, Dare
from wildlab import export

pytest.importorskip("pyspiel")

import pyspiel
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability
from open_spiel.python.observation import make_observation
from open_spiel.python.policy import UniformRandomPolicy

from game_core.open_spiel import AgentPolicy, load, register


@pytest.fixture(scope="module")
def four():
    return load("biowild", deck="four")


def states(state):
    yield state
    for action in state.legal_actions():
        yield from states(state.child(action))


def played(game, seed):
    """The states of one random game."""
    random, state = np.random.default_rng(seed), game.new_initial_state()
    while not state.is_terminal():
        yield state
        state = state.child(random.choice(state.legal_actions()))
    yield state


def first_choice(game):
    return next(state for state in played(game, 0) if not state.is_chance_node())


@pytest.mark.parametrize(
    ("game", "options", "games"),
    [
        ("biowild", {"deck": "four"}, 10),
        ("biowild", {"deck": "six", "hands": 2}, 4),
        ("biowild", {}, 2),
        (DARE, {"seats": 1}, 10),
        (DARE, {"seats": 3}, 10),
        (RELAY, {}, 10),
    ],
    ids=["four", "six", "full", "solo", "three seats", "co-operative"],
)
def test_open_spiels_own_simulation_test_passes(game, options, games):
    pyspiel.random_sim_test(load(game, **options), num_sims=games, serialize=True, verbose=False)


def test_a_registered_game_takes_its_deck_and_settings_as_parameters():
    assert register("biowild") == "wildlab_biowild"
    game = pyspiel.load_game("wildlab_biowild(deck=six,hands=2,sacrifice_fighter=False)")
    assert (
        game.setup.digest == load_game("biowild").setup(deck="six", hands=2, sacrifice_fighter=False).digest
    )
    assert (game.num_players(), game.num_distinct_actions()) == (2, 94)
    assert game.get_type().utility == pyspiel.GameType.Utility.ZERO_SUM
    assert len(pyspiel.load_game("wildlab_biowild").setup.deck) == 18


def test_a_game_and_state_read_back_even_if_the_decks_path_has_open_spiels_punctuation(tmp_path):
    folder = tmp_path / "deck (1),a=b"
    export("biowild", folder, deck="four")
    game = pyspiel.load_game(register("biowild"), {"deck": str(folder / "deck.csv")})
    *_, state, _ = played(game, 0)
    again, twin = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, state))
    assert again.setup.digest == game.setup.digest
    assert (str(twin), twin.history(), twin.legal_actions()) == (
        str(state),
        state.history(),
        state.legal_actions(),
    )


@pytest.mark.parametrize("game", ["biowild", "dei", "fateforge"])
def test_a_setup_has_the_same_name_in_another_process(game):
    script = f"from game_core.open_spiel import load; print(load({game!r}).get_type().short_name)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == load(game).get_type().short_name, done.stderr


def test_a_pickled_game_works_in_another_process_which_then_ends_cleanly(four):
    script = "import pickle, sys; print(len(pickle.load(sys.stdin.buffer).setup.deck))"
    done = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(four), capture_output=True)
    assert (done.returncode, done.stdout.strip()) == (0, b"4"), done.stderr


@pytest.mark.parametrize("room", [trees.KEPT_BYTES, 0], ids=["nodes kept", "none kept"])
def test_a_history_replays_in_the_engine(room, monkeypatch):
    monkeypatch.setattr(trees, "KEPT_BYTES", room)
    game = load("biowild", hands=2)
    for seed in range(3):
        *before, end = played(game, seed)
        steps = [(None, None, [])]
        for state, action in zip(before, end.history(), strict=True):
            if state.is_chance_node():
                steps[-1][2].append(action)
            else:
                steps.append((state, action, []))
        match = Match(game.setup, seed=99, chance=steps[0][2])
        for state, action, draws in steps[1:]:
            assert (state.current_player(), state.legal_actions()) == (match.state.to_move, match.legal())
            for seat in (0, 1):
                assert state.observation_tensor(seat) == match.observe(seat).tolist()
                assert state.observation_string(seat) == match.render(seat)
            match.step(action, draws)
            assert len(match.draws) == len(draws)
        assert match.state.finished and end.returns() == match.rewards


def test_chance_deals_each_hand_of_four_equally_often(four):
    hands, root = Counter(), four.new_initial_state()
    for first, chance in root.chance_outcomes():
        for second, then in root.child(first).chance_outcomes():
            cards = frozenset(action // 2 for action in root.child(first).child(second).legal_actions())
            hands[cards] += chance * then
    assert list(hands.values()) == pytest.approx([1 / 6] * 6)


@pytest.mark.parametrize("name", ["four", "dare", "relay"])
def test_an_information_state_fixes_the_seats_own_past_its_view_and_its_choices(name, four):
    """Relay reports no event for a move, so its seats learn of one another only by observing."""
    game, known, choices = four if name == "four" else load(name), {}, 0

    def walk(state, pasts):
        nonlocal choices
        seat = state.current_player()
        if seat >= 0:
            choices += 1
            key = state.information_state_string()
            facts = seat, pasts[seat], state.legal_actions(), state.observation_tensor()
            assert known.setdefault(key, facts) == facts
        for action in state.legal_actions():
            walk(state.child(action), pasts | {seat: (*pasts[seat], key, action)} if seat >= 0 else pasts)

    walk(game.new_initial_state(), {0: (), 1: ()})
    assert 0 < len(known) < choices


def test_dare_has_the_information_states_that_its_rules_give():
    """A seat knows its own die and every move. Two moves of three go on with the game."""
    choices = [state for state in states(load(DARE).new_initial_state()) if state.current_player() >= 0]
    sizes = Counter(state.information_state_string() for state in choices)
    assert list(sizes.values()) == [FACES] * (FACES * (1 + 2 + 4 + 8))


def test_a_seat_knows_nothing_of_the_other_line_or_a_changed_stance_until_the_reveal(four):
    def known(state, seat):
        views = state.information_state_string, state.observation_string
        return *(view(seat) for view in views), tuple(state.observation_tensor(seat))

    def lines(state):
        return [
            state.child(a).child(b) for a in state.legal_actions() for b in state.child(a).legal_actions()
        ]

    laid = lines(first_choice(four))
    assert [len({known(state, seat) for state in laid}) for seat in (0, 1)] == [8, 1]
    # The reveal shows the first card and its Stance, but not the Stance of the second.
    revealed = [lines(state)[0] for state in laid]
    revealed = [state.child(0) if state.is_chance_node() else state for state in revealed]
    assert len({known(state, 1) for state in revealed}) == 4
    for seed in range(5):
        turning = next(s for s in played(four, seed) if s.current_player() == 0 and 36 in s.legal_actions())
        after = [turning.child(action) for action in turning.legal_actions()]
        assert [len({known(state, seat) for state in after}) for seat in (0, 1)] == [2, 1]


def test_cfr_lowers_exploitability_on_four(four):
    solver = cfr.CFRPlusSolver(four)
    uniform = exploitability.exploitability(four, UniformRandomPolicy(four))
    for _ in range(4):
        solver.evaluate_and_update_policy()
    assert uniform > 0.5
    assert exploitability.exploitability(four, solver.average_policy()) < 0.75 * uniform


def test_the_solvers_written_in_c_plus_plus_run_too():
    game = load(DARE)
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(30):
        solver.evaluate_and_update_policy()
    assert pyspiel.exploitability(game, solver.average_policy()) < 0.01
    assert pyspiel.exploitability(game, pyspiel.UniformRandomPolicy(game)) > 0.1


class Giving:
    def __init__(self, probabilities):
        self.probabilities = probabilities


def test_an_agents_policy_has_the_value_worked_out_by_hand():
    """Seat 0 banks 1 and seat 1 calls. Of 16 rolls, seat 0 wins the 10 with no lower die, and loses 3."""
    game = load(DARE)
    agent = Giving(lambda turn: np.eye(len(Dare))[np.where(turn.seats == 0, Dare.BANK_ONE, Dare.CALL)])
    policy = AgentPolicy(game, agent)
    values = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)
    assert values.tolist() == pytest.approx([7 / 16, -7 / 16])


def test_an_agent_is_shown_the_view_and_mask_of_the_seat_to_move(four):
    turns = []
    policy = AgentPolicy(four, Giving(lambda turn: turns.append(turn) or turn.masks / turn.masks.sum()))
    choices = [state for state in played(four, 0) if state.current_player() >= 0]
    for state in choices:
        assert policy.action_probabilities(state) == UniformRandomPolicy(four).action_probabilities(state)
        assert turns[-1].observations.tolist() == [state.observation_tensor()]
        assert turns[-1].masks.tolist() == [state.legal_actions_mask()]
        assert turns[-1].seats.tolist() == [state.current_player()]
    assert np.flatnonzero([turn.new_game[0] for turn in turns]).tolist() == [0, 2]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (lambda turn: turn.masks[0], r"must return shape \(1, 94\), not \(94,\)"),
        (lambda turn: "many", "must return an array of numbers"),
        (lambda turn: turn.masks, "must share 1 among the legal actions"),
        (lambda turn: np.full((1, 94), 1 / 94), "must share 1 among the legal actions"),
        (lambda turn: np.full((1, 94), np.nan), "must share 1 among the legal actions"),
    ],
)
def test_bad_probabilities_are_refused_with_the_agents_name(four, reply, cause):
    with pytest.raises(InputError, match=f"Giving.probabilities {cause}"):
        AgentPolicy(four, Giving(reply)).action_probabilities(first_choice(four))


def test_bad_input_is_refused_and_leaves_the_state_as_it_was(four):
    state, policy = first_choice(four), AgentPolicy(four, Giving(None))
    before = str(state), state.history()
    public = pyspiel.IIGObservationType(perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE)
    for attempt, cause in [
        (lambda: load("biowlid"), "Did you mean 'biowild'"),
        (lambda: load("biowild", hands=9), "hands"),
        (lambda: load(four.setup, hands=2), "already set up"),
        (lambda: pyspiel.load_game(register("biowild"), {"deck": "no-such.csv"}), "cannot be read"),
        (lambda: state.apply_action(93), "action 93 is not legal"),
        (lambda: four.new_initial_state().apply_action(4), "action 4 is not legal"),
        (lambda: make_observation(four, public), "all that one seat knows"),
        (lambda: make_observation(four).set_from(state, 2), "seat must be"),
        (
            lambda: make_observation(four, pyspiel.IIGObservationType(perfect_recall=True)).string_from(
                state, -1
            ),
            "seat must be",
        ),
        (lambda: AgentPolicy(four, "heuristic"), "an instance with probabilities"),
        (lambda: AgentPolicy(pyspiel.load_game("kuhn_poker"), Giving(None)), "expected a game from"),
        (lambda: policy.action_probabilities(state, 1), "seat 1 is not to move"),
        (lambda: policy.action_probabilities(four.new_initial_state()), "no seat is to move"),
    ]:
        with pytest.raises(InputError, match=cause):
            attempt()
    assert (str(state), state.history()) == before


def test_without_the_library_the_import_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, "game_core.open_spiel")
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(ImportError, match="pip install open_spiel"):
        importlib.import_module("game_core.open_spiel")
