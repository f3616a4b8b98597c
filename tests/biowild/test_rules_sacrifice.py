"""Sacrifice: its windows, what may pay for it, answers out of turn, and its settings."""

import pytest

from biowild_env.events import EventKind
from tests.biowild.builder import Duel, card, played

ALTAR = card(0, 0, 9, "sacrifice other: damage 1", name="Altar")
BOMB = card(ability="sacrifice self: damage 10", name="Bomb")
TRAP = card(ability="when attacked sacrifice self: damage 20", name="Trap")
LAMBS = [card(name=f"Lamb {number}") for number in (1, 2, 3)]
BEFORE, DURING, AFTER = range(3)


def order_of_play(duel):
    return [(e.kind.name.lower(), e.seat) for e in duel.events(EventKind.PASS, EventKind.HIT, EventKind.MISS)]


@pytest.mark.parametrize("first", [0, 1])
def test_a_turn_has_three_windows_and_the_defenders_answer_follows_the_first(first):
    lines = [[TRAP._replace(name=""), BOMB._replace(name="")]] * 2
    expected = []
    for seat in (first, 1 - first):
        expected += [("pass", seat), ("pass", 1 - seat), ("pass", seat), ("miss", seat), ("pass", seat)]
    assert order_of_play(played(*lines, coin=first))[-10:] == expected


def test_a_window_is_skipped_for_a_player_with_no_sacrifice_to_make():
    assert order_of_play(played([card(1, 0, 9)], [card(1)])) == [("hit", 0), ("hit", 1)]


def test_an_ordinary_sacrifice_waits_for_its_owners_turn():
    duel = Duel([BOMB], [card(5, 0, 9)])
    assert (duel.damage, duel.offered) == ([0, 5], (0, ["pass", "use Bomb"]))


def test_an_answer_is_offered_only_when_attacked():
    assert order_of_play(played([TRAP], [card()], coin=0)) == [("miss", 0), ("pass", 0), ("miss", 1)]


@pytest.mark.parametrize(("window", "damage"), [(BEFORE, 7), (DURING, 7), (AFTER, 0)])
def test_a_sacrifice_helps_the_attack_before_and_during_it_but_not_after(window, damage):
    mine = [card(ability="sacrifice self: attack +4", name="Fuel"), card(3)]
    assert Duel(mine, [card(), card(0, 5)]).to_round(2).decline(window).use("Fuel").damage == [damage, 0]


@pytest.mark.parametrize(("window", "damage"), [(BEFORE, 10), (DURING, 10), (AFTER, 16)])
def test_a_sacrificed_fighter_has_no_attack_or_defence_but_keeps_the_damage_it_dealt(window, damage):
    mine = card(6, 9, 9, "sacrifice self: damage 10", name="Bomb")
    assert Duel([mine], [card(2)]).decline(window).use("Bomb").damage == [damage, 2]


def test_no_bonus_lifts_a_sacrificed_fighter_above_zero():
    mine = [
        card(ability="boost: attack +3 and defence +3"),
        card(5, 5, 9, "sacrifice self: attack +9", name="It"),
    ]
    duel = Duel(mine, [card(), card(domain="Earth")], domain_attack=2, domain_defence=2).to_round(2).use("It")
    assert (duel.attacks(0), duel.defences(0)) == ([0, 0], [0, 0])


def test_a_sacrifice_ability_can_be_used_in_a_later_round_and_only_once():
    duel = Duel([BOMB, card(name="Second"), card(), card()], []).to_round(2).use("Bomb")
    assert (duel.face_up(0), duel.offered) == (["Second"], (0, ["keep", "turn to B"]))
    assert duel.to_round(3).offered == (0, ["keep", "turn to B"])
    assert duel.damage == [10, 0]


def test_only_the_present_stance_of_an_own_face_up_card_offers_its_ability():
    asleep = card(name="Asleep", b=(0, 0, 0, "sacrifice self: damage 1"))
    mine = [asleep, BOMB, BOMB._replace(name="Hidden")]
    assert Duel(mine, [BOMB._replace(name="Theirs")]).to_round(2).offered == (0, ["pass", "use Bomb"])


def test_a_window_stays_open_until_its_player_passes():
    duel = Duel([BOMB, BOMB._replace(name="Spare")], []).to_round(2).use("Bomb")
    for _ in (BEFORE, DURING, AFTER):
        assert duel.offered == (0, ["pass", "use Spare"])
        duel.decline()
    assert duel.state.finished


def test_a_sacrifice_may_be_made_to_no_purpose():
    duel = Duel([card(ability="sacrifice self: destroy support", name="Dud"), card()], [card(name="Foe")])
    assert (duel.use("Dud").face_up(0), duel.face_up(1)) == ([], ["Foe"])


def test_sacrifice_other_is_paid_with_any_other_own_face_up_card():
    duel = Duel([LAMBS[0], ALTAR, *LAMBS[1:]], []).to_round(3).use("Altar")
    assert duel.offered == (0, ["pay Lamb 1", "pay Lamb 2"])
    assert (duel.pay("Lamb 2").face_up(0), duel.damage) == (["Lamb 1", "Altar"], [1, 0])


def test_sacrifice_other_is_not_offered_with_nothing_to_pay():
    assert played([ALTAR], []).events(EventKind.PASS) == []


def test_sacrifice_other_can_be_used_again_and_again():
    duel = Duel([*[card(name=str(number)) for number in range(8)], ALTAR], []).to_round(9)
    for number in range(7):
        duel.use("Altar").pay(str(number))
    assert duel.use("Altar").damage == [8, 0]


def test_a_card_given_in_payment_does_not_fire_its_own_ability():
    assert Duel([BOMB, ALTAR], []).to_round(2).use("Altar").damage == [1, 0]


def test_the_sacrificed_card_leaves_before_the_effects_run():
    altar = card(ability="sacrifice other: damage 10 per own card", name="Altar")
    assert Duel([*LAMBS, altar], []).to_round(4).use("Altar").pay("Lamb 1").damage == [20, 0]


def test_per_counts_the_own_fighter_for_a_card_of_an_earlier_round():
    mine = [card(ability="sacrifice self: damage 10 per own Air", name="Bomb"), card()]
    assert Duel(mine, []).to_round(2).use("Bomb").damage == [10, 0]


def test_flip_own_from_an_earlier_card_turns_the_fighter():
    mine = [card(ability="sacrifice self: flip own", name="Wind"), card(1, b=(8, 0, 0))]
    assert Duel(mine, []).to_round(2).use("Wind").attacks(0) == [0, 8]


def test_the_owner_of_a_fallen_fighter_still_has_a_turn_and_the_defender_still_answers():
    duel = played([BOMB, card(5)], [TRAP, card(0, 0, 9, "on reveal: destroy fighter")])
    assert order_of_play(duel)[-6:] == [
        ("miss", 1),
        ("pass", 0),
        ("pass", 1),
        ("pass", 0),
        ("miss", 0),
        ("pass", 0),
    ]
    assert duel.attacks(0) == [0, 0]


@pytest.mark.parametrize("speed", [9, 1], ids=["attack", "counter-attack"])
def test_an_answer_comes_in_time_to_stop_the_attack(speed):
    mine = [card(ability="when attacked sacrifice self: defence +3", name="Shell"), card(0, 2, 5)]
    theirs = [card(), card(5, 0, speed)]
    assert played(mine, theirs).damage == [0, 5]
    assert Duel(mine, theirs).to_round(2).use("Shell").damage == [0, 0]


def test_the_attacker_can_overcome_an_answer_in_the_window_during_the_attack():
    mine = [card(ability="sacrifice self: attack +4", name="Fuel"), card(3, 0, 9)]
    theirs = [card(ability="when attacked sacrifice self: defence +6", name="Shell"), card()]
    assert Duel(mine, theirs).to_round(2).decline().use("Shell").use("Fuel").damage == [7, 0]


def test_a_fighter_sacrificed_in_answer_takes_the_attack_with_no_defence():
    trap = card(9, 9, 0, "when attacked sacrifice self: damage 20", name="Trap")
    assert Duel([trap], [card(1, 0, 9)]).use("Trap").damage == [20, 1]


def test_an_answer_that_destroys_the_attacker_stops_the_attack():
    snare = card(2, 0, 0, "when attacked sacrifice other: destroy fighter", name="Snare")
    assert Duel([card(), snare], [card(), card(9, 9, 9)]).to_round(2).use("Snare").damage == [2, 0]


@pytest.mark.parametrize("limit", [0, 1, 2, 3])
def test_the_sacrifice_limit_spans_all_three_windows_of_a_turn(limit):
    bombs = [BOMB._replace(name=f"Bomb {number}") for number in range(4)]
    duel = Duel([*bombs, card()], [], sacrifice_limit=limit).to_round(4)
    for window in range(limit):
        duel.decline(min(window, 1)).use(f"Bomb {window}")
    assert (duel.damage, duel.offered) == ([10 * limit, 0], (0, ["keep", "turn to B"]))


def test_the_sacrifice_limit_starts_afresh_each_turn_and_covers_answers():
    mine = [TRAP, TRAP._replace(name="Spare"), BOMB]
    duel = Duel(mine, [card(), card(), card(0, 0, 9)], sacrifice_limit=1).to_round(3).use("Trap")
    assert duel.offered == (0, ["pass", "use Bomb"])


def test_an_answer_does_not_use_up_the_attackers_limit():
    duel = Duel([BOMB], [TRAP], sacrifice_limit=1).decline().use("Trap")
    assert duel.use("Bomb").damage == [10, 20]


@pytest.mark.parametrize("fighter", [BOMB, TRAP], ids=["in turn", "in answer"])
def test_with_sacrifice_fighter_off_a_card_can_be_given_up_only_after_its_round(fighter):
    duel = Duel([fighter, card()], [], sacrifice_fighter=False)
    assert duel.offered == (0, ["keep", "turn to B"])
    assert duel.to_round(2).offered == (0, ["pass", f"use {fighter.name}"])


def test_with_sacrifice_fighter_off_the_fighter_cannot_pay():
    duel = Duel([ALTAR, *LAMBS], [], sacrifice_fighter=False).to_round(2)
    assert duel.offered == (0, ["keep", "turn to B"])
    assert duel.to_round(4).use("Altar").offered == (0, ["pay Lamb 1", "pay Lamb 2"])


def test_with_sacrifice_fighter_off_the_fighter_still_uses_sacrifice_other():
    assert Duel([card(), ALTAR], [], sacrifice_fighter=False).to_round(2).use("Altar").damage == [1, 0]
