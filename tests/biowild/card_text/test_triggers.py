"""Abilities that fire or are used: their moments, order, limits, choices and amounts."""

import pytest

from biowild_env.events import EventKind
from biowild_env.vocabulary import MAX_USES
from tests.biowild.builder import Duel, played
from tests.biowild.card_text.cast import foe, foes, hero, heroes

PURGE = "When revealed, destroy your opponent's previous creature."
FODDER = "Sacrifice: +1 Speed next round."


def fired(duel):
    return [duel.cards[event.item].name for event in duel.events(EventKind.ABILITY)]


@pytest.mark.parametrize(
    ("moment", "times"),
    [
        ("When one of your creatures is revealed", 3),
        ("When one of your creatures attacks", 3),
        ("When one of your creatures hits", 2),
        ("When one of your creatures misses", 1),
        ("When one of your creatures has made an attack", 3),
        ("When one of your creatures is attacked", 3),
        ("When one of your creatures is hit", 1),
        ("When one of your creatures blocks", 2),
        ("When this creature hits", 1),
        ("When one of both players' face-up creatures attacks or is attacked", 12),
        ("Whenever you take damage", 1),
        ("Whenever your opponent takes damage", 2),
        ("At the start of your turn", 3),
        ("At the end of each turn", 6),
        ("At the start of each round", 2),
        ("At the end of each round", 3),
        ("At the end of the round", 1),
        ("Once per round, at the end of each turn", 3),
        ("Once per game, at the end of each turn", 1),
    ],
)
def test_how_often_a_moment_comes_in_three_rounds(moment, times):
    theirs = [foe(), foe(attack=1), foe(attack=1, defence=9)]
    assert len(fired(played(heroes(f"{moment}, put a token on this card.", "", ""), theirs))) == times


@pytest.mark.parametrize(
    ("amount", "value"),
    [
        ("the round number", 3),
        ("the number of rounds left", 1),
        ("the number of rounds since this card was revealed", 2),
        ("the number of your hits this game", 2),
        ("the number of your blocks last round", 1),
        ("the number of your first turns this game", 3),
        ("the number of your losses this game", 1),
        ("the number of your destroyed creatures", 1),
        ("the number of your fallen creatures", 1),
        ("the number of both players' revealed creatures", 6),
        ("the number of your face-down creatures", 1),
        ("the damage you have taken this game", 4),
        ("the damage you have dealt last round", 5),
        ("the number of Domains among your opponent's face-up creatures", 3),
        ("the combined base Attack of your opponent's face-up creatures", 12),
        ("the highest base Attack among your opponent's face-up creatures", 7),
        ("the lowest base Attack among your opponent's face-up creatures", 1),
        ("the base Attack of your opponent's oldest face-up creatures", 4),
        ("the base Attack of your opponent's newest face-up creatures", 7),
        ("the opposing creature's other Stance's Attack", 2),
        ("the number of your opponent's face-up creatures that are in Stance B", 1),
        ("the number of your opponent's face-up creatures that are in the same Stance as this creature", 2),
        ("the number of your opponent's face-up creatures that have the better Domain over this creature", 1),
        ("the number of your opponent's face-up creatures that have base Attack at most 4", 2),
        ("the number of both players' face-up creatures that have an ability", 2),
        ("the difference between your fighter's Attack and the opposing fighter's Attack", 2),
        ("the excess of your fighter's Attack over the opposing fighter's Attack", 0),
        ("the round number divided by 2, rounded up", 2),
        ("3 times the round number minus 1", 8),
        ("3 times the round number, to a maximum of 4", 4),
    ],
)
def test_an_amount_at_the_start_of_the_turn_in_the_third_of_four_rounds(amount, value):
    text = f"At the start of your turn, if the round number is exactly 3, deal X damage, where X is {amount}."
    theirs = [
        foe(name="Turned"),
        foe(attack=1, domain="Earth"),
        foe(PURGE, attack=7, domain="Water", b=(2, 3, 3)),
    ]
    duel = played(heroes(text, "", "", ""), theirs, in_b=["Turned"])
    assert sum(event.amount for event in duel.events(EventKind.DAMAGE)) == value


def test_abilities_at_one_moment_go_by_player_and_then_as_revealed():
    text = "At the end of each round, deal 1 damage."
    duel = played(heroes(text, text), [foe(text, name="F1"), foe(text, name="F2", speed=9)])
    assert fired(duel) == ["H1", "F1", "F1", "F2", "H1", "H2"]


def test_an_ability_is_lost_if_its_card_leaves_before_its_turn():
    mine = heroes("At the end of the round, destroy the opposing creature.")
    assert fired(played(mine, foes("At the end of each round, deal 1 damage."))) == ["H1"]


def test_an_ability_does_not_trigger_itself_directly_or_through_others():
    assert played(heroes("Whenever your opponent takes damage, deal 1 damage."), foes(1)).damage == [6, 4]
    text = "Whenever you take damage, deal 1 damage."
    assert fired(played(heroes(text), foes(text))) == ["F1", "H1", "H1", "F1"]
    mine = heroes("Whenever you heal, take 1 damage.", "Whenever you take damage, heal 1 damage.")
    assert fired(played(mine, foes(2))) == ["H2", "H1"]


def test_cards_that_leave_together_answer_only_their_own_leaving():
    mourn = "Whenever one of your creatures is destroyed, deal 1 damage."
    duel = played(heroes(mourn, mourn), foes(1, "When revealed, destroy all other face-up creatures."))
    assert fired(duel) == ["F2", "H1", "H2"]


def test_a_fallen_fighter_blocks_nothing():
    mine = heroes("Each time one of your creatures blocks, deal 1 damage.", "")
    theirs = [foe(), foe("When revealed, destroy the opposing creature.", attack=0, name="F2")]
    assert fired(played(mine, theirs)) == ["F2"]


def test_a_change_of_stance_is_noticed_on_reveal_and_when_face_up():
    mine = heroes("Your rival suffers one point of damage whenever they change a card's Stance.", "")
    assert Duel(mine, foes(2)).idle().turn().damage == [11, 8]
    assert played(mine, foes(1, "After this creature attacks, change its Stance.")).damage == [11, 8]
    mine = heroes("", "If you changed this card's Stance before revealing it, it gets +2 Attack.")
    assert (Duel(mine, foes(2)).turn().finish().damage, played(mine, foes(2)).damage) == ([12, 8], [10, 8])


def test_only_the_choice_before_the_reveal_counts_as_having_changed_stance():
    paid = "If you changed this card's Stance, +5 Attack."
    assert Duel(heroes("", paid), foes(2)).turn().finish().attacks(0) == [5, 10]
    for mine, theirs in (
        ("", (1, "When revealed, change the Stance of the opposing creature.")),
        ("At the start of each round, change this creature's Stance.", (2,)),
        ("", ("Your opponent always has to change Stance.", 1)),
    ):
        assert played(heroes(mine, paid), foes(*theirs)).attacks(0) == [5, 5]


def test_flipping_the_opposing_fighter_is_not_the_opponents_change_of_stance():
    mine = heroes(
        "Whenever your opponent changes a card's Stance, they take 1 damage.",
        "When revealed, change the Stance of the opposing creature.",
    )
    assert played(mine, foes(2)).damage == [10, 8]


def test_a_card_notices_being_turned_face_down():
    theirs = foes("On a successful attack, turn the defending creature face down.")
    assert played(heroes("When this creature is turned face down, deal 3 damage."), theirs).damage == [8, 4]


@pytest.mark.parametrize(("luck", "damage"), [(1, [8, 4]), (0, [5, 6])])
def test_a_coin(luck, damage):
    mine = heroes("When revealed, toss a coin. If it is heads, deal 3 damage. If it is tails, take 2 damage.")
    assert played(mine, foes(1), luck=luck).damage == damage


@pytest.mark.parametrize(("luck", "left"), [(0, ["F2"]), (1, ["F1"])])
def test_a_target_at_random(luck, left):
    mine = heroes("", "Battlecry: Destroy a random enemy creature.")
    assert played(mine, foes(2), luck=luck).face_up(1) == left


def test_up_to_two_targets():
    mine = heroes("", "", "When revealed, destroy up to two opposing face-up creatures.")
    assert Duel(mine, foes(3)).to_round(3).pick("F1").offered == (0, ["pass", "destroy F2", "destroy F3"])
    for picks, left in (((), 3), (("F1",), 2), (("F1", "F3"), 1)):
        assert len(Duel(mine, foes(3)).to_round(3).pick(*picks).finish().face_up(1)) == left


def test_the_opponents_choice():
    mine = heroes("", "Your opponent may Sacrifice a creature. If they don't, they take 3 damage.")
    assert Duel(mine, foes(2)).to_round(2).accept().offered == (1, ["pay F1", "pay F2"])
    assert Duel(mine, foes(2)).to_round(2).accept().pick("F1").damage == [10, 8]
    assert Duel(mine, foes(2)).to_round(2).decline().damage == [13, 8]
    assert Duel(mine, foes(2), sacrifice_limit=0).to_round(2).accept().damage == [13, 8]


def test_if_you_cannot():
    text = "When revealed, destroy one of your other face-up creatures. If you can't, take 3 damage."
    assert played(heroes(text, text), foes(2)).damage == [10, 11]


def test_the_sacrifice_limit_binds_every_number_of_cards():
    mine = heroes(
        "",
        "",
        "Sacrifice any number of your other creatures: deal 2 damage for each creature Sacrificed this way.",
    )
    assert Duel(mine, foes(3)).to_round(3).use("H3").pick("H1", "H2").damage == [19, 12]
    assert Duel(mine, foes(3), sacrifice_limit=1).to_round(3).use("H3").pick("H1").damage == [17, 12]
    mine = heroes("", "", "Sacrifice two other creatures: deal 6 damage.")
    assert Duel(mine, foes(3)).to_round(3).use("H3").damage == [21, 12]
    assert Duel(mine, foes(3), sacrifice_limit=1).to_round(3).state.finished


def test_tokens_are_a_price():
    mine = heroes(
        "Place two counters on this card when it is revealed. You may remove a counter to deal 1 damage.", ""
    )
    assert Duel(mine, foes(2)).use("H1").to_round(2).use("H1").state.finished


def test_limits_are_renewed_by_the_round_and_not_by_a_change_of_stance():
    duel = Duel(heroes("Once per round, in your turn, you may use this ability: deal 1 damage.", ""), foes(2))
    assert duel.use("H1").to_round(2).use("H1").damage == [12, 8]
    duel = Duel(heroes("Once per game, you may re-orient one of your face-up cards.", ""), foes(2))
    assert duel.use("H1").use("H1").to_round(2).state.finished


@pytest.mark.parametrize("effect", ["deal 1 damage", "your opponent Sacrifices one of their creatures"])
def test_each_player_has_so_many_free_uses_in_a_turn(effect):
    answer = "In answer to an attack, you may use this ability: heal 1 damage."
    duel = Duel(
        heroes(f"In your turn, you may use this ability: {effect}."), foes(f"Can't be Sacrificed. {answer}")
    )
    for _ in range(MAX_USES):
        duel.use("H1")
    assert duel.offered == (1, ["pass", "use F1"])


def test_a_card_that_revives_itself_runs_into_the_sacrifice_limit():
    duel = Duel(heroes("Sacrifice: Return one of your Sacrificed creatures to play."), foes(1))
    for _ in range(9):
        duel.use("H1")
    assert (duel.state.finished, duel.face_up(0), duel.attacks(0)) == (True, ["H1"], [0])


def test_an_attack_may_be_repeated_after_it_is_made():
    duel = Duel(heroes("Sacrifice: Attack again.", ""), foes(2)).to_round(2).decline(2).use("H1")
    assert duel.attacks(0) == [5, 5, 5]


def test_there_is_no_answer_to_an_attack_that_is_not_made():
    theirs = foes("When you are attacked, you may Sacrifice this card to reduce the damage by 4.")
    assert Duel(heroes("Instead of attacking, you may deal 1 damage."), theirs).accept().damage == [1, 4]
    assert Duel(heroes(""), theirs).use("F1").damage == [1, 0]


def test_a_sacrifice_only_before_attacking():
    duel = Duel(heroes("Sacrifice before attacking to deal 1 damage."), foes(1))
    assert duel.decline(2).state.finished


def test_a_permission_to_sacrifice_in_answer_yields_to_a_prohibition():
    theirs = foes(f"You are free to Sacrifice in answer to an attack. {FODDER}")
    duel = Duel(heroes(""), theirs)
    assert (duel.state.attacker, duel.offered) == (0, (1, ["pass", "use F1"]))
    assert Duel(heroes("No Sacrifices this round."), theirs).state.finished


def test_a_card_that_is_given_away_works_for_its_new_owner():
    mine = heroes(
        "At the end of each round, take 1 damage.",
        "When revealed, give your opponent control of your previous creature.",
    )
    assert played(mine, foes(2)).damage == [11, 9]


def test_a_stolen_or_copied_sacrifice_can_be_used():
    blast = "Sacrifice: Deal 2 damage."
    duel = Duel(heroes("", "When revealed, gain control of an opponent's face-up creature."), foes(blast, 1))
    assert duel.to_round(2).use("F1").damage == [12, 8]
    duel = Duel(
        [*heroes("When revealed, copy the ability of the opposing creature."), hero()], foes(blast, 1)
    )
    assert duel.to_round(2).use("H1").finish().damage == [12, 8]


@pytest.mark.parametrize(
    "moment", ["When this attacks", "When this hits", "At the end of your turn", "At the end of the round"]
)
@pytest.mark.parametrize("accepted", [False, True])
def test_play_waits_for_a_choice_at_any_moment(moment, accepted):
    duel = Duel([hero(f"{moment}, you may deal 7 damage.")], [foe()])
    assert duel.state.to_move == 0 and not duel.state.finished
    duel.accept() if accepted else duel.decline()
    assert duel.finish().damage == [5 + 7 * accepted, 4]


def test_damage_to_each_player_counts_for_the_other():
    assert played([hero("Each player takes 2 damage.")], [foe()]).damage == [5 + 2, 4 + 2]


def test_the_owner_picks_which_card_pays_for_card_english():
    duel = Duel(heroes("", "", "Sacrifice another creature: Each player takes 3 damage."), foes(3))
    duel.to_round(3).use("H3").pay("H1")
    assert duel.face_up(0) == ["H2", "H3"] and duel.finish().damage == [15 + 3, 12 + 3]
