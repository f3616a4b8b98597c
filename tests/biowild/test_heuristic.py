"""The heuristic beats random play, cannot be read, and makes the plain choice where there is one."""

import random

import numpy as np
import pytest

from biowild_env.content.abilities import phrase
from biowild_env.content.deck import shipped_deck
from game_core import Batch, load_game
from game_core.match import Match
from tests.biowild.builder import Duel, card, setup_of
from tests.biowild.test_reference import DOMAINS, TRIGGERS, Card, engine_setup, random_stance
from wildlab import simulate


def least_win_rate(setup):
    return simulate(setup, games=2000, agents="heuristic,random").players["ci_low"][0]


def advice(duel):
    """The best action in words, which no near-tie may overturn."""
    scores = sorted(zip(duel.match.advise().values(), duel.offered[1], strict=True), reverse=True)
    assert scores[0][0] - scores[1][0] >= 1, scores
    return scores[0][1]


def follow(duel):
    """Seat 0 does as advised to the end, and seat 1 nothing. Returns the damage that each has dealt."""
    while not duel.state.finished:
        scores = duel.match.advise()
        if duel.state.to_move == 0:
            duel.step(max(scores, key=scores.get))
        else:
            duel.idle()
    return duel.damage


@pytest.mark.parametrize("settings", [{}, {"hands": 3}, {"domain_mode": "kinship"}, {"sacrifice_limit": 1}])
def test_it_beats_random_play_on_the_shipped_deck(settings):
    assert least_win_rate(load_game("biowild").setup(**settings)) > 0.75


@pytest.mark.parametrize("seed", range(8))
def test_it_beats_random_play_on_new_stats_with_the_shipped_abilities(seed):
    rng = random.Random(seed)
    abilities = rng.sample([phrase(stance.ability) for c in shipped_deck() for stance in c.stances], 36)
    stances = [(*rng.choices(range(1, 10), k=3), ability) for ability in abilities]
    cards = [card(*stances[n], domain=DOMAINS[n % 3], b=stances[18 + n]) for n in range(18)]
    assert least_win_rate(setup_of(cards)) > 0.75


@pytest.mark.parametrize(("seed", "size"), list(enumerate([18] * 10 + [30, 60])))
def test_it_beats_random_play_on_generated_abilities(seed, size):
    rng = random.Random(seed)
    deck = [
        Card(DOMAINS[n % 3], [random_stance(rng, TRIGGERS, range(10), (1, 2, 3, 4)) for _ in "ab"])
        for n in range(size)
    ]
    assert least_win_rate(engine_setup(deck, {})) > 0.75


@pytest.mark.parametrize("seed", range(4))
def test_its_order_varies_on_one_deal(seed):
    games = 500
    batch, rng = Batch("biowild", games, seed=[seed] * games), np.random.default_rng(0)
    lines = []
    while batch.to_move[0] == 0:
        actions = (batch.advise() + rng.random(batch.masks().shape)).argmax(axis=1)
        lines.append(actions // 2)
        batch.step(actions)
    assert len(np.unique(lines, axis=1).T) > 300
    assert np.mean([np.bincount(cards).max() / games for cards in lines]) < 0.45


def test_it_lays_a_boost_before_the_cards_that_it_helps():
    cards = [card(5), card(5), card(5, ability="boost: attack +5"), *[card(0, 6)] * 3]
    scores = Match(setup_of(cards), chance=[0] * 3).advise()
    assert max(scores, key=scores.get) // 2 == 2


@pytest.mark.parametrize(
    ("rival", "best"), [(card(8, 0), "turn to B"), (card(1, 0), "keep"), (card(8, 9), "turn to B")]
)
def test_it_picks_the_stance_for_the_card_that_the_opponent_has_left(rival, best):
    assert advice(Duel([card(), card(6, 2, b=(3, 9, 0))], [card(), rival])) == best


@pytest.mark.parametrize(("defence", "best"), [(5, "use Fuel"), (20, "pass")])
def test_it_sacrifices_for_an_attack_only_if_that_makes_it_hit(defence, best):
    mine = [card(ability="sacrifice self: attack +4", name="Fuel"), card(3, 0, 9)]
    assert advice(Duel(mine, [card(), card(0, defence)]).to_round(2).decline()) == best


def test_it_attacks_before_it_sacrifices_its_fighter():
    assert follow(Duel([card(6, 0, 9, "sacrifice self: damage 3")], [card()])) == [9, 0]


def test_it_keeps_a_fighter_whose_defence_is_worth_more_than_its_sacrifice():
    assert follow(Duel([card(6, 9, 9, "sacrifice self: damage 3")], [card(8)])) == [6, 0]


@pytest.mark.parametrize(("attack", "best"), [(8, "use Shield"), (20, "pass"), (4, "pass")])
def test_it_answers_only_an_attack_that_the_answer_would_stop(attack, best):
    mine = [card(ability="when attacked sacrifice self: defence +4", name="Shield"), card(0, 5)]
    assert advice(Duel(mine, [card(), card(attack, 0, 9)]).to_round(2)) == best


def test_it_pays_with_the_card_that_does_nothing():
    altar = card(4, 5, 9, "sacrifice other: damage 1", name="Altar")
    mine = [card(ability="boost: attack +5", name="Banner"), card(name="Lamb"), altar, card(4)]
    assert advice(Duel(mine, [card()]).to_round(3).use("Altar")) == "pay Lamb"


def test_it_destroys_the_boost_and_not_the_idle_card():
    theirs = [card(name="Idle"), card(ability="boost: attack +5", name="Banner"), card(4), card(4)]
    mine = [card(), card(), card(0, 0, 9, "on reveal: destroy support")]
    assert advice(Duel(mine, theirs).to_round(3)) == "destroy Banner"


@pytest.mark.parametrize(("attack", "best"), [(20, "destroy Fighter"), (0, "destroy Banner")])
def test_it_destroys_the_fighter_if_that_is_the_greater_danger(attack, best):
    theirs = [card(ability="boost: attack +2", name="Banner"), card(attack, name="Fighter"), card(4), card(4)]
    mine = [card(), card(0, 5, 9, "on reveal: destroy card")]
    assert advice(Duel(mine, theirs).to_round(2)) == best
