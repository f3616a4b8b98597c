"""Abilities that look at face-down cards or move them, and who gets to know what."""

import numpy as np
import pytest

from biowild_env.events import EventKind
from game_core import Batch
from tests.biowild.builder import Duel
from tests.biowild.card_text.cast import foe, foes, heroes

PEEK = "When revealed, look at your opponent's next card."
REORDER = "When revealed, rearrange your face-down cards."


def duel_of(mine, theirs="", **options):
    return Duel(heroes(mine, "", "", ""), foes(theirs, 3), **options)


def known(duel, seat):
    """All that reaches a seat."""
    legal = duel.match.legal() * (duel.state.to_move == seat)
    return (
        duel.match.observe(seat).tolist(),
        legal,
        [event for event in duel.match.events if event.seen_by(seat)],
    )


def redeals(duel, seat):
    """The rival's face-down cards and their Stances, as a seat may imagine them."""
    batch = Batch(duel.match.setup, 400)
    states = batch._driver.states
    states[:] = duel.match._driver.states
    batch.redeal(seat, seed=0)
    assert np.array_equal(batch.observe(seat), [duel.match.observe(seat)] * len(batch))
    return {
        tuple((duel.cards[place].name, state["stance"][place]) for place in state["line"][1 - seat, 1:4])
        for state in states
    }


def test_a_redeal_keeps_what_was_seen_and_nothing_else():
    waits = "Sacrifice: Heal 1 damage."
    duel = duel_of(f"{PEEK} {waits}", in_b=["F2"])
    assert {line[0] for line in redeals(duel, 0)} == {("F2", 1)}
    assert (len(redeals(duel, 0)), len(redeals(duel, 1))) == (2 * 4, 6 * 8)


def test_a_seen_stance_is_unknown_again_once_it_may_have_changed():
    assert {line[0] for line in redeals(duel_of(PEEK).idle(), 0)} == {("F2", 0), ("F2", 1)}


def test_a_look_shows_in_the_observation_of_the_seat_that_looked():
    mine = f"{PEEK} Sacrifice: Heal 1 damage."
    plain, next_turned, last_turned = (known(duel_of(mine, in_b=names), 0) for names in ([], ["F2"], ["F4"]))
    assert plain == last_turned and plain[0] != next_turned[0]


def test_a_new_order_is_secret():
    one, other = duel_of(REORDER).put("H4"), duel_of(REORDER).put("H2")
    assert one.offered == (0, ["put H2", "put H3"]) and known(one, 1) == known(other, 1)
    assert one.put("H3").line(0) == ["H1", "H4", "H3", "H2"]
    assert known(one, 1) == known(other.put("H3"), 1)


@pytest.mark.parametrize("text", [REORDER, "When revealed, shuffle your face-down cards."])
def test_what_was_seen_is_lost_in_a_new_order(text):
    duel = duel_of(PEEK, text, luck=1)
    if text == REORDER:
        duel.put("F4", "F3")
    assert duel.line(1) != ["F1", "F2", "F3", "F4"] and len(redeals(duel, 0)) == 6 * 8


def test_a_seen_card_is_followed_as_it_moves():
    duel = duel_of(PEEK, "When revealed, move your next creature to the end of the line.")
    assert duel.line(1) == ["F1", "F3", "F4", "F2"]
    assert {line[2] for line in redeals(duel, 0)} == {("F2", 0)}


def test_the_opponents_cards_are_seen_to_be_put_in_order():
    duel = duel_of("When revealed, rearrange your opponent's next 2 cards.").put("F3")
    assert {line[1] for line in redeals(duel, 0)} == {("F2", 0)}
    assert all(event.seen_by(1) for event in duel.events(EventKind.REORDER))


def test_a_face_down_card_of_the_opponent_is_chosen_by_its_position():
    mine = heroes(
        "When revealed, move one of your opponent's face-down cards to the front of the line.", "", "", ""
    )
    duel = Duel(mine, foes(4))
    assert duel.offered == (0, ["pass", "destroy H1"])
    assert len(redeals(duel.decline(), 0)) == 6 * 8
    assert duel.accept().line(1) == ["F1", "F3", "F2", "F4"]
    assert Duel(mine, foes(4)).decline(2).line(1) == ["F1", "F4", "F2", "F3"]


def test_the_own_cards_that_are_swapped_are_told_by_position_only():
    duel = duel_of("Exchange the positions of two of your face-down cards.").pick("H2", "H4")
    assert duel.line(0) == ["H1", "H4", "H3", "H2"]
    assert {event.item for event in duel.events(EventKind.MOVE)} == {-1}


def test_a_face_down_card_is_turned_unseen():
    mine = heroes("When revealed, change the Stance of your opponent's next creature.", "")
    duel = Duel(mine, [foe(), foe(b=(8, 3, 3))])
    assert [event.item for event in duel.events(EventKind.FLIP_FACE_DOWN)] == [-1]
    assert duel.finish().attacks(1) == [4, 8]


def test_a_card_that_a_condition_asks_about_is_shown():
    duel = duel_of("If your next creature is Air, +2 Attack.")
    assert duel.attacks(0) == [7] and {line[0][0] for line in redeals(duel, 1)} == {"H2"}


def test_a_change_of_stance_is_secret_until_the_reveal():
    watch = "Your rival suffers one point of damage whenever they change a card's Stance."
    assert known(duel_of("", watch).turn(), 1) == known(duel_of("", watch).idle(), 1)
