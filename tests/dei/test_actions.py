"""Enlist, Move, Collect, Build and Kill, plain and in each colour.

`ways` gives all that an action can come to: "yard>lane L2" is a Move of the Leader and two Scrappers.
"""

import pytest

from dei_env.constants import Construction, Task
from tests.dei.builder import CITY, BaseGame


@pytest.fixture
def holding(tmp_path):
    """A table at which the first card has these effects."""
    return lambda effects, regions=CITY, **options: BaseGame(tmp_path, regions, cards=[effects], **options)


def routes(table, action="Move"):
    return {way.split()[0] for way in table.play().ways(action)}


# Enlist


def test_enlist_brings_one_scrapper_from_the_reserve(holding):
    table = holding("enlist").play().do("Enlist")
    assert table.scrappers(0) == {"home": 1} and table.state.players[0].reserve == 14


def test_enlist_needs_an_own_or_neutral_refuge(holding):
    table = holding("enlist").put(0, "yard", 1).build(0, "refuge", "mast").build(1, "refuge", "lane")
    assert table.build(0, "elevator", "yard", "tower").play().ways("Enlist") == {"home", "mast"}


def test_enlist_needs_no_majority(holding):
    assert holding("enlist").put(1, "home", 9).play().ways("Enlist") == {"home"}


@pytest.mark.parametrize(("placed", "ways"), [(14, {"home"}), (15, set())])
def test_a_faction_has_15_scrappers_to_enlist(holding, placed, ways):
    assert holding("enlist").put(0, "yard", placed).play().ways("Enlist") == ways


def test_tactic_enlist_also_goes_wherever_there_is_an_own_unit(holding):
    table = holding("red enlist").put(0, "lane", 1).put(1, "lane", 4).put(0, "mast", leader=True)
    assert table.put(1, "yard", 1).play().ways("Tactic Enlist") == {"home", "lane", "mast"}


def test_logistic_enlist_also_goes_to_the_foot_of_an_own_elevator(holding):
    table = holding("blue enlist", elevators=[("yard", "mast")]).put(0, "lane", 1)
    table.build(1, "elevator", "yard", "tower").build(0, "elevator", "depot", "spire")
    assert table.play().ways("Logistic Enlist") == {"home", "depot"}


@pytest.mark.parametrize(("owner", "ways"), [(0, {"home", "tower", "mast"}), (1, {"home"})])
def test_logistic_enlist_also_goes_to_either_roof_of_an_own_bridge(holding, owner, ways):
    assert (
        holding("blue enlist").build(owner, "bridge", "tower", "mast").play().ways("Logistic Enlist") == ways
    )


def test_machinery_enlist_also_goes_to_a_drone(holding):
    table = holding("green enlist").put(0, "lane", 1).put(1, "depot", 3)
    assert table.play().ways("Machinery Enlist") == {"home", "depot"}


# Move


def test_move_takes_any_number_of_units_with_or_without_the_leader(holding):
    table = holding("move").put(0, "home", 2, leader=True).play()
    assert table.ways("Move") == {f"home>yard {group}" for group in ("1", "2", "L0", "L1", "L2")}
    table.do("Move", "the Leader and 1 Scrappers")
    assert (table.scrappers(0), table.leader(0)) == ({"home": 1, "yard": 1}, "yard")


def test_move_can_take_a_whole_faction(holding):
    table = holding("move").put(0, "home", 15, leader=True).put(1, "yard", 15).play()
    assert table.ways("Move") == {"home>yard L15"}


def test_move_crosses_to_adjacent_ground_but_not_to_an_adjacent_roof(holding):
    assert routes(holding("move").put(0, "yard", 1)) == {"yard>home", "yard>lane"}


def test_move_cannot_leave_a_roof_that_nothing_links(holding):
    assert routes(holding("move").put(0, "tower", 1)) == set()


@pytest.mark.parametrize(
    ("start", "expected"), [("depot", {"depot>lane", "depot>spire"}), ("spire", {"spire>depot"})]
)
def test_an_elevator_links_ground_and_roof_both_ways(holding, start, expected):
    assert routes(holding("move").build(0, "elevator", "depot", "spire").put(0, start, 1)) == expected


@pytest.mark.parametrize(("start", "end"), [("tower", "mast"), ("mast", "tower")])
def test_a_bridge_links_two_roofs_both_ways_and_not_the_ground_beneath(holding, start, end):
    assert routes(holding("move").build(0, "bridge", "tower", "mast").put(0, start, 1)) == {f"{start}>{end}"}


def test_neutral_elevators_and_bridges_serve_everybody(holding):
    table = holding("move", elevators=[("yard", "tower")], bridges=[("tower", "mast")]).put(0, "tower", 1)
    assert routes(table) == {"tower>yard", "tower>mast"}


@pytest.mark.parametrize("allowed", [None, False, True])
def test_rivals_constructions_are_used_only_by_a_setting(holding, allowed):
    table = holding("move, enlist", **({} if allowed is None else {"rival_constructions": allowed}))
    table.build(1, "elevator", "yard", "tower").build(1, "bridge", "tower", "mast").build(1, "refuge", "lane")
    assert routes(table.put(0, "tower", 1)) == ({"tower>yard", "tower>mast"} if allowed else set())
    assert table.ways("Enlist") == ({"home", "lane"} if allowed else {"home"})


@pytest.mark.parametrize(("rivals", "groups"), [(0, "123"), (1, "23"), (2, "3"), (3, "")])
def test_move_needs_majority_on_arrival(holding, rivals, groups):
    table = holding("move").put(0, "home", 3).put(1, "yard", rivals)
    assert table.play().ways("Move") == {f"home>yard {group}" for group in groups}


@pytest.mark.parametrize(("rivals", "groups"), [(0, "123"), (2, "23"), (3, "3"), (4, "")])
def test_a_tie_on_arrival_is_enough_by_a_setting(holding, rivals, groups):
    table = holding("move", tie_is_enough=True).put(0, "home", 3).put(1, "yard", rivals)
    assert table.play().ways("Move") == {f"home>yard {group}" for group in groups}


def test_units_already_there_count_towards_majority_on_arrival(holding):
    table = holding("move").put(0, "home", 3).put(0, "yard", 2).put(1, "yard", 3).play()
    assert {way for way in table.ways("Move") if way.startswith("home")} == {"home>yard 2", "home>yard 3"}


def test_arrivals_must_beat_the_strongest_rival_and_not_all_together(holding):
    table = holding("move", seats=3).put(0, "home", 4).put(1, "yard", 2).put(2, "yard", 1, leader=True)
    assert table.play().ways("Move") == {"home>yard 3", "home>yard 4"}


def test_tactic_move_ignores_majority_but_not_links(holding):
    table = holding("red move").put(0, "yard", 1).put(1, "lane", 9)
    assert routes(table, "Tactic Move") == {"yard>home", "yard>lane"}


def test_logistic_move_also_climbs_with_no_elevator_but_needs_majority(holding):
    table = holding("blue move").put(0, "yard", 1).put(1, "mast", 1)
    assert routes(table, "Logistic Move") == {"yard>home", "yard>lane", "yard>tower"}


def test_logistic_move_comes_down_but_does_not_cross_between_roofs(holding):
    assert routes(holding("blue move").put(0, "tower", 1), "Logistic Move") == {"tower>yard"}


@pytest.mark.parametrize(
    ("start", "rivals", "expected"),
    [
        ("yard", 0, {"yard>home", "yard>lane", "yard>mast"}),
        ("tower", 0, {"tower>mast"}),
        ("tower", 1, set()),
        ("home", 0, {"home>yard"}),
    ],
)
def test_machinery_move_also_goes_to_an_adjacent_drone_with_majority(holding, start, rivals, expected):
    table = holding("green move", CITY | {"mast": "roof drone"}).put(0, start, 1).put(1, "mast", rivals)
    assert routes(table, "Machinery Move") == expected


# Collect


@pytest.mark.parametrize(
    ("choice", "pad", "left"), [("Technology", (1, 0), (1, 1)), ("Energy Cell", (0, 1), (2, 0))]
)
def test_collect_takes_one_resource_of_the_players_choice(holding, choice, pad, left):
    table = holding("collect").put(0, "yard", 1).play().do("Collect", choice)
    assert (table.pad(0), table.stock("yard")) == (pad, left)


@pytest.mark.parametrize(("rivals", "ways"), [(1, {"lane technology"}), (2, set()), (3, set())])
def test_collect_needs_majority_and_a_resource(holding, rivals, ways):
    table = holding("collect").put(0, "lane", 2).put(1, "lane", rivals).put(0, "home", 1)
    assert table.play().ways("Collect") == ways


def test_the_last_resource_of_a_region_is_collected_once(holding):
    table = holding("collect, collect").put(0, "lane", 1).play().do("Collect")
    assert table.stock("lane") == (0, 0) and not table.ways("Collect")


@pytest.mark.parametrize(("energy", "ways"), [(4, {"lane technology"}), (5, set())])
def test_a_pad_holds_ten_resources(holding, energy, ways):
    assert holding("collect").put(0, "lane", 1).give(0, 5, energy).play().ways("Collect") == ways


def test_tactic_collect_needs_a_unit_and_not_majority(holding):
    table = holding("red collect").put(0, "lane", 1).put(1, "lane", 5).put(0, "mast", leader=True)
    assert table.play().ways("Tactic Collect") == {"lane technology", "mast energy"}


def test_logistic_collect_may_turn_a_technology_into_an_energy_cell(holding):
    table = holding("blue collect").put(0, "lane", 1).put(0, "mast", 1).put(0, "yard", 1).put(1, "yard", 1)
    assert table.play().ways("Logistic Collect") == {"lane technology", "lane exchanged", "mast energy"}
    table.do("Logistic Collect", "lane", "Technology, as an Energy Cell")
    assert (table.pad(0), table.stock("lane")) == ((0, 1), (0, 0))


def test_machinery_collect_also_takes_from_a_drones_region_without_majority(holding):
    table = holding("green collect").put(1, "depot", 3).put(0, "lane", 1).put(0, "yard", 1).put(1, "yard", 1)
    assert table.play().ways("Machinery Collect") == {"lane technology", "depot technology"}


# Build


def test_on_the_ground_one_builds_a_refuge_or_an_elevator_to_an_adjacent_roof(holding):
    ways = holding("build").put(0, "yard", 1).play().ways("Build")
    assert ways == {"refuge yard", "elevator yard>tower", "elevator yard>mast"}


def test_on_a_roof_one_builds_a_refuge_or_a_bridge_over_a_ground_region(holding):
    assert holding("build").put(0, "tower", 1).play().ways("Build") == {"refuge tower", "bridge tower>mast"}


@pytest.mark.parametrize(("rivals", "ways"), [(1, {"refuge lane"}), (2, set())])
def test_build_needs_majority(holding, rivals, ways):
    assert holding("build").put(0, "lane", 2).put(1, "lane", rivals).play().ways("Build") == ways


def test_build_needs_a_free_site(holding):
    table = holding("build", elevators=[("yard", "tower")]).put(0, "home", 1).put(0, "yard", 1)
    table.put(0, "tower", 1).build(1, "refuge", "yard").build(0, "refuge", "tower")
    assert table.build(1, "bridge", "mast", "tower").play().ways("Build") == {"elevator yard>mast"}


@pytest.mark.parametrize("kind", list(Construction))
@pytest.mark.parametrize("built", [2, 3])
def test_a_faction_has_three_of_each_construction(holding, kind, built):
    table = holding("build").put(0, "yard", 1).put(0, "tower", 1)
    table.state.players[0].built[kind] = built
    kinds = {way.split()[0] for way in table.play().ways("Build")}
    assert kinds == {other.name.lower() for other in Construction if other is not kind or built < 3}


def test_a_new_refuge_serves_at_once(holding):
    table = holding("build, enlist").put(0, "lane", 1).play().do("Build")
    assert table.ways("Enlist") == {"home", "lane"}


def test_a_new_elevator_stands_on_the_ground_and_serves_at_once(holding):
    table = holding("build, move").put(0, "depot", 1).play().do("Build", "Elevator")
    assert table.regions(table.state.board.constructions[0, Construction.ELEVATOR]) == {"depot"}
    assert table.ways("Move") == {"depot>lane 1", "depot>spire 1"}


def test_a_new_bridge_is_in_both_roofs_and_passes_over_the_ground(holding):
    table = holding("build, move").put(0, "mast", 1).play().do("Build", "Bridge")
    assert table.regions(table.state.board.constructions[0, Construction.BRIDGE]) == {"tower", "mast"}
    assert table.regions(table.state.board.bridged) == {"yard"}
    assert table.ways("Move") == {"mast>tower 1"}


# Kill


def test_the_target_of_a_kill_takes_one_scrapper_back(holding):
    table = holding("kill").put(0, "yard", 2).put(1, "yard", 2).play().do("Kill")
    assert table.scrappers(1) == {"yard": 1} and table.state.players[1].reserve == 14
    assert table.scrappers(0) == {"yard": 2} and table.majority(0) == {"yard"}


@pytest.mark.parametrize(("scrappers", "ways"), [(0, set()), (1, {"seat 1 yard"})])
def test_a_kill_never_removes_a_leader(holding, scrappers, ways):
    assert (
        holding("kill").put(0, "yard", 3).put(1, "yard", scrappers, leader=True).play().ways("Kill") == ways
    )


def test_the_killer_chooses_among_the_rivals_who_share_a_region(holding):
    table = holding("kill", seats=4).put(2, "yard", 1).put(0, "yard", 1).put(1, "lane", 1).put(3, "yard", 5)
    assert table.play(2).ways("Kill") == {"seat 0 yard", "seat 3 yard"}
    assert table.do("Kill").state.to_move == 2
    assert table.do("the rival 2 seats on").scrappers(0) == {}


def test_the_victim_chooses_where_in_the_killers_turn(holding):
    table = holding("kill, enlist").put(0, "yard", 1).put(0, "lane", leader=True).boost(1, "Move")
    table.put(1, "yard", 1).put(1, "lane", 1).put(1, "depot", 1).play().do("Kill")
    assert table.state.to_move == 1 and set(table.options()) == {"yard", "lane"}
    table.do("lane")
    assert table.scrappers(1) == {"yard": 1, "depot": 1}
    assert table.state.to_move == 0 and set(table.options()) == {"Enlist", "done"}


def test_the_victims_of_a_kill_on_each_choose_in_priority_order(holding):
    table = holding("kill each", seats=3)
    for seat in range(3):
        table.put(seat, "yard", 1).put(seat, "lane", 1)
    table.state.priority = 2, 0, 1, 3
    assert table.play().do("effect 0 of the card").state.to_move == 2
    assert table.do("yard").state.to_move == 1
    assert table.do("lane").question() is Task.TURN
    assert [table.scrappers(seat) for seat in range(3)] == [{"yard": 1, "lane": 1}, {"yard": 1}, {"lane": 1}]


# Actions that are tied to a place


@pytest.mark.parametrize(
    ("effect", "ways"),
    [
        ("enlist at leader", {"lane"}),
        ("enlist on ground", {"home"}),
        ("enlist on roof", set()),
        ("collect at leader", {"lane technology"}),
        ("collect on roof", {"mast energy"}),
        ("collect on ground", {"depot technology"}),
        ("move at leader", {"lane>yard L0", "lane>depot L0"}),
        ("build at leader", {"refuge lane"}),
        ("kill at leader", {"seat 1 lane"}),
        ("kill on roof", {"seat 1 mast"}),
    ],
)
def test_an_action_can_be_confined_to_a_place(holding, effect, ways):
    table = holding(effect).put(0, "lane", leader=True).put(1, "lane", 2).put(0, "depot", 1)
    assert table.put(0, "mast", 2).put(1, "mast", 1).play().ways("effect 0 of the card") == ways
