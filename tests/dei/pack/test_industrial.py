"""The Industrial Market: the three Machines and the nine other cards."""

import pytest

from dei_env.constants import Market, Task
from dei_env.events import EventKind
from tests.dei.pack.modules import (
    FACE_DOWN,
    FIRST,
    PLAYER,
    RIVAL,
    SECOND,
    THIRD,
    Shipped,
    close_phase,
    ends,
    gives,
    units,
)
from tests.dei.pack_builder import Pack

CARD = "Industrial Market card No. {}".format
MACHINES = ("Eal", "Slizen", "Ripli")
PLACE, OPERATE = FIRST, SECOND
# Ground: home - west - east - far - edge. The Roofs a to d stand in a row along it, and the span touches
# both of its ends.
SKYLINE = {
    "home": "refuge drone 1t > west span",
    "west": "4t > east a b",
    "east": "3t 1e > far b c",
    "far": "3t > edge c d",
    "edge": "1t > span",
    "a": "roof 3e > b",
    "b": "roof",
    "c": "roof",
    "d": "roof",
    "span": "roof",
}
BRIDGES = [("a", "b"), ("b", "c"), ("c", "d")]
ELEVATORS = [("west", "a"), ("east", "b"), ("far", "c")]


@pytest.fixture
def holding(tmp_path):
    def build(card, **more):
        table = Pack(tmp_path, None, None, None, regions=SKYLINE, modules="industrial", **more)
        return table.hold(PLAYER, card)

    return build


@pytest.fixture
def machine(holding):
    return lambda name, region, **more: holding(name, **more).figure(PLAYER, name, region)


# The Machines.


@pytest.mark.parametrize(
    ("name", "sites"),
    [("Eal", {"a", "c"}), ("Slizen", {"west", "far"}), ("Ripli", {"a", "c", "west", "far"})],
)
def test_a_machine_is_placed_on_its_level_where_its_owner_has_a_scrapper(holding, name, sites):
    table = units(holding(name), PLAYER, a=1, c=1, west=1, far=1).put(RIVAL, "east", 1).put(RIVAL, "d", 1)
    assert set(table.put(PLAYER, "b", leader=True).play().do(PLACE).options()) == sites


@pytest.mark.parametrize(("name", "region"), [("Eal", "a"), ("Slizen", "west"), ("Ripli", "west")])
def test_a_machine_replaces_one_scrapper_and_counts_two_for_its_owner(holding, name, region):
    table = holding(name).put(PLAYER, region, 2).put(RIVAL, region, 2).play().do(PLACE)
    assert (table.where(name), table.scrappers(PLAYER)) == (region, {region: 1})
    assert (table.strength(PLAYER, region), table.strength(RIVAL, region)) == (3, 2)
    assert (table.majority(PLAYER), table.state.players[PLAYER].reserve) == ({region}, 14)


@pytest.mark.parametrize(("name", "region"), [("Eal", "west"), ("Slizen", "a")])
def test_without_a_scrapper_on_its_level_a_machines_card_does_nothing(holding, name, region):
    table = holding(name).put(PLAYER, region, 2).play()
    assert (table.question(), table.where(name)) == (Task.TURN, None)


def test_a_machine_may_act_on_the_play_that_places_it_but_not_before(holding):
    table = holding("Ripli").put(PLAYER, "west", 1).play()
    assert set(table.options()) == {PLACE, "done"}
    assert table.do(PLACE, OPERATE, "far").where("Ripli") == "far"


def test_a_machine_stays_through_the_refresh_and_is_not_placed_again(holding):
    table = close_phase(holding("Ripli").put(PLAYER, "west", 2).play().do(PLACE, "done"))
    assert (table.where("Ripli"), set(table.play().options())) == ("west", {OPERATE, "done"})


@pytest.mark.parametrize(
    ("name", "start", "reach"),
    [
        ("Eal", "a", {"a", "b", "c"}),
        ("Ripli", "a", {"a", "b", "c"}),
        ("Ripli", "home", {"home", "west", "east"}),
        ("Ripli", "west", {"home", "west", "east", "far"}),
        ("Slizen", "home", {"home", "west", "east", "edge"}),
    ],
)
def test_a_machine_moves_up_to_two_regions_past_any_majority_and_by_no_elevator(machine, name, start, reach):
    table = units(machine(name, start, bridges=BRIDGES, elevators=ELEVATORS), RIVAL, b=4, c=4, east=4)
    assert set(table.play().do(OPERATE).options()) == reach


@pytest.mark.parametrize("name", ["Eal", "Ripli"])
@pytest.mark.parametrize(("owner", "reach"), [(PLAYER, {"a", "b", "c"}), (RIVAL, {"b", "c"})])
def test_a_machine_crosses_only_bridges_that_its_owner_may_use(machine, name, owner, reach):
    table = machine(name, "b", bridges=[("b", "c")]).build(owner, "bridge", "a", "b")
    assert set(table.play().do(OPERATE).options()) == reach


def test_a_machines_strength_goes_with_it(machine):
    table = machine("Ripli", "west").play().do(OPERATE, "far")
    assert (table.strength(PLAYER, "west"), table.strength(PLAYER, "far")) == (0, 2)


def test_an_ordinary_move_leaves_a_machine_behind(machine):
    table = machine("Ripli", "home", cards=["", "move"]).put(PLAYER, "home", 1)
    table.start_turn(PLAYER).do("card 1", "Move")
    assert (table.where("Ripli"), table.scrappers(PLAYER)) == ("home", {"west": 1})


def test_a_machine_is_no_target_for_a_kill(machine):
    table = machine("Ripli", "west", cards=["", "kill"]).put(RIVAL, "west", 3)
    assert "Kill" not in table.start_turn(RIVAL).do("card 1").options()


def test_eal_kills_one_scrapper_of_each_rival_in_one_adjacent_ground_region(machine):
    table = units(machine("Eal", "a", bridges=BRIDGES), RIVAL, west=2, east=2, b=2).put(THIRD, "east", 1)
    table.put(PLAYER, "east", 1).play().do(OPERATE, "b", FIRST)
    assert set(table.options()) == {"west", "east"}
    table.do("east", SECOND)
    assert [table.scrappers(seat) for seat in range(3)] == [{"east": 1}, {"west": 2, "east": 1, "b": 2}, {}]


def test_eal_spares_a_leader(machine):
    table = machine("Eal", "a").put(RIVAL, "west", leader=True).play().do(OPERATE, FIRST)
    assert (table.question(), table.leader(RIVAL)) == (Task.TURN, "west")


def test_slizen_takes_any_number_of_units_from_its_start_past_any_majority(machine):
    table = machine("Slizen", "home").put(PLAYER, "home", 2, leader=True).put(PLAYER, "west", 1)
    table.put(RIVAL, "edge", 9).play().do(OPERATE, "edge")
    assert table.ways(FIRST) == {f"home>edge {group}" for group in ("1", "2", "L0", "L1", "L2")}


def test_slizen_may_go_alone(machine):
    table = machine("Slizen", "home").put(PLAYER, "home", 2).play().do(OPERATE, "edge", "done")
    assert (table.where("Slizen"), table.scrappers(PLAYER)) == ("edge", {"home": 2})


@pytest.mark.parametrize(("elevators", "roofs"), [([], set()), (ELEVATORS, {"a"})])
def test_ripli_collects_where_it_stops_or_in_a_linked_region(machine, elevators, roofs):
    table = machine("Ripli", "home", elevators=elevators).play().do(OPERATE, "west", FIRST)
    assert set(table.options()) == {"home", "west", "east"} | roofs


@pytest.mark.parametrize(("answers", "taken"), [((SECOND, SECOND), 2), ((SECOND, "done"), 1), (("done",), 0)])
def test_ripli_collects_up_to_two_resources(machine, answers, taken):
    table = machine("Ripli", "west").play().do(OPERATE, "east", FIRST, "far", *answers)
    assert (table.pad(PLAYER), table.stock("far"), table.question()) == (
        (taken, 0),
        (3 - taken, 0),
        Task.TURN,
    )


# The other cards.

SITES = {"bridge": BRIDGES, "refuge": [("east",), ("far",), ("edge",)], "elevator": ELEVATORS}


@pytest.mark.parametrize("built", range(4))
@pytest.mark.parametrize(
    ("number", "action", "kind"), [(1, "Move", "bridge"), (2, "Enlist", "refuge"), (3, "Collect", "elevator")]
)
def test_cards_one_to_three_give_one_action_and_one_for_each_own_construction_of_a_kind(
    holding, number, action, kind, built
):
    table = units(holding(CARD(number)), PLAYER, west=1, far=1)
    for other, sites in SITES.items():
        for place, site in enumerate(sites):
            table.build(PLAYER if other != kind or place < built else RIVAL, other, *site)
    assert gives(table.play()) == {action: 1 + built}


@pytest.mark.parametrize(
    ("number", "action"), [(4, "Move"), (5, "Collect"), (6, "Enlist"), (7, "Move"), (8, "Collect")]
)
def test_cards_four_to_eight_give_three_actions(holding, number, action):
    assert gives(holding(CARD(number)).put(PLAYER, "west", 1).play()) == {action: 3}


@pytest.mark.parametrize(("owner", "reach"), [(PLAYER, {"far"}), (RIVAL, set())])
def test_card_four_links_the_regions_with_own_and_neutral_elevators(holding, owner, reach):
    table = holding(CARD(4), elevators=[("west", "a"), ("edge", "span")]).build(owner, "elevator", "far", "d")
    assert ends(table.put(PLAYER, "west", 1).play().ways(FIRST)) == {"home", "east", "a", "edge"} | reach


def test_card_four_needs_an_elevator_at_the_start_too(holding):
    assert ends(holding(CARD(4), elevators=ELEVATORS).put(PLAYER, "home", 1).play().ways(FIRST)) == {"west"}


def test_card_four_still_needs_majority_on_arrival(holding):
    table = holding(CARD(4), elevators=ELEVATORS).put(PLAYER, "west", 2).put(RIVAL, "far", 1).play()
    assert {way for way in table.ways(FIRST) if "far" in way} == {"west>far 2"}


@pytest.mark.parametrize(("owner", "more"), [(PLAYER, {"far technology"}), (RIVAL, set())])
def test_card_five_also_collects_at_the_foot_of_own_and_neutral_elevators(holding, owner, more):
    table = holding(CARD(5), elevators=[("west", "a")]).build(owner, "elevator", "far", "d")
    assert table.put(PLAYER, "edge", 1).play().ways(FIRST) == {"edge technology", "west technology"} | more


@pytest.mark.parametrize(("owner", "more"), [(PLAYER, {"c", "d"}), (RIVAL, set())])
def test_card_six_also_enlists_on_roofs_with_own_and_neutral_bridges(holding, owner, more):
    table = holding(CARD(6), bridges=[("a", "b")]).build(owner, "bridge", "c", "d")
    assert table.play().ways(FIRST) == {"home", "a", "b"} | more


@pytest.mark.parametrize("neutral", [True, False], ids=["Neutral", "own"])
@pytest.mark.parametrize(("answer", "taken"), [(FIRST, 1), ("done", 0)])
def test_card_seven_may_take_one_resource_from_under_a_bridge_crossed(holding, neutral, answer, taken):
    table = holding(CARD(7), bridges=[("a", "b")] * neutral).put(PLAYER, "a", 1).put(RIVAL, "west", 3)
    if not neutral:
        table.build(PLAYER, "bridge", "a", "b")
    table.play().do(FIRST, answer)
    assert (table.pad(PLAYER), table.stock("west")) == ((taken, 0), (4 - taken, 0))
    assert gives(table) == {"Move": 2}


@pytest.mark.parametrize("to", ["b", "west"], ids=["a rival's Bridge", "an Elevator"])
def test_card_seven_takes_nothing_on_any_other_way(holding, to):
    table = holding(CARD(7), elevators=[("west", "a")], rival_constructions=True).put(PLAYER, "a", 1)
    assert gives(table.build(RIVAL, "bridge", "a", "b").play().do(FIRST, to)) == {"Move": 2}


@pytest.mark.parametrize(("region", "supplies"), [("west", 1), ("far", 0), ("home", 0), ("edge", 0)])
def test_card_eight_pays_for_a_resource_collected_at_an_own_refuge_only(holding, region, supplies):
    table = holding(CARD(8)).build(PLAYER, "refuge", "west").build(RIVAL, "refuge", "far")
    units(table, PLAYER, west=1, far=1, home=1, edge=1).play().do(FIRST, region)
    assert (table.pad(PLAYER), table.supplies(PLAYER)) == ((1, 0), supplies)


def test_card_eight_pays_for_each_of_its_collects_and_no_other_cards(holding):
    table = holding(CARD(8), cards=["", "collect"]).build(PLAYER, "refuge", "west").put(PLAYER, "west", 1)
    table.play().do(FIRST, FIRST, FIRST, "card 1", "Collect")
    assert (table.pad(PLAYER), table.supplies(PLAYER)) == ((4, 0), 3)


@pytest.mark.parametrize(
    ("built", "supplies"), [((0, 3, 3), 0), ((1, 1, 1), 2), ((3, 1, 2), 2), ((2, 3, 2), 4), ((3, 3, 3), 6)]
)
def test_card_nine_pays_two_supplies_for_each_set_of_own_constructions(holding, built, supplies):
    table = holding(CARD(9))
    for (kind, sites), number in zip(SITES.items(), built, strict=True):
        for place, site in enumerate(sites):
            table.build(PLAYER if place < number else RIVAL, kind, *site)
    assert table.play().do(FIRST).supplies(PLAYER) == supplies


# The Market.


def test_the_industrial_market_takes_the_black_markets_place():
    game = Shipped(modules="industrial")
    assert game.stock(Market.BLACK) == sorted([*MACHINES, *map(CARD, range(1, 10))])
    assert len(game.shown(Market.BLACK)) == 3
    assert not set(game.stock(Market.BLACK)) & set(Shipped().stock(Market.BLACK))


def test_the_industrial_market_needs_no_outpost(holding):
    table = holding(CARD(1)).show(9, "Eal").give(PLAYER, 5, 5).start_turn(PLAYER)
    assert "Eal" in table.do(FACE_DOWN, "card 7", "Market slot 9").hand(PLAYER)


@pytest.mark.parametrize(
    ("automa", "order", "event", "card"),
    [("fauns", "capture black", EventKind.CAPTURE, "Ripli"), ("chrono", "buy black", EventKind.BUY, "Eal")],
)
def test_an_automas_black_market_is_the_industrial_one(tmp_path, automa, order, event, card):
    table = Pack(tmp_path, None, f"automa:{automa}", modules="industrial", orders=order)
    for slot, name in enumerate(MACHINES, 9):
        table.show(slot, name)
    table.give(RIVAL, 5, 5).automa_card(RIVAL)
    assert [table.item(taken.item) for taken in table.happened(event)] == [card]
