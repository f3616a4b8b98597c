"""Without abilities, and under random play, the mean damage and each card's margin have a closed form."""

from itertools import permutations, product
from statistics import fmean

import numpy as np
import pytest

from tests.biowild.builder import card, setup_of
from wildlab import simulate

ROUNDS = 9
PLACES = range(2 * ROUNDS)
# In half-widths of a 95% interval: about four standard errors, since some forty means are checked.
TOLERANCE = 2

STATS = np.random.default_rng(7).integers(0, 10, (len(PLACES), 2, 3)).tolist()


def duel_damage(striker, target):
    """What one card deals to another, over the four pairs of Stances."""
    pairs = product(STATS[striker], STATS[target])
    return fmean(attack * (attack > defence) for (attack, _, _), (_, defence, _) in pairs)


def errors(frame, name, expected):
    """How far each row is from its expected mean, in half-widths of its own interval."""
    reach = (frame[f"{name}_high"] - frame[f"{name}_low"]) / 2
    assert reach.between(0.01, 0.2).all(), "the intervals are too wide or too narrow to prove anything"
    return ((frame[f"mean_{name}"] - expected) / reach).abs()


@pytest.fixture(scope="module", params=[1, 2], ids=["one hand", "two hands"])
def result(request):
    cards = [card(*a, b=b, domain=("Air", "Earth", "Water")[row % 3]) for row, (a, b) in enumerate(STATS)]
    return simulate(setup_of(cards, hands=request.param), games=200_000, agents="random", seed=1)


def test_mean_points_are_nine_average_duels_a_hand(result):
    duels = ROUNDS * result.setup.settings["hands"]
    expected = duels * fmean(duel_damage(*pair) for pair in permutations(PLACES, 2))
    assert errors(result.seats, "points", expected).max() < TOLERANCE
    assert errors(result.players, "points", expected).max() < TOLERANCE


def test_a_holders_mean_margin_is_the_cards_mean_lead_in_a_duel(result):
    """Another hand is dealt afresh, so on average it adds nothing to the margin of this hand's holder."""
    expected = [
        fmean(duel_damage(held, other) - duel_damage(other, held) for other in PLACES if other != held)
        for held in PLACES
    ]
    assert max(expected) - min(expected) > 4
    assert errors(result.items, "margin", expected).max() < TOLERANCE


def test_neither_seat_has_an_edge(result):
    assert errors(result.seats, "margin", 0).max() < TOLERANCE
