"""The Fauns Automa, clause by clause. A tie-break's outcomes are the tied Regions in the order of the map."""

import pytest

from dei_env.events import EventKind
from tests.dei.solo import AUTOMA, COLOURS, PLAYER, Solo, card

OBJECTS = {"red": "red", "blue": "blue", "green": "green", "technology": "1t", "energy": "1e"}


@pytest.fixture
def fauns(tmp_path):
    return lambda orders, regions, **more: Solo(
        tmp_path, regions, players=(None, "fauns"), orders=orders, **more
    )


# Collect.


@pytest.mark.parametrize("rivals", [2, 3], ids=["tied", "outnumbered"])
def test_collect_needs_majority(fauns, rivals):
    table = fauns("collect technology", {"a": "2t"}).units(AUTOMA, a=2).units(PLAYER, a=rivals).act()
    assert table.could_not()
    assert (table.stock("a"), table.pad(AUTOMA)) == ((2, 0), (0, 0))


def test_collect_needs_the_resource_shown(fauns):
    table = fauns("collect energy", {"a": "2t > b", "b": "2e"}).units(AUTOMA, a=1).act()
    assert table.could_not()
    assert table.pad(AUTOMA) == (0, 0)


@pytest.mark.parametrize(
    ("shown", "left", "pad"), [("technology", (1, 2), (1, 0)), ("energy", (2, 1), (0, 1))]
)
def test_collect_takes_one_from_the_only_suitable_region(fauns, shown, left, pad):
    table = fauns(f"collect {shown}", {"a": "2t 2e"}).units(AUTOMA, a=2).units(PLAYER, a=1).act()
    assert (table.stock("a"), table.pad(AUTOMA)) == (left, pad)
    assert not table.could_not()


def test_collect_prefers_the_region_with_fewest_of_that_resource(fauns):
    table = fauns("collect technology", {"a": "3t > b", "b": "2t 5e > c", "c": "1t"})
    table.units(AUTOMA, a=1, b=1).act()
    assert [table.stock(name) for name in "abc"] == [(3, 0), (1, 5), (1, 0)]
    assert table.draws == []


@pytest.mark.parametrize(("token", "left"), [(0, [1, 3, 2]), (1, [2, 3, 1])])
def test_collect_breaks_a_tie_by_token(fauns, token, left):
    table = fauns("collect technology", {"a": "2t > b", "b": "3t > c", "c": "2t"})
    table.units(AUTOMA, a=1, b=1, c=1).act(token)
    assert [table.stock(name)[0] for name in "abc"] == left
    assert table.draws == [2]


@pytest.mark.parametrize(("held", "left"), [(9, 1), (10, 2)])
def test_collect_stops_at_a_full_pad(fauns, held, left):
    table = fauns("collect technology", {"a": "2t"}).units(AUTOMA, a=1).give(AUTOMA, held).act()
    assert (table.stock("a"), table.pad(AUTOMA)) == ((left, 0), (10, 0))


# Capture.


@pytest.mark.parametrize("shown", [*COLOURS, "black"])
def test_capture_turns_over_the_rightmost_card_of_the_market_shown(fauns, shown):
    markets = {colour: [card(1), card(1), card(2, 1)] for colour in (*COLOURS, "black")}
    table = fauns(f"capture {shown}", {"a": ""}, markets=markets).give(AUTOMA, 3, 3).act()
    assert table.face_down() == {f"{shown} 2"}
    assert table.pad(AUTOMA) == (1, 2)
    assert table.recycle_bin(AUTOMA) == set()


def test_capture_ignores_the_outposts_that_a_card_asks_for(fauns):
    table = fauns("capture red", {"a": ""}, markets={"red": [card(1), card(1), card(1, outposts=3)]})
    assert table.give(AUTOMA, 1).act().face_down() == {"red 2"}


@pytest.mark.parametrize(
    ("pad", "taken"), [((3, 1), "red 2"), ((3, 0), "red 1"), ((2, 1), "red 1"), ((1, 1), "red 0")]
)
def test_capture_goes_left_past_cards_that_it_cannot_pay_for(fauns, pad, taken):
    table = fauns("capture red", {"a": ""}, markets={"red": [card(1), card(2), card(3, 1)]})
    assert table.give(AUTOMA, *pad).act().face_down() == {taken}


def test_capture_goes_left_past_cards_already_captured(fauns):
    table = fauns("capture red", {"a": ""}, markets={"red": [card(1)] * 3}).give(AUTOMA, 5)
    assert table.act().act().face_down() == {"red 2", "red 1"}
    assert not table.act().could_not()
    assert table.act().could_not()
    assert table.pad(AUTOMA) == (2, 0)


def test_capture_tries_no_other_market(fauns):
    table = fauns("capture red", {"a": ""}, markets={"red": [card(2)] * 3, "blue": [card(1)] * 3})
    assert table.give(AUTOMA, 1).act().could_not()
    assert (table.face_down(), table.pad(AUTOMA)) == (set(), (1, 0))


def test_a_player_cannot_buy_a_captured_card(fauns):
    table = fauns("capture red", {"a": ""}, markets={"red": [card(1)] * 3}).give(AUTOMA, 1).act()
    table.give(PLAYER, 1).leaders_home().start_turn(PLAYER).do("play a card face down", "card 0")
    assert set(table.options()) == {"Market slot 0", "Market slot 1"}


# Free Units.


@pytest.mark.parametrize("prize", ["1t", "1e", "blue"])
@pytest.mark.parametrize(("rivals", "stay"), [(0, 1), (2, 3)])
def test_free_units_leave_enough_behind_for_majority(fauns, prize, rivals, stay):
    table = fauns("move red", {"a": f"{prize} > b", "b": "red"}).units(AUTOMA, a=5).units(PLAYER, a=rivals)
    assert table.act().scrappers(AUTOMA) == {"a": stay, "b": 5 - stay}


@pytest.mark.parametrize("rivals", [0, 2, 5])
def test_all_units_are_free_in_a_region_without_resources_or_outposts(fauns, rivals):
    table = fauns("move red", {"a": "> b", "b": "red"}).units(AUTOMA, a=2).units(PLAYER, a=rivals)
    assert table.act().scrappers(AUTOMA) == {"b": 2}


def test_free_units_reckon_with_a_rivals_bonuses(fauns):
    table = fauns("move red", {"a": "1t > b", "b": "red"}, abilities={PLAYER: ["leader strength +2"]})
    table.units(AUTOMA, a=5).put(PLAYER, "a", leader=True)
    assert table.act().scrappers(AUTOMA) == {"a": 4, "b": 1}


@pytest.mark.parametrize(("source", "leader"), [("1t", "a"), ("", "b")])
def test_the_leader_moves_only_when_all_units_are_free(fauns, source, leader):
    table = fauns("move red", {"a": f"{source} > b", "b": "red"}).put(AUTOMA, "a", 2, leader=True).act()
    assert (table.scrappers(AUTOMA), table.leader(AUTOMA)) == ({"b": 2}, leader)


# Move.


@pytest.mark.parametrize("rivals", [1, 2, 3], ids=["none to spare", "tied", "outnumbered"])
def test_move_needs_free_units(fauns, rivals):
    table = fauns("move red", {"a": "1t > b", "b": "red"}).units(AUTOMA, a=2).units(PLAYER, a=rivals).act()
    assert table.could_not()
    assert table.scrappers(AUTOMA) == {"a": 2}


@pytest.mark.parametrize("shown", OBJECTS)
def test_move_goes_to_the_object_shown(fauns, shown):
    table = fauns(f"move {shown}", {"a": "> " + " ".join(OBJECTS)} | OBJECTS).units(AUTOMA, a=2)
    assert table.act().scrappers(AUTOMA) == {shown: 2}


def test_move_is_one_step(fauns):
    table = fauns("move red", {"a": "> b", "b": "> c", "c": "red"}).units(AUTOMA, a=2).act()
    assert table.could_not()
    assert table.scrappers(AUTOMA) == {"a": 2}


def test_move_takes_the_only_group_that_can_reach_the_object(fauns):
    table = fauns("move red", {"a": "> b", "b": "> c", "c": "red"}).units(AUTOMA, a=5, b=1)
    assert table.act().scrappers(AUTOMA) == {"a": 5, "c": 1}


def test_move_prefers_the_most_free_units_under_majority(fauns):
    table = fauns("move red", {"a": "1t > goal", "b": "> goal", "c": "> goal", "goal": "red"})
    table.units(AUTOMA, a=5, b=3, c=4).units(PLAYER, a=2, c=4).act()
    assert table.scrappers(AUTOMA) == {"a": 5, "c": 4, "goal": 3}
    assert table.draws == []


def test_move_otherwise_takes_the_fewest_free_units_without_majority(fauns):
    table = fauns("move red", {"a": "> goal", "b": "> goal", "far": "> a", "goal": "red"})
    table.units(AUTOMA, a=3, b=2, far=4).units(PLAYER, a=3, b=3).act()
    assert table.scrappers(AUTOMA) == {"a": 3, "far": 4, "goal": 2}
    assert table.draws == []


@pytest.mark.parametrize("rivals", [0, 3], ids=["under Majority", "without Majority"])
@pytest.mark.parametrize(("token", "stays"), [(0, "b"), (1, "a")])
def test_move_breaks_a_tie_between_groups_by_token(fauns, rivals, token, stays):
    table = fauns("move red", {"a": "> goal", "b": "> goal", "goal": "red"})
    table.units(AUTOMA, a=2, b=2).units(PLAYER, a=rivals, b=rivals).act(token)
    assert table.scrappers(AUTOMA) == {stays: 2, "goal": 2}
    assert table.draws == [2]


def test_move_ends_in_the_region_with_the_most_resources_of_both_kinds(fauns):
    table = fauns("move technology", {"a": "> b c d", "b": "3t", "c": "1t 3e", "d": "9e"})
    assert table.units(AUTOMA, a=1).act().scrappers(AUTOMA) == {"c": 1}
    assert table.draws == []


@pytest.mark.parametrize(("token", "goal"), [(0, "b"), (1, "d")])
def test_move_breaks_a_tie_between_destinations_by_token(fauns, token, goal):
    table = fauns("move red", {"a": "> b c d", "b": "red 2t", "c": "red 1t", "d": "red 2e"})
    assert table.units(AUTOMA, a=1).act(token).scrappers(AUTOMA) == {goal: 1}
    assert table.draws == [2]


@pytest.mark.parametrize(
    ("needed", "rivals", "after"),
    [(True, 2, {"b": 3}), (True, 3, {"a": 2, "b": 1}), (False, 3, {"b": 3}), (False, 9, {"b": 3})],
)
def test_move_needs_majority_on_arrival_unless_the_setting_is_off(fauns, needed, rivals, after):
    table = fauns("move red", {"a": "> b", "b": "red"}, automa_needs_majority=needed)
    assert table.units(AUTOMA, a=2, b=1).units(PLAYER, b=rivals).act().scrappers(AUTOMA) == after


@pytest.mark.parametrize("elevators", [[], [("a", "top")]], ids=["no Elevator", "an Elevator"])
def test_a_group_climbs_to_a_roof_for_one_technology(fauns, elevators):
    table = fauns("move red", {"a": "> top", "top": "roof red"}, elevators=elevators)
    table.units(AUTOMA, a=3).give(AUTOMA, 2, 1).act()
    assert (table.scrappers(AUTOMA), table.pad(AUTOMA)) == ({"top": 3}, (1, 1))


def test_it_cannot_climb_without_technology(fauns):
    table = fauns("move red", {"a": "> top", "top": "roof red"}).units(AUTOMA, a=3).give(AUTOMA, 0, 2).act()
    assert table.could_not()
    assert (table.scrappers(AUTOMA), table.pad(AUTOMA)) == ({"a": 3}, (0, 2))


@pytest.mark.parametrize(
    ("technology", "settings", "goal"),
    [(1, {}, "top"), (0, {}, "a"), (0, {"fauns_unpaid_climb": "detour"}, "b")],
)
def test_there_is_no_move_if_the_richest_region_takes_a_climb_that_it_cannot_pay(
    fauns, technology, settings, goal
):
    table = fauns("move red", {"a": "> b top", "b": "red", "top": "roof red 2e"}, **settings)
    assert table.units(AUTOMA, a=1).give(AUTOMA, technology).act().scrappers(AUTOMA) == {goal: 1}


def test_no_smaller_group_moves_in_place_of_one_that_cannot_pay_to_climb(fauns):
    table = fauns("move red", {"a": "> c top", "top": "roof red", "c": "> b", "b": "red"})
    assert table.units(AUTOMA, a=2, c=1).act().scrappers(AUTOMA) == {"a": 2, "c": 1}
    assert table.could_not()


@pytest.mark.parametrize(("lairs", "after"), [(("b", "c"), {"b": 1}), (("c",), {})])
def test_a_coloured_enlist_goes_to_the_lair_on_an_outpost_of_that_colour(fauns, lairs, after):
    table = fauns("enlist red", {"a": "red > b c", "b": "red", "c": "blue"}).lairs_in(*lairs)
    assert table.act().scrappers(AUTOMA) == after


@pytest.mark.parametrize(("timing", "left"), [("round", {"a"}), ("turn", set())])
def test_the_mission_step_can_come_before_a_later_seats_last_turn(fauns, timing, left):
    table = fauns("", {"a": "red"}, automa_mission=timing).units(AUTOMA, a=1).leaders_home()
    table.state.priority[:2] = AUTOMA, PLAYER
    assert table.end_turn(AUTOMA, phase=3).outposts("red") == left


@pytest.mark.parametrize(("source", "goal"), [("", ""), ("roof", ""), ("roof", "roof")])
@pytest.mark.parametrize("technology", [0, 1])
def test_no_other_step_costs_technology(fauns, source, goal, technology):
    table = fauns("move red", {"yard": "> a b", "a": f"{source} > b", "b": f"{goal} red"})
    table.units(AUTOMA, a=1).give(AUTOMA, technology).act()
    assert (table.scrappers(AUTOMA), table.pad(AUTOMA)) == ({"b": 1}, (technology, 0))


# Enlist.


@pytest.mark.parametrize("shown", OBJECTS)
def test_enlist_places_one_scrapper_at_the_object_shown_whoever_holds_it(fauns, shown):
    table = fauns(f"enlist {shown}", {"a": "> " + " ".join(OBJECTS)} | OBJECTS)
    table.lairs_in("red", "blue", "green").put(PLAYER, shown, 4).act()
    assert table.scrappers(AUTOMA) == {shown: 1}
    assert table.state.players[AUTOMA].reserve == 14


def test_enlist_needs_the_object_on_the_board(fauns):
    table = fauns("enlist red", {"a": "blue"}).act()
    assert table.could_not()
    assert table.scrappers(AUTOMA) == {}


@pytest.mark.parametrize(("token", "goal"), list(enumerate("abc")))
def test_enlist_chooses_among_all_regions_with_the_object_by_token(fauns, token, goal):
    table = fauns("enlist red", {"a": "red > b c", "b": "red 3t", "c": "roof red"}, fauns_enlist="outpost")
    table.act(token)
    assert table.scrappers(AUTOMA) == {goal: 1}
    assert table.draws == [3]


@pytest.mark.parametrize(("in_a", "after"), [(9, {"a": 9, "b": 5}), (10, {"a": 10, "b": 4})])
def test_enlist_takes_from_the_most_free_units_only_when_the_supply_is_empty(fauns, in_a, after):
    table = fauns("enlist red", {"a": "1t > b goal", "b": "", "goal": "red"}).lairs_in("goal")
    table.units(AUTOMA, a=in_a, b=5).units(PLAYER, a=6).act()
    assert table.scrappers(AUTOMA) == after | {"goal": 1}


@pytest.mark.parametrize(("token", "after"), [(0, {"a": 7, "b": 7}), (1, {"a": 8, "b": 6})])
def test_enlist_breaks_a_tie_for_the_most_free_units_by_token(fauns, token, after):
    table = (
        fauns("enlist red", {"a": "1t > b goal", "b": "", "goal": "red"})
        .lairs_in("goal")
        .units(AUTOMA, a=8, b=7)
    )
    assert table.act(token).scrappers(AUTOMA) == after | {"goal": 1}
    assert table.draws == [2]


def test_enlist_fails_with_an_empty_supply_and_no_free_scrapper(fauns):
    table = fauns("enlist red", {"a": "1t > goal", "goal": "red"}).units(AUTOMA, a=15).units(PLAYER, a=14)
    assert table.act().could_not()
    assert table.scrappers(AUTOMA) == {"a": 15}


# The mission phase. In round 4 no Refresh follows it.


def test_mission_phase_recycles_the_captured_cards_and_refills_the_markets(fauns):
    table = fauns("capture red", {"a": ""}, markets={"red": [card(1)] * 4}).give(AUTOMA, 1).act()
    table.close_phase(round=4)
    assert (table.recycle_bin(AUTOMA), table.face_down()) == ({"red 2"}, set())
    assert table.shown("red") == ["red 0", "red 1", "red 3"]


@pytest.mark.parametrize("phase", [1, 2])
def test_the_other_phases_have_no_mission_step(fauns, phase):
    table = fauns("capture red", {"a": "red"}, markets={"red": [card(1)] * 4}).give(AUTOMA, 1).act()
    table.units(AUTOMA, a=1).close_phase(phase)
    assert (table.face_down(), table.outposts("red")) == ({"red 2"}, {"a"})


@pytest.mark.parametrize("round", [1, 2, 3, 4])
def test_mission_phase_removes_every_outpost_under_its_majority(fauns, round):
    table = fauns("", {"a": "red blue > b c d", "b": "red", "c": "red", "d": "green"})
    table.units(AUTOMA, a=1, b=2, c=1).units(PLAYER, b=1, c=1).close_phase(round=round)
    assert [table.outposts(colour) for colour in COLOURS] == [{"c"}, set(), {"d"}]
    assert table.state.players[AUTOMA].sacrificed[:3].tolist() == [2, 1, 0]


def test_mission_step_waits_for_the_end_of_the_phase_when_the_automa_has_priority(fauns):
    table = fauns("", {"a": "red"}).units(AUTOMA, a=1).leaders_home()
    table.state.priority[:2] = AUTOMA, PLAYER
    table.start_turn(AUTOMA, phase=3)
    assert table.outposts("red") == {"a"}, "the player has yet to take its phase 3"
    table.end_turn(PLAYER).score_a_mission()
    assert table.outposts("red") == set()


def test_a_lair_moves_to_an_outpost_of_the_colour_removed(fauns):
    table = fauns("", {"a": "red > b c d", "b": "blue", "c": "red", "d": "red"}).lairs_in("a")
    table.units(AUTOMA, a=1, c=1).close_phase(round=4)
    assert table.lairs() == {"d"}
    assert table.draws == []


@pytest.mark.parametrize(("token", "goal"), [(0, "b"), (1, "c")])
def test_a_lair_chooses_its_new_region_by_token(fauns, token, goal):
    table = fauns("", {"a": "red > b c", "b": "red", "c": "red"}).lairs_in("a").units(AUTOMA, a=1)
    assert table.close_phase(round=4, chance=[token]).lairs() == {goal}
    assert table.draws == [2]


def test_a_lair_stays_where_no_outpost_was_removed(fauns):
    table = fauns("", {"a": "red > b c", "b": "red", "c": "red"}).lairs_in("b").units(AUTOMA, a=1)
    assert table.close_phase(round=4).lairs() == {"b"}


def test_a_lair_stays_when_its_colour_has_no_outpost_left(fauns):
    table = fauns("", {"a": "red > b", "b": "blue"}).lairs_in("a").units(AUTOMA, a=1)
    assert table.close_phase(round=4).lairs() == {"a"}


def test_two_lairs_never_share_a_region(fauns):
    table = fauns("", {"a": "red > b", "b": "red"}).lairs_in("a", "b").units(AUTOMA, a=1)
    assert table.close_phase(round=4).lairs() == {"a", "b"}


# The final count.


def test_final_count_adds_the_supplies_on_the_captured_cards(fauns):
    cards = [card(1, supplies=9), card(1, supplies=4), card(1, supplies=3)]
    table = fauns("capture red", {"a": ""}, markets={"red": cards}).give(AUTOMA, 2).act().act()
    assert table.supplies(AUTOMA) == 0
    assert table.close_phase(round=4).supplies(AUTOMA) == 7


@pytest.mark.parametrize(
    ("outposts", "supplies"),
    [
        ("", 0),
        ("red", 5),
        ("blue blue", 15),
        ("green green green", 30),
        ("red red red red", 30),
        ("red blue green", 15),
        ("red blue blue green green green", 50),
    ],
)
def test_final_count_pays_5_15_or_30_for_each_colour_sacrificed(fauns, outposts, supplies):
    held = {f"r{number}": f"{colour} > a" for number, colour in enumerate(outposts.split())}
    table = fauns("", {"a": ""} | held).units(AUTOMA, **dict.fromkeys(held, 1))
    assert table.close_phase(round=4).supplies(AUTOMA) == supplies


def test_sacrifices_pay_only_at_the_end_and_add_up_over_the_rounds(fauns):
    table = fauns("", {"a": "red > b", "b": "red"}).units(AUTOMA, a=1).close_phase(round=1)
    assert table.supplies(AUTOMA) == 0
    assert table.units(AUTOMA, b=1).close_phase(round=4).supplies(AUTOMA) == 15
    assert len(table.happened(EventKind.SACRIFICE_OUTPOST)) == 2


@pytest.mark.parametrize(("pad", "supplies"), [((1, 0), 0), ((4, 0), 2), ((5, 3), 5)])
def test_final_count_values_resources_as_for_a_player(fauns, pad, supplies):
    table = fauns("", {"a": ""}).give(AUTOMA, *pad).give(PLAYER, *pad).close_phase(round=4)
    assert table.supplies(AUTOMA) == table.supplies(PLAYER) == supplies
