"""A restricted player really is, and its opponent is not."""

import numpy as np
import pytest

from biowild_env.constants import Move
from game_core import load_game
from game_core.events import MAX_KINDS
from game_core.metrics import Restriction
from wildlab.agents.lineup import line_up
from wildlab.runner.chunks import Chunk, Totals
from wildlab.runner.games import played
from wildlab.runner.referee import banning, restricting


def events(setup, lineup, referee, name, games=200):
    chunk = played(Chunk(setup, lineup, 0, 0, games), referee)
    return Totals(chunk.sums()).events[1:, setup.game.events[name] % MAX_KINDS, 0].tolist()


@pytest.mark.parametrize("agent", ["heuristic", "random", "ppo"])
@pytest.mark.parametrize(("rule", "event"), [(0, "SACRIFICE"), (1, "CHANGE_STANCE")])
def test_a_forbidden_choice_is_never_made(agent, rule, event):
    setup, lineup = line_up(load_game("biowild").setup(), agent)
    own, other = events(setup, lineup, restricting(setup.game, 0, setup.metrics().restrictions[rule]), event)
    assert own == 0 < other


def test_ordering_at_random_leaves_a_random_player_as_good_and_a_heuristic_worse():
    for agent, low, high in (("random", 0.49, 0.51), ("heuristic", 0.4, 0.47)):
        setup, lineup = line_up(load_game("biowild").setup(), agent)
        referee = restricting(setup.game, 0, setup.metrics().restrictions[2])
        shares = played(Chunk(setup, lineup, 0, 0, 20_000), referee).shares
        assert low < shares[:, 0].sum() / shares.sum() < high


def test_a_banned_market_card_is_left_to_the_opponent():
    setup, lineup = line_up(load_game("dei").setup(), "heuristic")
    free = played(Chunk(setup, lineup, 0, 0, 300, holdings=True)).held.sum(axis=0)
    item = max(setup.metrics().bannable, key=lambda item: free[0, item])
    banned = played(Chunk(setup, lineup, 0, 0, 300, holdings=True), banning(0, item)).held.sum(axis=0)
    # A Buy that has only this card to take still takes it.
    assert banned[0, item] < free[0, item] / 4 and banned[1, item] >= free[1, item]


def test_a_choice_by_lot_is_even_within_its_group():
    """Keeping a Stance and turning it are one group, so the restricted heuristic does each half the time."""
    setup, lineup = line_up(load_game("biowild").setup(), "heuristic")
    by_lot = Restriction("Stances by lot", "", lots=[range(Move.KEEP_STANCE, Move.PASS)])
    referee = restricting(setup.game, 0, by_lot)
    kept, changed = (
        np.array(events(setup, lineup, referee, name, 1000)) for name in ("KEEP_STANCE", "CHANGE_STANCE")
    )
    own, free = changed / (kept + changed)
    assert own == pytest.approx(0.5, abs=0.02) and free != pytest.approx(0.5, abs=0.04)
