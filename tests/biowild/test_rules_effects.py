"""Abilities that fire: their triggers, and each kind of effect."""

import pytest

from biowild_env.events import EventKind
from tests.biowild.builder import Duel, card, played


def test_on_reveal_fires_once_for_the_first_player_then_the_second_before_any_attack():
    duel = played([card(1, 0, 1, "on reveal: damage 2"), card()], [card(1, 0, 9, "on reveal: damage 3")])
    blows = [(event.seat, event.amount) for event in duel.events(EventKind.DAMAGE, EventKind.HIT)]
    assert blows == [(1, 3), (0, 2), (1, 1), (0, 1)]


@pytest.mark.parametrize(("speed", "damage"), [(9, 0), (1, 4)])
def test_on_reveal_needs_the_fighter_still_to_stand(speed, damage):
    duel = played([card(0, 0, speed, "on reveal: destroy fighter")], [card(0, 0, 5, "on reveal: damage 4")])
    assert duel.damage == [0, damage]


@pytest.mark.parametrize(("speed", "damage"), [(9, 7), (1, 4)])
def test_on_reveal_is_that_of_the_stance_that_the_fighter_has_by_then(speed, damage):
    theirs = card(0, 0, 5, "on reveal: damage 4", b=(0, 0, 5, "on reveal: damage 7"))
    assert played([card(0, 0, speed, "on reveal: flip opposing")], [theirs]).damage == [0, damage]


@pytest.mark.parametrize(("defence", "damage"), [(4, 15), (5, 0)])
def test_on_hit_fires_only_when_the_attack_deals_damage(defence, damage):
    assert played([card(5, ability="on hit: damage 10")], [card(0, defence)]).damage == [damage, 0]


def test_direct_damage_is_no_hit():
    assert played([card(ability="on reveal: damage 1; on hit: damage 10")], []).damage == [1, 0]


@pytest.mark.parametrize(("attack", "damage"), [(0, [10, 0]), (5, [10, 0]), (6, [0, 6])])
def test_on_block_fires_only_when_the_attack_is_stopped(attack, damage):
    assert played([card(0, 5, 0, "on block: damage 10")], [card(attack)]).damage == damage


def test_stopping_a_fallen_fighter_is_no_block():
    assert played([card(0, 5, 0, "on reveal: destroy fighter; on block: damage 10")], [card(3)]).damage == [
        0,
        0,
    ]


def test_a_fallen_fighter_blocks_nothing():
    duel = played([card(ability="on reveal: destroy fighter")], [card(0, 5, 0, "on block: damage 10")])
    assert duel.damage == [0, 0]


def test_a_card_of_an_earlier_round_neither_hits_nor_blocks():
    mine = [card(1, 5, 0, "on hit: damage 10; on block: damage 20"), card(1, 5)]
    assert played(mine, []).damage == [32, 0]


@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        ("attack +2", (7, 5, 5, 5)),
        ("defence -2", (5, 3, 5, 5)),
        ("opposing attack -2", (5, 5, 3, 5)),
        ("opposing defence +2", (5, 5, 5, 7)),
    ],
)
def test_a_change_lasts_for_the_rest_of_the_round(effect, expected):
    duel = played([card(5, 5, 0, f"on reveal: {effect}"), card(5, 5)], [card(5, 5)] * 2)
    rounds = zip(duel.attacks(0), duel.defences(0), duel.attacks(1), duel.defences(1), strict=True)
    assert list(rounds) == [expected, (5, 5, 5, 5)]


@pytest.mark.parametrize(("speed", "damage"), [(9, 2), (1, 5)])
def test_a_hit_weakens_only_an_attack_that_is_still_to_come(speed, damage):
    assert played([card(1, 0, speed, "on hit: opposing attack -3")], [card(5, 0, 5)]).damage == [1, damage]


@pytest.mark.parametrize(("side", "seat"), [("", 0), ("opposing", 1)])
def test_a_change_for_the_next_round_works_in_that_round_alone(side, seat):
    giver = card(1, ability=f"on reveal: {side} attack +2 next round")
    assert played([giver, card(1), card(1)], [card(1)] * 3).attacks(seat) == [1, 3, 1]


def test_a_change_for_the_next_round_outlives_its_card_and_counts_towards_initiative():
    mine = [card(ability="sacrifice self: speed +6 next round", name="Wind"), card(), card()]
    assert Duel(mine, [card(0, 0, 5)] * 3).use("Wind").finish().firsts == [1, 0, 1]


def test_direct_damage_ignores_the_defence():
    assert played([card(ability="on reveal: damage 3")], [card(0, 99)]).damage == [3, 0]


@pytest.mark.parametrize(("amount", "left"), [(2, 3), (5, 0), (9, 0)])
def test_healing_takes_back_the_opponents_damage_down_to_zero(amount, left):
    assert played([card(4), card(ability=f"on reveal: heal {amount}")], [card(5)]).damage == [4, left]


def test_healing_is_not_saved_for_later():
    assert played([card(ability="on reveal: heal 9")], [card(5)]).damage == [0, 5]


def test_healing_reaches_the_damage_of_an_earlier_hand():
    duel = played([card(ability="on reveal: heal 3")], [card(5)], hands=2)
    assert duel.lay().damage == [0, 5 - 3 + 5]


def test_a_flipped_fighter_has_the_other_stances_stats_and_ability():
    duel = played(
        [card(1, 2, 0, "on reveal: flip own; on hit: damage 10", b=(3, 4, 0, "on hit: damage 20"))], []
    )
    assert (duel.attacks(0), duel.defences(0), duel.damage) == ([3], [4], [23, 0])


def test_a_flip_turns_stance_b_back_to_a():
    theirs = card(1, name="Crab", b=(2, 0, 0))
    assert played([card(ability="on reveal: flip opposing")], [theirs], in_b=["Crab"]).attacks(1) == [1]


def test_a_flip_lasts_into_later_rounds():
    theirs = [card(ability="boost: attack +2", b=(0, 0, 0, "boost: attack +7")), card(1)]
    assert played([card(ability="on reveal: flip opposing")], theirs).attacks(1) == [0, 8]


def test_a_flip_keeps_the_changes_of_the_round():
    assert played([card(1, ability="on reveal: attack +10 and flip own", b=(2, 0, 0))], []).attacks(0) == [12]


def test_initiative_stays_fixed_when_a_flip_changes_the_speed():
    duel = played(
        [card(1, 0, 9, "on reveal: flip own", b=(1, 0, 0, "attack +2 when first"))], [card(1, 0, 5)]
    )
    assert [(event.seat, event.amount) for event in duel.events(EventKind.HIT)] == [(0, 3), (1, 1)]


def test_an_ability_in_progress_finishes_as_it_was_written():
    mine = card(ability="on reveal: flip own and damage 1", b=(0, 0, 0, "on reveal: damage 10 and damage 20"))
    assert played([mine], []).damage == [1, 0]


def test_a_fallen_fighter_cannot_be_flipped():
    duel = played([card(ability="on reveal: destroy fighter and flip opposing")], [])
    assert (len(duel.events(EventKind.DESTROY)), duel.events(EventKind.FLIP)) == (1, [])


def test_a_destroyed_fighter_has_no_attack_or_defence_whatever_its_bonuses():
    theirs = [card(ability="boost: attack +5 and defence +5"), card(9, 9), card(1, 1)]
    duel = played([card(), card(1, ability="on reveal: destroy fighter and opposing defence +5")], theirs)
    assert (duel.attacks(1), duel.defences(1)) == ([0, 0, 6], [0, 0, 6])
    assert duel.damage == [1, 6]


@pytest.mark.parametrize(("speed", "damage"), [(9, 0), (1, 5)])
def test_destroying_a_fighter_stops_its_attack_but_undoes_no_damage(speed, damage):
    assert played([card(1, 0, speed, "on hit: destroy fighter")], [card(5, 0, 5)]).damage == [1, damage]


@pytest.mark.parametrize(
    ("kind", "targets"), [("card", ["Old", "Older", "Fighter"]), ("support", ["Old", "Older"])]
)
def test_destroy_must_take_an_opposing_face_up_card_of_the_players_choice(kind, targets):
    theirs = [card(name=name) for name in ("Old", "Older", "Fighter", "Hidden")]
    duel = Duel([card(), card(), card(ability=f"on reveal: destroy {kind}")], theirs).to_round(3)
    assert duel.offered == (0, [f"destroy {name}" for name in targets])
    assert duel.destroy("Older").face_up(1) == ["Old", "Fighter"]


@pytest.mark.parametrize(("kind", "left"), [("fighter", []), ("card", []), ("support", ["Fighter"])])
def test_a_destroy_with_one_target_or_none_asks_nothing_and_the_ability_goes_on(kind, left):
    duel = Duel([card(ability=f"on reveal: destroy {kind} and damage 2"), card()], [card(name="Fighter")])
    assert (duel.face_up(1), duel.damage) == (left, [2, 0])


def test_destroy_fighter_spares_the_other_cards():
    mine = [card(), card(ability="on reveal: destroy fighter and destroy fighter"), card()]
    assert Duel(mine, [card(name="Old"), card(name="Fighter")]).to_round(2).face_up(1) == ["Old"]


def test_a_defender_chooses_its_target_in_the_attackers_turn():
    mine = [card(name="Old"), card(0, 0, 9, name="Fighter")]
    duel = Duel(mine, [card(), card(ability="on block: destroy card")]).to_round(2)
    assert duel.offered == (1, ["destroy Old", "destroy Fighter"])


def test_destroy_does_not_fire_its_targets_sacrifice_ability():
    duel = played([card(ability="on reveal: destroy fighter")], [card(ability="sacrifice self: damage 9")])
    assert (duel.damage, duel.events(EventKind.SACRIFICE, EventKind.PASS)) == ([0, 0], [])


@pytest.mark.parametrize(
    ("effects", "damage"),
    [
        ("damage 3 per opposing card and destroy fighter", 3),
        ("destroy fighter and damage 3 per opposing card", 0),
    ],
)
def test_effects_run_left_to_right_and_read_their_condition_when_they_run(effects, damage):
    assert played([card(ability=f"on reveal: {effects}")], []).damage == [damage, 0]


@pytest.mark.parametrize(
    ("condition", "times"),
    [
        ("against Water", 1),
        ("against Earth", 0),
        ("when first", 1),
        ("when second", 0),
        ("per own Air", 1),
        ("per own Water", 0),
        ("per opposing card", 2),
        ("per any card", 3),
    ],
)
def test_a_condition_governs_its_own_effect_alone(condition, times):
    mine = [card(), card(0, 0, 9, f"on reveal: damage 1 and damage 10 {condition} and damage 2")]
    assert played(mine, [card(domain="Earth"), card(domain="Water")]).damage == [3 + 10 * times, 0]


@pytest.mark.parametrize(("speed", "left"), [(9, []), (1, ["Prey"])])
def test_an_effect_without_an_amount_obeys_its_condition(speed, left):
    mine = [card(1, 0, speed, "on hit: destroy fighter when first"), card()]
    assert Duel(mine, [card(0, 0, 5, name="Prey")]).face_up(1) == left
