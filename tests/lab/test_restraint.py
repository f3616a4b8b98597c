"""Patches that a designer would print."""

import numpy as np
import pytest

from tests.beginners import tune
from tests.biowild.builder import card, setup_of
from tests.lab.decks import shipped
from wildlab.lab.goals import levers_for
from wildlab.lab.restraint import in_character
from wildlab.lab.tuner import Tuner


def limits(setup, **given):
    levers = levers_for(setup, (), given.get("bounds"), restrain=True)
    return {(lever.item, lever.field): (lever.low, lever.high) for lever in levers}


def test_a_number_moves_two_steps_at_most_and_within_the_decks_range():
    """The shipped deck's Attacks run from 1 to 9, with a median of 5."""
    own = limits(shipped())
    assert own["Moss Elk", "attack_a"] == (3, 7) and own["Thunder Roc", "ability_b_damage"] == (1, 5)
    assert own["Brine Leviathan", "attack_a"] == (5, 9) and own["Lantern Jelly", "attack_a"] == (1, 5)


def test_bounds_allow_more():
    assert limits(shipped(), bounds="attack=0..12")["Brine Leviathan", "attack_a"] == (0, 12)


def test_the_stance_with_more_of_a_stat_never_gets_less_than_the_other():
    attack_a, *fixed = [n for n in setup_of([card(8, 5, 4, b=(5, 4, 5))] * 2).numbers() if n.scale][:6]
    assert in_character([attack_a], fixed, np.array([[6], [5], [4]])).tolist() == [True, True, False]


def test_a_stance_that_was_ahead_in_some_stat_stays_ahead_in_one():
    stats = [n for n in setup_of([card(3, 4, 4, b=(5, 4, 4))] * 2).numbers() if n.scale][:6]
    rows = np.array([[4, 4, 4, 5, 4, 4], [5, 4, 4, 5, 4, 4], [5, 4, 4, 5, 5, 4]])
    assert in_character(stats, [], rows).tolist() == [True, False, True]


@pytest.mark.parametrize("scale", [1, 10])
def test_a_patch_keeps_to_all_that_and_steps_by_the_decks_scale(monkeypatch, scale):
    monkeypatch.setattr("wildlab.lab.tuner._MOST_ROUNDS", 15)
    random = np.random.default_rng(3)
    stats = (random.integers(3, 8, (8, 6)) * scale).tolist()
    deck = setup_of([card(*own[:3], b=own[3:]) for own in stats])
    result = tune(deck, second="random", budget=400_000, games=4000)
    after = np.array([number.value for number in result.setup.numbers()]).reshape(8, 2, 3)
    before = np.reshape(stats, (8, 2, 3))
    near = (result.goals["miss_before"].abs() < 0.08).to_numpy()
    assert 0 < abs(after - before)[near].max() <= 2 * scale
    assert (after >= 3 * scale).all() and (after <= 7 * scale).all()
    assert abs(after - before)[after != before].min() >= 0.8 * scale
    assert (np.diff(after, axis=1) * np.diff(before, axis=1) >= 0).all()
    assert result.goals["miss"].abs().max() < result.goals["miss_before"].abs().max()


def test_only_a_card_that_begins_far_out_may_move_four_steps(monkeypatch):
    """Runt never hits, and Ox is like most cards. Attacks run from 3 to 9, with a median of 3."""
    others = [card(3, 1, 4, b=(3, 2, 4))] * 15
    deck = setup_of(
        [
            card(3, 0, 0, "on reveal: attack -9", b=(0, 0, 0), name="Runt"),
            card(3, 1, 4, b=(3, 2, 4), name="Ox"),
            card(9, 1, 4, "on reveal: attack -6"),
            *others,
        ]
    )
    highs = {}

    def noted(self, budget):
        highs.update((lever.item, lever.high) for lever in self.patches.levers if lever.field == "attack_a")
        return self.patches.own

    monkeypatch.setattr(Tuner, "_best_within", noted)
    tune(deck, second="random", budget=200_000, games=10)
    assert (highs["Runt"], highs["Ox"]) == (7, 5)


def test_the_search_goes_on_if_its_check_disagrees(monkeypatch):
    def searched(stands):
        monkeypatch.setattr(Tuner, "_stands", lambda self, version, number: stands)
        monkeypatch.setattr("wildlab.lab.tuner._BATCH", 3)
        return tune("biowild", deck="four", second="random", budget=600, games=10).searched_games

    assert searched(True) < 500 <= searched(False)


@pytest.mark.parametrize(
    ("games", "target", "advice"), [(300, 0.99, "Unlock items"), (20, 0.55, "too few games to tell")]
)
def test_more_games_are_advised_only_if_they_could_change_the_verdict(games, target, advice):
    deck = setup_of([card(6, 4, 4, name="Ox"), *[card(6, 4, 4)] * 5])
    result = tune(deck, target={"Ox": target}, max_changes=0, second="random", games=games)
    assert not result.met and advice in result.statements()[0][1]


def test_with_experts_the_search_also_models_beginners(monkeypatch):
    """Titan beats every other card, whoever plays it."""
    deck, seen = setup_of([card(9, 9, 9, name="Titan"), *[card(6, 4, 4)] * 5]), []
    monkeypatch.setattr(
        Tuner, "_best_within", lambda self, budget: seen.append(self._seen()) or self.patches.own
    )
    monkeypatch.setattr(Tuner, "_stands", lambda self, version, number: True)
    for agents in ("expert:0.01", "heuristic"):
        tune(deck, agents=agents, second="random", budget=20_000, games=10)
    (with_experts,), (without,) = (belief.mean for belief in seen)
    assert len(without) == 7 and len(with_experts) == 13
    assert 0 < with_experts[6] < with_experts[0] / 3 and (with_experts[7:12] < 0).all()


@pytest.mark.parametrize(("given", "limit"), [(None, 12), (9, 9)])
def test_the_default_limit_on_changes_grows_if_a_patch_that_fills_it_fails(monkeypatch, given, limit):
    """There are 36 stats, and 12 numbers in abilities."""
    heals = "on reveal: heal 1"
    deck, limits = setup_of([card(9, 9, 9, heals), *[card(5, 4, 4, heals)] * 5]), []

    def filled(self, budget):
        limits.append(self.patches.max_changes)
        return self.patches.own + np.isin(np.arange(48), range(6, 15))

    monkeypatch.setattr(Tuner, "_best_within", filled)
    tune(deck, second="random", max_changes=given, budget=20_000, games=10)
    assert limits == [9, limit, limit]


@pytest.mark.parametrize(
    ("agents", "budget", "known", "attack"),
    [
        ("heuristic", None, [1, 2, 2, 1, 2, 2], 6),  # It forgets the versions, and begins again.
        ("expert:0.01", None, [1, 2, 2, 2, 3], 6),
        ("heuristic", 20_000, [1, 2, 2], 7),
        ("expert:0.01", 20_000, [1, 2, 2], 7),
    ],
)
def test_a_failed_search_goes_on_past_the_default_budget_only(monkeypatch, agents, budget, known, attack):
    """Three stages leave the first card too strong. Later ones level it: better, but every game is drawn."""
    deck, versions = setup_of([card(9, 4, 4), *[card(6, 4, 4)] * 5]), []

    def found(self, games):
        versions.append(len(self._sums))
        return np.minimum(self.patches.own, 7 if len(versions) <= 3 else 6)

    monkeypatch.setattr(Tuner, "_best_within", found)
    result = tune(deck, agents=agents, second="random", budget=budget, games=10, more_draws=0.9)
    assert versions == known and set(result.changes["new"]) == {attack}
