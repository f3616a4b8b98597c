"""Abilities that follow the board: boosts from face-up cards, and a fighter's own bonus."""

import pytest

from tests.biowild.builder import Duel, card, played

STATS = ("attack", "defence", "speed")
# Opens a window, so that a test can look at the totals in the middle of a round.
PAUSE = "sacrifice self: heal 1"


@pytest.mark.parametrize("stat", STATS)
@pytest.mark.parametrize("amount", [2, -2])
@pytest.mark.parametrize(("side", "seat"), [("", 0), ("opposing", 1)])
@pytest.mark.parametrize("trigger", ["boost", "next round"])
def test_a_boost_changes_one_stat_of_one_fighter(trigger, side, seat, amount, stat):
    giver = card(ability=f"{trigger}: {side} {stat} {amount:+}")
    duel = Duel([giver, card(5, 5, 5, PAUSE)], [card(), card(5, 5, 5)]).to_round(2)
    assert duel.totals(seat) == tuple(5 + amount * (name == stat) for name in STATS)
    assert duel.totals(1 - seat) == (5, 5, 5)


def test_a_boost_lasts_from_its_reveal_and_never_helps_its_own_card():
    duel = played([card(1), card(1, ability="boost: attack +2"), card(1), card(1)], [])
    assert duel.attacks(0) == [1, 1, 3, 3]


def test_a_fighters_opposing_boost_works_in_its_own_round():
    duel = played([card(), card(ability="boost: opposing attack -2"), card()], [card(5)] * 3)
    assert duel.attacks(1) == [5, 3, 3]


@pytest.mark.parametrize(("side", "seat"), [("", 0), ("opposing", 1)])
def test_a_next_round_boost_works_in_that_round_alone(side, seat):
    giver = card(1, ability=f"next round: {side} attack +2")
    assert played([giver, card(1), card(1)], [card(1)] * 3).attacks(seat) == [1, 3, 1]


@pytest.mark.parametrize(("side", "seat"), [("", 0), ("opposing", 1)])
def test_a_boost_for_a_domain_reaches_only_fighters_of_that_domain(side, seat):
    lines = [[card(ability=f"boost: {side} Water attack +2"), *[card(1)] * 3], [card(), *[card(1)] * 3]]
    lines[seat][1:] = [card(1, domain=domain) for domain in ("Air", "Water", "Earth")]
    assert played(*lines).attacks(seat) == [0, 1, 3, 1]


def test_boosts_add_up():
    mine = [
        card(ability="boost: attack +1 and Air attack +2"),
        card(ability="next round: attack +4"),
        card(10),
    ]
    assert played(mine, [card(ability="boost: opposing attack -8")]).attacks(0)[-1] == 9


def test_a_boost_counts_towards_initiative():
    assert played([card(ability="boost: speed +3"), card(0, 0, 3)], [card(0, 0, 5)] * 2).firsts == [1, 0]


def test_a_hit_deals_the_boosted_attack_and_a_boosted_defence_stops_one():
    mine = [card(ability="boost: attack +2 and defence +2"), card(3, 3)]
    assert played(mine, [card(), card(5, 4)]).damage == [5, 0]


@pytest.mark.parametrize("trigger", ["boost", "next round"])
def test_a_boost_ends_as_soon_as_its_card_is_sacrificed(trigger):
    giver = card(ability=f"{trigger}: attack +2; {PAUSE}", name="Giver")
    duel = Duel([giver, card(1)], []).to_round(2)
    assert duel.totals(0)[0] == 3
    assert duel.use("Giver").attacks(0) == [0, 1]


@pytest.mark.parametrize("trigger", ["boost", "next round"])
def test_a_boost_ends_as_soon_as_its_card_is_destroyed(trigger):
    mine = [card(ability=f"{trigger}: attack +2"), card(1), card(1)]
    assert played(mine, [card(), card(ability="on reveal: destroy support")]).attacks(0) == [0, 1, 1]


@pytest.mark.parametrize(("bonus", "total"), [(1, 0), (3, 0), (4, 1)])
def test_a_total_stops_at_zero_only_once_everything_is_added(bonus, total):
    mine = [card(2, ability=f"on reveal: attack +{bonus}")]
    assert played(mine, [card(ability="boost: opposing attack -5")]).attacks(0) == [total]


def test_speeds_that_stop_at_zero_are_tied():
    mine, theirs = card(0, 0, 3, "boost: opposing speed -2"), card(0, 0, 1, "boost: opposing speed -9")
    assert played([mine], [theirs]).firsts == [0]


def test_totals_go_beyond_the_largest_base_stat():
    duel = played(
        [card(99, ability="boost: attack +99 and attack +99 and attack +99 and attack +99")] * 9, []
    )
    assert duel.attacks(0) == [99 + 396 * earlier for earlier in range(9)]
    assert duel.damage == [9 * 99 + 36 * 396, 0]


@pytest.mark.parametrize("stat", STATS)
@pytest.mark.parametrize(("domain", "bonus"), [("Water", 2), ("Earth", 0), ("Air", 0)])
def test_against_looks_at_the_opposing_fighters_domain(domain, bonus, stat):
    duel = Duel([card(5, 5, 5, f"{stat} +2 against Water; {PAUSE}")], [card(domain=domain)], domain_speed=0)
    assert duel.totals(0) == tuple(5 + bonus * (name == stat) for name in STATS)


@pytest.mark.parametrize(
    ("order", "speed", "attack"), [("first", 9, 3), ("first", 1, 1), ("second", 9, 1), ("second", 1, 3)]
)
def test_when_first_and_when_second_follow_the_initiative(order, speed, attack):
    assert played([card(1, 0, speed, f"attack +2 when {order}")], [card(0, 0, 5)]).attacks(0) == [attack]


@pytest.mark.parametrize(
    ("counted", "cards"),
    [
        ("own Air", 2),
        ("Air", 2),
        ("own Earth", 1),
        ("own Water", 0),
        ("own card", 3),
        ("opposing Air", 1),
        ("opposing Water", 3),
        ("opposing Earth", 0),
        ("opposing card", 4),
        ("any Air", 3),
        ("any Water", 3),
        ("any card", 7),
    ],
)
def test_per_counts_face_up_cards_other_than_the_fighter_itself(counted, cards):
    mine = [card(), card(), card(domain="Earth"), card(1, ability=f"attack +10 per {counted}"), card()]
    theirs = [card(domain=domain) for domain in ("Water", "Air", "Water", "Water", "Earth")]
    assert played(mine, theirs).attacks(0)[3] == 1 + 10 * cards


def test_a_per_bonus_drops_when_a_counted_card_leaves():
    duel = Duel([card(ability=PAUSE, name="Kin"), card(1, ability="attack +2 per own Air")], []).to_round(2)
    assert duel.totals(0)[0] == 3
    assert duel.use("Kin").attacks(0) == [0, 1]


def test_a_fighters_own_bonus_helps_no_later_fighter():
    assert played([card(1, ability="attack +2 against Air"), card(1)], []).attacks(0) == [3, 1]


def test_a_fallen_fighters_domain_still_counts_for_its_round():
    hunter = card(1, ability="attack +2 against Earth; on reveal: destroy fighter")
    assert played([hunter], [card(domain="Earth")], domain_attack=10).attacks(0) == [13]


def test_a_fallen_fighter_is_no_longer_counted_by_per():
    hunter = card(1, ability="attack +2 per opposing Earth; on reveal: destroy fighter")
    assert played([hunter], [card(domain="Earth")]).attacks(0) == [1]
