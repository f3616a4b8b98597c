"""Whole decks whose abilities go beyond the shorthand: the heuristic wins with them, and plays fair."""

import random

import numpy as np
import pytest

from game_core import Batch, conformance
from tests.biowild.builder import card, setup_of
from tests.biowild.test_reference import DOMAINS

CHOICES = (
    "Choose one: +2 Attack or +2 Defence.",
    "You may take 4 damage. If you do, destroy the opposing creature.",
    "Your opponent may Sacrifice a creature. If they don't, they take 3 damage.",
    "When revealed, each player Sacrifices a creature.",
    "When revealed, gain control of an opponent's face-up creature.",
    "When revealed, destroy up to two other face-up creatures.",
    "When revealed, silence an enemy creature.",
    "This creature gains the ability of one face-up creature of your choice.",
    "Instead of attacking, you may heal 3 damage.",
    "Sacrifice: Return one of your destroyed creatures to play.",
    "Sacrifice: Return another of your Sacrificed creatures to play.",
    "Sacrifice: Choose one: heal 3 damage, or deal 2 damage to your opponent.",
    "Sacrifice: Your creatures get +1 Attack for the rest of the game.",
    "Sacrifice: Prevent all damage you would take this round.",
    "Sacrifice: Attack again.",
    "Take 1 damage: +1 Attack this round.",
    "Once per game, you may change the Stance of one of your face-up cards.",
    "When revealed, put three tokens on this card. Remove a token: +1 Defence this round.",
    "Put a token on this card at the end of each round. Sacrifice: Deal 1 damage per token.",
)
SECRETS = (
    "When revealed, look at your opponent's next card.",
    "When revealed, look at one of your opponent's face-down cards.",
    "When revealed, look at your opponent's next face-down card. You may change its Stance.",
    "Look at your opponent's next three cards and put them back in any order.",
    "When revealed, you may swap your next two face-down cards.",
    "When revealed, rearrange your face-down cards.",
    "Exchange the positions of two of your face-down cards.",
    "Sacrifice: Swap your opponent's next two face-down cards.",
    "Sacrifice: Flip a coin. If heads, deal 6 damage. Otherwise, take 2 damage.",
    "Sacrifice: Destroy a random opposing creature.",
    "Your opponent can't change Stance next round.",
    "If you changed this card's Stance before revealing it, it gets +2 Defence.",
)
PASSIVES = (
    "Attacks twice.",
    "Cannot attack.",
    "Ignores Defence.",
    "Always attacks first.",
    "If you took no damage last round, +2 Attack.",
    "Rounds 7-9: +3 Attack.",
    "+1 Attack for each card you have Sacrificed.",
    "Your creatures with no ability get +2 Attack.",
    "Reduce all damage you take by 1.",
    "The opposing creature loses its ability.",
    "Swap the opposing creature's Attack and Defence.",
    "At the end of each round, your opponent takes 1 damage.",
    "At the end of the game, deal 5 damage.",
    "When this card is destroyed, deal 3 damage to your opponent.",
    "Whenever you Sacrifice a card, deal 1 damage to your opponent.",
    "For the next two rounds, opposing creatures get -2 Defence.",
    "",
)
KINDS = {"choices": CHOICES, "secrets": SECRETS, "passives": PASSIVES, "mixed": CHOICES + SECRETS + PASSIVES}


def rich_setup(kind, seed=0, size=18, **settings):
    rng = random.Random(seed)
    texts = rng.sample(KINDS[kind] * size, 2 * size)
    stances = [(*rng.choices(range(1, 10), k=3), text) for text in texts]
    cards = [card(*stances[n], domain=DOMAINS[n % 3], b=stances[size + n]) for n in range(size)]
    return setup_of(cards, **settings)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", KINDS)
def test_it_beats_random_play(kind, seed):
    games = 500
    batch, rng = Batch(rich_setup(kind, seed), games, seed=seed), np.random.default_rng(seed)
    seats, returns = np.arange(games) % 2, np.zeros((games, 2))
    while not batch.finished.all():
        masks = batch.masks()
        scores = np.where((batch.to_move == seats)[:, None], batch.advise(), np.where(masks, 0, -np.inf))
        returns += batch.step((scores + rng.random(masks.shape)).argmax(axis=1))
    assert np.mean(returns[np.arange(games), seats] > 0) > 0.8


@pytest.mark.parametrize(
    "check", [conformance.check_play, conformance.check_copies, conformance.check_hidden_information]
)
@pytest.mark.parametrize(
    ("kind", "options"), [*((kind, {}) for kind in KINDS), ("mixed", {"size": 30, "hands": 2, "seed": 1})]
)
def test_the_decks_conform(kind, options, check):
    check(rich_setup(kind, **options), 16)


@pytest.mark.parametrize("check", conformance.CHECKS)
def test_a_mixed_deck_passes_every_check_of_a_game(check):
    check(rich_setup("mixed", seed=3), 8)


@pytest.mark.parametrize("kind", ["secrets", "mixed"])
def test_its_advice_is_the_same_whatever_the_seat_cannot_know(kind):
    batch, rng = Batch(rich_setup(kind, seed=2), 200, seed=5), np.random.default_rng(0)
    while not batch.finished.all():
        scores = batch.advise()
        for seat in range(2):
            twin = batch.copy()
            twin.redeal(seat, seed=int(rng.integers(1000)))
            moves = batch.to_move == seat
            assert np.array_equal(twin.advise()[moves], scores[moves])
        batch.step((batch.masks() * (1 + rng.random(scores.shape))).argmax(axis=1))
