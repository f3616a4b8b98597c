"""Citadel mode: control and Looting, Yeager, the Citadel Missions, and Ahab's cards."""

import pytest

from dei_env.constants import Market, Task
from dei_env.events import EventKind
from tests.dei.pack.modules import (
    DRONE_CARDS,
    FIRST,
    LAST,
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
    tally,
    units,
)
from tests.dei.pack_builder import Pack

LOOT = "Loot the Citadel"
WALLS = ("north", "east", "south", "west")
# Yeager starts in the north, and Ahab in the south.
CASTLE = {
    "home": "refuge > north",
    "north": "> east tower",
    "east": "> south",
    "south": "4t > west field mast dome",
    "west": "> north",
    "field": "drone 2t",
    "tower": "roof",
    "mast": "roof",
    "dome": "roof",
}
EARLY, LATE = "Ahab, rounds 1 and 2 No. {}".format, "Ahab, rounds 3 and 4 No. {}".format


@pytest.fixture
def castle(tmp_path):
    def build(faction=None, regions=CASTLE, **more):
        more |= {"regions": regions, "walls": WALLS, "modules": "citadel", "wares": DRONE_CARDS + TRINKETS}
        return Pack(tmp_path, faction, None, None, **more).ahab_row()

    return build


@pytest.fixture
def table(castle):
    return castle()


def yeager(table):
    return WALLS[table.state.yeager]


# Control and Looting.


@pytest.mark.parametrize(
    ("own", "rival", "third", "controls"),
    [
        ({"north": 1}, {}, {}, True),
        ({"north": 1, "east": 1}, {"south": 5}, {"west": 5}, True),
        ({"north": 5}, {"south": 1}, {}, False),
        ({"north": 5}, {}, {"south": 1, "west": 1}, False),
        ({"north": 1}, {"north": 1}, {}, False),
        ({"north": 1, "home": 1, "tower": 1}, {"south": 1}, {}, False),
    ],
)
def test_majority_in_the_most_wall_regions_gives_control_and_so_looting(table, own, rival, third, controls):
    for seat, scrappers in enumerate((own, rival, third)):
        units(table, seat, **scrappers)
    assert (LOOT in table.start_turn(PLAYER).options()) == controls


def test_looting_takes_one_wall_scrapper_to_a_neutral_refuge_for_three_supplies(castle):
    table = units(castle(regions=CASTLE | {"field": "drone refuge"}), PLAYER, east=2, south=1, tower=1)
    table.build(PLAYER, "refuge", "west").put(RIVAL, "east", 1).start_turn(PLAYER).do(LOOT)
    assert set(table.options()) == {"east", "south"}
    assert set(table.do("east").options()) == {"home", "field"}
    assert table.do("field").scrappers(PLAYER) == {"east": 1, "south": 1, "tower": 1, "field": 1}
    assert (table.supplies(PLAYER), table.scrappers(RIVAL)) == (3, {"east": 1})


def test_looting_is_once_in_each_phase(table):
    assert LOOT not in table.put(PLAYER, "south", 3).start_turn(PLAYER).do(LOOT).options()
    assert close_phase(table.yeager_deck("Squall Fire"), 1).do(LOOT).supplies(PLAYER) == 6


@pytest.mark.parametrize(("answer", "supplies"), [(LOOT, 3), ("done", 0)])
def test_looting_costs_no_card_and_may_be_declined(table, answer, supplies):
    table.put(PLAYER, "south", 2).play().do("card 1", answer)
    assert (table.supplies(PLAYER), table.state.to_move) == (supplies, RIVAL)


def test_a_leader_cannot_be_withdrawn_for_loot(table):
    assert LOOT not in table.put(PLAYER, "south", leader=True).start_turn(PLAYER).options()


# Yeager's activations.


@pytest.mark.parametrize("phase", [1, 2, 3])
def test_one_yeager_card_follows_each_phase(table, phase):
    assert len(close_phase(table, phase).happened(EventKind.YEAGER_CARD)) == 1


def test_yeager_waits_for_the_last_seat(table):
    assert not table.end_turn(PLAYER, phase=1).happened(EventKind.YEAGER_CARD)


def test_yeagers_empty_deck_is_shuffled(table):
    close_phase(table.yeager_deck("Patrol"), 1)
    assert table.state.yeager_deck == 0
    assert len(close_phase(table, 2).happened(EventKind.YEAGER_CARD)) == 2
    assert int(table.state.yeager_deck).bit_count() == 8


@pytest.mark.parametrize("card", ["Patrol", "Displacement"])
def test_yeager_goes_round_the_walls_clockwise(table, card):
    stops = [yeager(close_phase(table.yeager_deck(card), 1)) for _ in WALLS]
    assert stops == ["east", "south", "west", "north"]


def test_patrol_kills_one_scrapper_of_every_faction_where_yeager_stops(table):
    units(table, PLAYER, north=1, east=3, south=1).put(RIVAL, "east", 1).put(THIRD, "east", leader=True)
    close_phase(table.yeager_deck("Patrol"), 1)
    assert table.scrappers(PLAYER) == {"north": 1, "east": 2, "south": 1}
    assert (table.scrappers(RIVAL), table.leader(THIRD)) == ({}, "east")


@pytest.mark.parametrize("region", CASTLE)
def test_squall_fire_reaches_yeagers_region_and_the_adjacent_ones(table, region):
    close_phase(table.put(RIVAL, region, 2).yeager_deck("Squall Fire"), 1)
    hit = region in ("north", "east", "west", "home", "tower")
    assert (table.scrappers(RIVAL), yeager(table)) == ({region: 2 - hit}, "north")


@pytest.mark.parametrize("order", [(PLAYER, RIVAL), (RIVAL, PLAYER)])
def test_under_squall_fire_each_faction_chooses_its_one_loss_in_priority_order(table, order):
    table.state.priority[:2] = order
    units(units(table, PLAYER, north=1, tower=1, south=1), RIVAL, north=1, tower=1, south=1)
    close_phase(table.yeager_deck("Squall Fire"), 1)
    for seat, region in zip(order, ("north", "tower"), strict=True):
        assert (table.state.to_move, set(table.options())) == (seat, {"north", "tower"})
        table.do(region)
    assert [table.scrappers(seat) for seat in order] == [{"tower": 1, "south": 1}, {"north": 1, "south": 1}]


def test_displacement_drives_scrappers_and_leaders_on_clockwise_and_spares_ahab(table):
    units(table, PLAYER, north=1, east=2).put(RIVAL, "east", 1, leader=True).put(THIRD, "south", 5)
    close_phase(table.figure(None, "Ahab", "east").yeager_deck("Displacement"), 1)
    assert [table.scrappers(seat) for seat in range(3)] == [
        {"north": 1, "south": 2},
        {"south": 1},
        {"south": 5},
    ]
    assert (table.leader(RIVAL), table.where("Ahab"), yeager(table)) == ("south", "east", "east")


def test_displacement_drives_a_psionic_leader_and_leaves_signals(castle):
    table = castle("Psionics").figure(PLAYER, "Kit", "east").signal(PLAYER, "east", 1)
    close_phase(table.yeager_deck("Displacement"), 1)
    assert (table.where("Kit"), table.signals(PLAYER, "east")) == ("south", [1])


# Yeager as an ordinary Drone.

FROM_START, ON_THE_WAY, FIRE = FIRST, SECOND, LAST


@pytest.fixture
def guard(tmp_path):
    table = Pack(tmp_path, None, None, None, regions=TOWN, modules="yeager")
    return table.hold(PLAYER, "Yeager (red)").drone("Yeager", "home")


def test_as_a_drone_yeager_moves_up_to_two_regions(guard):
    assert set(guard.play().do("Drone").options()) == {"home", "yard", "lane", "tower", "mast", "dome"}


def test_as_a_drone_yeager_takes_units_from_its_start_and_from_the_way_past_any_majority(guard):
    units(guard, PLAYER, yard=2, depot=1).put(PLAYER, "home", 1, leader=True).put(RIVAL, "lane", 9)
    guard.play().do("Drone", "lane")
    assert guard.ways(FROM_START) == {"home>lane 1", "home>lane L0", "home>lane L1"}
    assert guard.ways(ON_THE_WAY) == {"yard>lane 1", "yard>lane 2"}
    guard.do(FROM_START, "the Leader and 1 Scrappers", ON_THE_WAY, "2 Scrappers", FIRE)
    assert (guard.scrappers(PLAYER), guard.scrappers(RIVAL)) == ({"lane": 3, "depot": 1}, {"lane": 8})


def test_as_a_drone_yeager_may_fire_without_passengers_and_then_takes_none(guard):
    guard.put(PLAYER, "home", 2).put(RIVAL, "yard", 1).play().do("Drone", "yard", FIRE)
    assert (guard.scrappers(PLAYER), guard.scrappers(RIVAL), guard.question()) == ({"home": 2}, {}, Task.TURN)


def test_as_a_drone_yeager_kills_in_its_region_or_a_linked_one_as_each_rival_chooses(guard):
    guard.state.priority[:3] = PLAYER, THIRD, RIVAL
    for seat in range(3):
        units(guard, seat, yard=1, lane=1, tower=1, depot=1)
    guard.play().do("Drone", "yard", FIRE)
    for seat, region in ((THIRD, "yard"), (RIVAL, "lane")):
        assert (guard.state.to_move, set(guard.options())) == (seat, {"yard", "lane"})
        assert region not in guard.do(region).scrappers(seat)
    assert [sum(guard.scrappers(seat).values()) for seat in range(3)] == [4, 3, 3]


@pytest.mark.parametrize(("module", "drones"), [("yeager", 5), ("citadel", 4)])
def test_yeager_is_a_drone_with_market_cards_only_outside_citadel_mode(module, drones):
    game = Shipped(modules=module)
    assert (game.state.drone_count, "Yeager (red)" in game.stock(Market.RED)) == (drones, module == "yeager")


# The Citadel Missions.

timing = pytest.mark.parametrize(("place", "late"), [(1, True), (3, False), (5, False)])
control = pytest.mark.parametrize("controls", [True, False])


def score(table, mission, place):
    """In round 2, whose column has place 3."""
    table.lay_mission(place, mission).end_turn(PLAYER, round=2, phase=3)
    return table.do(f"Mission {place}").supplies(PLAYER)


def hold_walls(table, controls):
    return table.put(PLAYER, "west", 1).put(RIVAL, "east", int(not controls))


@timing
@control
def test_the_citadel_mission_pays_its_controller_for_roofs(table, place, late, controls):
    units(hold_walls(table, controls), PLAYER, tower=1, mast=1, dome=1).put(RIVAL, "dome", 1)
    assert score(table, "Citadel", place) == controls * 2 * (1 if late else 2)


@timing
@control
def test_infrastructure_pays_the_controller_for_regions_with_a_construction(table, place, late, controls):
    units(hold_walls(table, controls), PLAYER, home=1, field=1, mast=1).build(RIVAL, "refuge", "field")
    table.build(PLAYER, "refuge", "mast").build(PLAYER, "bridge", "mast", "dome")
    assert score(table, "Infrastructure", place) == controls * 3 * (2 if late else 3)


@timing
@control
def test_the_outpost_mission_pays_the_controller_for_outposts(table, place, late, controls):
    hold_walls(table, controls).put(PLAYER, "field", 1).outpost("red", "west", "mast").outpost(
        "blue", "field"
    )
    assert score(table, "Outpost", place) == controls * 2 * (2 if late else 3)


@timing
@pytest.mark.parametrize(
    ("own", "elevators", "regions"),
    [
        ({"north": 1, "home": 1, "tower": 1, "field": 1}, [], 2),
        ({"north": 1, "home": 1, "tower": 1}, [("north", "tower")], 3),
        ({"home": 1}, [], 1),
        ({"field": 1, "east": 1}, [], 0),
    ],
)
def test_attack_on_yeager_pays_for_majority_in_and_linked_to_its_region_without_control(
    castle, place, late, own, elevators, regions
):
    table = units(units(castle(elevators=elevators), PLAYER, **own), RIVAL, east=1, south=1, west=1)
    assert score(table, "Attack on Yeager", place) == regions * (2 if late else 5)


def test_attack_on_yeager_follows_yeager(table):
    close_phase(table.yeager_deck("Patrol"), 1)
    assert score(units(table, PLAYER, east=1, south=1, west=1), "Attack on Yeager", 3) == 10


@timing
@pytest.mark.parametrize(("leader", "allied"), [("south", True), ("west", False)])
def test_alliance_pays_a_leader_with_ahab_for_its_wall_scrappers(table, place, late, leader, allied):
    units(table, PLAYER, north=3, east=2, field=2).put(PLAYER, leader, leader=True)
    units(table, RIVAL, north=4, east=4)
    assert score(table, "Alliance", place) == allied * (5 if late else 6)


@pytest.mark.parametrize("seed", range(3))
def test_one_mission_of_each_round_is_a_citadel_mission(seed):
    game = Shipped(seed, modules="citadel")
    names = [game.name(game.content.missions[mission]) for mission in game.state.missions]
    citadel = {"Citadel", "Infrastructure", "Attack on Yeager", "Outpost", "Alliance"}
    assert [len(citadel & set(names[place : place + 2])) for place in range(0, 8, 2)] == [1] * 4
    assert len(set(names)) == 8


# Ahab's cards. Each of these brings a position to a count.


def refuges(table, number):
    for region in ("tower", "field")[:number]:
        table.build(PLAYER, "refuge", region)


def built_up_majorities(table, number):
    units(table.build(RIVAL, "refuge", "field").build(PLAYER, "refuge", "tower"), PLAYER, north=1)
    units(table, PLAYER, **dict.fromkeys(("home", "field")[:number], 1))


def market_cards(table, number):
    buy_some(table, TRINKETS, number)


def drone_cards(table, number):
    buy_some(buy(table, "trinket 0"), DRONE_CARDS, number)


def technology(table, number):
    table.give(PLAYER, number, 3)


def energy(table, number):
    table.give(PLAYER, 3, number)


def lead_in_scrappers(table, number):
    table.put(PLAYER, "home", 2 + number).put(RIVAL, "north", 1).put(THIRD, "tower", 2, leader=True)


def leaders_on_a_roof(table, number):
    table.put(PLAYER, "tower" if number else "north", leader=True).put(PLAYER, "tower", 1)


def outposts(table, number):
    table.outpost("red", "home", "tower").outpost("blue", "field")
    units(table, PLAYER, **dict.fromkeys(("home", "field", "tower")[:number], 1))


MARCH = "Tactic Move, Tactic Move"
CLIMB = f"Logistic Move, {MARCH}"
AHAB = {
    EARLY(1): (refuges, 2, f"Tactic Enlist, Tactic Enlist, {CLIMB}"),
    EARLY(2): (built_up_majorities, 1, f"Build, Logistic Enlist, {MARCH}"),
    EARLY(3): (market_cards, 2, f"Buy, {CLIMB}"),
    EARLY(4): (technology, 3, f"Collect, Collect, {CLIMB}"),
    EARLY(5): (drone_cards, 2, f"Fetch Drone, {CLIMB}"),
    EARLY(6): (lead_in_scrappers, 1, f"Kill, {CLIMB}"),
    EARLY(7): (leaders_on_a_roof, 1, f"Join, Logistic Enlist, Tactic Enlist, {MARCH}"),
    LATE(1): (energy, 3, f"Logistic Enlist, Machinery Enlist, Machinery Enlist, {CLIMB}"),
    LATE(2): (built_up_majorities, 2, f"Build, Build, {CLIMB}"),
    LATE(3): (market_cards, 4, f"Buy, Tactic Enlist, {CLIMB}"),
    LATE(4): (outposts, 3, f"Tactic Enlist, Tactic Enlist, Tactic Enlist, {CLIMB}"),
    LATE(5): (drone_cards, 3, f"Activate, Machinery Enlist, {CLIMB}"),
    LATE(6): (lead_in_scrappers, 1, f"Kill, Machinery Enlist, Logistic Enlist, {MARCH}"),
    LATE(7): (leaders_on_a_roof, 1, f"Alarm, Logistic Enlist, Tactic Enlist, Tactic Enlist, {MARCH}"),
}


def show(table, card, short=0):
    arrange, needed, _ = AHAB[card]
    arrange(table, needed - short)
    return table.ahab_row(card).start_turn(PLAYER)


def call(table, card):
    return show(table, card).do(card)


@pytest.mark.parametrize("card", AHAB)
@pytest.mark.parametrize("short", [0, 1], ids=["met", "one short"])
def test_ahabs_card_can_be_played_only_on_its_condition(table, card, short):
    assert (card in show(table, card, short).options()) == (not short)


@pytest.mark.parametrize("card", AHAB)
def test_ahabs_card_gives_exactly_its_actions(table, card):
    table.build(PLAYER, "refuge", "south").put(PLAYER, "south", 2).put(RIVAL, "south", 1)
    assert gives(call(table, card)) == tally(AHAB[card][2])


@pytest.mark.parametrize(("card", "drones"), [(EARLY(5), 2), (LATE(5), 3)])
def test_ahab_counts_drone_cards_face_down_and_in_the_recycle_bin(table, card, drones):
    buy(buy_some(table, DRONE_CARDS, drones), "trinket 0", paying="card 8")
    buy(close_phase(table), "trinket 1", paying="card 9")
    assert card in table.ahab_row(card).start_turn(PLAYER).options()


def test_ahabs_card_takes_the_place_of_one_from_the_hand_and_leaves_the_row(table):
    call(table, EARLY(4)).do("done")
    assert (EARLY(4) in table.options(), len(table.hand(PLAYER))) == (False, 8)
    table.give(RIVAL, 3).do("card 0")
    assert (table.state.to_move, EARLY(4) in table.options()) == (RIVAL, False)


def test_ahabs_card_cannot_be_a_third_card(table):
    show(table.boost(PLAYER, "Move"), EARLY(4)).do("card 0", "card 1")
    assert set(table.options()) == {"spend a Candy Boost: Move", "done"}


def test_ahab_is_the_players_unit_only_while_his_card_lasts(table):
    assert (call(table, EARLY(4)).strength(PLAYER, "south"), table.majority(PLAYER)) == (1, {"south"})
    assert (table.do("done").strength(PLAYER, "south"), table.majority(PLAYER)) == (0, set())


def test_an_ordinary_card_does_not_move_ahab(castle):
    table = castle(cards=["move"]).put(PLAYER, "south", 1).play().do("Move", "field")
    assert (table.scrappers(PLAYER), table.where("Ahab")) == ({"field": 1}, "south")


def effect(position):
    return f"effect {position} of the card"


def test_ahabs_tactic_enlists_go_to_his_region_without_a_refuge(table):
    call(table.put(PLAYER, "north", 1), EARLY(1)).do(FIRST, FIRST)
    assert table.scrappers(PLAYER) == {"north": 1, "south": 2}


@pytest.mark.parametrize(
    ("site", "enlists"),
    [("nothing", ""), ("Elevator", "Logistic Enlist"), ("Drone", "Machinery Enlist, Machinery Enlist")],
)
def test_ahabs_logistic_and_machinery_enlists_need_their_sites_in_his_region(table, site, enlists):
    if site == "Elevator":
        table.build(PLAYER, "elevator", "south", "mast")
    elif site == "Drone":
        table.drone("Simon", "south")
    assert gives(call(table, LATE(1))) == tally(f"{enlists}, {CLIMB}")


def test_ahabs_logistic_move_changes_level_and_needs_majority(table):
    call(units(table.put(PLAYER, "home", 1), RIVAL, east=1, dome=1), EARLY(4)).do(effect(2))
    assert set(table.options()) == {"west", "field", "mast"}


def test_ahabs_tactic_move_ignores_majority_and_keeps_to_links(table):
    call(units(table.put(PLAYER, "home", 1), RIVAL, east=5), EARLY(4)).do(effect(3))
    assert set(table.options()) == {"east", "west", "field"}


@pytest.mark.parametrize(("group", "region"), [("nobody else", "south"), ("2 Scrappers", "field")])
def test_ahabs_move_takes_him_and_any_of_the_players_units_and_he_stays_there(table, group, region):
    call(table.put(PLAYER, "south", 2), EARLY(4)).do(effect(3), "field", group, "done")
    assert (table.where("Ahab"), table.scrappers(PLAYER)) == ("field", {region: 2})


def test_ahab_collects_wherever_he_has_got_to(table):
    call(table, EARLY(4)).do(FIRST, effect(3), "field", FIRST)
    assert (table.pad(PLAYER), table.stock("south"), table.stock("field")) == ((5, 3), (3, 0), (1, 0))


def test_ahab_builds_in_his_region(table):
    ways = call(table, LATE(2)).ways(FIRST)
    assert ways == {"refuge south", "elevator south>mast", "elevator south>dome"}


def test_ahab_kills_in_his_region(table):
    call(table.put(PLAYER, "north", 1).put(RIVAL, "south", 1), EARLY(6)).do(FIRST)
    assert table.scrappers(RIVAL) == {"north": 1}


@pytest.mark.parametrize(("faction", "captures"), [(None, False), ("Fauns", True)])
def test_ahabs_capture_is_a_buy_without_a_face_down_card_except_for_the_fauns(castle, faction, captures):
    table = call(castle(faction), EARLY(3))
    slot, face_down = table.market()["trinket 5"], table.state.players[PLAYER].face_down
    table.do("Buy", slot)
    assert ("trinket 5" in table.hand(PLAYER), "trinket 5" in table.market()) == (not captures, captures)
    assert (table.state.players[PLAYER].bought, table.state.players[PLAYER].face_down) == (3, face_down)


def test_ahab_fetches_any_drone_without_activating_it(table):
    call(table.drone("Simon", "tower"), EARLY(5)).do(FIRST)
    assert set(table.options()) == {f"Drone {number}" for number in range(4)}
    assert [table.names[region] for region in table.do("Drone 1").state.drone[:2]] == ["field", "south"]
    assert gives(table) == tally(CLIMB)


def test_ahab_activates_any_drone(table):
    call(table.drone("Simon", "tower"), LATE(5)).do("Drone", "Drone 1", "home", FIRST, FIRST)
    assert table.scrappers(PLAYER) == {"home": 2}


def test_the_leader_alone_joins_ahab(table):
    call(table.put(RIVAL, "south", 5), EARLY(7)).do(FIRST)
    assert (table.leader(PLAYER), table.scrappers(PLAYER)) == ("south", {"tower": 1})


def test_ahabs_alarm_must_be_raised_and_plays_two_yeager_cards_that_leave_him_standing(table):
    units(table, RIVAL, east=2).put(PLAYER, "south", 2).yeager_deck("Patrol", "Displacement")
    assert "done" not in call(table, LATE(7)).options()
    table.do(FIRST, chance=[0])
    assert (table.scrappers(RIVAL), table.scrappers(PLAYER)) == ({"east": 1}, {"tower": 1, "west": 2})
    assert (yeager(table), table.where("Ahab"), "done" in table.options()) == ("south", "south", True)


@pytest.mark.parametrize(("round", "deck"), [(1, EARLY), (2, EARLY), (3, LATE), (4, LATE)])
def test_each_round_shows_four_of_ahabs_cards_for_its_half_of_the_game(tmp_path, round, deck):
    table = Pack(tmp_path, None, None, regions=CASTLE, walls=WALLS, modules="citadel")
    if round > 1:
        close_phase(table.ahab_row(), round=round - 1)
    row = {table.item(table.content.ahab_cards[card].item) for card in table.state.ahab_row}
    assert len(row & set(map(deck, range(1, 8)))) == 4


def test_yeager_and_ahab_start_on_opposite_walls(table):
    assert (yeager(table), table.where("Ahab")) == ("north", "south")
