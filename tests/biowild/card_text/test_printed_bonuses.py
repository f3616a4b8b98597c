"""Ordinary card English that changes stats, Domains and initiative."""

from tests.biowild.builder import Duel, played
from tests.biowild.card_text.cast import foe, foes, hero, heroes

EARTH, WATER = {"domain": "Earth"}, {"domain": "Water"}
PURGE = "When revealed, destroy your opponent's previous creature."


def test_a_boost_for_your_creatures_of_a_domain_includes_its_own_card():
    mine = [hero("Your Air creatures get +1 Speed."), hero(), hero(**WATER)]
    duel = Duel(mine, foes(3), domain_speed=0)
    assert [duel.to_round(n).speeds() for n in (1, 2, 3)] == [[6, 3], [6, 3], [5, 3]]


def test_a_boost_for_your_other_creatures_leaves_its_own_card_out():
    mine = [hero("Your other Earth creatures get +1 Defence.", **EARTH), hero(**EARTH), hero(), hero(**EARTH)]
    assert played(mine, foes(4)).defences(0) == [2, 3, 2, 3]
    assert played(mine, foes(3, PURGE)).defences(0) == [2, 3, 2, 3]
    assert played(mine, foes(1, PURGE, 2)).defences(0) == [2, 2, 2, 2]


def test_a_bonus_against_a_domain_is_for_its_own_fight():
    mine = heroes("+2 Attack against Water creatures.", "", "+2 Attack against Water creatures.")
    assert played(mine, [foe(**WATER), foe(**WATER), foe()]).attacks(0) == [7, 5, 5]


def test_a_penalty_for_opposing_creatures_lasts_while_its_card_is_face_up():
    mine = heroes("Opposing creatures get -1 Attack.", "", "")
    assert played(mine, foes(3)).attacks(1) == [3, 3, 3]
    duel = played(mine, foes(1, PURGE, 1))
    assert (duel.attacks(1), duel.attacks(0)) == ([3, 4, 4], [5, 5, 5])


def test_a_bonus_for_each_other_own_card_of_a_domain():
    text = "+1 Attack for each other face-up Water creature you control."
    mine = [hero(**WATER), hero(), hero(**WATER), hero(text, **WATER), hero()]
    assert played(mine, [foe(**WATER)] * 5).attacks(0) == [5, 5, 5, 7, 5]


def test_a_bonus_for_attacking_first():
    text = "If this creature attacks first, it gets +2 Attack."
    assert played(heroes(text, text, ""), [foe(), foe(speed=9), foe()]).attacks(0) == [7, 5, 5]


def test_a_bonus_for_the_next_creature_is_for_that_round_only():
    assert played(heroes("Your next creature gets +2 Attack.", "", ""), foes(3)).attacks(0) == [5, 7, 5]


def test_always_attacks_first():
    assert played([hero("Always attacks first.", speed=0), hero(speed=0)], foes(2)).firsts == [0, 1]


def test_a_bonus_while_behind():
    text = "If you have taken more damage than your opponent, +2 Attack."
    assert played(heroes(text), foes(1)).attacks(0) == [5]
    assert played(heroes(text, ""), [foe(attack=9, speed=9)] * 2).attacks(0) == [7, 5]
    assert played(heroes("", text), foes(2)).attacks(0) == [5, 5]


def test_a_boost_for_all_creatures_of_a_domain_helps_both_players():
    mine = [hero("All Water creatures get +1 Attack.", **WATER), hero(), hero(**WATER)]
    duel = played(mine, [foe(), foe(**WATER), foe(**WATER)])
    assert (duel.attacks(0), duel.attacks(1)) == ([6, 5, 6], [4, 5, 5])


def test_the_opposing_creature_loses_its_ability_for_the_round():
    theirs = foes("Your creatures get +2 Attack. When revealed, deal 9 damage.", 1)
    duel = played(heroes("The opposing creature loses its ability.", ""), theirs)
    assert (duel.attacks(1), duel.damage) == ([4, 6], [10, 10])


def test_a_copy_has_the_whole_text_of_the_previous_creature():
    text = "Copy the ability of your previous creature."
    assert played(heroes("+2 Attack.", text, "", text), foes(4)).attacks(0) == [7, 7, 5, 5]
    assert played(heroes("Your creatures get +1 Attack.", text, ""), foes(3)).attacks(0) == [6, 7, 7]
    assert played(heroes("When revealed, deal 10 damage.", text), foes(2)).damage == [30, 8]
    assert played(heroes(text), foes("+2 Attack.")).attacks(0) == [5]


def test_swapped_stats_are_for_the_round():
    duel = played(heroes("Swap the opposing creature's Attack and Defence.", ""), foes(2))
    assert (duel.attacks(1), duel.defences(1)) == ([3, 4], [4, 3])


def test_the_slower_creature_attacks_first():
    text = "The slower creature attacks first this round."
    assert played([hero(text), hero(), hero(text, speed=1)], foes(3)).firsts == [1, 0, 0]


def test_a_bonus_for_the_domain_of_the_previous_creature():
    text = "+2 Attack if your previous creature was Air."
    assert played([hero(text), hero(text, **EARTH), hero(text), hero()], foes(4)).attacks(0) == [5, 7, 5, 5]


def test_adjacent_creatures_are_those_beside_it_in_the_line():
    duel = played(heroes("", "Adjacent creatures get +1 Defence.", "", ""), foes(4))
    assert (duel.defences(0), duel.defences(1)) == ([2, 2, 3, 2], [3] * 4)


def test_a_bonus_in_one_round():
    assert played([hero("If played in round 9, +4 Attack.")] * 9, foes(9)).attacks(0) == [5] * 8 + [9]


def test_a_bonus_in_a_range_of_rounds():
    text = "+3 Speed in rounds 1-3."
    duel = Duel(heroes(text, "", text, text, ""), foes(5))
    assert [duel.to_round(n).speeds()[0] for n in (1, 2, 3, 4)] == [8, 5, 8, 5]


def test_a_wild_domain_counts_for_boosts_and_for_counts():
    boost, wild = "Your other Water creatures get +2 Attack.", "This creature counts as all Domains."
    mine = heroes(boost, wild, "+1 Attack for each other face-up Earth creature you control.")
    assert played(mine, foes(3)).attacks(0) == [5, 7, 6]


def test_domain_bonuses_are_ignored_for_both_fighters_for_the_round():
    text = "Ignore Domain bonuses this round."
    duel = Duel(heroes(text, text, ""), [foe(**EARTH), foe(**WATER), foe(**EARTH)])
    assert [duel.to_round(n).speeds() for n in (1, 2, 3)] == [[5, 3], [5, 3], [6, 3]]


def test_a_penalty_for_opposing_creatures_of_a_domain():
    duel = Duel(
        heroes("Enemy Air creatures get -2 Speed.", "", ""), [foe(), foe(**EARTH), foe()], domain_speed=0
    )
    assert [duel.to_round(n).speeds() for n in (1, 2, 3)] == [[5, 1], [5, 3], [5, 1]]


def test_a_bonus_in_a_mirror_match():
    text = "If the opposing creature is the same Domain, +2 Attack and +2 Defence."
    duel = played(heroes(text, text, ""), [foe(), foe(**EARTH), foe()])
    assert (duel.attacks(0), duel.defences(0)) == ([7, 5, 5], [4, 2, 2])


def test_a_bonus_for_each_own_sacrifice():
    fodder, text = "Sacrifice: Heal 3 damage.", "+1 Attack for each card you have Sacrificed."
    duel = Duel(heroes(fodder, fodder, "", text, ""), foes(fodder, 2, PURGE, 1))
    duel.decline(3).use("F1").to_round(2).use("H1").use("H2").finish()
    assert duel.attacks(0) == [5, 0, 5, 7, 5]


def test_a_stat_equal_to_the_opposing_total():
    mine = heroes("This creature's Attack is equal to the opposing creature's Attack.", "")
    assert played(mine, foes("+4 Attack.", 1)).attacks(0) == [8, 5]
    assert played(mine, foes("Double this creature's Attack.", 1)).attacks(0) == [8, 5]
    assert played(mine, [foe(attack=1), foe()]).attacks(0) == [1, 5]


def test_a_bonus_for_a_set_of_domains():
    text = "If you have Air, Earth and Water creatures face-up, +3 Attack."
    mine = [hero(), hero(text, **EARTH), hero(text, **WATER), hero()]
    assert played(mine, [foe(**WATER)] * 4).attacks(0) == [5, 5, 8, 5]
    assert played(mine, foes(2, PURGE, 1)).attacks(0) == [5, 5, 5, 5]


def test_a_choice_of_bonus_is_made_on_reveal():
    mine = heroes("Choose one: +2 Attack or +2 Defence.", "")
    one, other = Duel(mine, foes(2)).accept().finish(), Duel(mine, foes(2)).decline().finish()
    assert (one.attacks(0), one.defences(0)) == ([7, 5], [2, 2])
    assert (other.attacks(0), other.defences(0)) == ([5, 5], [4, 2])


def test_a_bonus_for_taking_no_damage_last_round():
    text = "If you took no damage last round, +2 Attack."
    theirs = [foe(), foe(attack=0), foe(attack=0), foe()]
    assert played(heroes("", text, text, ""), theirs).attacks(0) == [5, 5, 7, 5]


def test_a_boost_for_creatures_whose_stance_has_no_ability():
    mine = [
        *heroes("Your creatures with no ability get +2 Attack.", "", "+1 Speed."),
        hero(b=(5, 2, 5, "+1 Speed.")),
    ]
    duel = played(mine, foes(4))
    assert (duel.attacks(0), duel.attacks(1)) == ([5, 7, 5, 7], [4] * 4)
