"""The Wild: Nikita, the Wolves, their Natural Advantages and Tolstoy."""

import pytest

from dei_env.constants import Step, Task
from dei_env.events import EventKind
from tests.dei.builder import CITY, ware
from tests.dei.pack_builder import Pack

WILD, RIVAL, THIRD = range(3)
TOWN = CITY | {
    "tower": "roof 2e district=yard > mast",
    "mast": "roof 1e district=yard",
    "gate": "refuge > depot",
}
FIRST, SECOND = "effect 0 of the card", "effect 1 of the card"
SNIFF = FIRST
SPARES = {"Fury", "Pack Leader", "Fierce Roar"}
A_SCRAPPER, THE_LEADER = "1 Scrappers", "the Leader and 0 Scrappers"
PROBE = ware("Probe", effects="activate Masamune", supplies=3)
CALM = None


@pytest.fixture
def wild(tmp_path):
    def build(card="move", nikita=None, rivals=1, weather=CALM, regions=TOWN, **more):
        modules = {"modules": "weather"} if weather else {}
        table = Pack(tmp_path, "Wild", *[None] * rivals, regions=regions, cards=[card], **modules, **more)
        if nikita:
            table.put(WILD, nikita, leader=True)
        return (table.weather(weather) if weather else table).hold(WILD, "f0: card 0")

    return build


@pytest.fixture
def tolstoy(wild):
    def build(card, **more):
        return wild(**more).figure(WILD, "Tolstoy", "home").hold(WILD, f"Wild: {card}")

    return build


def moves(table, to=""):
    return {way for way in table.play().ways("Move") if f">{to}" in way}


def buy(table, place=7):
    return table.start_turn(WILD).do("play a card face down", f"card {place}")


# Alpha and Animal.


@pytest.mark.parametrize("enlist", ["Enlist", "Tactic Enlist", "Logistic Enlist", "Machinery Enlist"])
@pytest.mark.parametrize("nikita", ["lane", "tower"])
def test_alpha_puts_every_enlisted_wolf_with_nikita(wild, enlist, nikita):
    assert wild(enlist, nikita).put(WILD, "yard", 1).play().ways(enlist) == {nikita}


@pytest.mark.parametrize(("link", "to"), [("elevator", "yard"), ("bridge", "spire")])
def test_wolves_use_a_neutral_link_with_nikita_and_never_without(wild, link, to):
    regions = TOWN | {"spire": "roof > yard"}
    table = wild("move", "tower", regions=regions, **{f"{link}s": [(to, "tower")]}).put(WILD, "tower", 2)
    assert moves(table, to) == {f"tower>{to} L{wolves}" for wolves in range(3)}


def test_not_even_nikita_uses_a_rivals_elevator(wild):
    table = wild("move", "yard").build(RIVAL, "elevator", "yard", "tower")
    assert moves(table) == {"yard>home L0", "yard>lane L0"}


# The Natural Advantages.


@pytest.mark.parametrize(("wolves", "revealed"), [(1, 0), (2, 1), (3, 1), (4, 2), (5, 2), (6, 3)])
def test_two_four_and_six_wolves_reveal_howl_sniff_and_wolf_pack(wild, wolves, revealed):
    table = wild(nikita="home").put(WILD, "yard", 1).put(WILD, "lane", wolves - 1).end_turn(WILD, phase=2)
    names = [table.item(event.item) for event in table.happened(EventKind.ADVANTAGE)]
    assert names == ["Howl", "Sniff", "Wolf Pack"][:revealed]


@pytest.mark.parametrize("phase", [1, 3])
def test_natural_advantages_are_revealed_only_after_phase_two(wild, phase):
    assert not wild().put(WILD, "yard", 6).end_turn(WILD, phase=phase).state.players[WILD].revealed


def test_outposts_reveal_no_natural_advantage(wild):
    table = wild(nikita="yard").put(WILD, "lane", 1).outpost("red", "yard", "lane")
    assert not table.end_turn(WILD, phase=2).state.players[WILD].revealed


def test_howl_makes_each_rival_send_one_unit_of_its_choice_to_the_chosen_linked_region(wild):
    table = wild("enlist", "lane", rivals=2).token(WILD, "Howl").put(WILD, "yard", 1).put(WILD, "lane", 3)
    table.put(RIVAL, "yard", 2, leader=True).put(THIRD, "yard", 3).play().do("Enlist", "Howl")
    assert (table.state.to_move, set(table.options())) == (WILD, {"home", "lane"})
    assert (set(table.do("lane").options()), table.state.to_move) == ({A_SCRAPPER, THE_LEADER}, RIVAL)
    assert (table.do(THE_LEADER).leader(RIVAL), table.scrappers(RIVAL)) == ("lane", {"yard": 2})
    assert (table.scrappers(THIRD), table.scrappers(WILD)) == ({"yard": 2, "lane": 1}, {"yard": 1, "lane": 3})


def test_howl_may_be_declined_for_a_new_wolf(wild):
    table = wild("enlist", "home").token(WILD, "Howl").put(WILD, "yard", 1).put(RIVAL, "yard", 1)
    table.play().do("Enlist", "the action itself")
    assert (table.scrappers(WILD), table.scrappers(RIVAL)) == ({"home": 1, "yard": 1}, {"yard": 1})


@pytest.mark.parametrize(
    ("revealed", "wolves", "can"), [(True, 1, True), (True, 0, False), (False, 1, False)]
)
def test_howl_needs_its_token_and_a_wolf_in_the_region(wild, revealed, wolves, can):
    table = wild("enlist", "yard").token(WILD, "Howl", revealed=revealed).put(WILD, "yard", wolves)
    assert ("Howl" in table.put(RIVAL, "yard", 1).play().do("Enlist").options()) == can


def test_sniff_offers_a_move_with_the_new_wolf_alone(wild):
    table = wild("enlist", "home").token(WILD, "Sniff").put(WILD, "home", 2).put(WILD, "depot", 1)
    assert table.play().do("Enlist").ways(SNIFF) == {"home>yard 1", "home>lane 1"}


def test_sniffs_move_may_be_declined(wild):
    table = wild("enlist", "home").token(WILD, "Sniff").play().do("Enlist", "done")
    assert (table.scrappers(WILD), table.question()) == ({"home": 1}, Task.TURN)


def test_no_move_follows_an_enlist_while_sniff_is_face_down(wild):
    assert wild("enlist", "home").play().do("Enlist").question() is Task.TURN


def test_sniff_follows_each_wolf_that_pack_leader_places(tolstoy):
    table = tolstoy("Pack Leader").token(WILD, "Sniff").play().do(FIRST, "lane")
    table.do(SECOND, SNIFF, "gate", SECOND, SNIFF, "home")
    assert table.scrappers(WILD) == {"home": 1, "gate": 1}


def test_sniff_follows_a_wolf_that_training_places(wild):
    table = wild("collect", "home").token(WILD, "Sniff").put(WILD, "depot", 1)
    assert table.play().do("Collect", SNIFF, "yard").scrappers(WILD) == {"yard": 1}


@pytest.mark.parametrize(
    ("revealed", "wolves", "nikita", "strength"),
    [(True, 2, None, 2), (True, 2, "yard", 3), (True, 3, None, 4), (True, 6, None, 7), (False, 3, None, 3)],
)
def test_wolf_pack_adds_one_where_three_wolves_stand(wild, revealed, wolves, nikita, strength):
    table = wild(nikita=nikita).put(WILD, "yard", wolves).put(WILD, "lane", 1)
    assert table.token(WILD, "Wolf Pack", revealed=revealed).strength(WILD, "yard") == strength


@pytest.mark.parametrize(("revealed", "ways"), [(True, {"home>yard 3"}), (False, set())])
def test_wolf_pack_counts_towards_the_majority_that_a_move_needs(wild, revealed, ways):
    table = wild().token(WILD, "Wolf Pack", revealed=revealed).put(WILD, "home", 3).put(RIVAL, "yard", 3)
    assert moves(table) == ways


# The Feral Rule.


def test_the_wild_cannot_build(wild):
    assert set(wild("build, collect", "yard").play().options()) == {"Collect", "done"}


@pytest.mark.parametrize("spare", sorted(SPARES))
def test_a_bought_drone_card_must_be_recycled_for_a_tolstoy_card(wild, spare):
    table = buy(wild(wares=[PROBE]))
    assert set(table.options()) == SPARES
    assert table.do(spare).hand(WILD) & (SPARES | {"Probe"}) == {spare}
    assert table.state.recycled[table.card_number("Probe")] == WILD + 1


def test_each_tolstoy_card_is_taken_once_and_a_fourth_drone_card_is_only_recycled(wild):
    table = wild(wares=[ware(colour, colour, "activate Fly") for colour in ("red", "blue", "green", "black")])
    slots = table.market()
    buy(table, 1).do(slots["red"], "Fury")
    assert set(buy(table, 2).do(slots["blue"]).options()) == SPARES - {"Fury"}
    buy(table.do("Pack Leader"), 3).do(slots["green"])
    assert buy(table, 4).hand(WILD) & (SPARES | set(slots)) == SPARES


def test_any_other_bought_card_joins_the_hand(wild):
    table = buy(wild(wares=[ware("Trinket", effects="move")]))
    assert table.hand(WILD) & (SPARES | {"Trinket"}) == {"Trinket"}


def test_a_recycled_drone_card_scores_at_the_end(wild):
    table = buy(wild(wares=[PROBE])).do("Fury")
    assert table.run_from(Step.NEXT_PHASE, WILD, round=4, phase=3).supplies(WILD) == 3


def test_a_tolstoy_card_is_no_drone_card(wild):
    table = buy(wild("gain 1 supply per drone card", wares=[PROBE])).do("Fury")
    assert table.do("card 0", FIRST).supplies(WILD) == 1


# Training.


def test_training_must_send_one_wolf_from_a_collect_to_nikita(wild):
    table = wild("collect", "spire").put(WILD, "lane", 2).put(RIVAL, "spire", 5).play().do("Collect")
    assert (table.scrappers(WILD), table.pad(WILD)) == ({"lane": 1, "spire": 1}, (1, 0))
    assert table.question() is Task.TURN


@pytest.mark.parametrize("wolves", ["home", "lane"])
def test_a_collect_in_nikitas_region_leaves_every_wolf_where_it_is(wild, wolves):
    table = wild("collect", "lane").put(WILD, wolves, 2).play().do("Collect")
    assert (table.scrappers(WILD), table.pad(WILD)) == ({wolves: 2}, (1, 0))


@pytest.mark.parametrize(("wolves", "again"), [(1, False), (2, True)])
def test_training_can_cost_the_majority_for_a_second_collect(wild, wolves, again):
    table = wild("collect, collect", "home").put(WILD, "depot", wolves).play().do("Collect")
    assert ("Collect" in table.options()) == again


# Lone Wolf.


def test_only_a_lone_wolf_runs_a_second_ground_region(wild):
    table = wild("move", "home").put(WILD, "home", 2)
    assert moves(table) == {f"home>yard {group}" for group in (1, 2, "L0", "L1", "L2")} | {"home>lane 1"}


@pytest.mark.parametrize(("held", "ways"), [("yard", set()), ("lane", {"home>yard 1"})])
def test_a_run_needs_majority_in_both_regions(wild, held, ways):
    assert moves(wild().put(WILD, "home", 1).put(RIVAL, held, 1)) == ways


def test_a_run_passes_a_rival_where_it_brings_majority(wild):
    table = wild().put(WILD, "home", 1).put(WILD, "yard", 1).put(RIVAL, "yard", 1)
    assert "home>lane 1" in moves(table)


def test_a_run_cannot_cross_a_roof(wild):
    regions = {"home": "refuge drone > top", "top": "roof > gate", "gate": "refuge"}
    table = wild(regions=regions, elevators=[("home", "top"), ("gate", "top")])
    assert moves(table.put(WILD, "home", 1)) == {"home>top 1"}


def test_only_a_lone_wolf_jumps_and_only_to_a_roof_of_its_district(wild):
    regions = TOWN | {"tower": "roof district=yard > spire"}
    assert moves(wild("move", "tower", regions=regions).put(WILD, "tower", 2)) == {"tower>mast 1"}


def test_only_a_lone_wolf_climbs_and_only_to_an_adjacent_roof(wild):
    ways = moves(wild("move", "depot").put(WILD, "depot", 2))
    assert {way for way in ways if any(roof in way for roof in ("tower", "mast", "spire"))} == {
        "depot>spire 1"
    }


def test_a_wolf_cannot_climb_down(wild):
    assert moves(wild().put(WILD, "spire", 1)) == set()


@pytest.mark.parametrize("start", ["yard", "tower"], ids=["Climb", "Jump"])
@pytest.mark.parametrize(("rivals", "can"), [(0, True), (1, False)])
def test_a_climb_or_a_jump_needs_majority(wild, start, rivals, can):
    assert bool(moves(wild().put(WILD, start, 1).put(RIVAL, "mast", rivals), "mast")) == can


# Tolstoy.


def test_the_wild_start_with_excavation_among_eight_cards_and_tolstoy_enters_with_nikita(tmp_path):
    table = Pack(tmp_path, "Wild", None, regions=TOWN).run_from(Step.START_TURN, WILD).do("gate")
    assert (table.leader(WILD), table.where("Tolstoy")) == ("gate", "gate")
    assert (len(table.options()), table.hand(WILD) & (SPARES | {"Excavation"})) == (8, {"Excavation"})


@pytest.mark.parametrize("card", ["Excavation", *sorted(SPARES)])
def test_each_tolstoy_card_moves_him_up_to_two_adjacent_regions(tolstoy, card):
    table = tolstoy(card).put(RIVAL, "yard", 5).play().do(FIRST)
    assert set(table.options()) == {"home", "yard", "lane", "tower", "mast"}
    assert table.do("mast").where("Tolstoy") == "mast"


def test_tolstoy_has_no_strength_and_no_move_takes_him(wild):
    table = wild().figure(WILD, "Tolstoy", "home")
    assert (table.strength(WILD, "home"), moves(table)) == (0, set())


@pytest.mark.parametrize(
    ("neutral", "rivals"),
    [([("yard", "tower")], ()), ([], ("refuge", "yard")), ([], ("elevator", "yard", "tower"))],
    ids=["Neutral Elevator", "rival Refuge", "rival Elevator"],
)
def test_excavation_takes_all_resources_at_a_foreign_construction(tolstoy, neutral, rivals):
    table = tolstoy("Excavation", elevators=neutral).put(RIVAL, "yard", 5)
    if rivals:
        table.build(RIVAL, *rivals)
    table.play().do(FIRST, "yard", SECOND)
    assert (table.pad(WILD), table.stock("yard")) == ((2, 1), (0, 0))


def test_excavation_takes_nothing_where_no_construction_stands(tolstoy):
    table = tolstoy("Excavation").build(RIVAL, "refuge", "yard").play().do(FIRST, "lane")
    assert (table.pad(WILD), table.question()) == ((0, 0), Task.TURN)


def test_excavation_takes_no_more_than_the_pad_holds(tolstoy):
    table = tolstoy("Excavation").build(RIVAL, "refuge", "yard").give(WILD, 9)
    table.play().do(FIRST, "yard", SECOND, "Energy Cell")
    assert (table.pad(WILD), table.stock("yard")) == ((9, 1), (2, 0))


def test_fury_kills_one_scrapper_of_each_rival_with_tolstoy(tolstoy):
    table = tolstoy("Fury", rivals=2).put(WILD, "lane", 1).put(RIVAL, "lane", 3).put(RIVAL, "yard", 1)
    table.put(THIRD, "lane", 1, leader=True).play().do(FIRST, "lane", SECOND)
    assert [table.scrappers(seat) for seat in range(3)] == [{"lane": 1}, {"yard": 1, "lane": 2}, {}]
    assert table.leader(THIRD) == "lane"


@pytest.mark.parametrize(
    ("answers", "wolves"),
    [(["done"], {}), ([SECOND, "done"], {"tower": 1}), ([SECOND, SECOND], {"tower": 2})],
)
def test_pack_leader_places_up_to_two_wolves_with_tolstoy(tolstoy, answers, wolves):
    table = tolstoy("Pack Leader", nikita="gate").put(RIVAL, "tower", 5).play().do(FIRST, "tower", *answers)
    assert (table.scrappers(WILD), table.question()) == (wolves, Task.TURN)


def test_fierce_roar_adds_three_until_the_phase_ends(tolstoy):
    table = tolstoy("Fierce Roar").put(WILD, "lane", 1).put(RIVAL, "lane", 3).play().do(FIRST, "lane", SECOND)
    assert (table.strength(WILD, "lane"), table.majority(WILD)) == (4, {"lane"})
    assert (table.end_turn(WILD).strength(WILD, "lane"), table.majority(WILD)) == (1, set())


def test_fierce_roar_goes_with_tolstoy_when_a_second_card_moves_him(tolstoy):
    table = tolstoy("Fierce Roar").boost(WILD, "Move")  # An unspent Candy Boost keeps the turn open.
    table.play().do(FIRST, "lane", SECOND, "card 7", FIRST, "depot")
    assert (table.strength(WILD, "lane"), table.strength(WILD, "depot")) == (0, 3)


# The Weather.


def test_in_a_snowstorm_no_wolf_goes_with_nikita_but_one_may_still_run(wild):
    table = wild("move", "home", weather="snowstorm").put(WILD, "home", 2)
    assert moves(table) == {"home>yard L0", "home>yard 1", "home>lane 1"}


@pytest.mark.parametrize(
    ("weather", "groups"), [(CALM, ["L0", "L1"]), ("snowstorm", ["L0"]), ("black ice", [])]
)
def test_a_snowstorm_keeps_wolves_out_of_an_elevator_and_black_ice_nikita_too(wild, weather, groups):
    table = wild("move", "tower", weather=weather, elevators=[("yard", "tower")]).put(WILD, "tower", 1)
    assert moves(table, "yard") == {f"tower>yard {group}" for group in groups}


@pytest.mark.parametrize(
    ("weather", "starts"),
    [("black ice", ["yard", "tower"]), ("snowstorm", ["yard", "tower"]), ("gusty wind", ["yard"])],
)
def test_no_weather_stops_a_climb_and_only_gusty_wind_a_jump(wild, weather, starts):
    table = wild(weather=weather).put(WILD, "yard", 1).put(WILD, "tower", 1)
    assert moves(table, "mast") == {f"{start}>mast 1" for start in starts}


@pytest.mark.parametrize(("nikita", "ways"), [("yard", {"yard"}), ("tower", set())])
def test_in_gusty_wind_nikita_enlists_nothing_on_a_roof(wild, nikita, ways):
    assert wild("enlist", nikita, weather="gusty wind").play().ways("Enlist") == ways


def test_acid_rain_takes_unsheltered_wolves_and_leaves_nikita_and_tolstoy(wild):
    table = wild(nikita="yard", weather="acid rain").figure(WILD, "Tolstoy", "yard").outpost("red", "lane")
    table.put(WILD, "yard", 3).put(WILD, "lane", 1).put(WILD, "home", 2)
    table.run_from(Step.NEXT_SEAT, RIVAL, round=2, phase=3)
    assert table.scrappers(WILD) == {"home": 2, "lane": 1}
    assert (table.leader(WILD), table.where("Tolstoy")) == ("yard", "yard")
