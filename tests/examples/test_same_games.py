"""The examples are OpenSpiel's games. Every expected value here is OpenSpiel's own."""

from itertools import permutations

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.exploitability import exploitability as their_exploitability
from open_spiel.python.policy import TabularPolicy

from examples import goofspiel, leduc
from game_core.match import Match
from tests.tiers import sizes
from wildlab import Batch, check_game, simulate
from wildlab.agents.solvers.exact import exploitability


def their_goofspiel(cards):
    return pyspiel.load_game_as_turn_based(f"goofspiel(num_cards={cards},imp_info=True)")


@pytest.mark.parametrize("cards", [2, 3, 4])
def test_goofspiel_has_openspiels_exploitability_and_information_states(cards):
    ours, uniform = (
        exploitability(goofspiel.GAME.setup(cards=cards), "random"),
        TabularPolicy(their_goofspiel(cards)),
    )
    assert ours.information_states == len(uniform.states)
    assert ours.exploitability == pytest.approx(their_exploitability(uniform.game, uniform), abs=1e-12)


def test_leduc_has_openspiels_exploitability_and_information_states():
    ours, uniform = (
        exploitability(leduc.GAME.setup(), "random"),
        TabularPolicy(pyspiel.load_game("leduc_poker")),
    )
    assert ours.information_states == len(uniform.states) == 936
    in_chips = leduc.MOST_CHIPS * ours.exploitability
    assert in_chips == pytest.approx(their_exploitability(uniform.game, uniform), abs=1e-12)


def drawn(state, random):
    """Play OpenSpiel's chance nodes. Returns each result's place among the outcomes."""
    places = []
    while state.is_chance_node():
        places.append(int(random.integers(len(state.legal_actions()))))
        state.apply_action(state.legal_actions()[places[-1]])
    return places


def side_by_side(setup, game, random):
    """One random game in both. It yields them at each choice, and at the end."""
    state = game.new_initial_state()
    match = Match(setup, chance=drawn(state, random))
    while not state.is_terminal():
        assert (match.state.to_move, match.legal()) == (state.current_player(), state.legal_actions())
        yield match, state
        state.apply_action(action := int(random.choice(state.legal_actions())))
        match.step(action, drawn(state, random))
    assert match.state.finished
    yield match, state


@pytest.mark.parametrize("cards", [9, 13])
def test_games_of_goofspiel_too_large_to_solve_have_the_same_choices_and_winners(cards):
    random = np.random.default_rng(cards)
    for _ in range(40):
        *_, (match, state) = side_by_side(goofspiel.GAME.setup(cards=cards), their_goofspiel(cards), random)
        assert np.sign(match.points[0] - match.points[1]) == state.returns()[0]


def test_leducs_observations_and_winnings_are_openspiels():
    random = np.random.default_rng(0)
    for _ in range(200):
        for match, state in side_by_side(leduc.GAME.setup(), pyspiel.load_game("leduc_poker"), random):
            for seat in range(2 * (not state.is_terminal())):
                assert match.observe(seat).tolist() == state.information_state_tensor(seat)
        assert match.points == state.returns()


def test_a_redeal_of_goofspiel_gives_every_hand_that_fits_and_no_other():
    batch, own, theirs = Batch(goofspiel.GAME.setup(cards=6), 1, seed=0), (3, 1, 4), (0, 5, 2)
    for bids in zip(own, theirs, strict=True):
        for bid in bids:
            batch.step([bid])
    guesses = batch.copy([0] * 2000)
    guesses.redeal(0, seed=1)
    turns = goofspiel.Observation.blocks(guesses.observe(1))["bid_in"]
    seen = {tuple(int(np.flatnonzero(row == turn)[0]) for turn in (1, 2, 3)) for row in turns}
    results = np.sign(np.subtract(own, theirs))
    assert seen == {
        bids for bids in permutations(range(6), 3) if (np.sign(np.subtract(own, bids)) == results).all()
    }


def test_search_beats_random_play_in_goofspiel():
    players = simulate(goofspiel.GAME, cards=6, agents="mcts:100,random", games=400).players
    assert players["ci_low"][0] > 0.6


@sizes("games", 8, 64)
@pytest.mark.parametrize("game", [goofspiel.GAME, leduc.GAME], ids=lambda game: game.name)
def test_they_conform(game, games):
    check_game(game, games)


@pytest.mark.parametrize("agents", ["random", "heuristic,random"])
def test_a_hand_of_leduc_is_a_draw_only_if_no_chips_change_hands(agents):
    result = simulate(leduc.GAME, agents=agents, games=4000)
    level = result.scores.query("player == 0 and points == 0")["games"].item()
    assert result.draws.value == pytest.approx(level / 4000) and 0 < level < 1000
