"""The small shipped decks: how they are chosen by name, and that they are games of skill."""

import functools
from collections import defaultdict

import numpy as np
import pytest
from scipy.optimize import linprog

from biowild_env.constants import Move
from biowild_env.content.deck import shipped_deck
from biowild_env.setup import load
from experiments import biowild_study as study
from game_core import Batch, InputError
from game_core.events import NOBODY
from game_core.game import Source
from game_core.tree import Tree
from tests.biowild.content.decks import sample_rows, save
from wildlab import export, simulate
from wildlab.lab.restricted import restricted_rate

SIZES = {"four": 4, "six": 6}


@pytest.mark.parametrize("name", SIZES)
def test_a_small_deck_is_made_of_shipped_cards_and_labelled_a_stand_in(name, tmp_path):
    setup = load(deck=name)
    assert len(set(setup.deck)) == SIZES[name] and set(setup.deck) < set(shipped_deck())
    assert {entry.source for entry in setup.items} == {Source.STAND_IN}
    assert {rule.name: rule.source for rule in setup.rules}["Deck size"] is Source.STAND_IN
    assert f"{SIZES[name]} cards" in setup.stand_in_notice
    export(setup, tmp_path)
    again = load(content=tmp_path)
    assert (again.digest, again.rules) == (setup.digest, setup.rules)


def test_a_name_overrules_a_content_folders_deck_and_keeps_its_settings(tmp_path):
    export(load(hands=2), tmp_path)
    assert load(deck="six", content=tmp_path).digest == load(deck="six", hands=2).digest


def test_a_file_of_the_same_name_wins_and_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path, sample_rows(12)).rename("four")
    (tmp_path / "six").mkdir()
    assert {entry.source for entry in load(deck="four").items} == {Source.USER}
    assert len(load(deck="six").deck) == 6


def test_a_path_is_never_taken_for_a_name_and_a_near_name_is_suggested(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in ("./four", tmp_path / "four", "five"):
        with pytest.raises(InputError, match="cannot be read"):
            load(deck=path)
    with pytest.raises(
        InputError, match=r"fuor: there is no such file or shipped deck\. Did you mean 'four'"
    ):
        load(deck="fuor")


class Deal:
    """One deal in sequence form. A sequence is a seat's information state with an action, or None."""

    def __init__(self, tree, node):
        self.histories, self.payoffs = 0, defaultdict(float)
        self.choices = (
            {},
            {},
        )  # By seat and information state: the sequence that led there, and the actions.
        self.walk(tree, node, (None, None), 1.0)

    def walk(self, tree, node, sequences, reach):
        self.histories += 1
        if not node.branches:
            self.payoffs[sequences] += reach * node.returns[0]
        for branch in node.branches:
            child, after = tree.child(node, branch), list(sequences)
            if node.seat == NOBODY:
                self.walk(tree, child, sequences, reach / len(node.branches))
            else:
                known = node.memories[node.seat]
                self.choices[node.seat][known] = sequences[node.seat], node.branches
                after[node.seat] = known, branch
                self.walk(tree, child, tuple(after), reach)

    def plans(self, seat, handicap):
        """Each sequence's column, and rows such that rows @ plan is 1, 0, 0 ... for a seat's strategies."""
        columns, sums = {None: 0}, [{None: 1}]
        for known, (before, actions) in self.choices[seat].items():
            columns |= {(known, action): len(columns) + index for index, action in enumerate(actions)}
            for weights in (dict.fromkeys(actions, 1) | {None: -1}, *handicap(actions)):
                sums.append({before if a is None else (known, a): weight for a, weight in weights.items()})
        rows = np.zeros((len(sums), len(columns)))
        for row, weights in zip(rows, sums, strict=True):
            row[[columns[sequence] for sequence in weights]] = list(weights.values())
        return columns, rows

    def value(self, handicap):
        """The most that seat 0 can make sure of, by linear programming."""
        (own, own_rows), (other, other_rows) = self.plans(0, handicap), self.plans(1, free)
        payoffs = np.zeros((len(other), len(own)))
        for (first, second), payoff in self.payoffs.items():
            payoffs[other[second], own[first]] = payoff
        duals = len(other_rows)
        solved = linprog(
            -np.eye(1, len(own) + duals, len(own))[0],
            np.hstack([-payoffs, other_rows.T]),
            np.zeros(len(other)),
            np.pad(own_rows, ((0, 0), (0, duals))),
            np.eye(1, len(own_rows))[0],
            [(0, None)] * len(own) + [(None, None)] * duals,
        )
        return -solved.fun


# A handicap gives weighted sums of the actions' probabilities that must be 0.
def free(actions):
    return []


def at_random(actions):
    return [{actions[0]: 1, action: -1} for action in actions[1:]]


def random_order(actions):
    others = actions[2::2] if actions[0] < Move.KEEP_STANCE else ()
    return [{actions[0]: 1, actions[1]: 1, action: -1, action + 1: -1} for action in others]


def random_stances(actions):
    pairs = zip(actions[::2], actions[1::2], strict=True) if actions[0] < Move.PASS else ()
    return [{one: 1, other: -1} for one, other in pairs]


def never_sacrifice(actions):
    return [{action: 1} for action in actions if Move.USE <= action < Move.PAY]


@functools.cache
def deals_of_four():
    """Both seats see the whole deal, so each is a game by itself. Two orders of drawing give the same one."""
    tree = Tree(load(deck="four"))
    drawn = [tree.child(tree.root, first) for first in tree.root.branches]
    dealt = [tree.child(node, second) for node in drawn for second in node.branches]
    return [Deal(tree, node) for node in {node.memories: node for node in dealt}.values()]


def test_in_four_no_deal_decides_the_game_and_neither_seat_has_an_edge():
    values = sorted(deal.value(free) for deal in deals_of_four())
    assert len(values) == 6 and max(values) < 0.5
    assert values == pytest.approx([-value for value in reversed(values)], abs=1e-7)


@pytest.mark.parametrize(
    ("handicap", "cost"),
    [(at_random, 0.5), (random_order, 0.2), (random_stances, 0.4), (never_sacrifice, 0.2)],
)
def test_in_four_each_kind_of_choice_is_worth_something_against_best_play(handicap, cost):
    assert np.mean([deal.value(handicap) for deal in deals_of_four()]) < -cost


def test_four_is_small_enough_to_walk_in_python():
    assert 2 * sum(deal.histories for deal in deals_of_four()) < 20_000


@pytest.mark.parametrize("name", ["random order", "random stances", "never sacrifice"])
def test_in_six_order_stance_and_sacrifice_each_matter(name):
    assert restricted_rate(load(deck="six"), study.RESTRICTIONS[name], 2000).high < 0.45


def test_in_six_skill_beats_chance():
    assert simulate("biowild", deck="six", games=2000, agents="heuristic,random").players.ci_low[0] > 0.7


def test_in_six_no_deal_decides_the_game():
    """Between heuristics. Each deal has about 400 games, and so a standard error of 0.025 at most."""
    batch, random, shares = Batch("biowild", 8000, seed=0, deck="six"), np.random.default_rng(0), 0.5
    _, deals = np.unique(np.isfinite(batch.advise()), axis=0, return_inverse=True)
    while not batch.finished.all():
        scores = batch.advise()
        shares += batch.step((scores + random.random(scores.shape)).argmax(axis=1))[:, 0] / 2
    rates = np.bincount(deals.ravel(), shares) / np.bincount(deals.ravel())
    assert len(rates) == 20 and rates.min() > 0.15 and rates.max() < 0.85
