"""Every registered game keeps the contract, and the checks notice one that does not."""

import dataclasses
from enum import IntEnum

import numpy as np
import pytest

from game_core import Batch, InputError, check_game, game_names, load_game
from game_core.contract import MAX_ACTIONS, BaseState
from game_core.events import HAS_ITEM
from game_core.game import LOADED, Action
from tests.core.toy_games import DARE, RELAY, Flaw
from tests.tiers import sizes


@pytest.fixture(autouse=True)
def forget_new_games():
    before = set(LOADED)
    yield
    for name in set(LOADED) - before:
        if name not in game_names():
            del LOADED[name]


def test_biowild_is_registered():
    assert "biowild" in game_names()
    assert load_game("BioWild").title == "BioWild"


def test_a_mistyped_game_lists_the_valid_ones():
    with pytest.raises(InputError, match="Did you mean 'biowild'"):
        load_game("biowlid")


@pytest.mark.parametrize("game", [*game_names(), DARE, RELAY], ids=lambda game: getattr(game, "name", game))
@sizes("games", 4, 32)
def test_a_game_conforms(game, games):
    assert check_game(game, games) is None


@pytest.mark.parametrize(
    ("flaw", "message"),
    [
        (Flaw.OBSERVATION_LEAKS, "check_hidden_information: an observation shows hidden things"),
        (Flaw.HEURISTIC_LEAKS, "check_hidden_information: the heuristic sees hidden things"),
        (Flaw.POINTS_LEAK, "check_hidden_information: the points so far show hidden things"),
        (Flaw.RENDERING_LEAKS, "check_hidden_information: a rendering shows hidden things"),
        (Flaw.TIES_ALL_WIN, "check_play: the shares of the win do not add up to 1"),
        (Flaw.FORCED_MOVE, "check_play: a seat is asked with fewer than two actions"),
        (Flaw.OUT_OF_BOUNDS, "check_play: an observation is out of its bounds"),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_flawed_game_fails_with_the_check_and_the_cause(flaw, message):
    flawed = dataclasses.replace(DARE, name="flawed", setup=lambda: DARE.setup(3, flaw), variants=())
    with pytest.raises(AssertionError, match=message):
        check_game(flawed)


def test_a_flaw_in_a_variant_alone_is_found():
    flawed = dataclasses.replace(DARE, name="flawed", variants=({"flaw": Flaw.FORCED_MOVE},))
    with pytest.raises(AssertionError, match=r"FORCED_MOVE.* fails check_play"):
        check_game(flawed)


def test_content_without_its_seats_is_refused():
    class Seatless(type(DARE.setup())):
        def build(self):
            return np.zeros_like(super().build())

    with pytest.raises(ValueError, match=r"Seatless\.build must set the content's field seats"):
        Batch(Seatless(), 1)


def test_a_module_given_as_a_game_is_pointed_to_entry_points():
    with pytest.raises(InputError, match="needs an entry point"):
        load_game("mine.py:GAME")


def test_two_games_cannot_share_a_state_class():
    with pytest.raises(ValueError, match="DareState is already the state of a game with other rules"):
        dataclasses.replace(RELAY, name="impostor", state=DARE.state)
    with pytest.raises(InputError, match="unknown game"):
        load_game("impostor")
    assert Batch(DARE, 1).masks().tolist() == [[1, 1, 1, 0]]


def test_states_with_equal_fields_are_different_types():
    class One(BaseState):
        pass

    class Other(BaseState):
        pass

    assert One.dtype != Other.dtype


def test_a_plain_function_is_refused_as_a_rule():
    rules = dataclasses.replace(DARE.rules, reset=lambda state, content, log: None)
    with pytest.raises(TypeError, match="reset must be a @rule"):
        dataclasses.replace(DARE, name="plain", rules=rules)


def test_too_many_actions_are_refused():
    with pytest.raises(ValueError, match=f"the limit is {MAX_ACTIONS}"):
        dataclasses.replace(DARE, name="wide", actions=[Action("wait")] * (MAX_ACTIONS + 1))


def test_events_that_share_a_number_are_refused():
    with pytest.raises(ValueError, match="events need different numbers"):
        dataclasses.replace(DARE, name="clash", events=IntEnum("Clash", {"ONE": 1, "TWO": 1 | HAS_ITEM}))
