"""Effects that last: on stats, bonuses, initiative, attacks and damage, alone and together."""

import pytest

from tests.biowild.builder import Duel, played
from tests.biowild.card_text.cast import foe, foes, hero, heroes

WEAKEN = "The opposing creature gets -2 Attack."
IMMUNE = "This creature is unaffected by your opponent's abilities."
SILENCE = "The opposing creature loses its ability."
BOOST = "Your creatures get +2 Attack."
NO_LOSSES = "This creature's Attack cannot be reduced."
TRADE = "Swap Attack with the opposing creature."
AGAINST_WALLS = "+3 Attack if the opposing creature has 5 or more Defence."
EXTRA, DOUBLE = "This creature deals 2 extra damage.", "Deals double damage."


@pytest.mark.parametrize(
    ("mine", "theirs", "attack"),
    [
        ("This creature has 1 base Attack. +2 Attack.", "", 3),
        ("This creature has 1 Attack. +2 Attack.", "", 1),
        ("Double this creature's Attack. +2 Attack.", "", 14),
        ("This creature has half Attack, rounded down.", "", 2),
        ("This creature has half Attack, rounded up.", "", 3),
        ("This creature has its Attack capped to 6. +3 Attack.", "", 6),
        ("This creature has its Attack raised to at least 4.", WEAKEN, 4),
        ("This creature trades Attack with the other fighter.", "+3 Attack.", 7),
        ("This creature trades Attack with the other fighter.", IMMUNE, 5),
        (BOOST, "The opposing creature gets no Attack bonuses.", 5),
        (f"{NO_LOSSES} +1 Attack.", WEAKEN, 6),
        (NO_LOSSES, "The opposing creature has 1 Attack.", 5),
        (NO_LOSSES, "The opposing creature has 1 base Attack.", 5),
        (NO_LOSSES, TRADE, 5),
        (TRADE, f"{NO_LOSSES} +3 Attack.", 5),
        (TRADE, NO_LOSSES, 4),
        (f"{NO_LOSSES} Swap this creature's Attack and Defence.", "", 5),
        ("Its Defence cannot be reduced. +5 Defence. Swap this creature's Attack and Defence.", "", 5),
        (f"{NO_LOSSES} +5 Defence. Swap this creature's Attack and Defence.", "", 7),
        (f"{TRADE} When revealed, destroy the opposing creature.", "", 0),
        (AGAINST_WALLS, "+3 Defence if the opposing creature is faster.", 8),
        (AGAINST_WALLS, "+3 Defence if the opposing creature is slower.", 5),
        (AGAINST_WALLS, "+3 Defence. -3 Defence if the opposing creature is faster.", 5),
        ("If this creature's Attack is 5 or less, +2 Attack.", AGAINST_WALLS, 7),
        ("This creature gets +X Attack, where X is this creature's Attack.", AGAINST_WALLS, 10),
        (IMMUNE, WEAKEN, 5),
        (IMMUNE, "When revealed, destroy the opposing creature.", 5),
        (f"{IMMUNE} +1 Attack.", SILENCE, 6),
        (f"{SILENCE} +1 Attack.", SILENCE, 5),
        ("Double this creature's Attack.", "The opposing creature has 1 Attack.", 1),
        ("If the opposing creature's Attack is 8 or more, +1 Attack.", "Double this creature's Attack.", 6),
        ("If this creature's Attack is 6 or more, +1 Attack.", "", 5),
        ("This creature gets +X Attack, where X is the opposing creature's base Speed.", "+4 Speed.", 8),
        ("This creature gets +X Attack, where X is the opposing creature's Speed.", "+4 Speed.", 12),
    ],
)
def test_a_total_attack(mine, theirs, attack):
    assert played(heroes(mine), foes(theirs)).attacks(0) == [attack]


@pytest.mark.parametrize(
    ("mine", "theirs", "dealt"),
    [
        ("This creature cannot hit. Ignores Defence.", "", 0),
        ("Attacks twice.", "The opposing creature cannot attack.", 0),
        ("Hits on ties.", "+2 Defence.", 5),
        ("Hits on ties.", "+3 Defence.", 0),
        ("When this creature hits, it attacks again.", "", 10),
        (f"{DOUBLE} {EXTRA}", "", 14),
        (EXTRA, "+2 Defence.", 0),
        (DOUBLE, "Halve damage taken this round. Reduce all damage you take by 1.", 4),
        ("", "You take half damage from any source, rounded up.", 3),
        ("", "You take 9 less damage from any source, to a minimum of 1.", 1),
        ("This creature cannot deal more than 4 damage in a single attack.", "", 4),
        ("This creature deals unpreventable damage.", "You take no damage from any source.", 5),
        ("When revealed, deal 3 damage.", "You take no damage from attacks.", 3),
        ("When revealed, deal 3 damage.", "You take no damage from abilities.", 5),
        ("Attacks twice.", "Prevent the next 7 damage that would be dealt to you this round.", 3),
        ("Attacks twice.", "The next time you would take damage, prevent that damage.", 5),
        ("On hit: deal 3 damage.", "You take no damage from attacks.", 0),
        ("Opponent can't heal.", "At the end of the round, heal 3 damage.", 5),
    ],
)
def test_the_damage_of_a_round(mine, theirs, dealt):
    assert played(heroes(mine), foes(theirs)).damage[0] == dealt


@pytest.mark.parametrize(
    ("mine", "theirs", "first"),
    [
        ("Always attacks last.", "", 1),
        ("Always attacks first.", "Always attacks first. +3 Speed.", 1),
        ("Always attacks first.", "The opposing creature attacks last.", 1),
        ("Always attacks first.", "The slower creature attacks first this round.", 0),
        ("", "Wins Speed ties. +2 Speed.", 1),
        ("", "Wins Speed ties. +1 Speed.", 0),
        (SILENCE, "Always attacks first.", 0),
        ("", "When revealed, take 1 damage and this creature gets +3 Speed this round.", 1),
    ],
)
def test_who_attacks_first(mine, theirs, first):
    duel = played(heroes(mine), foes(theirs))
    assert next(event.seat for event in duel.match.events if event.kind.name in ("HIT", "MISS")) == first


@pytest.mark.parametrize(
    ("text", "domain", "advantage", "kinship"),
    [
        ("", "Earth", 6, 6),
        ("The Domain bonus is doubled for your creatures.", "Earth", 7, 7),
        ("This creature always gets the Domain bonus.", "Water", 6, 6),
        ("This creature always gets the Domain bonus. No Domain bonus.", "Earth", 5, 5),
        ("Treat the opposing creature as though it were an Earth creature.", "Water", 6, 6),
        ("This creature counts as only Water.", "Earth", 5, 5),
        ("This creature counts as only Water.", "Air", 6, 5),
    ],
)
def test_the_domain_bonus_after_one_card_of_its_kin(text, domain, advantage, kinship):
    for mode, attack in (("advantage", advantage), ("kinship", kinship)):
        duel = played(heroes("", text), [foe(), foe(domain=domain)], domain_attack=1, domain_mode=mode)
        assert duel.attacks(0)[1] == attack


def test_no_boosts_leaves_a_fighter_its_own_bonuses():
    assert played(heroes(BOOST, "+1 Attack.", ""), foes(1, "Ignore enemy boosts.", 1)).attacks(0) == [7, 6, 7]


def test_a_penalty_for_the_next_round_respects_the_creature_that_comes():
    theirs = foes("Opponent's next creature: -2 Attack.", 1)
    for text, attack in (("", 6), (IMMUNE, 8), (NO_LOSSES, 8)):
        assert played(heroes("Your next creature gets +3 Attack.", text), theirs).attacks(0)[1] == attack


def test_a_card_that_has_lost_its_ability_no_longer_blanks_others():
    mine = heroes("", "Battlecry: Silence an enemy creature.", "+1 Attack.")
    theirs = foes("", "", "Opposing creatures lose their abilities.")
    assert played(heroes("", "", "+1 Attack."), theirs).attacks(0) == [5, 5, 5]
    theirs = foes("Opposing Water creatures lose their abilities.", 2)
    mine[2] = hero("+1 Attack.", domain="Water")
    assert Duel(mine, theirs).to_round(2).pick("F1").finish().attacks(0) == [5, 5, 6]
    assert Duel(mine, theirs).to_round(2).pick("F2").finish().attacks(0) == [5, 5, 5]


def test_effects_last_for_their_rounds_though_their_card_has_left():
    theirs = foes(1, "When revealed, destroy your opponent's previous creature.", 2)
    for span, attacks in (
        ("for the next 2 rounds", [5, 6, 6, 5]),
        ("for 2 rounds", [6, 6, 5, 5]),
        ("for the rest of the game", [6, 6, 6, 6]),
    ):
        mine = heroes(f"When revealed, your creatures get +1 Attack {span}.", "", "", "")
        assert played(mine, theirs).attacks(0) == attacks


def test_a_lasting_effect_recalls_the_card_that_was_chosen():
    text = (
        "When revealed, choose one of your face-up creatures. "
        "Creatures that share a Domain with that same creature get +1 Attack for the rest of the game."
    )
    mine = [hero(name="Sea", domain="Water"), *heroes(text, "Reveal: Heal 2."), hero(domain="Water")]
    assert Duel(mine, foes(4)).to_round(2).pick("Sea").finish().attacks(0) == [5, 5, 5, 6]


def test_cards_that_cannot_be_rotated_or_sacrificed():
    mine = [hero("This creature's Stance cannot be changed.", b=(9, 2, 5))]
    assert played(mine, foes("When revealed, change the Stance of the opposing creature.")).attacks(0) == [5]
    mine = heroes("Can't be Sacrificed.", "Sacrifice another creature: Heal 1 damage.")
    assert Duel(mine, foes(2)).to_round(2).state.finished


def test_a_stance_that_must_change_unless_it_cannot():
    must = "Your opponent always has to change Stance."
    theirs = [foe(), foe(b=(8, 3, 3))]
    assert played(heroes(must, ""), theirs).attacks(1) == [4, 8]
    assert played(heroes(f"{must} Your opponent can't change Stance next round.", ""), theirs).attacks(1) == [
        4,
        4,
    ]


@pytest.mark.parametrize(
    ("theirs", "attack"),
    [
        ("", 9),
        ("Your opponent can't change Stance.", 5),
        ("Your opponent can't change Stance next round.", 9),
    ],
)
def test_a_standing_ban_on_changing_stance_binds_abilities(theirs, attack):
    mine = [hero("When revealed, change this creature's Stance.", b=(9, 2, 5))]
    assert played(mine, foes(theirs)).attacks(0) == [attack]


def test_a_player_who_cannot_change_stance_can_still_be_flipped():
    theirs = foes(
        "Your opponent can't change Stance.\nWhen revealed, change the Stance of the opposing creature."
    )
    assert played([hero(b=(9, 2, 5))], theirs).attacks(0) == [9]


def test_play_goes_straight_on_when_neither_may_change_stance():
    assert Duel(heroes("Neither player may change Stance before the next round.", ""), foes(2)).state.finished


def test_a_draw_is_won_by_an_ability_unless_both_have_it():
    text = "You win a drawn game."
    assert played(heroes(text), [foe(attack=5)]).match.rewards == [1, -1]
    assert played(heroes(text), [foe(text, attack=5)]).match.rewards == [0, 0]
    assert played(heroes(text), [foe(attack=6)]).match.rewards == [-1, 1]


def test_nothing_but_damage_carries_over_to_the_next_hand():
    text = (
        "At the end of each round, put a token on this card. "
        "At the end of the game, deal 1 damage per token. "
        "When revealed, your creatures get +1 Attack for the rest of the game."
    )
    duel = played(heroes(text, ""), foes(2), hands=2)
    assert (duel.damage, duel.lay().finish().damage) == ([14, 8], [28, 16])


def test_a_bonus_that_is_given_again_adds_up():
    mine = heroes(
        "Whenever one of your creatures hits, your creatures get +1 Attack for the rest of the game.",
        "",
        "",
        "",
    )
    assert played(mine, foes(4)).attacks(0) == [5, 6, 7, 8]


def test_an_effect_ends_on_time_while_a_later_one_goes_on():
    mine = heroes(
        "When revealed, your next creature attacks twice.",
        "When revealed, your next two creatures get +3 Attack.",
        *[""] * 3,
    )
    assert played(mine, foes(5)).attacks(0) == [5, 5, 5, 8, 8, 5]


def test_an_effect_for_a_round_that_never_comes_does_nothing():
    assert played([hero("When revealed, your next creature attacks twice.")], [foe()]).damage == [5, 4]


def test_with_no_room_the_oldest_effect_in_force_ends():
    """The bonus of round 1 gives way once 24 shields have come after it: three at the end of each turn."""
    shields = "At the end of each turn, prevent the next 1 damage you would take from abilities.\n" * 3
    mine = heroes(
        "When revealed, your creatures get +1 Attack for the rest of the game.\n" + shields, *[""] * 5
    )
    assert played(mine, foes(6)).attacks(0) == [6, 6, 6, 6, 5, 5]


def test_a_stat_that_cannot_be_reduced_ignores_an_ability_that_fires():
    theirs = [foe("When revealed, the opposing creature gets -2 Attack.")]
    assert played([hero()], theirs).attacks(0) == [3]
    assert played([hero("This creature's Attack cannot be reduced.")], theirs).attacks(0) == [5]
