"""The Equipment Market: its Advantages, and each card's Leader actions and lasting effect."""

import pytest

from dei_env.constants import NONE, Market, Outpost, Task
from dei_env.events import EventKind
from game_core.jit import count
from tests.dei.builder import FACES, ware
from tests.dei.pack.modules import (
    FACE_DOWN,
    FIRST,
    PLAYER,
    RIVAL,
    TOWN,
    Shipped,
    close_phase,
    ends,
    gives,
    lay_down,
    tally,
    units,
)
from tests.dei.pack_builder import Pack

SPEND = "spend a Candy Boost: {}".format
FROM_SUPPLY = "Technology, from the supply"


@pytest.fixture
def town(tmp_path):
    def build(**more):
        more.setdefault("modules", "equipment")
        return Pack(tmp_path, None, None, regions=TOWN, **more)

    return build


@pytest.fixture
def holding(town):
    """The second card in hand gives `action`."""

    def build(card, leader, action="", **more):
        return town(cards=["", action], **more).hold(PLAYER, card).put(PLAYER, leader, leader=True)

    return build


lifetime = pytest.mark.parametrize(
    ("when", "in_force"), [("in hand", False), ("same phase", True), ("phase 3", True), ("next round", False)]
)


def equip(table, when="same phase"):
    """Play the Equipment, let time pass, and begin the player's turn."""
    if when != "in hand":
        lay_down(table, 0)
    for phase in {"phase 3": (1, 2), "next round": (3,)}.get(when, ()):
        close_phase(table, phase)
    return table.start_turn(PLAYER)


def act(table, when="same phase"):
    return equip(table, when).do("card 1")


# The Advantages.


@pytest.mark.parametrize(("revealed", "slots"), [(True, {0, 3, 6}), (False, set())])
def test_available_goods_waives_the_outposts_of_the_three_coloured_markets_only(town, revealed, slots):
    wares = [ware(colour, colour, outposts=2) for colour in ("red", "blue", "green")]
    table = town(wares=[*wares, ware("junk"), ware("rags")], modules="equipment,informant").give(PLAYER, 5, 5)
    table.token(PLAYER, "Available Goods", "purple", revealed).start_turn(PLAYER).do(FACE_DOWN, "card 7")
    assert set(table.options()) == {f"Market slot {slot}" for slot in slots | {9, 10}}


def test_available_goods_does_not_waive_the_price(town):
    table = town(wares=[ware("gun", "red", outposts=2, technology=1)])
    assert FACE_DOWN not in table.token(PLAYER, "Available Goods", "purple").start_turn(PLAYER).options()


def red_is_revealed(table):
    return bool(table.state.players[PLAYER].revealed >> Outpost.RED & 1)


@pytest.fixture
def two_reds(town):
    return units(town(), PLAYER, yard=1, lane=1).outpost("red", "yard", "lane")


@pytest.mark.parametrize("phase", [1, 2, 3])
def test_natural_gift_reveals_an_advantage_after_any_phase(two_reds, phase):
    table = two_reds.token(PLAYER, "Natural Gift", "purple").end_turn(PLAYER, phase=phase)
    assert red_is_revealed(table.do(FIRST))


@pytest.mark.parametrize("phase", [1, 3])
def test_natural_gift_may_be_declined(two_reds, phase):
    table = two_reds.token(PLAYER, "Natural Gift", "purple").end_turn(PLAYER, phase=phase)
    assert not red_is_revealed(table.do("done"))


@pytest.mark.parametrize(("revealed", "rivals"), [(False, 0), (True, 2)], ids=["face down", "one Outpost"])
def test_natural_gift_must_be_revealed_and_still_needs_two_outposts(two_reds, revealed, rivals):
    table = two_reds.token(PLAYER, "Natural Gift", "purple", revealed).put(RIVAL, "lane", rivals)
    assert (red_is_revealed(table.end_turn(PLAYER, phase=1)), table.state.to_move) == (False, RIVAL)


BUILDS = {"Refuge": "yard", "Elevator": "tower", "Bridge": "mast"}
BONUSES = {
    "Watchtowers": ("Elevator", "Kill, Kill", {"seat 1 yard"}),
    "Bridge Crane": ("Bridge", "Collect, Collect", {"tower energy"}),
    "We Need You!": ("Refuge", "Enlist, Enlist", {"yard"}),
}


@pytest.fixture
def builder(town):
    def build(token, construction):
        table = units(town(cards=["build"]), PLAYER, yard=4, tower=2).token(PLAYER, token, "purple")
        return units(table, RIVAL, yard=3, tower=1).play().do("Build", construction, BUILDS[construction])

    return build


@pytest.mark.parametrize("token", BONUSES)
@pytest.mark.parametrize("construction", BUILDS)
def test_a_builders_advantage_gives_two_actions_for_its_own_kind_only(builder, token, construction):
    kind, actions, _ = BONUSES[token]
    assert gives(builder(token, construction)) == (tally(actions) if construction == kind else {})


@pytest.mark.parametrize("token", BONUSES)
def test_a_builders_advantage_acts_where_the_construction_is(builder, token):
    kind, _, ways = BONUSES[token]
    assert builder(token, kind).ways(FIRST) == ways


@pytest.mark.parametrize("token", BONUSES)
@pytest.mark.parametrize("taken", [0, 1])
def test_a_builders_advantage_may_be_cut_short(builder, token, taken):
    table = builder(token, BONUSES[token][0]).do(*[FIRST] * taken, "done")
    assert (
        sum(len(table.happened(kind)) for kind in (EventKind.KILL, EventKind.COLLECT, EventKind.ENLIST))
        == taken
    )


def test_watchtowers_kills_at_the_foot_of_an_elevator(town):
    table = town(cards=["build"]).token(PLAYER, "Watchtowers", "purple").put(PLAYER, "depot", 4)
    table.put(RIVAL, "depot", 3).play().do("Build", "Elevator", FIRST, FIRST)
    assert table.scrappers(RIVAL) == {"depot": 1}


def test_bridge_crane_collects_at_either_end_of_the_bridge(town):
    table = units(town(cards=["build"]), PLAYER, yard=1, tower=1, mast=1).token(
        PLAYER, "Bridge Crane", "purple"
    )
    assert table.play().do("Build", "Bridge", "tower", "mast").ways(FIRST) == {"tower energy", "mast energy"}


@pytest.mark.parametrize(("colour", "supplies"), [("purple", 3), ("green", 0)])
def test_opportunist_pays_for_each_controlled_outpost_once_as_it_is_revealed(town, colour, supplies):
    table = units(town(), PLAYER, yard=1, lane=1, depot=1).token(PLAYER, "Opportunist", "purple", False)
    table.outpost("purple", "yard", "spire").outpost(colour, "lane").outpost("red", "depot")
    assert table.end_turn(PLAYER, phase=2).supplies(PLAYER) == supplies
    assert table.end_turn(PLAYER, round=2, phase=2).supplies(PLAYER) == supplies


# Vending Machine.


def test_vending_machine_gives_two_candy_boosts_that_can_be_spent_at_once(holding):
    table = holding("Vending Machine", "home").play().do(FIRST)
    assert table.boosts(PLAYER) == 2
    assert set(table.options()) & set(map(SPEND, FACES))


@lifetime
def test_vending_machine_returns_a_boost_spent_at_the_leader(holding, when, in_force):
    table = equip(holding("Vending Machine", "home").boost(PLAYER, "Enlist"), when).do(SPEND("Enlist"))
    assert (table.scrappers(PLAYER), table.boosts(PLAYER)) == ({"home": 1}, int(in_force))


@pytest.mark.parametrize(
    ("face", "answers", "returned"),
    [
        ("Move", ("lane", "depot"), 1),
        ("Move", ("home",), 0),
        ("Collect", ("lane",), 1),
        ("Collect", ("spire",), 0),
        ("Build", ("lane",), 1),
        ("Build", ("spire",), 0),
        ("Enlist", (), 0),
    ],
)
def test_vending_machine_answers_only_boosts_that_involve_the_leader(holding, face, answers, returned):
    table = units(holding("Vending Machine", "lane"), PLAYER, home=1, spire=1).boost(PLAYER, face)
    equip(table).do(SPEND(face), *answers)
    assert (table.question(), table.boosts(PLAYER)) == (Task.TURN, returned)


def test_vending_machine_gives_nothing_for_a_cards_action(holding):
    assert act(holding("Vending Machine", "home", "enlist")).do("Enlist").boosts(PLAYER) == 0


@pytest.fixture
def vending(holding):
    """The bag is empty, so that the player's one Move comes back whenever it is spent."""

    def build(held):
        table = holding("Vending Machine", "home", boosts_are_held=held).boost(PLAYER, "Move")
        return equip(table.boost(RIVAL, *["Enlist", "Collect", "Build"] * 4, *["Move"] * 3))

    return build


@pytest.mark.parametrize("held", [True, False])
def test_a_returned_boost_waits_for_the_next_phase_unless_the_setting_is_off(vending, held):
    table = vending(held).do(SPEND("Move"))
    assert (table.boosts(PLAYER), SPEND("Move") in table.options()) == (1, not held)
    assert SPEND("Move") in close_phase(table, 1).options()


@pytest.mark.parametrize(("held", "spent"), [(True, 1), (False, 16)])
def test_a_player_who_spends_every_boost_still_ends_the_turn(vending, held, spent):
    table = vending(held)
    for _ in range(100):
        if table.state.to_move == PLAYER:
            table.do(SPEND("Move") if SPEND("Move") in table.options() else next(iter(table.options())))
    assert (table.state.to_move, len(table.happened(EventKind.SPEND_BOOST))) == (RIVAL, spent)


# The Leader actions of the other cards.


@pytest.mark.parametrize(
    ("card", "actions", "ways"),
    [
        ("Banner", "Enlist, Enlist", {"lane"}),
        ("Plasma Claws", "Enlist", {"lane"}),
        ("Shortwave Radio", "Move, Move", {f"lane>{to} L{n}" for to in ("yard", "depot") for n in (0, 1)}),
    ],
)
def test_leader_actions_take_place_at_the_leader_only(holding, card, actions, ways):
    table = units(holding(card, "lane"), PLAYER, lane=1, yard=1).build(PLAYER, "refuge", "lane").play()
    assert (gives(table), table.ways(FIRST)) == (tally(actions), ways)


def test_metal_detector_collects_twice_at_the_leader(holding):
    table = holding("Metal Detector", "lane").put(PLAYER, "yard", 1).play()
    table.do(FIRST, "Technology", FIRST, "Technology")
    assert (table.pad(PLAYER), table.stock("lane"), table.question()) == ((2, 0), (1, 0), Task.TURN)


def test_mines_builds_once_at_the_leader(holding):
    table = holding("Mines", "depot").put(PLAYER, "yard", 1).play()
    assert (gives(table), table.ways(FIRST)) == ({"Build": 1}, {"refuge depot", "elevator depot>spire"})


@pytest.mark.parametrize(
    ("card", "actions"),
    [("Banner", "Enlist, Enlist"), ("Plasma Claws", ""), ("Metal Detector", ""), ("Mines", "")],
)
def test_only_the_banner_acts_without_a_refuge_or_majority(holding, card, actions):
    assert gives(holding(card, "lane").put(RIVAL, "lane", 5).play()) == tally(actions)


@pytest.mark.parametrize(
    ("card", "answers", "event"),
    [
        ("Banner", (), EventKind.ENLIST),
        ("Metal Detector", ("Technology",), EventKind.COLLECT),
        ("Shortwave Radio", ("depot",), EventKind.MOVE_LEADER),
    ],
)
def test_the_second_leader_action_may_be_left(holding, card, answers, event):
    table = holding(card, "lane").play().do(FIRST, *answers, "done")
    assert (len(table.happened(event)), table.question()) == (1, Task.TURN)


def test_battery_gives_one_technology(holding):
    table = holding("Battery", "lane").play().do(FIRST)
    assert (table.pad(PLAYER), table.stock("lane"), table.question()) == ((1, 0), (3, 0), Task.TURN)


@pytest.mark.parametrize(
    ("technology", "answers", "pad"),
    [(3, (FIRST, FIRST), (1, 2)), (3, (FIRST, "done"), (2, 1)), (1, (FIRST,), (0, 1)), (0, (), (0, 0))],
)
def test_power_block_exchanges_up_to_two_technology_for_energy(holding, technology, answers, pad):
    table = holding("Power Block", "lane").give(PLAYER, technology).play().do(*answers)
    assert (table.pad(PLAYER), table.question()) == (pad, Task.TURN)


# Their lasting effects.


@lifetime
def test_banner_adds_two_to_the_majority_value_at_the_leader(holding, when, in_force):
    table = equip(holding("Banner", "lane").put(PLAYER, "yard", 1).put(RIVAL, "lane", 2), when)
    assert (table.strength(PLAYER, "lane"), table.strength(PLAYER, "yard")) == (3 if in_force else 1, 1)
    assert ("lane" in table.majority(PLAYER), "lane" in table.majority(RIVAL)) == (in_force, not in_force)


def test_the_banner_travels_with_the_leader(holding):
    table = act(holding("Banner", "lane", "move").put(RIVAL, "depot", 2)).do("Move", "depot")
    assert (table.strength(PLAYER, "lane"), table.majority(PLAYER)) == (0, {"depot"})


@lifetime
def test_metal_detector_offers_technology_from_the_supply(holding, when, in_force):
    options = act(holding("Metal Detector", "yard", "collect"), when).do("Collect").options()
    assert set(options) == {"Technology", "Energy Cell"} | ({FROM_SUPPLY} if in_force else set())


@pytest.mark.parametrize(("answer", "left"), [(FROM_SUPPLY, 3), ("Technology", 2)])
def test_metal_detector_leaves_the_board_alone_if_it_is_used(holding, answer, left):
    table = act(holding("Metal Detector", "lane", "collect")).do("Collect", answer)
    assert (table.pad(PLAYER), table.stock("lane")) == ((1, 0), (left, 0))


@pytest.mark.parametrize(("leader", "region"), [("tower", "tower"), ("lane", "depot")])
def test_metal_detector_finds_nothing_on_a_roof_or_away_from_the_leader(holding, leader, region):
    table = act(holding("Metal Detector", leader, "collect").put(PLAYER, "depot", 1)).do("Collect", region)
    assert (table.question(), sum(table.stock(region))) == (Task.TURN, 2)


@lifetime
@pytest.mark.parametrize(("start", "to"), [("depot", "spire"), ("spire", "depot")])
def test_plasma_claws_let_a_group_with_the_leader_change_level(holding, when, in_force, start, to):
    ways = act(holding("Plasma Claws", start, "move").put(PLAYER, start, 1), when).ways("Move")
    expected = {f"{start}>{to} L0", f"{start}>{to} L1"} if in_force else set()
    assert {way for way in ways if ends([way]) == {to}} == expected


@lifetime
def test_battery_may_exchange_what_is_collected_at_the_leader(holding, when, in_force):
    ways = act(holding("Battery", "lane", "collect").put(PLAYER, "depot", 1), when).ways("Collect")
    assert ways == {"lane technology", "depot technology"} | ({"lane exchanged"} if in_force else set())


def test_an_exchange_by_battery_takes_technology_and_gives_energy(holding):
    table = act(holding("Battery", "lane", "collect")).do("Collect", "Technology, as an Energy Cell")
    assert (table.pad(PLAYER), table.stock("lane")) == ((0, 1), (2, 0))


@pytest.fixture
def minefield(holding):
    return units(holding("Mines", "depot", "enlist"), RIVAL, depot=2, lane=1).put(PLAYER, "lane", 1)


@lifetime
def test_mines_may_turn_an_enlist_into_a_kill_at_the_leader(minefield, when, in_force):
    ways = act(minefield.build(PLAYER, "elevator", "depot", "spire"), when).ways("Enlist")
    assert ways == {"home"} | ({"seat 1 depot"} if in_force else set())


@pytest.mark.parametrize(
    ("owner", "region", "kills"), [(PLAYER, "depot", True), (RIVAL, "depot", False), (PLAYER, "lane", False)]
)
def test_mines_need_an_own_construction_at_the_leader(minefield, owner, region, kills):
    ways = act(minefield.build(owner, "refuge", region)).ways("Enlist")
    assert {way for way in ways if "seat" in way} == ({"seat 1 depot"} if kills else set())


@lifetime
def test_power_block_pays_a_supply_for_each_resource_collected_at_the_leader(holding, when, in_force):
    table = act(holding("Power Block", "lane", "collect, collect, collect").put(PLAYER, "depot", 1), when)
    table.do("Collect", "lane", "Collect", "depot", "Collect", "lane")
    assert (table.pad(PLAYER), table.supplies(PLAYER)) == ((3, 0), 2 * in_force)


@lifetime
def test_shortwave_radio_allows_an_enlist_at_the_leader_without_a_refuge(holding, when, in_force):
    ways = act(holding("Shortwave Radio", "lane", "enlist").put(PLAYER, "depot", 1), when).ways("Enlist")
    assert ways == {"home"} | ({"lane"} if in_force else set())


def test_equipment_played_face_down_has_no_effect(holding):
    table = holding("Banner", "lane", wares=[ware("junk")]).start_turn(PLAYER).do(FACE_DOWN, "card 0")
    assert ("junk" in table.hand(PLAYER), table.strength(PLAYER, "lane")) == (True, 1)


# Set-up.


@pytest.mark.parametrize(("colour", "can"), [("purple", True), ("yellow", False)])
def test_the_equipment_market_sells_to_holders_of_its_outposts(town, colour, can):
    table = town().put(PLAYER, "yard", 1).outpost(colour, "yard").give(PLAYER, 5, 3)
    assert (FACE_DOWN in table.start_turn(PLAYER).options()) == can


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_set_up_gives_eight_cards_a_token_each_and_one_outpost_more_than_seats(seats):
    game = Shipped(seats=seats, modules="equipment")
    tokens = {int(game.state.players[seat].advantage[Outpost.PURPLE]) for seat in range(seats)}
    assert (len(set(game.stock(Market.EQUIPMENT))), len(game.shown(Market.EQUIPMENT))) == (8, 3)
    assert (len(tokens - {NONE}), count(game.state.board.outposts[Outpost.PURPLE])) == (seats, seats + 1)
