"""Ordinary card English that deals damage, and that Sacrifices, destroys and moves cards."""

from biowild_env.events import EventKind
from tests.biowild.builder import Duel, played
from tests.biowild.card_text.cast import foe, foes, hero, heroes

PURGE = "When revealed, destroy your opponent's previous creature."
BOOST = "Your other creatures get +2 Attack."


def test_a_sacrifice_for_attack_helps_the_fighter_for_the_round():
    duel = Duel(heroes("Sacrifice: +3 Attack this round.", "", ""), foes(3)).to_round(2).use("H1").finish()
    assert (duel.attacks(0), duel.face_up(0)) == ([5, 8, 5], ["H2", "H3"])


def test_a_sacrifice_to_destroy_a_card_of_its_owners_choice():
    duel = Duel(heroes("Sacrifice this card to destroy an opponent's face-up card.", ""), foes(BOOST, 1))
    assert duel.to_round(2).use("H1").offered == (0, ["destroy F1", "destroy F2"])
    assert (duel.pick("F1").face_up(1), duel.attacks(1)) == (["F2"], [4, 4])


def test_a_sacrifice_to_heal():
    mine = heroes("Sacrifice: Heal 3 damage.", "")
    assert Duel(mine, foes(2)).to_round(2).use("H1").damage == [10, 5]
    assert Duel(mine, foes(2)).use("H1").finish().damage == [5, 8]


def test_a_sacrifice_for_damage():
    mine = heroes("Sacrifice: Deal 2 damage to your opponent.", "")
    assert Duel(mine, foes(2)).to_round(2).use("H1").damage == [12, 8]
    assert played(mine, foes(2)).damage == [10, 8]


def test_damage_on_reveal_happens_once():
    assert played(heroes("When revealed, deal 1 damage to your opponent.", ""), foes(2)).damage == [11, 8]


def test_a_creature_that_cannot_be_destroyed():
    theirs = foes("When revealed, destroy the opposing creature.", PURGE, PURGE)
    assert played(heroes("This creature cannot be destroyed.", "", ""), theirs).face_up(0) == ["H1", "H3"]


def test_a_sacrifice_in_the_opponents_turn():
    text = "You may Sacrifice this card during your opponent's turn to get +3 Defence."
    duel = Duel(heroes(text, "", ""), foes(3)).to_round(2)
    assert (duel.offered, duel.state.attacker) == ((0, ["pass", "use H1"]), 1)
    assert (duel.use("H1").finish().defences(0), duel.damage) == ([2, 5, 2], [15, 8])


def test_a_hit_that_destroys_forestalls_the_counter_attack():
    mine = heroes("If this creature deals damage, destroy the opposing creature.")
    assert played(mine, foes(1)).damage == [5, 0]
    assert played(mine, [foe(defence=5, name="Wall")]).face_up(1) == ["Wall"]
    late = played(mine, [foe(speed=9)])
    assert (late.damage, late.face_up(1)) == ([5, 4], [])


def test_a_death_trigger_is_for_destruction_only():
    text = "When this card is destroyed, deal 3 damage to your opponent."
    assert played(heroes(text, ""), foes(1, PURGE)).damage == [13, 8]
    assert played(heroes(text, "", ""), foes(2, PURGE)).damage == [15, 12]
    duel = Duel(heroes(text, "Sacrifice another creature: Heal 1 damage."), foes(2))
    assert duel.to_round(2).use("H2").finish().damage == [10, 7]


def test_ignores_defence():
    assert played(heroes("Ignores Defence.", ""), [foe(defence=9)] * 2).damage == [5, 8]


def test_damage_for_a_block():
    text = "When this creature blocks an attack, deal 2 damage to your opponent."
    assert played(heroes(text, "", text), [foe(attack=2), foe(attack=2), foe()]).damage == [17, 4]


def test_the_opposing_stance_is_changed_on_reveal():
    mine = heroes("When revealed, change the Stance of the opposing creature.", "")
    assert played(mine, [foe(b=(7, 3, 3))] * 2).attacks(1) == [7, 4]


def test_a_sacrifice_to_change_the_own_fighters_stance():
    mine = [
        *heroes("Sacrifice: Change your current creature's Stance."),
        hero(b=(8, 2, 5)),
        hero(b=(8, 2, 5)),
    ]
    assert Duel(mine, foes(3)).to_round(2).use("H1").finish().attacks(0) == [5, 8, 5]


def test_a_look_at_the_next_card():
    duel = Duel(heroes("When revealed, look at your opponent's next card.", "", ""), foes(3), in_b=["F2"])
    (seen,) = duel.finish().events(EventKind.SEE)
    assert (seen.item, seen.amount, seen.seen_by(0), seen.seen_by(1)) == (duel.place("F2"), 1, True, False)


def test_an_optional_swap_of_the_next_two_cards():
    mine = heroes("When revealed, you may swap your next two face-down cards.", "", "", "")
    assert Duel(mine, foes(4)).accept().finish().line(0) == ["H1", "H3", "H2", "H4"]
    assert Duel(mine, foes(4)).decline().finish().line(0) == ["H1", "H2", "H3", "H4"]


def test_the_opponent_cannot_sacrifice_for_the_round():
    mine = heroes("Sacrifice: Heal 3 damage.", "Your opponent cannot Sacrifice cards this round.", "")
    duel = Duel(mine, foes("Sacrifice: Heal 3 damage.", 2)).to_round(2)
    assert duel.offered == (0, ["pass", "use H1"])
    assert duel.use("H1").offered == (0, ["keep", "turn to B"])
    assert duel.to_round(3).offered == (1, ["pass", "use F1"])


def test_the_opponent_cannot_change_stance_next_round():
    duel = Duel(heroes("Your opponent can't change Stance next round.", "", ""), foes(3))
    assert duel.offered == (0, ["keep", "turn to B"])
    assert len(duel.idle().attacks(0)) == 2
    assert duel.idle().offered == (1, ["keep", "turn to B"])


def test_a_card_turned_face_down_is_off_but_not_destroyed():
    mine = heroes("", "When revealed, turn one of your opponent's face-up cards face-down.", "")
    duel = Duel(mine, foes(f"{BOOST} When this card is destroyed, deal 9 damage.", 2)).to_round(2)
    assert (duel.pick("F1").finish().face_up(1), duel.damage) == (["F2", "F3"], [15, 12])


def test_a_revived_card_boosts_again():
    mine = heroes(BOOST, "Sacrifice: Return one of your destroyed creatures to play, face-up.", "", "")
    duel = Duel(mine, foes(1, PURGE, 2)).to_round(3).use("H2").finish()
    assert (duel.attacks(0), duel.face_up(0)) == ([5, 5, 7, 7], ["H1", "H3", "H4"])
    assert Duel(mine, foes(4)).to_round(3).use("H2").face_up(0) == ["H1", "H3"]


def test_the_opponents_previous_creature_is_destroyed():
    assert played(heroes(PURGE, "", PURGE), foes(3)).face_up(1) == ["F1", "F3"]


def test_attacks_twice():
    assert played(heroes("Attacks twice.", ""), foes(2)).damage == [15, 8]
    duel = played(heroes("Attacks twice."), [foe(defence=5)])
    assert (duel.attacks(0), duel.damage) == ([5, 5], [0, 4])


def test_double_damage_is_not_double_attack():
    assert played(heroes("Deals double damage.", ""), foes(2)).damage == [15, 8]
    assert played(heroes("Deals double damage."), [foe(defence=5)]).damage == [0, 4]


def test_damage_for_each_own_sacrifice():
    fodder = "Sacrifice: +1 Speed next round."
    mine = heroes("Whenever you Sacrifice a card, deal 1 damage to your opponent.", fodder, "")
    assert Duel(mine, foes(3)).to_round(3).use("H2").damage == [16, 12]
    assert Duel(mine, foes(1, PURGE, 1)).to_round(3).use("H2").damage == [15, 12]
    assert Duel(mine[:1], foes(fodder)).decline(2).use("F1").damage == [5, 4]


def test_a_sacrifice_of_another_card_can_be_repeated():
    duel = Duel(heroes("", "", "Sacrifice another of your face-up creatures: +2 Attack.", ""), foes(4))
    assert duel.to_round(3).use("H3").offered == (0, ["pay H1", "pay H2"])
    assert (duel.pay("H2").use("H3").finish().attacks(0), duel.face_up(0)) == ([5, 5, 9, 5], ["H3", "H4"])


def test_lifesteal():
    mine = heroes("", "When this creature deals damage, heal that much damage.", "")
    assert played(mine, [foe(attack=9)] * 3).damage == [15, 22]
    assert played(mine, [foe(attack=9, defence=5)] * 3).damage == [0, 27]


def test_poison_works_in_each_round_that_it_is_face_up():
    mine = heroes("", "Poison: At the end of each round, your opponent takes 1 damage.", "")
    assert played(mine, foes(3)).damage == [17, 12]
    assert played(mine, foes(2, PURGE)).damage == [16, 12]


def test_a_drawback_counts_for_the_opponent():
    assert played(heroes("When revealed, take 2 damage.", ""), foes(2)).damage == [10, 10]


def test_all_damage_is_reduced_while_the_card_is_face_up():
    mine = heroes("Reduce all damage you take by 1.", "")
    assert played(mine, foes(1, "When revealed, deal 3 damage.")).damage == [10, 3 + 2 + 3]
    assert played(mine, foes(1, PURGE)).damage == [10, 7]


def test_all_damage_is_prevented_for_the_round():
    mine = heroes("Sacrifice: Prevent all damage you would take this round.", "", "")
    theirs = foes(1, "At the end of each round, deal 1 damage.", 1)
    assert Duel(mine, theirs).to_round(2).use("H1").finish().damage == [15, 4 + 0 + 5]


def test_damage_at_the_end_of_the_game():
    mine = heroes("At the end of the game, if this card is still face-up, deal 5 damage.", "")
    assert (Duel(mine, foes(2)).damage, played(mine, foes(2)).damage) == ([5, 4], [15, 8])
    assert played(mine, foes(1, PURGE)).damage == [10, 8]


def test_tokens_gather_while_the_card_is_face_up():
    text = "Put a token on this card at the end of each round. Sacrifice: Deal 1 damage per token."
    mine = heroes("", text, "", "")
    assert Duel(mine, foes(4)).to_round(4).use("H2").damage == [22, 16]
    assert Duel(mine, foes(4)).to_round(3).use("H2").finish().damage == [21, 16]


def test_a_board_wipe_spares_only_its_own_card():
    duel = played(heroes("", "When revealed, destroy all other face-up creatures.", ""), foes(3))
    assert (duel.face_up(0), duel.face_up(1), duel.attacks(1)) == (["H2", "H3"], ["F3"], [4, 0, 4])


def test_a_stolen_boost_helps_its_new_owner():
    mine = heroes("", "When revealed, gain control of an opponent's face-up creature.", "")
    duel = played(mine, foes(BOOST, 2))
    assert (duel.attacks(0), duel.attacks(1), duel.face_up(1)) == ([5, 7, 7], [4, 4, 4], ["F2", "F3"])


def test_a_stat_in_a_condition_is_the_total():
    text = "Destroy the opposing creature if its Attack is 6 or more."
    assert played(heroes(text, text, ""), foes("+1 Attack.", "+2 Attack.", "+2 Attack.")).face_up(1) == [
        "F1",
        "F3",
    ]
    assert played(heroes(text), foes("Double this creature's Attack.")).face_up(1) == []


def test_cannot_attack():
    duel = played(heroes("Cannot attack.", ""), foes("When this creature blocks, deal 9 damage.", 1))
    assert (duel.attacks(0), duel.damage) == ([5], [5, 8])
