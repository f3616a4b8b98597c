"""The lab's intervals, against answers that are known without playing."""

import numpy as np
import pytest
from scipy import stats

from game_core.players import Player
from tests.biowild.builder import card, setup_of
from tests.verbs.test_statistics import CARDS, known_answer
from wildlab.agents.lineup import Lineup
from wildlab.lab.comparing import Paired
from wildlab.lab.standings import Part, Standings
from wildlab.lab.trials import Arm, Contrast, Losses, Repeat, Versions, luck
from wildlab.stats.jackknife import BLOCKS, Figures, by_block, replicates
from wildlab.stats.sums import add_sums

RANDOM = Lineup(("random",) * 2, (Player.RANDOM,) * 2)
BLANKED = [((0, 0), (0, 0)), *CARDS[1:]]


def deck(cards):
    return setup_of([card(*a, n, b=(*b, n)) for n, (a, b) in enumerate(cards)])


def mean_of(values):
    sums = {"games": by_block(np.ones_like(values), 0, 1), "total": by_block(values, 0, 1)}
    return Figures.of((replicates(sums, "total") / replicates(sums, "games"))[:, None], len(values))


def test_with_a_deal_to_a_block_the_interval_of_a_mean_is_students():
    values = np.random.default_rng(0).integers(0, 50, 30)
    for comparisons in (1, 18):
        expected = stats.t.interval(1 - 0.05 / comparisons, 29, values.mean(), stats.sem(values))
        assert mean_of(values).estimate(0, comparisons)[1:] == pytest.approx(expected)


def test_a_games_block_is_that_of_its_deal_however_the_run_is_cut():
    values = np.arange(1000)
    expected = np.bincount(values // 3 % BLOCKS, values)
    assert (by_block(values[:402], 0, 3) + by_block(values[402:], 402, 3) == expected).all()


def test_sums_do_not_overflow():
    total = {}
    for _ in range(64):
        add_sums(total, {"big": np.array([2**60])})
    assert total["big"].tolist() == [2**66]


@pytest.mark.parametrize("group", [1, 2], ids=["unpaired", "paired"])
def test_coverage_over_2000_small_runs(group):
    arms = [Arm(deck(CARDS), RANDOM), Arm(deck(BLANKED), RANDOM, item=0)]
    (rate, margin), (blank_rate, blank_margin) = known_answer(), known_answer(BLANKED)
    rates = [known_answer([CARDS[n], *CARDS[:n], *CARDS[n + 1 :]])[0] for n in range(4)]
    answers = [rate, margin, blank_rate - rate, rate - blank_rate, margin - blank_margin]
    held, together = [], []
    for seed in range(2000):
        sums = Versions(arms, seed, group).play(0, 300, False).sums
        both, losses = Paired(sums, 2), Losses(Contrast(arms, seed, group).play(0, 300, False).sums)
        table, first = both.before, both.before.items([0])
        figures = [table.rate(first), table.margin(first), both.change(first, first)]
        figures += [losses.cost(Part.SHARE), losses.cost(Part.MARGIN)]
        bounds = np.array([each.estimate(0, 1)[1:] for each in figures])
        held.append((bounds[:, 0] <= answers) & (answers <= bounds[:, 1]))
        low, high = table.edge(table.items(range(4))).bounds()
        together.append(((low + 0.5 <= rates) & (rates <= high + 0.5)).all())
    assert all(0.93 <= coverage <= 0.97 for coverage in np.mean(held, axis=0)), np.mean(held, axis=0)
    assert 0.94 <= np.mean(together) <= 0.975


def test_games_that_never_differ_still_leave_an_interval():
    arms = [Arm(deck(CARDS), RANDOM)] * 2
    value, low, high = Losses(Contrast(arms, 0, 1).play(0, 200, False).sums).cost(Part.SHARE).estimate(0, 1)
    # If 1.5% of games could differ, 200 would miss them all one time in twenty.
    assert value == 0 and low < -0.015 and high > 0.015


def test_one_game_gives_no_interval():
    table = Standings(Versions([Arm(deck(CARDS), RANDOM)], 0, 1).play(0, 1, False).sums, 2)
    assert np.isnan(table.rate(table.players).bounds()).all()


@pytest.mark.parametrize(
    ("cards", "share"),
    [([((9, 9), (9, 9)), ((1, 1), (1, 1))], 1), ([((9, 0), (1, 0))] * 2, 0)],
    ids=["the better card wins", "the cards are alike"],
)
def test_luck_is_what_the_deal_decides(cards, share):
    arms = [Arm(deck(cards), RANDOM, replay=replay) for replay in range(2)]
    figures = luck(Repeat(arms, 0, 1).play(0, 20_000, False).sums)
    assert figures.value == pytest.approx([share] * 2, abs=0.03)
