"""The intervals against SciPy's, and how often they hold a known answer."""

import math
from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest
from scipy import stats

from biowild_env.setup import load
from game_core.players import Player
from tests.biowild.content.decks import sample_rows, save
from wildlab.agents.lineup import Lineup
from wildlab.runner.chunks import Totals
from wildlab.runner.games import SimulationJob
from wildlab.stats import intervals
from wildlab.stats.tally import WHOLE, Measure


def sums_of(shares, margins=None):
    """The tally of results that have a row for each cluster."""
    shares = np.asarray(shares)
    clusters, size = shares.shape
    sums = {"clusters": clusters, "count": shares.size, "count_squared": clusters * size**2}
    for name, values in (("share", shares * WHOLE), ("margin", shares * 0 if margins is None else margins)):
        totals = [int(total) for total in np.sum(values, axis=1)]
        sums[name], sums[f"{name}_by_count"] = sum(totals), size * sum(totals)
        sums[f"{name}_squared"] = sum(total**2 for total in totals)
    return sums


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (1, 1), (0, 20), (20, 20), (7, 20), (4999, 10000)])
def test_independent_games_without_draws_get_wilsons_interval(wins, games):
    expected = pytest.approx((wins / games, *stats.binomtest(wins, games).proportion_ci(method="wilson")))
    assert intervals.wilson(wins / games, games) == expected
    assert intervals.win_rate(sums_of([[1]] * wins + [[0]] * (games - wins))) == expected


def test_pairs_that_always_end_alike_count_as_one_game():
    assert intervals.win_rate(sums_of([[1, 1]] * 30 + [[0, 0]] * 20)) == intervals.wilson(0.6, 50)


@pytest.mark.parametrize("size", [1, 2])
def test_a_mean_gets_students_interval_over_clusters(size):
    margins = np.random.default_rng(0).integers(-30, 40, (25, size))
    expected = stats.ttest_1samp(margins.mean(axis=1), 0).confidence_interval()
    found = intervals.mean(sums_of(margins > 0, margins), "margin")
    assert found == pytest.approx((margins.mean(), *expected))


@pytest.mark.parametrize("freedom", [1, 30, 1000, 1001, 10**6])
def test_students_point(freedom):
    assert intervals.student(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=1e-5)


def test_too_few_games_give_no_interval():
    assert all(map(math.isnan, intervals.win_rate({"count": 0})))
    one = intervals.mean(sums_of([[1]], [[4]]), "margin")
    assert one.value == 4 and math.isnan(one.low) and math.isnan(one.high)


def coverage(estimates, answer):
    return np.mean([estimate.low <= answer <= estimate.high for estimate in estimates])


@pytest.mark.parametrize("correlation", [-0.8, 0, 0.8])
@pytest.mark.parametrize("lead", [0, 8])
def test_coverage_with_pairs_that_agree_or_cancel(correlation, lead):
    """Margins are rounded normals, so a margin of 0 is a draw and both answers are known."""
    covariance = 100 * np.array([[1, correlation], [correlation, 1]])
    runs = np.random.default_rng(1).multivariate_normal(
        [lead] * 2, covariance, (2000, 100), method="cholesky"
    )
    tallies = [sums_of((np.sign(margins) + 1) / 2, margins) for margins in runs.round()]
    rate = stats.norm.sf([-0.5, 0.5], lead, 10).mean()
    assert 0.935 < coverage(map(intervals.win_rate, tallies), rate) < 0.975
    assert 0.935 < coverage((intervals.mean(sums, "margin") for sums in tallies), lead) < 0.965


# Attack and Defence in each Stance. With no abilities, and the default settings, Speed changes no damage.
CARDS = [((7, 4), (5, 6)), ((6, 2), (3, 5)), ((5, 5), (4, 3)), ((8, 1), (2, 7))]


def known_answer(cards=CARDS):
    """The win rate and mean margin of the first card's holder under random play, by enumeration."""

    def lead(own, other):
        return own[0] * (own[0] > other[1]) - other[0] * (other[0] > own[1])

    margins = Counter(
        lead(a, b) + lead(c, d)
        for rest in product((1, 2, 3), repeat=3)
        if len(set(rest)) == 3
        for a, b, c, d in product(*(cards[card] for card in (0, *rest)))
    )
    values, weights = np.array(list(margins.items())).T
    return np.average((np.sign(values) + 1) / 2, weights=weights), np.average(values, weights=weights)


@pytest.mark.parametrize("names", [("one", "one"), ("one", "other")], ids=["unpaired", "paired"])
def test_coverage_in_played_games(tmp_path, names):
    """Two random players under different names are paired, and still evenly matched."""
    rows = [[f"Card {n}", "Air", *a, n, "", *b, n] for n, (a, b) in enumerate(CARDS)]
    setup = load(deck=save(tmp_path, [sample_rows()[0], *rows]))
    lineup = Lineup(names, (Player.RANDOM, Player.RANDOM))
    answers = {Measure.PLAYER: (0.5, 0), Measure.SEAT: (0.5, 0), Measure.ITEM: known_answer()}
    rates, margins = defaultdict(list), defaultdict(list)
    for seed in range(2000):
        totals = Totals(SimulationJob(setup, lineup, seed).play(0, 200, False).sums)
        for measure in answers:
            rates[measure].append(intervals.win_rate(totals.of(measure)))
            margins[measure].append(intervals.mean(totals.of(measure), "margin"))
    for measure, (rate, margin) in answers.items():
        assert 0.935 < coverage(rates[measure], rate) < 0.97, measure.name
        assert 0.935 < coverage(margins[measure], margin) < 0.965, measure.name
