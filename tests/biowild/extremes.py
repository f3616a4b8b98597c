"""Decks at the limits of the format. test_extremes.py runs this in a process with bounds checking on."""

import random
from dataclasses import replace
from itertools import cycle, islice, product

import gymnasium
import numba
import numpy as np
import pytest

from biowild_env.constants import MAX_CARDS, PLACES
from game_core import Batch, load_game
from game_core.conformance import check_game
from tests.biowild.builder import card, setup_of
from tests.biowild.test_reference import FIRING, engine_setup, random_deck, random_settings
from wildlab import simulate

DOMAINS = ("Air", "Earth", "Water")
STATS = ("attack", "defence", "speed")
LARGEST = {"hands": 3} | {f"domain_{stat}": 99 for stat in STATS}
SETTINGS = ({}, LARGEST, LARGEST | {"domain_mode": "kinship", "sacrifice_fighter": False})
GENERATED_DECKS = 40


def fourfold(effect):
    return " and ".join([effect] * 4)


def abilities():
    """Each trigger with each effect that it takes, four times over and as large as can be."""
    changes = [f"{stat} {amount:+d}" for stat, amount in product(STATS, (99, -99))]
    sided = changes + [f"opposing {change}" for change in changes]
    counted = [*(c for c in sided if "speed" not in c), *(f"{c} next round" for c in sided)]
    fired = [f"{effect} per any card" for effect in (*counted, "damage 99", "heal 99")]
    fired += ["flip own", "flip opposing", "destroy fighter", "destroy card", "destroy support"]
    return [
        *(fourfold(f"{change} {when}") for change in changes for when in ("per any card", "against Air")),
        *(f"{trigger}: {fourfold(change)}" for trigger in ("boost", "next round") for change in sided),
        *(f"{trigger}: {fourfold(effect)}" for trigger in FIRING for effect in fired),
    ]


def deck(size, stats, phrases):
    stances = zip(cycle(stats), cycle(phrases))
    pairs = (((*a, first), (*b, second)) for (a, first), (b, second) in zip(stances, stances, strict=True))
    return [card(*a, domain=DOMAINS[n % 3], b=b) for n, (a, b) in enumerate(islice(pairs, size))]


def setups():
    low, high, phrases = (0, 0, 0), (99, 99, 99), abilities()
    mixed = [low, high, (99, 0, 0)]
    for size, stats, settings in product((2, PLACES, MAX_CARDS), (low, high), SETTINGS):
        yield setup_of(deck(size, [stats], [""]), **settings)
    for number, phrase in enumerate(phrases):
        yield setup_of(deck(PLACES, mixed, [phrase]), **SETTINGS[1 + number % 2])
    rng = random.Random(0)
    for size, settings, _ in product((2, 4, PLACES, MAX_CARDS), SETTINGS, range(3)):
        yield setup_of(deck(size, mixed, rng.sample(phrases, 2 * size)), **settings)
    for _ in range(GENERATED_DECKS):
        yield engine_setup(random_deck(rng), random_settings(rng))


def play_simulation(setup):
    result = simulate(setup, games=16, agents="heuristic,random", threads=1)
    assert np.isfinite(result.players[["win_rate", "mean_margin", "mean_points"]]).all(axis=None)


def play_batch(setup, rng):
    """Half the games go as advised, and half at random."""
    batch = Batch(setup, 4, seed=0, reward="points", illegal="raise")
    low, high = setup.game.observation.bounds()
    advised = (np.arange(len(batch)) % 2 == 0)[:, None]
    while not batch.finished.all():
        masks, scores, seen = batch.masks() == 1, batch.advise(), batch.observe()
        assert (np.isfinite(scores) == masks).all(), "a legal action has no finite score"
        assert ((low <= seen) & (seen <= high)).all(), "an observation is outside its space"
        batch.redeal(seed=0)
        noisy = np.where(masks, np.where(advised, scores, 0) + rng.random(masks.shape), -np.inf)
        assert np.isfinite(batch.step(noisy.argmax(axis=1))).all()


def play_environments(setup, rng):
    options = {"game": setup, "opponent": "heuristic", "reward": "points", "illegal": "raise"}
    envs = gymnasium.make_vec("biowild_env:BioWild-v0", 8, **options)
    _, info = envs.reset(seed=0)
    ended = np.zeros(8, bool)
    while not ended.all():
        masks = info["action_mask"]
        seen, rewards, terminated, _, info = envs.step((masks * (1 + rng.random(masks.shape))).argmax(axis=1))
        assert envs.observation_space.contains(seen) and np.isfinite(rewards).all()
        ended |= terminated


def test_every_setup():
    assert numba.config.BOUNDSCHECK
    rng, played = np.random.default_rng(0), 0
    for setup in setups():
        try:
            play_simulation(setup)
            play_batch(setup, rng)
            play_environments(setup, rng)
        except Exception as error:
            error.add_note(f"With {setup.settings} and\n{setup.files()['deck.csv']}")
            raise
        played += 1
    assert played > len(abilities())


@pytest.mark.parametrize("numbers", [range(5), pytest.param(range(5, 200), marks=pytest.mark.long)])
def test_generated_decks_pass_every_check(numbers):
    check_game(replace(load_game("biowild"), variants=tuple({"deck": f"random:{n}"} for n in numbers)), 8)
