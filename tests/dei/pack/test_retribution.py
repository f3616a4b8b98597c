"""Retribution mode. It is all a stand-in, so the expected values are those of the rulings and the cards."""

import pytest

from dei_env.constants import NONE, Task
from tests.dei.pack.modules import PLAYER, RIVAL, TOWN, TRINKETS, Shipped, buy, close_phase, units
from tests.dei.pack_builder import Pack

RANKS = {
    "Levy": 1,
    "Duty": 1,
    "Building Permit": 1,
    "Intimidation": 2,
    "Curfew": 2,
    "Dangerous Roofs": 3,
    "Ground Rent": 3,
}
PURSE = 10


@pytest.fixture
def under(tmp_path):
    """The player has ten Supplies and these cards. Big Ben is in the lane."""

    def build(*penalties, rival=None, big_ben="lane", **more):
        table = Pack(tmp_path, None, rival, regions=TOWN, big_ben=big_ben, modules="retribution", **more)
        table.state.players[PLAYER].supplies = PURSE
        for place, name in enumerate(penalties):
            table.penalty(PLAYER, name, place)
        return table

    return build


def lost(table):
    return PURSE - table.supplies(PLAYER)


def held(table, seat=PLAYER):
    cards = table.state.players[seat].penalties
    return [table.item(table.content.penalties[card].item) for card in cards if card != NONE]


def end_round(table):
    return table.end_turn(PLAYER, phase=3)


# The cards.


@pytest.mark.parametrize(("phase", "loss"), [(1, 0), (2, 0), (3, 1)])
def test_levy_takes_a_supply_at_the_end_of_the_round(under, phase, loss):
    assert lost(under("Levy").end_turn(PLAYER, phase=phase)) == loss


@pytest.mark.parametrize(("rivals", "loss"), [(0, 2), (1, 0), (2, 2)])
def test_intimidation_takes_two_supplies_from_a_player_without_supremacy(under, rivals, loss):
    assert lost(end_round(under("Intimidation").put(PLAYER, "yard", 2).put(RIVAL, "yard", rivals))) == loss


@pytest.mark.parametrize(("outposts", "loss"), [(1, 0), (2, 1), (3, 1), (4, 2)])
def test_ground_rent_takes_a_supply_for_every_two_controlled_outposts(under, outposts, loss):
    table = under("Ground Rent").outpost("red", "yard", "tower").outpost("blue", "depot", "mast", "dome")
    units(table, PLAYER, **dict.fromkeys(("yard", "depot", "tower", "mast")[:outposts], 1))
    assert lost(end_round(table)) == loss


@pytest.mark.parametrize(
    ("card", "level"), [("Dangerous Roofs", ["tower", "mast"]), ("Curfew", ["yard", "depot"])]
)
def test_dangerous_roofs_and_curfew_take_one_scrapper_of_the_players_choice_from_a_level(under, card, level):
    before = dict.fromkeys(("yard", "depot", "tower", "mast"), 2)
    table = end_round(units(under(card), PLAYER, **before))
    assert list(table.options()) == level
    assert (table.do(level[0]).scrappers(PLAYER), table.question()) == (before | {level[0]: 1}, Task.MISSION)


@pytest.mark.parametrize(
    ("card", "leader", "scrapper"), [("Dangerous Roofs", "mast", "yard"), ("Curfew", "yard", "mast")]
)
def test_dangerous_roofs_and_curfew_spare_the_leader_and_the_other_level(under, card, leader, scrapper):
    table = end_round(under(card).put(PLAYER, leader, leader=True).put(PLAYER, scrapper, 1))
    assert (table.leader(PLAYER), table.scrappers(PLAYER), lost(table)) == (leader, {scrapper: 1}, 0)


def test_duty_takes_a_supply_for_the_first_buy_of_each_phase(under):
    table = under("Duty", wares=TRINKETS, one_buy_a_phase=False)
    assert [lost(buy(table, "trinket 0")), lost(buy(table, "trinket 1"))] == [1, 1]
    assert lost(buy(close_phase(table, 1), "trinket 2")) == 2


def test_building_permit_takes_a_supply_for_the_first_build_of_each_phase(under):
    table = under("Building Permit", cards=["build, build", "build"]).put(PLAYER, "yard", 1).play()
    assert [lost(table.do("Build", "Refuge")), lost(table.do("Build", "tower"))] == [1, 1]
    assert lost(close_phase(table, 1).do("card 1", "Build", "mast")) == 2


def test_duty_and_building_permit_cost_nothing_for_a_rivals_actions_or_at_the_rounds_end(under):
    table = under("Duty", "Building Permit", cards=["build"]).put(RIVAL, "yard", 1).play(RIVAL)
    assert (lost(end_round(table.do("Build", "Refuge"))), table.supplies(RIVAL)) == (0, 0)


@pytest.mark.parametrize(("supplies", "left"), [(10, 7), (2, 0), (0, 0)])
def test_both_cards_bite_but_supplies_stop_at_none(under, supplies, left):
    table = under("Levy", "Intimidation")
    table.state.players[PLAYER].supplies = supplies
    assert end_round(table).supplies(PLAYER) == left


# Denunciation.


@pytest.mark.parametrize(
    ("cards", "region", "rivals", "may"),
    [
        (["Duty"], "lane", 1, True),
        (["Duty"], "lane", 2, False),
        (["Duty"], "yard", 0, False),
        ([], "lane", 0, False),
    ],
)
def test_a_denunciation_needs_a_card_and_majority_at_big_ben(under, cards, region, rivals, may):
    table = under(*cards).put(PLAYER, region, 2).put(RIVAL, "lane", rivals).end_turn(PLAYER)
    assert ("denounce" in table.options()) == may


def test_a_denunciation_may_be_declined(under):
    table = under("Levy").put(PLAYER, "lane", 2).end_turn(PLAYER).do("do not denounce")
    assert (held(table), table.scrappers(PLAYER)) == (["Levy"], {"lane": 2})
    assert (table.state.players[PLAYER].retribution, table.state.to_move) == (0, RIVAL)


@pytest.mark.parametrize(("card", "rank"), RANKS.items())
def test_a_denounced_card_is_discarded_for_as_many_spaces_and_retreats_as_its_rank(under, card, rank):
    table = under(card).put(PLAYER, "lane", 4).end_turn(PLAYER).do("denounce", *["yard"] * rank)
    assert (held(table), table.state.players[PLAYER].retribution) == ([], rank)
    assert (table.scrappers(PLAYER), table.state.to_move) == ({"yard": rank, "lane": 4 - rank}, RIVAL)


def test_the_player_denounces_one_of_two_cards_and_it_bites_no_more(under):
    table = under("Intimidation", "Levy").put(PLAYER, "lane", 1).end_turn(PLAYER).do("denounce")
    assert set(table.options()) == {"Intimidation (place 0)", "Levy (place 1)"}
    table.do("Intimidation (place 0)", "yard")
    assert (held(table), table.state.to_move, lost(end_round(table))) == (["Levy"], RIVAL, 1)


def test_in_the_last_phase_the_penalty_and_the_mission_come_before_the_denunciation(under):
    table = end_round(under("Levy").put(PLAYER, "lane", 1))
    assert (lost(table), table.question()) == (1, Task.MISSION)
    assert "denounce" in table.do("Mission 0").options()


def test_each_unit_retreats_to_a_linked_region_of_its_own_whatever_the_majority(under):
    table = under("Curfew", big_ben="yard", elevators=[("yard", "tower")]).put(PLAYER, "yard", 2, leader=True)
    table.put(RIVAL, "lane", 5).end_turn(PLAYER).do("denounce", "the Leader and 0 Scrappers")
    assert set(table.options()) == {"home", "lane", "tower"}
    table.do("tower", "lane")
    assert (table.leader(PLAYER), table.scrappers(PLAYER)) == ("tower", {"yard": 1, "lane": 1})


def test_with_fewer_units_than_the_rank_all_retreat_and_the_track_is_paid_in_full(under):
    table = under("Ground Rent").put(PLAYER, "lane", 1).end_turn(PLAYER).do("denounce", "depot")
    assert (table.scrappers(PLAYER), table.state.players[PLAYER].retribution) == ({"depot": 1}, 3)


def test_each_space_of_the_track_is_a_supply_at_the_end_and_not_before(under):
    table = under("Curfew", "Duty").put(PLAYER, "lane", 4).end_turn(PLAYER)
    table.do("denounce", "Curfew (place 0)", "yard", "yard").end_turn(PLAYER, phase=2).do("denounce", "yard")
    assert table.supplies(PLAYER) == PURSE
    assert close_phase(table, round=4).supplies(PLAYER) == PURSE + 3


# Dealing.


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_every_player_starts_with_two_cards_out_of_the_deck(seats):
    state = Shipped(seats=seats, modules="retribution").state
    cards = {int(card) for seat in range(seats) for card in state.players[seat].penalties} - {NONE}
    assert len(cards) == 2 * seats
    assert not any(state.penalty_deck >> card & 1 for card in cards)


@pytest.mark.parametrize(("phase", "cards"), [(1, 1), (2, 1), (3, 2)])
def test_only_a_new_round_refills_a_players_places(under, phase, cards):
    table = close_phase(under("Duty"), phase)
    assert (held(table)[0], len(held(table))) == ("Duty", cards)


def test_a_card_that_is_dealt_bites(under):
    table = under("Duty", "Building Permit").penalty(RIVAL, "Curfew")
    names = [table.item(card.item) for card in table.content.penalties]
    table.state.penalty_deck = 1 << names.index("Levy")
    close_phase(table).state.players[RIVAL].supplies = 5
    assert (held(table, RIVAL), table.end_turn(RIVAL, phase=3).supplies(RIVAL)) == (["Curfew", "Levy"], 4)


def test_an_empty_deck_is_made_anew_from_the_cards_that_nobody_holds(under):
    table = under("Levy", "Duty")
    table.state.penalty_deck = 0
    cards = {
        int(card) for seat in (PLAYER, RIVAL) for card in close_phase(table).state.players[seat].penalties
    }
    assert (len(cards - {NONE}), int(table.state.penalty_deck).bit_count()) == (4, 10)


@pytest.mark.parametrize("automa", ["fauns", "chrono"])
def test_an_automa_holds_no_card(under, automa):
    table = close_phase(under(rival=f"automa:{automa}"))
    assert (len(held(table)), held(table, RIVAL)) == (2, [])
