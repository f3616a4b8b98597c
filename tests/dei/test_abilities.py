"""Advantages, the triggers and lasting abilities, and all that can be counted."""

import pytest

from dei_env.constants import Task
from dei_env.content.phrases import parse_measure
from dei_env.events import EventKind
from dei_env.vocabulary import Measure
from tests.dei.builder import CITY, COLOURS, BaseGame, ware

FIRST = "effect 0 of the card"
REWARD = "gain 1 supply"


def outposts(colour):
    return CITY | {"lane": f"1t {colour} > depot", "spire": f"roof {colour}"}


def revealed(table):
    return [table.item(event.item).split()[0] for event in table.happened(EventKind.ADVANTAGE)]


def fired(table):
    return [event.seat for event in table.happened(EventKind.ABILITY)]


@pytest.fixture
def gifted(tmp_path):
    """A table at which seat 0 has these abilities, and the first card these effects."""

    def build(abilities, effects="", **options):
        return BaseGame(tmp_path, abilities={0: abilities}, cards=[effects], **options)

    return build


# Advantages


@pytest.mark.parametrize("colour", COLOURS)
@pytest.mark.parametrize("phase", [1, 2, 3])
def test_two_outposts_of_a_colour_reveal_its_advantage_in_phase_2_alone(tmp_path, colour, phase):
    table = BaseGame(tmp_path, outposts(colour)).put(0, "lane", 1).put(0, "spire", 1).end_turn(0, phase=phase)
    assert revealed(table) == [colour] * (phase == 2)


def test_an_outpost_that_is_only_tied_does_not_count_towards_an_advantage(tmp_path):
    table = BaseGame(tmp_path, outposts("red")).put(0, "lane", 1).put(0, "spire", 1).put(1, "spire", 1)
    assert revealed(table.end_turn(0, phase=2)) == []


def test_two_outposts_of_different_colours_reveal_nothing(tmp_path):
    table = BaseGame(tmp_path, outposts("red") | {"spire": "roof blue"}).put(0, "lane", 1).put(0, "spire", 1)
    assert revealed(table.end_turn(0, phase=2)) == []


def test_several_advantages_are_revealed_together_and_only_for_the_seat_whose_turn_ends(tmp_path):
    table = BaseGame(tmp_path, outposts("red green")).put(1, "lane", 1).put(1, "spire", 1)
    assert revealed(table.end_turn(0, phase=2)) == []
    assert revealed(table.end_turn(1, phase=2)) == ["red", "green"]


def test_an_advantage_works_from_its_revealing_and_for_good(tmp_path):
    table = BaseGame(
        tmp_path, outposts("red"), advantages={"red": f"after enlist: {REWARD}"}, cards=["enlist"] * 2
    )
    table.put(0, "lane", 1).put(0, "spire", 1)
    assert fired(table.play().do("Enlist")) == []
    table.end_turn(0, phase=2).put(1, "lane", 5).end_turn(0, round=2, phase=2)
    assert table.start_turn(0).do("card 1", "Enlist", FIRST).supplies(0) == 1


def test_a_revealed_bonus_changes_majority_at_once(tmp_path):
    table = BaseGame(tmp_path, outposts("red"), advantages={"red": "roof strength +1"})
    table.put(0, "lane", 1).put(0, "spire", 1).put(0, "mast", 1).put(1, "mast", 1)
    assert "mast" not in table.majority(0)
    assert "mast" in table.end_turn(0, phase=2).majority(0)


def test_end_of_phase_abilities_resolve_before_advantages_are_revealed(gifted):
    table = gifted(["end of phase: enlist at leader"], regions=outposts("red")).put(0, "spire", 1)
    table.put(0, "lane", leader=True).put(1, "lane", 1).end_turn(0, phase=2)
    assert revealed(table) == [] and revealed(table.do(FIRST)) == ["red"]


def test_on_reveal_fires_once_and_not_again_when_another_token_is_revealed(tmp_path):
    regions = outposts("red") | {"tower": "roof blue", "mast": "roof blue"}
    table = BaseGame(tmp_path, regions, advantages={"red": "on reveal: gain 4 supplies"})
    table.put(0, "lane", 1).put(0, "spire", 1).end_turn(0, phase=2).do(FIRST)
    table.put(0, "tower", 1).put(0, "mast", 1).end_turn(0, round=2, phase=2)
    assert (revealed(table), fired(table), table.supplies(0)) == (["red", "blue"], [0], 4)


# Triggers

ACTIONS = ("enlist", "move", "collect", "build", "buy", "kill")


@pytest.mark.parametrize("trigger", ACTIONS)
@pytest.mark.parametrize("action", ACTIONS)
def test_an_ability_follows_its_own_kind_of_action_and_no_other(gifted, trigger, action):
    table = gifted([f"after {trigger}: {REWARD}"], action, wares=[ware("Saw")])
    table.put(0, "lane", 2).put(1, "lane", 1).play().do(action.title())
    if action == "move":
        table.do("yard", "1 Scrappers")
    assert fired(table) == [0] * (trigger == action)
    if trigger == action:
        assert table.do(FIRST).supplies(0) == 1


def test_an_ability_does_not_follow_a_rivals_action(gifted):
    assert fired(gifted([f"after enlist: {REWARD}"], "enlist").play(1).do("Enlist")) == []


def test_an_ability_follows_a_boost_a_drones_action_and_a_face_down_buy(gifted):
    table = gifted(
        [f"after enlist: {REWARD}", "after buy: gain 10 supplies"], "activate Simon", wares=[ware("Saw")]
    )
    table.boost(0, "Enlist").start_turn(0).do("spend a Candy Boost: Enlist", FIRST)
    table.do("card 0", "Drone", "lane", FIRST, FIRST, "done", "play a card face down", "card 1", FIRST)
    assert table.supplies(0) == 12


def test_after_kill_follows_each_of_dracos_kills(tmp_path):
    abilities = {seat: [f"after kill: {REWARD}"] for seat in range(3)}
    table = BaseGame(tmp_path, seats=3, abilities=abilities, cards=["activate Draco"])
    table.put(0, "lane", 1).put(2, "lane", 1).play(1).do("Drone", "lane", FIRST, FIRST, FIRST)
    assert fired(table) == [1, 1] and [table.supplies(seat) for seat in range(3)] == [0, 2, 0]


def test_a_waiting_victim_cannot_choose_a_scrapper_that_has_died_meanwhile(gifted):
    table = gifted(["once a phase, after kill: kill here"], "kill each", seats=3)
    table.put(0, "yard", 1).put(0, "lane", 1).put(1, "yard", 1).put(2, "yard", 1).put(2, "lane", 1)
    table.play().do(FIRST, FIRST)
    assert table.scrappers(1) == table.scrappers(2) == {} and table.question() is Task.TURN


def test_after_rival_build_is_its_owners_choice_in_the_builders_turn(gifted):
    table = gifted(["after rival build: enlist here"], "build").put(1, "lane", 1).boost(0, "Move")
    table.play(1).do("Build")
    assert table.state.to_move == 0 and set(table.options()) == {FIRST, "done"}
    assert table.do(FIRST).scrappers(0) == {"lane": 1} and table.state.to_move == 1


def test_after_rival_build_does_not_follow_ones_own(gifted):
    assert fired(gifted([f"after rival build: {REWARD}"], "build").put(0, "lane", 1).play().do("Build")) == []


def test_the_builders_abilities_come_first_and_then_the_rivals_in_priority_order(tmp_path):
    abilities = {seat: [f"after rival build: {REWARD}", f"after build: {REWARD}"] for seat in range(4)}
    table = BaseGame(tmp_path, seats=4, abilities=abilities, cards=["build"]).put(1, "lane", 1)
    table.state.priority = 3, 0, 1, 2
    table.play(1).do("Build", *[FIRST] * 4)
    assert [event.seat for event in table.happened(EventKind.SCORE_EFFECT)] == [1, 3, 0, 2]


@pytest.mark.parametrize(("trigger", "phases"), [("end of phase", [1, 2, 3]), ("end of round", [3])])
@pytest.mark.parametrize("phase", [1, 2, 3])
def test_an_ability_fires_at_the_end_of_each_phase_or_of_the_last(gifted, trigger, phases, phase):
    table = gifted([f"{trigger}: {REWARD}"]).play(phase=phase)
    assert fired(table) == []
    assert fired(table.do("card 1")) == [0] * (phase in phases)


def test_an_ability_may_be_declined(gifted):
    table = gifted([f"after enlist: {REWARD}"], "enlist").play().do("Enlist", "done")
    assert table.supplies(0) == 0 and table.question() is Task.TURN


def test_what_an_ability_gives_fires_no_ability(gifted):
    table = gifted(["after enlist: enlist here"], "enlist").play().do("Enlist", FIRST)
    assert table.scrappers(0) == {"home": 2} and fired(table) == [0]


@pytest.mark.parametrize(("limit", "times"), [("", 2), ("once a phase, ", 1)])
def test_an_ability_fires_every_time_or_once_a_phase(tmp_path, limit, times):
    table = BaseGame(
        tmp_path, abilities={0: [f"{limit}after enlist: {REWARD}"]}, cards=["enlist, enlist"] * 2
    )
    assert len(fired(table.put(0, "home", leader=True).play().do("Enlist", FIRST, "Enlist"))) == times
    table.idle(lambda: table.state.phase == 1).do("card 1", "Enlist")
    assert len(fired(table)) == times + 1


def test_a_once_a_phase_ability_that_is_declined_can_be_used_later(gifted):
    table = gifted([f"once a phase, after enlist: {REWARD}"], "enlist, enlist").play()
    assert table.do("Enlist", "done", "Enlist", FIRST).supplies(0) == 1


def test_a_once_a_phase_ability_is_not_used_up_where_it_can_do_nothing(gifted):
    table = gifted(["once a phase, after enlist: kill here"], "enlist, enlist").build(0, "refuge", "lane")
    table.put(1, "lane", 2).play().do("Enlist", "home", "Enlist", "lane", FIRST)
    assert table.scrappers(1) == {"lane": 1}


@pytest.mark.parametrize(
    ("place", "there"), [("at leader", {"lane"}), ("on roof", {"mast"}), ("on ground", {"lane", "depot"})]
)
@pytest.mark.parametrize("region", ["lane", "depot", "mast"])
def test_a_trigger_can_be_confined_to_a_place(gifted, place, there, region):
    table = gifted([f"after collect {place}: {REWARD}"], "collect").put(0, "lane", leader=True)
    table.put(0, "depot", 1).put(0, "mast", 1).play().do("Collect", region)
    assert fired(table) == [0] * (region in there)


def test_here_after_a_move_is_its_destination(gifted):
    table = (
        gifted(["after move: collect here"], "move").put(0, "spire", 1).build(0, "elevator", "depot", "spire")
    )
    assert table.play().do("Move").ways(FIRST) == {"depot technology"}


@pytest.mark.parametrize("technology", [2, 3, 4])
def test_a_condition_asks_for_at_least_its_number(gifted, technology):
    table = gifted([f"end of phase if 3 technology: {REWARD}"]).give(0, technology).end_turn(0)
    assert fired(table) == [0] * (technology >= 3)


# Lasting abilities


@pytest.mark.parametrize(("rivals", "holders"), [(2, [0]), (3, []), (4, [1])])
def test_leader_strength_adds_to_majority_where_the_leader_is(gifted, rivals, holders):
    table = gifted(["leader strength +2"]).put(0, "yard", leader=True).put(1, "yard", rivals)
    table.put(0, "lane", 1).put(1, "lane", 1)
    assert [seat for seat in range(2) if table.majority(seat)] == holders


def test_leader_strength_counts_on_arrival(gifted):
    table = gifted(["leader strength +2"], "move").put(0, "home", 2, leader=True).put(1, "yard", 3)
    assert table.play().ways("Move") == {"home>yard L1", "home>yard L2"}


def test_refuge_strength_needs_an_own_refuge_and_a_unit(gifted):
    table = gifted(["refuge strength +1"]).build(1, "refuge", "lane")
    table.build(0, "refuge", "yard").build(0, "refuge", "depot")
    for region in ("home", "yard", "lane"):
        table.put(0, region, 1).put(1, region, 1)
    assert table.majority(0) == {"yard"}


def test_roof_strength_needs_a_roof_and_a_unit(gifted):
    table = gifted(["roof strength +1"])
    for region in ("yard", "mast"):
        table.put(0, region, 1).put(1, region, 1)
    assert table.majority(0) == {"mast"}


@pytest.mark.parametrize("there", [0, 1])
def test_a_places_bonus_counts_once_on_arrival(gifted, there):
    table = gifted(["roof strength +2"], "move", bridges=[("tower", "mast")]).put(0, "tower", 3)
    ways = table.put(0, "mast", there).put(1, "mast", 4).play().ways("Move")
    assert {way for way in ways if way.startswith("tower")} == {
        f"tower>mast {n}" for n in range(3 - there, 4)
    }


@pytest.mark.parametrize(("held", "ways"), [(11, {"lane technology"}), (12, set())])
def test_pad_size_makes_room(gifted, held, ways):
    assert gifted(["pad size +2"], "collect").put(0, "lane", 1).give(0, held).play().ways("Collect") == ways


def test_no_pad_holds_more_than_100(gifted):
    effects = "gain 30 technology per scrapper"
    table = gifted(
        ["pad size +30"] * 3, effects, regions=outposts("red"), advantages={"red": ["pad size +30"] * 3}
    )
    table.put(0, "lane", 5).put(0, "spire", 5).end_turn(0, phase=2)
    assert table.play().do(FIRST).pad(0) == (100, 0)


@pytest.mark.parametrize(("price", "left"), [(1, 1), (3, 0)])
def test_a_technology_discount_stops_at_nothing_and_spares_no_energy(gifted, price, left):
    wares = [ware("Saw", technology=price, energy=1), ware("Rope", technology=4)]
    table = gifted(["technology discount +2"], "buy", wares=wares).give(0, 1, 1).play()
    assert table.ways("Buy") == {"Saw"} and table.do("Buy").pad(0) == (left, 0)


def test_an_outpost_discount_stands_for_an_outpost(gifted):
    wares = [ware(f"red {n}", "red", outposts=n) for n in (1, 2, 3)]
    table = gifted(["outpost discount +1"], "buy", regions=outposts("red"), wares=wares).put(0, "lane", 1)
    assert table.play().ways("Buy") == {"red 1", "red 2"}


@pytest.mark.parametrize(("seat", "stops"), [(0, set(CITY)), (1, {"depot", "spire", "lane", "yard"})])
def test_drone_range_lengthens_its_owners_flights(gifted, seat, stops):
    assert gifted(["drone range +1"], "activate Fly").play(seat).ways("Drone") == stops


@pytest.mark.parametrize(("seat", "allowed"), [(0, True), (2, False)])
def test_rival_constructions_opens_them_to_its_owner(gifted, seat, allowed):
    table = gifted(["rival constructions"], "move, enlist", seats=3).put(seat, "tower", 1)
    table.build(1, "bridge", "tower", "mast").build(1, "refuge", "lane").play(seat)
    assert table.ways("Move") == ({"tower>mast 1"} if allowed else set())
    assert ("lane" in table.ways("Enlist")) == allowed


def test_leader_climbs_changes_level_for_a_group_with_the_leader_in_it(gifted):
    table = gifted(["leader climbs"], "move").put(0, "tower", 1, leader=True).put(0, "spire", 1)
    assert table.play().ways("Move") == {"tower>yard L0", "tower>yard L1"}


# Counting

COUNTS = {
    "red outpost": 3,
    "blue outpost": 1,
    "green outpost": 0,
    "outpost": 4,
    "outpost colour": 2,
    "majority": 5,
    "roof majority": 2,
    "ground majority": 3,
    "supremacy": 1,
    "district": 4,
    "scrapper": 7,
    "refuge": 3,
    "elevator": 2,
    "bridge": 1,
    "construction": 6,
    "technology": 5,
    "energy cell": 3,
    "resource": 8,
    "market card": 2,
    "advantage": 1,
}


def test_all_that_the_base_game_counts_is_tested():
    """The pack's counts are tested with the cards and missions that use them."""
    assert set(map(parse_measure, COUNTS)) == {m for m in Measure if Measure.ONE < m <= Measure.ADVANTAGE}


@pytest.mark.parametrize(("thing", "number"), COUNTS.items())
def test_a_count_is_of_the_seats_own_things(tmp_path, thing, number):
    regions = {
        "home": "refuge drone > yard",
        "yard": "red blue district=yard > lane tower mast",
        "lane": "red > depot",
        "depot": "green blue > spire",
        "tower": "roof red district=yard",
        "mast": "roof green district=yard",
        "spire": "roof",
    }
    cards = [f"buy, buy, gain 2 supplies per {thing}"]
    table = BaseGame(tmp_path, regions, cards=cards, wares=[ware("Saw", copies=2)]).put(
        0, "home", leader=True
    )
    for region, scrappers in {"yard": 2, "lane": 1, "depot": 1, "tower": 1, "spire": 2}.items():
        table.put(0, region, scrappers)
    table.put(1, "yard", leader=True).put(1, "depot", 1).put(1, "mast", 2).give(0, 5, 3).give(1, 1, 1)
    table.build(0, "refuge", "yard").build(0, "refuge", "lane").build(0, "refuge", "mast")
    table.build(0, "elevator", "yard", "tower").build(0, "elevator", "yard", "mast")
    table.build(0, "bridge", "tower", "mast").build(1, "elevator", "depot", "spire")
    table.end_turn(0, phase=2).play().do("Buy", "Market slot 9", "Buy", "effect 2 of the card")
    assert table.supplies(0) == 2 * number
