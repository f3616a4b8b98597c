"""The Informant Market: its Advantages, its cards with their Moments, and its set-up."""

import pytest

from dei_env.constants import BOXED, NONE, Lodged, Market, Outpost, Task
from game_core.jit import count
from tests.dei.builder import ware
from tests.dei.pack.modules import (
    DRONE_CARDS,
    FACE_DOWN,
    FIRST,
    PLAYER,
    RIVAL,
    SECOND,
    THIRD,
    TOWN,
    TRINKETS,
    Shipped,
    buy,
    buy_some,
    close_phase,
    gives,
    lay_down,
    tally,
    units,
)
from tests.dei.pack_builder import Pack

STARTER, MARKET = "Informant starter card No. {}".format, "Informant Market card No. {}".format
# Plain, and with the Moment.
CARDS = {
    STARTER(1): ("1 Supplies", "3 Supplies"),
    STARTER(2): ("Enlist", "Enlist, Move, Move"),
    STARTER(3): ("Enlist", "Enlist, Collect, Collect"),
    STARTER(4): ("Enlist, Enlist", "Enlist, Enlist, Enlist, Enlist"),
    STARTER(5): ("Build", "Build, Move, Move"),
    STARTER(6): ("Build", "Build, Enlist, Enlist"),
    MARKET(1): ("Enlist, Enlist", "Enlist, Enlist, Collect, Collect"),
    MARKET(2): ("Enlist, Enlist", "Enlist, Enlist, Move, Move"),
    MARKET(3): ("2 Supplies", "4 Supplies"),
    MARKET(4): ("Enlist, Enlist", "Enlist, Enlist, Enlist, Enlist"),
    MARKET(5): ("Move", "Move, Enlist, Enlist, Enlist"),
    MARKET(6): ("Enlist, Move", "Enlist, Collect, Collect, Move, Move"),
    MARKET(7): ("Move, Move", "Enlist, Enlist, Move, Move"),
    MARKET(8): ("Build", "Build, Move, Move, Move"),
}


@pytest.fixture
def town(tmp_path):
    def build(faction=None, **more):
        more.setdefault("wares", DRONE_CARDS)
        return Pack(tmp_path, faction, None, None, regions=TOWN, modules="informant", **more)

    return build


@pytest.fixture
def table(town):
    return town().put(PLAYER, "yard", 2)


def assert_moment(table, card, has_come):
    assert gives(table.hold(PLAYER, card).play()) == tally(CARDS[card][has_come])


def no_moment(table):
    """A position that meets no card's condition."""
    return table.put(RIVAL, "yard", 1).give(PLAYER, 1, 1)


# The starter cards.


@pytest.mark.parametrize(("holder", "moment"), [(PLAYER, True), (RIVAL, False)])
def test_starter_one_needs_two_controlled_outposts(table, holder, moment):
    table.outpost("red", "yard").outpost("yellow", "lane").put(holder, "lane", 1)
    assert_moment(table, STARTER(1), moment)


@pytest.mark.parametrize(("pad", "moment"), [((0, 0), True), ((0, 2), True), ((1, 0), False)])
def test_starter_two_needs_a_pad_without_technology(table, pad, moment):
    assert_moment(table.give(PLAYER, *pad), STARTER(2), moment)


@pytest.mark.parametrize(("pad", "moment"), [((0, 0), True), ((2, 0), True), ((0, 1), False)])
def test_starter_three_needs_a_pad_without_energy(table, pad, moment):
    assert_moment(table.give(PLAYER, *pad), STARTER(3), moment)


@pytest.mark.parametrize(("drones", "moment"), [(1, False), (2, True), (3, True)])
def test_starter_four_needs_two_drone_cards(town, drones, moment):
    table = buy(town(wares=DRONE_CARDS + TRINKETS), "trinket 0")
    assert_moment(buy_some(table, DRONE_CARDS, drones), STARTER(4), moment)


@pytest.mark.parametrize("recycled", [False, True], ids=["face down", "recycled"])
def test_starter_four_counts_a_drone_card_that_was_given_up_for_a_buy(town, recycled):
    table = buy(buy_some(town(wares=DRONE_CARDS + TRINKETS), DRONE_CARDS, 2), "trinket 0", paying="card 8")
    if recycled:
        close_phase(table)
    assert "drone 0" not in table.hand(PLAYER)
    assert_moment(table, STARTER(4), True)


@pytest.mark.parametrize(("symbols", "moment"), [((), False), ((1,), False), ((2,), True), ((1, 1), True)])
def test_for_the_psionics_starter_four_counts_signal_symbols_on_drone_cards(town, symbols, moment):
    table = town("Psionics").figure(PLAYER, "Vladimir", "yard").signal(PLAYER, "lane", 3)
    for number, value in enumerate(symbols):
        table.signal(PLAYER, Lodged.CARD + table.card_number(f"drone {number}"), value)
    assert_moment(table, STARTER(4), moment)


def test_for_the_psionics_drone_cards_alone_do_not_meet_starter_four(town):
    table = buy_some(town("Psionics").figure(PLAYER, "Vladimir", "yard"), DRONE_CARDS, 2)
    assert_moment(table, STARTER(4), False)


@pytest.mark.parametrize(("played", "moment"), [((), False), ((1, 3), False), ((1, 2), True)])
def test_for_the_wild_starter_four_counts_tolstoy_cards_played(town, played, moment):
    table = town("Wild").put(PLAYER, "yard", leader=True).figure(PLAYER, "Tolstoy", "yard")
    table.hold(PLAYER, STARTER(4), "Wild: Fury", "Wild: Fierce Roar", "Wild: Lope")
    assert_moment(lay_down(table, *played), STARTER(4), moment)


@pytest.mark.parametrize(("refuges", "moment"), [(0, False), (1, True), (2, False)])
def test_starter_five_needs_exactly_one_own_refuge(table, refuges, moment):
    table.build(RIVAL, "refuge", "spire")
    for region in ("lane", "depot")[:refuges]:
        table.build(PLAYER, "refuge", region)
    assert_moment(table, STARTER(5), moment)


@pytest.mark.parametrize("bridges", range(3))
@pytest.mark.parametrize("elevators", range(3))
def test_starter_six_needs_exactly_one_bridge_or_exactly_one_elevator(table, bridges, elevators):
    for roof in ("mast", "dome")[:bridges]:
        table.build(PLAYER, "bridge", "tower", roof)
    for roof in ("mast", "dome")[:elevators]:
        table.build(PLAYER, "elevator", "yard", roof)
    assert_moment(table, STARTER(6), 1 in (bridges, elevators))


non_builders = pytest.mark.parametrize("faction", ["Wild", "Psionics", "Purebred"])
building_starters = pytest.mark.parametrize("card", [STARTER(5), STARTER(6)])


@non_builders
@building_starters
def test_a_faction_that_cannot_build_removes_a_building_starter_for_two_supplies(town, faction, card):
    table = town(faction).hold(PLAYER, card).play()
    assert set(table.options()) == {FIRST, "done"}
    table.do(FIRST, SECOND)
    assert (table.supplies(PLAYER), table.state.recycled[table.card_number(card)]) == (2, BOXED)
    assert card not in close_phase(table).hand(PLAYER)


@non_builders
@building_starters
def test_a_building_starter_that_is_kept_pays_nothing(town, faction, card):
    table = close_phase(town(faction).hold(PLAYER, card).play().do("done"))
    assert (table.supplies(PLAYER), card in table.hand(PLAYER)) == (0, True)


# The Market cards.


@pytest.mark.parametrize(("third", "moment"), [("red", False), ("green", True), ("yellow", True)])
def test_card_one_needs_outposts_of_three_colours(table, third, moment):
    table.outpost("red", "yard").outpost("blue", "lane").outpost(third, "depot")
    assert_moment(units(table, PLAYER, lane=1, depot=1), MARKET(1), moment)


@pytest.mark.parametrize(("other", "moment"), [(MARKET(3), True), (STARTER(1), False), ("drone 0", False)])
@pytest.mark.parametrize("played", [(), (1,)], ids=["in hand", "face up"])
def test_card_two_needs_a_second_card_of_the_informant_market(table, other, moment, played):
    assert_moment(lay_down(table.hold(PLAYER, MARKET(2), other), *played), MARKET(2), moment)


@pytest.mark.parametrize("card", [MARKET(3), MARKET(6)])
@pytest.mark.parametrize(
    ("colour", "holder", "moment"),
    [("yellow", PLAYER, True), ("red", PLAYER, False), ("yellow", RIVAL, False)],
)
def test_cards_three_and_six_need_two_informant_outposts(table, card, colour, holder, moment):
    table.outpost("yellow", "yard").outpost(colour, "depot").put(holder, "depot", 1)
    assert_moment(table, card, moment)


fewest_of_three = pytest.mark.parametrize(
    ("rivals", "moment"),
    [((3, 3), True), ((3, 2), False), ((2, 3), False), ((3, 1), False)],
    ids=["fewest", "tied with one", "tied with the other", "second fewest"],
)


@fewest_of_three
def test_card_four_needs_strictly_the_fewest_scrappers(table, rivals, moment):
    table.put(PLAYER, "yard", leader=True).put(RIVAL, "depot", rivals[0]).put(THIRD, "spire", rivals[1])
    assert_moment(table, MARKET(4), moment)


@fewest_of_three
def test_for_the_psionics_card_four_counts_signal_tokens_as_scrappers(town, rivals, moment):
    table = town("Psionics").figure(PLAYER, "Vladimir", "yard").signal(PLAYER, "lane", 1, 3)
    assert_moment(table.put(RIVAL, "depot", rivals[0]).put(THIRD, "spire", rivals[1]), MARKET(4), moment)


@fewest_of_three
def test_card_five_needs_strictly_the_fewest_resources(table, rivals, moment):
    table.give(PLAYER, 1, 1).give(RIVAL, technology=rivals[0]).give(THIRD, energy=rivals[1])
    assert_moment(table, MARKET(5), moment)


@pytest.mark.parametrize(("rivals", "moment"), [(0, True), (1, False), (2, True), (3, True)])
def test_card_seven_needs_no_supremacy_anywhere(table, rivals, moment):
    assert_moment(table.put(PLAYER, "depot", 2).put(RIVAL, "depot", rivals), MARKET(7), moment)


@pytest.mark.parametrize(("scrappers", "moment"), [(9, False), (10, True), (11, False)])
def test_card_eight_needs_exactly_ten_scrappers(table, scrappers, moment):
    assert_moment(table.put(PLAYER, "lane", scrappers - 2, leader=True), MARKET(8), moment)


def test_a_moment_is_settled_as_its_card_is_played(table):
    table.hold(PLAYER, STARTER(3)).play().do("Collect", "Energy Cell")
    assert gives(table) == tally("Enlist, Collect")


# The Advantages.


@pytest.mark.parametrize("card", CARDS)
@pytest.mark.parametrize("revealed", [True, False])
def test_spy_network_meets_every_moment(table, card, revealed):
    assert_moment(no_moment(table).token(PLAYER, "Spy Network", "yellow", revealed), card, revealed)


@pytest.fixture
def prospector(town):
    return town(cards=["collect"]).token(PLAYER, "Experienced Prospector", "yellow").put(PLAYER, "depot", 1)


@pytest.mark.parametrize(("scrappers", "leader"), [(1, False), (0, True)])
def test_experienced_prospector_gives_a_lone_unit_one_more_collect_there(prospector, scrappers, leader):
    table = prospector.put(PLAYER, "lane", scrappers, leader).play().do("Collect", "lane")
    assert (table.pad(PLAYER), table.stock("depot"), table.question()) == ((2, 0), (3, 0), Task.TURN)


@pytest.mark.parametrize(("scrappers", "leader"), [(2, False), (1, True)])
def test_experienced_prospector_gives_two_units_nothing(prospector, scrappers, leader):
    table = prospector.put(PLAYER, "lane", scrappers, leader).play().do("Collect", "lane")
    assert (table.pad(PLAYER), table.question()) == ((1, 0), Task.TURN)


@pytest.fixture
def shopper(town):
    table = no_moment(town(wares=TRINKETS).put(PLAYER, "yard", 2)).outpost("yellow", "yard")
    return table.give(PLAYER, 4, 2)


@pytest.mark.parametrize("number", range(1, 9))
def test_adaptable_gives_the_moment_of_a_bought_informant_card_though_it_is_unmet(shopper, number):
    card = MARKET(number)
    buy(shopper.token(PLAYER, "Adaptable", "yellow").show(12, card), card)
    assert (gives(shopper) or {"Supplies": shopper.supplies(PLAYER)}) == tally(CARDS[card][True])
    assert card in shopper.hand(PLAYER)


@pytest.mark.parametrize(("card", "revealed"), [("trinket 0", True), (MARKET(3), False)])
def test_adaptable_needs_an_informant_card_and_a_revealed_token(shopper, card, revealed):
    shopper.token(PLAYER, "Adaptable", "yellow", revealed).show(12, MARKET(3))
    assert (buy(shopper, card).question(), shopper.supplies(PLAYER)) == (Task.TURN, 0)


@pytest.fixture
def charismatic(town):
    table = town(cards=["enlist"]).token(PLAYER, "Charismatic Leader", "yellow")
    return table.build(PLAYER, "refuge", "lane").put(PLAYER, "lane", leader=True).play()


@pytest.mark.parametrize(("answer", "scrappers"), [(FIRST, 2), ("done", 1)])
def test_charismatic_leader_may_add_one_scrapper_to_an_enlist_at_the_leader(charismatic, answer, scrappers):
    table = charismatic.do("Enlist", "lane", answer)
    assert (table.scrappers(PLAYER), table.question()) == ({"lane": scrappers}, Task.TURN)


def test_charismatic_leader_adds_nothing_elsewhere(charismatic):
    table = charismatic.do("Enlist", "home")
    assert (table.scrappers(PLAYER), table.question()) == ({"home": 1}, Task.TURN)


@pytest.fixture
def scout(town):
    table = town(cards=["move"]).token(PLAYER, "Lone Scout", "yellow").put(PLAYER, "yard", 2, leader=True)
    return table.put(PLAYER, "lane", 2).play().do("Move", "yard", "lane")


@pytest.mark.parametrize(("group", "unit"), [("1 Scrappers", "1"), ("the Leader and 0 Scrappers", "L0")])
def test_lone_scout_moves_the_same_single_unit_once_more(scout, group, unit):
    assert scout.do(group).ways(FIRST) == {f"lane>yard {unit}", f"lane>depot {unit}"}
    assert scout.do(FIRST, "depot").question() is Task.TURN


def test_lone_scout_may_be_declined(scout):
    assert scout.do("1 Scrappers", "done").scrappers(PLAYER) == {"yard": 1, "lane": 3}


@pytest.mark.parametrize("group", ["2 Scrappers", "the Leader and 1 Scrappers"])
def test_lone_scout_does_not_move_a_group_again(scout, group):
    assert scout.do(group).question() is Task.TURN


@pytest.mark.parametrize("market", [Market.RED, Market.BLUE, Market.BLACK, Market.INFORMANT])
@pytest.mark.parametrize(("place", "supplies"), [(0, 2), (1, 0), (2, 0)])
def test_sharp_eyed_pays_two_supplies_for_the_leftmost_slot_of_any_market(town, market, place, supplies):
    table = town(wares=TRINKETS + [ware(f"junk {n}") for n in range(3)]).put(PLAYER, "yard", 1)
    table.outpost("yellow", "yard").give(PLAYER, 5, 3).token(PLAYER, "Sharp-Eyed, Buddy", "yellow")
    table.start_turn(PLAYER).do(FACE_DOWN, "card 7", f"Market slot {3 * market + place}")
    assert table.supplies(PLAYER) == supplies


@pytest.mark.parametrize(("colour", "revealed"), [("yellow", True), ("red", False)])
def test_two_informant_outposts_reveal_the_informant_advantage(table, colour, revealed):
    table.outpost("yellow", "yard").outpost(colour, "lane").put(PLAYER, "lane", 1).end_turn(PLAYER, phase=2)
    assert table.state.players[PLAYER].revealed == revealed << Outpost.YELLOW


# Set-up.


@pytest.mark.parametrize(("colour", "can"), [("yellow", True), ("red", False)])
def test_the_informant_market_sells_to_holders_of_its_outposts(town, colour, can):
    table = town(wares=[]).put(PLAYER, "yard", 1).outpost(colour, "yard").give(PLAYER, 5, 3)
    assert (FACE_DOWN in table.start_turn(PLAYER).options()) == can


def test_the_informant_market_shows_three_of_its_eight_cards():
    game = Shipped(modules="informant")
    assert game.stock(Market.INFORMANT) == [MARKET(number) for number in range(1, 9)]
    assert len(game.shown(Market.INFORMANT)) == 3


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_each_player_gets_a_starter_and_a_token_and_there_is_one_outpost_more_than_seats(seats):
    game = Shipped(seats=seats, modules="informant")
    starters = [[card for card in game.hand(seat) if "starter" in card] for seat in range(seats)]
    tokens = {int(game.state.players[seat].advantage[Outpost.YELLOW]) for seat in range(seats)}
    assert [len(cards) for cards in starters] == [1] * seats
    assert len({cards[0] for cards in starters}) == len(tokens - {NONE}) == seats
    assert count(game.state.board.outposts[Outpost.YELLOW]) == seats + 1


def test_any_of_the_six_starters_can_be_dealt():
    games = [Shipped(seed, seats=4, modules="informant") for seed in range(8)]
    dealt = {card for game in games for seat in range(4) for card in game.hand(seat)}
    assert {card for card in dealt if "starter" in card} == {STARTER(number) for number in range(1, 7)}


def test_without_the_module_nothing_of_the_informants_is_in_play():
    game = Shipped(modules="equipment")
    assert (game.stock(Market.INFORMANT), len(game.hand(0))) == ([], 8)
    assert game.state.board.outposts[Outpost.YELLOW] == 0
    assert game.state.players[0].advantage[Outpost.YELLOW] == NONE
