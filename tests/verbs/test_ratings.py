import math

import numpy as np
import pytest
from scipy import optimize, special

from wildlab.stats.ratings import block_rate, bradley_terry, maxent_nash, nash_average, tiers

ROCK_PAPER_SCISSORS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], float)
TRIALS = 600  # A true coverage of 95% then shows within 2.7 points, at three standard errors.


def expected_rates(elo):
    return special.expit((elo[:, None] - elo) * math.log(10) / 400)


def both_sides(upper, games):
    """Blocks of wins, from the part above each diagonal."""
    lower = np.triu(np.reshape(games, (-1, 1, 1)) - upper, 1).transpose(0, 2, 1)
    return np.triu(upper, 1) + lower


def played(rng, rates, blocks, deals, common):
    """One game a deal. With `common`, a deal's luck is the same for every pair."""
    luck = rng.random((blocks, deals, *((1, 1) if common else rates.shape)))
    games = np.full(blocks, deals)
    return both_sides((luck < rates).sum(axis=1).astype(float), games), games


def likeliest(won):
    """Zermelo's iteration."""
    strengths = np.ones(len(won))
    for _ in range(5000):
        strengths = won.sum(axis=1) / ((won + won.T) / (strengths[:, None] + strengths)).sum(axis=1)
    elo = 400 * np.log10(strengths)
    return elo - elo.mean()


@pytest.mark.parametrize("agents", [2, 3, 7])
def test_ratings_equal_zermelos_fit_with_one_drawn_game_added(agents):
    rng = np.random.default_rng(agents)
    wins, games = played(rng, rng.uniform(0.05, 0.95, (agents, agents)), 8, 25, common=False)
    drawn = (1 - np.eye(agents)) / 2 / (agents - 1)
    expected = likeliest(wins.sum(axis=0) + drawn)
    assert [rating.value for rating in bradley_terry(wins, games)] == pytest.approx(expected, abs=1e-6)


def test_exact_rates_give_back_the_ratings_that_made_them():
    elo, games = np.array([-450.0, -50, 100, 400]), np.full(4, 10**9)
    wins = both_sides(games[:, None, None] * expected_rates(elo), games)
    assert [rating.value for rating in bradley_terry(wins, games)] == pytest.approx(elo, abs=1e-3)


CYCLIC = expected_rates(np.array([-100.0, 50, 50])) + 0.25 * ROCK_PAPER_SCISSORS


@pytest.mark.parametrize("common", [False, True], ids=["own luck", "common luck"])
@pytest.mark.parametrize(
    ("rates", "blocks", "deals"),
    [(expected_rates(np.array([-200.0, -20, 20, 200])), 16, 60), (CYCLIC, 8, 50)],
    ids=["transitive", "cyclic"],
)
def test_95_intervals_in_100_hold_the_rating_of_endless_play(rates, blocks, deals, common):
    rng, truth = np.random.default_rng(0), likeliest(rates - np.eye(len(rates)) / 2)
    found = np.array([bradley_terry(*played(rng, rates, blocks, deals, common)) for _ in range(TRIALS)])
    held = ((found[..., 1] <= truth) & (truth <= found[..., 2])).mean(axis=0)
    assert held.min() > 0.925 and held.max() < 0.98


@pytest.mark.parametrize(("rate", "most"), [(0.5, 0.98), (0.9, 0.985), (0.995, 1)])
def test_the_interval_of_a_rate_holds_it(rate, most):
    rng, games = np.random.default_rng(1), np.array([50, 51] * 4)
    found = np.array([block_rate(rng.binomial(games, rate), games, games.sum()) for _ in range(4 * TRIALS)])
    assert 0.935 < ((found[:, 1] <= rate) & (rate <= found[:, 2])).mean() <= most


def test_one_block_gives_a_rate_wilsons_interval_and_a_rating_none():
    assert block_rate(np.array([81.0]), np.array([263]), 263)[1:] == pytest.approx((0.2553, 0.3662), abs=1e-4)
    rating = bradley_terry(np.array([[[0, 3], [1, 0]]], float), np.array([4]))[0]
    assert rating.value > 0 and math.isnan(rating.low) and math.isnan(rating.high)


@pytest.mark.parametrize("games", [1, 100, 10**11])
def test_a_clean_sweep_has_haldanes_odds_and_interval(games):
    sizes = np.full(8, games)
    winner, loser = bradley_terry(both_sides(np.full((8, 2, 2), float(games)), sizes), sizes)
    won, elo = 8 * games + 0.5, 400 / math.log(10)
    assert winner.value - loser.value == pytest.approx(elo * math.log(won / 0.5))
    assert 2 * (winner.high - winner.value) == pytest.approx(elo * 1.96 * math.sqrt(2 + 1 / won), rel=0.05)


def test_a_long_chain_of_clean_sweeps_keeps_its_order():
    sizes = np.full(16, 10**10)
    wins = both_sides(np.full((16, 64, 64), 1e10), sizes)
    drawn = (1 - np.eye(64)) / 126
    elo = np.array([rating.value for rating in bradley_terry(wins, sizes)])
    won = wins.sum(axis=0) + drawn
    upsets = (won.T * expected_rates(elo)).sum(axis=1), (won * expected_rates(elo).T).sum(axis=1)
    assert (np.diff(elo) < 0).all() and upsets[0] == pytest.approx(upsets[1], rel=1e-6)


def test_tiers_part_only_where_every_game_went_one_way():
    wins = np.array([[[0, 0, 0, 0], [9, 0, 0, 4], [9, 9, 0, 9], [9, 5, 0, 0]]], float)
    assert tiers(wins) == [[2], [1, 3], [0]]
    wins[0, 0, 2], wins[0, 2, 0] = 0.5, 8.5
    assert tiers(wins) == [[0, 1, 2, 3]]


def averages(payoffs):
    games = np.full(2, 1000)
    weights, rates = nash_average(both_sides(np.stack([500 + 400 * payoffs] * 2), games), games, 2000)
    return weights, [rate.value for rate in rates]


def test_rock_paper_scissors_is_played_evenly_and_a_loser_not_at_all():
    payoffs = np.zeros((4, 4))
    payoffs[:3, :3], payoffs[3, :3], payoffs[:3, 3] = ROCK_PAPER_SCISSORS, [0.5, -1, -1], [-0.5, 1, 1]
    weights, rates = averages(payoffs)
    assert weights == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0])
    assert rates == pytest.approx([0.5, 0.5, 0.5, 0.5 - 0.4 * 1.5 / 3])


def test_in_an_uneven_cycle_each_weight_is_the_edge_between_the_other_two():
    payoffs = np.array([[0, 0.1, -0.2], [-0.1, 0, 0.7], [0.2, -0.7, 0]])
    assert maxent_nash(payoffs) == pytest.approx([0.7, 0.2, 0.1])


@pytest.mark.parametrize("seed", range(10))
def test_a_clone_halves_a_weight_and_changes_no_nash_average(seed):
    upper = np.triu(np.random.default_rng(seed).uniform(-1, 1, (6, 6)), 1)
    weights, rates = averages(upper - upper.T)
    cloned = int(weights.argmax())
    order = [*range(6), cloned]
    more_weights, more_rates = averages((upper - upper.T)[np.ix_(order, order)])
    weights[cloned] /= 2
    assert more_weights == pytest.approx(weights[order], abs=1e-6)
    assert more_rates == pytest.approx(np.array(rates)[order], abs=1e-6)


def test_a_clone_does_move_elo():
    order, games = [0, 1, 2, 0], np.full(2, 1000)
    wins = both_sides(np.stack([500 + 400 * ROCK_PAPER_SCISSORS[np.ix_(order, order)]] * 2), games)
    rock, paper, scissors, _ = (rating.value for rating in bradley_terry(wins, games))
    assert paper > rock + 50 > scissors + 100


def test_agents_that_always_draw_share_the_weight():
    assert maxent_nash(np.zeros((5, 5))) == pytest.approx([0.2] * 5)


def test_the_most_even_mixture_stops_where_an_outsider_would_beat_it():
    # The first two draw. The third beats any mixture with over a quarter of the first.
    payoffs = np.array([[0, 0, -3], [0, 0, 1], [3, -1, 0]], float)
    assert maxent_nash(payoffs) == pytest.approx([0.25, 0.75, 0], abs=1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_in_games_full_of_ties_no_equilibrium_has_more_entropy(seed):
    rng = np.random.default_rng(seed)
    agents = rng.integers(2, 9)
    upper = np.triu(rng.choice([-2, -1, 0, 0, 0, 1, 2], (agents, agents)), 1)
    payoffs = (upper - upper.T).astype(float)
    weights = maxent_nash(payoffs)
    assert weights.min() >= 0 and weights.sum() == pytest.approx(1) and (payoffs @ weights).max() < 1e-8
    # Entropy is concave, so it is enough that it rises towards no vertex of the set of equilibria.
    slope = np.log(np.maximum(weights, 1e-30))
    vertex = optimize.linprog(slope, payoffs, np.zeros(agents), np.ones((1, agents)), [1])
    assert -vertex.fun <= special.entr(weights).sum() + 1e-5


def test_near_copies_in_a_circle_still_have_an_equilibrium():
    rng = np.random.default_rng(3)
    for games in 10 ** rng.integers(5, 13, 150):
        upper, kinds = np.triu(rng.uniform(-0.4, 0.4, (4, 4)), 1), rng.integers(0, 4, 12)
        upper = np.triu(2 * rng.binomial(games, 0.5 + (upper - upper.T)[np.ix_(kinds, kinds)]) / games - 1, 1)
        weights = maxent_nash(upper - upper.T)
        assert weights.sum() == pytest.approx(1) and ((upper - upper.T) @ weights).max() < 1e-4


def test_an_equilibrium_is_found_if_the_first_program_fails(monkeypatch):
    solve, failures = optimize.linprog, [optimize.OptimizeResult(success=False)]
    monkeypatch.setattr(optimize, "linprog", lambda *given: failures.pop() if failures else solve(*given))
    assert maxent_nash(ROCK_PAPER_SCISSORS) == pytest.approx([1 / 3] * 3) and not failures


def test_the_interval_of_a_nash_average_holds_the_rate_against_a_clear_best():
    rng, rates = np.random.default_rng(2), expected_rates(np.array([300.0, 0, -50]))
    held = []
    for _ in range(TRIALS):
        weights, found = nash_average(*played(rng, rates, 8, 50, common=True), 400)
        assert list(weights) == [1, 0, 0] and found[0] == (0.5, 0.5, 0.5)
        held.append([found[agent].low <= rates[agent, 0] <= found[agent].high for agent in (1, 2)])
    assert 0.925 < np.mean(held) < 0.985
