"""The heuristic makes the plain choice with abilities that go beyond the shorthand."""

import pytest

from biowild_env.constants import Move
from biowild_env.events import EventKind
from game_core import load_game
from game_core.match import Match
from tests.biowild.builder import Duel, card, setup_of
from tests.biowild.test_heuristic import advice, follow

BANNER = card(ability="Your other creatures get +5 Attack.", name="Banner")
PENNANT = card(ability="Your other creatures get +1 Attack.", name="Pennant")
IDLE = card(name="Idle")


def best(match):
    """The best action, which no near-tie may overturn."""
    scores = match.advise()
    first, second, *_ = sorted(scores, key=scores.get, reverse=True)
    assert scores[first] - scores[second] >= 1, scores
    return first


def accepts(duel):
    assert len(duel.match.legal()) == 2 and Move.PASS in duel.match.legal()
    return best(duel.match) != Move.PASS


def target(duel):
    return advice(duel).split(maxsplit=1)[1]


def line(duel, seat):
    return [duel.cards[place].name for place in duel.state.line[seat][: duel.rounds]]


def act(duel):
    """Whoever is asked does as advised, until the round is over."""
    while not duel.state.finished and Move.KEEP_STANCE not in duel.match.legal():
        scores = duel.match.advise()
        duel.step(max(scores, key=scores.get))
    return duel


@pytest.mark.parametrize(("effect", "taken"), [("deal 3 damage", True), ("take 3 damage", False)])
def test_it_takes_a_free_may_and_declines_a_harmful_one(effect, taken):
    assert accepts(Duel([card(ability=f"When revealed, you may {effect}.")], [card()])) == taken


@pytest.mark.parametrize(("attack", "damage"), [(9, [0, 4]), (2, [0, 2])])
def test_it_pays_damage_to_destroy_only_a_fighter_that_would_deal_more(attack, damage):
    mine = card(0, 0, 9, "You may take 4 damage. If you do, destroy the opposing creature.")
    assert follow(Duel([mine], [card(attack)])) == damage


@pytest.mark.parametrize(("rival", "damage"), [(card(0, 6), [7, 0]), (card(6, 20), [0, 0])])
@pytest.mark.parametrize("speed", [0, 9])
def test_it_picks_the_option_that_turns_an_attack(rival, damage, speed):
    mine = card(5, 5, speed, "Choose one: +2 Attack or +2 Defence.")
    assert follow(Duel([mine], [rival._replace(a=(*rival.a[:2], 5, ""))])) == damage


def test_it_foresees_the_second_players_ability_for_the_reveal():
    mine = card(5, 5, 9, "Choose one: +2 Attack or +2 Defence.")
    theirs = card(3, 20, 0, "When revealed, if the opposing creature's Attack is 7 or more, deal 3 damage.")
    assert follow(Duel([mine], [theirs])) == [0, 0]


def test_it_finds_the_good_option_of_an_ability_that_it_could_use():
    mine = card(0, 0, 9, "Sacrifice: Choose one: heal 3 damage, or deal 2 damage to your opponent.")
    assert follow(Duel([mine], [card()])) == [2, 0]


@pytest.mark.parametrize(("attack", "damage"), [(9, [3, 9]), (1, [0, 0])])
def test_it_answers_the_opponents_question_for_its_own_good(attack, damage):
    theirs = card(0, 0, 9, "Your opponent may Sacrifice a creature. If they don't, they take 3 damage.")
    duel = Duel([theirs], [card(attack)])
    assert duel.state.to_move == 1
    assert act(duel).damage == damage


def test_it_gives_up_the_idle_card_when_it_is_made_to_sacrifice():
    theirs = [card(), card(), card(0, 0, 9, "When revealed, your opponent Sacrifices a creature.")]
    duel = Duel([BANNER, IDLE, card(4), card(4)], theirs).to_round(3)
    assert advice(duel) == "pay Idle"


def test_it_steals_the_best_boost():
    thief = card(0, 0, 9, "When revealed, gain control of an opponent's face-up creature.")
    duel = Duel([card(), card(), card(), thief, card(4), card(4)], [PENNANT, BANNER, IDLE]).to_round(4)
    assert target(duel) == "Banner"


def test_it_revives_the_best_boost():
    healer = card(0, 0, 0, "When revealed, return one of your destroyed creatures to play.")
    flood = card(0, 0, 9, "When revealed, destroy all other face-up creatures.")
    duel = Duel([PENNANT, BANNER, IDLE, healer, card(4), card(4)], [card(), card(), flood]).to_round(4)
    assert target(duel) == "Banner"


def test_it_silences_the_best_boost():
    mine = [card(), card(), card(), card(0, 20, 9, "When revealed, silence an enemy creature.")]
    assert target(Duel(mine, [PENNANT, BANNER, IDLE, card(), card(4), card(4)]).to_round(4)) == "Banner"


@pytest.mark.parametrize(
    "threat",
    [
        "At the end of each round, your opponent takes 2 damage.",
        "At the end of the game, deal 6 damage.",
        "Your creatures deal 3 extra damage.",
    ],
)
def test_it_destroys_a_card_for_what_it_would_do_later(threat):
    theirs = [IDLE, card(ability=threat, name="Threat"), card(), card(4), card(4)]
    mine = [card(), card(), card(0, 0, 9, "on reveal: destroy support")]
    assert target(Duel(mine, theirs).to_round(3)) == "Threat"


def test_it_spares_a_card_that_would_hurt_it_in_dying():
    theirs = [card(ability="When this card is destroyed, deal 5 damage.", name="Bomb"), IDLE]
    mine = [card(), card(), card(0, 0, 9, "on reveal: destroy support")]
    assert target(Duel(mine, theirs).to_round(3)) == "Idle"


def test_it_sacrifices_its_own_drawback():
    curse = card(ability="At the end of each round, take 2 damage. Sacrifice: Take 1 damage.")
    assert follow(Duel([curse, card(), card()], [card()])) == [0, 1]


def test_it_stops_picking_where_more_would_do_harm():
    sweep = card(0, 0, 9, "When revealed, destroy up to three other face-up creatures.")
    mine = [BANNER, sweep, card(4), card(4)]
    duel = act(
        Duel(mine, [BANNER._replace(name="Theirs"), card(3, name="Fighter"), card(4), card(4)]).to_round(2)
    )
    assert "Banner" in duel.face_up(0) and duel.face_up(1) == []


def test_it_spends_tokens_that_gather_in_the_last_round():
    hive = card(
        ability="Put a token on this card at the end of each round. Sacrifice: Deal 1 damage per token."
    )
    assert follow(Duel([hive, *[card()] * 5], [card()])) == [5, 0]


def test_it_spends_just_the_tokens_that_turn_an_attack():
    text = "When revealed, put three tokens on this card. Remove a token: +1 Attack this round."
    duel = Duel([card(4, 0, 9, text), card(6, 0, 9)], [card(0, 5), card(0, 6)])
    assert follow(duel) == [6 + 7, 0]


@pytest.mark.parametrize(("defence", "damage"), [(6, [7, 2]), (20, [0, 0])])
def test_it_pays_in_damage_only_for_a_greater_gain(defence, damage):
    mine = card(6, 0, 9, "Take 2 damage: +1 Attack this round. Use this only once each round.")
    assert follow(Duel([mine], [card(0, defence)])) == damage


def test_it_keeps_its_one_use_for_the_round_where_it_counts():
    mine = [
        card(3, 0, 9, "Once per game, you may give your current creature +3 Attack this round."),
        card(8, 0, 9),
    ]
    assert follow(Duel([*mine, card(8, 0, 9)], [card(0, 20), card(0, 10), card(0, 20)])) == [11, 0]


@pytest.mark.parametrize("attack", [6, 2])
def test_it_gives_up_an_attack_only_for_more(attack):
    mine = card(attack, 0, 9, "Instead of attacking, you may deal 3 damage.")
    assert follow(Duel([mine], [card()])) == [max(attack, 3), 0]


def test_it_attacks_again_when_the_attack_lands():
    assert follow(Duel([card(ability="Sacrifice: Attack again."), card(7, 0, 9)], [card()])) == [14, 0]


@pytest.mark.parametrize("attack", [9, 0])
def test_it_prevents_damage_only_if_some_is_coming(attack):
    ward = card(
        ability="When you are attacked, you may Sacrifice this card to prevent all damage this round.",
        name="Ward",
    )
    duel = Duel([ward, card()], [card(), card(attack, 0, 9)]).to_round(2)
    assert advice(duel) == ("use Ward" if attack else "pass")


def test_it_starts_a_bonus_for_the_rest_of_the_game_early():
    totem = card(ability="Sacrifice: Your creatures get +2 Attack for the rest of the game.")
    assert follow(Duel([totem, *[card(3, 0, 9)] * 5], [card()])) == [5 * 5, 0]


def test_it_copies_the_best_ability_and_uses_it():
    spark = card(ability="Sacrifice: Deal 1 damage.", name="Spark")
    bolt = card(ability="Sacrifice: Deal 6 damage.", name="Bolt")
    mimic = card(0, 0, 9, "This creature gains the ability of one face-up creature of your choice.")
    duel = Duel([card(), card(), mimic], [spark, bolt]).to_round(3)
    assert target(duel) == "Bolt"
    assert follow(duel) == [6, 0]


@pytest.mark.parametrize(("gain", "loss", "taken"), [(6, 2, True), (2, 6, False)])
def test_it_takes_a_gamble_by_its_mean(gain, loss, taken):
    text = f"Sacrifice: Flip a coin. If heads, deal {gain} damage. Otherwise, take {loss} damage."
    duel = Duel([card(0, 0, 9, text, name="Coin")], [card()]).decline(2)
    assert advice(duel) == ("use Coin" if taken else "pass")


@pytest.mark.parametrize(("rest", "swaps"), [([card(4), BANNER], True), ([BANNER, card(4)], False)])
def test_it_swaps_its_cards_to_bring_a_boost_forward(rest, swaps):
    mine = [card(ability="When revealed, you may swap your next two face-down cards."), *rest]
    assert accepts(Duel(mine, [card()])) == swaps


def test_it_reorders_its_line_to_put_each_card_in_its_best_round():
    closer = card(4, ability="If played in round 4, +6 Attack.", name="Closer")
    mine = [
        card(ability="When revealed, rearrange your face-down cards."),
        closer,
        card(4, name="Plain"),
        BANNER,
    ]
    assert line(act(Duel(mine, [card()])), 0)[1:] == ["Banner", "Plain", "Closer"]


def test_it_puts_the_opponents_boost_last():
    mine = [card(ability="Look at your opponent's next three cards and put them back in any order.")]
    assert line(act(Duel(mine, [card(), BANNER, card(4), card(4)])), 1)[-1] == "Banner"


def test_it_looks_at_the_next_card_of_those_that_it_could():
    mine = [card(ability="When revealed, look at one of your opponent's face-down cards.")]
    duel = act(Duel(mine, [card(), card(), card(), card()]))
    assert [event.detail for event in duel.events(EventKind.SEE)] == [2]


@pytest.mark.parametrize(("rivals", "stance"), [((8, 0, 0), "turn to B"), ((0, 8, 8), "keep")])
def test_it_picks_the_stance_for_the_card_that_it_has_seen(rivals, stance):
    scout = card(ability="When revealed, look at your opponent's next card.")
    duel = Duel([scout, card(6, 2, b=(2, 9, 0))], [card(), *map(card, rivals)])
    assert advice(duel) == stance


@pytest.mark.parametrize(("attack", "stance"), [(0, "keep"), (1, "turn to B")])
def test_it_picks_the_stance_whose_condition_holds(attack, stance):
    mine = card(2, 0, 0, "If you took no damage last round, +6 Attack.", b=(5, 0, 0))
    assert advice(Duel([card(), mine], [card(attack), card()])) == stance


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("Cannot attack.", "turn to B"),
        ("Attacks twice.", "keep"),
        ("Deals double damage.", "keep"),
        ("When revealed, take 4 damage.", "turn to B"),
        ("At the end of each round, your opponent takes 2 damage.", "keep"),
        ("At the end of the game, deal 5 damage.", "keep"),
    ],
)
def test_it_weighs_the_ability_in_choosing_a_stance(text, stance):
    assert advice(Duel([card(), card(5, 0, 0, text, b=(6, 0, 0)), card()], [card()])) == stance


def first_laid(cards):
    """Seat 0's scores for laying each of these cards first."""
    scores = Match(setup_of([*cards, *[card(0, 3)] * len(cards)]), chance=[0] * len(cards)).advise()
    return [max(scores[2 * place], scores[2 * place + 1]) for place in range(len(cards))]


@pytest.mark.parametrize(
    ("text", "early"),
    [
        ("At the end of each round, your opponent takes 2 damage.", True),
        ("At the end of each round, take 2 damage.", False),
        ("Your creatures with no ability get +3 Attack.", True),
        ("+6 Attack in round 1.", True),
        ("If played in round 4, +6 Attack.", False),
        ("Put a token on this card at the end of each round. Sacrifice: Deal 2 damage per token.", True),
    ],
)
def test_it_lays_a_card_early_or_late_by_its_ability(text, early):
    *plain, special = first_laid([card(5), card(5), card(5), card(5, ability=text)])
    assert special > max(plain) + 0.2 if early else special < min(plain) - 0.2


def test_it_knows_that_a_boost_helps_the_other_copies_of_its_card():
    killer = card(0, 20, 9, "on reveal: destroy support")
    duel = Duel(
        [card(), card(), killer, card()], [IDLE, BANNER, BANNER._replace(name="2"), BANNER._replace(name="3")]
    )
    deck = setup_of(duel.cards[:6]).cards().assign(copies=[1, 1, 1, 1, 1, 3])
    duel.match = Match(load_game("biowild").setup(deck=deck), chance=[0] * 4)
    assert target(duel.lay().to_round(3)) == "Banner"
