"""A large batch packs its states while it is only stepped. No caller can tell."""

import copy
import pickle
import random

import numpy as np
import pytest

from game_core import load_game
from game_core.batch import store
from game_core.batch.driver import Driver
from game_core.jit import plain_python
from tests.biowild.test_reference import engine_setup, random_deck, random_settings
from tests.core.playing import sample


class Digesting:
    """An opponent in Python whose choice depends on the states behind its turn."""

    def act(self, turn):
        weights = 1 + np.abs(turn.imagine().observe()).sum(axis=1, keepdims=True) * np.arange(94) % 7
        return (turn.masks * weights).argmax(axis=1)


def course(monkeypatch, fewest, size=40, steps=90, between=lambda driver: driver, **options):
    """What a driver gives, and whether its states were packed at each step."""
    monkeypatch.setattr(store, "FEWEST_PACKED", fewest)
    monkeypatch.setattr(store, "PATIENCE", 1)
    setup = options.pop("setup", None) or load_game("biowild").setup(hands=2)
    driver, rng = Driver(setup, size, restart=True, **options), np.random.default_rng(0)
    seen, packed = [driver.reset(0)], []
    for step in range(steps):
        seen.append(driver.step(sample(driver.masks, rng)))
        packed.append(not driver._store._rows.flags.c_contiguous)
        if step % 7 == 6:
            driver = between(driver)
    return [np.array(part).tobytes() for step in seen for part in step] + [driver.states.tobytes()], packed


@pytest.mark.parametrize(
    "between",
    [
        lambda driver: driver,
        copy.deepcopy,
        lambda driver: pickle.loads(pickle.dumps(driver)),
        lambda driver: driver.take(np.arange(driver.size)),
        lambda driver: driver.render(3, None) and driver,
    ],
    ids=["stepped", "copied", "pickled", "taken", "rendered"],
)
def test_packed_games_go_as_whole_ones_do(monkeypatch, between):
    whole, never = course(monkeypatch, 10**6, opponent="random")
    seen, packed = course(monkeypatch, 2, between=between, opponent="random")
    assert any(packed) and not any(never)
    assert seen[:-1] == whole[:-1]


@pytest.mark.parametrize(
    "options", [{}, {"opponent": "heuristic"}, {"size": 1100, "steps": 20, "threads": 2}]
)
def test_packed_states_come_back_byte_for_byte(monkeypatch, options):
    seen, packed = course(monkeypatch, 2, **options)
    assert all(packed) and seen == course(monkeypatch, 10**6, **options)[0]


@pytest.mark.parametrize("seed", range(12))
def test_no_shorthand_reads_or_writes_a_neighbours_state(monkeypatch, seed):
    rng = random.Random(seed)
    options = {"setup": engine_setup(random_deck(rng), random_settings(rng)), "opponent": "heuristic"}
    seen, packed = course(monkeypatch, 2, **options)
    assert all(packed) and seen == course(monkeypatch, 10**6, **options)[0]


def test_an_opponent_in_python_sees_the_present_states(monkeypatch):
    assert (
        course(monkeypatch, 2, opponent=Digesting())[0] == course(monkeypatch, 10**6, opponent=Digesting())[0]
    )


def test_packing_works_in_plain_python(monkeypatch):
    whole, _ = course(monkeypatch, 10**6, size=2, steps=40)
    with plain_python():
        seen, packed = course(monkeypatch, 2, size=2, steps=40)
    assert all(packed) and seen[:-1] == whole[:-1]


def test_card_text_needs_the_whole_state(monkeypatch):
    assert not any(course(monkeypatch, 2, setup=load_game("biowild").setup(deck="random:1"))[1])
