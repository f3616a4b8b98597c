"""The Fauns as a player's faction: Lilith, Growth, Capture, the Altar of Gaia and their missions."""

import pytest

from dei_env.constants import Construction, Lodged, Outpost, Step, Task
from dei_env.events import EventKind
from tests.dei.builder import CITY, ware
from tests.dei.pack_builder import Pack

FAUNS, RIVAL, THIRD = range(3)
TOWN = CITY | {"gate": "refuge drone > depot"}
ALTAR = "Altar of Gaia"
FIRST, SECOND, LAST = (f"effect {n} of the card" for n in range(3))
BRING_ALTAR, UPGRADE = FIRST, SECOND
ALTAR_MOVE, ALTAR_ENLIST, ALTAR_COLLECT = FIRST, SECOND, LAST
FACE_DOWN = "play a card face down"
UPGRADED = {"Bloom", "Canopy", "Thorns", "Bounty of Gaia", "Rite"}
MISSIONS = [
    "Free Life",
    "Sacrifice of a Leader",
    "Sacrifice of a Machine",
    "Sacrifice of Souls",
    "Sacrifice of a Construction",
    "Sacrifice of an Outpost",
    "Sacrifice of Resources",
]
TRINKET = ware("Trinket", "red", "gain 1 supply", technology=2, energy=1, outposts=2, supplies=5)


@pytest.fixture
def fauns(tmp_path):
    def build(card=None, rivals=(None,), regions=TOWN, **more):
        table = Pack(tmp_path, "Fauns", *rivals, regions=regions, cards=[card or ""], **more)
        return table.hold(FAUNS, "f0: card 0") if card else table

    return build


@pytest.fixture
def altar(fauns):
    def build(region="home", **more):
        return fauns(**more).figure(FAUNS, ALTAR, region).hold(FAUNS, "Fauns: Procession")

    return build


@pytest.fixture
def ripe(fauns):
    """The Fauns control two red Outposts, and the Altar is far from them."""
    table = fauns().figure(FAUNS, ALTAR, "gate").outpost("red", "yard", "lane")
    return table.put(FAUNS, "yard", 1).put(FAUNS, "lane", 1)


def lairs(table):
    return table.regions(table.state.players[FAUNS].lairs)


def outposts(table, colour):
    return table.regions(table.state.board.outposts[Outpost[colour.upper()]])


def cubes(table, colour):
    return table.state.players[FAUNS].sacrificed[Outpost[colour.upper()]]


def refuges(table, seat):
    return table.regions(table.state.board.constructions[seat, Construction.REFUGE])


def capture(table):
    return table.start_turn(FAUNS).do(FACE_DOWN, "card 7")


def end_round(table, round=1):
    return table.run_from(Step.NEXT_PHASE, FAUNS, round=round, phase=3)


def complete(table, mission, **when):
    return table.end_turn(FAUNS, phase=3, **when).do(mission)


# Envoy of Gaia.


def test_lilith_enters_with_the_altar_and_a_lair(fauns):
    table = fauns().run_from(Step.START_TURN, FAUNS).do("gate")
    assert (table.leader(FAUNS), table.where(ALTAR), lairs(table)) == ("gate", "gate", {"gate"})


@pytest.mark.parametrize(("answer", "placed"), [(FIRST, {"yard"}), ("done", set())])
def test_lilith_may_place_a_lair_after_a_move_to_an_outpost_that_she_controls(fauns, answer, placed):
    table = fauns("move").outpost("red", "yard").put(FAUNS, "home", leader=True)
    assert lairs(table.play().do("Move", answer)) == placed
    assert outposts(table, "red") == {"yard"}


@pytest.mark.parametrize(
    ("outpost", "lilith", "rivals"),
    [("home", True, 0), ("yard", False, 0), ("yard", True, 1)],
    ids=["no Outpost", "no Lilith", "no control"],
)
def test_envoy_of_gaia_needs_lilith_and_control_of_an_outpost(fauns, outpost, lilith, rivals):
    table = fauns("red move").outpost("red", outpost).put(FAUNS, "home", int(not lilith), leader=lilith)
    table.put(RIVAL, "yard", rivals).play().do("Tactic Move")
    assert (table.strength(FAUNS, "yard"), lairs(table), table.question()) == (1, set(), Task.TURN)


@pytest.mark.parametrize("enlist", ["Enlist", "Tactic Enlist", "Machinery Enlist"])
@pytest.mark.parametrize(("lilith", "ways"), [("lane", {"lane"}), ("home", set())])
def test_the_fauns_enlist_only_where_lilith_stands_at_a_lair(fauns, enlist, lilith, ways):
    table = fauns(enlist).lair(FAUNS, "lane", "yard").put(FAUNS, lilith, leader=True).put(FAUNS, "yard", 1)
    assert table.play().ways(enlist) == ways


# Growth.


def test_growth_must_turn_one_of_two_like_outposts_into_a_lair_and_a_cube(ripe):
    ripe.outpost("blue", "tower").put(FAUNS, "tower", 1).outpost("red", "depot")
    assert set(ripe.end_turn(FAUNS, phase=2).options()) == {"yard", "lane"}
    ripe.do("lane", "done")
    assert (outposts(ripe, "red"), lairs(ripe), cubes(ripe, "red")) == ({"yard", "depot"}, {"lane"}, 1)
    assert ripe.happened(EventKind.ADVANTAGE) == []


def test_growth_takes_one_outpost_a_round_even_from_two_pairs(ripe):
    ripe.outpost("blue", "yard", "lane").end_turn(FAUNS, phase=2).do("lane", "the blue Outpost", "done")
    assert (cubes(ripe, "red"), cubes(ripe, "blue"), ripe.state.to_move) == (0, 1, RIVAL)


@pytest.mark.parametrize(("phase", "next_question"), [(1, Task.ENTER), (2, Task.SOURCE), (3, Task.OPTION)])
def test_growth_comes_after_phase_two_only(ripe, phase, next_question):
    assert ripe.end_turn(FAUNS, phase=phase).question() is next_question
    assert cubes(ripe, "red") == 0


def test_growth_needs_control_of_two_outposts_of_one_colour(ripe):
    ripe.put(RIVAL, "lane", 1).outpost("blue", "tower").put(FAUNS, "tower", 1).end_turn(FAUNS, phase=2)
    assert (ripe.state.to_move, lairs(ripe)) == (RIVAL, set())


@pytest.mark.parametrize(("track", "grows"), [({"red": 2}, True), ({"red": 3}, False), ({"blue": 3}, True)])
def test_growth_stops_at_three_outposts_of_a_colour(ripe, track, grows):
    assert ("lane" in ripe.cubes(FAUNS, **track).end_turn(FAUNS, phase=2).options()) == grows


@pytest.mark.parametrize(
    ("answers", "region", "cards"),
    [
        (["done"], "gate", {"Vine"}),
        ([BRING_ALTAR, "done"], "lane", {"Vine"}),
        ([UPGRADE, "card 4", "Thorns", "done"], "gate", {"Thorns"}),
        ([BRING_ALTAR, UPGRADE, "card 4", "Thorns"], "lane", {"Thorns"}),
    ],
    ids=["neither", "Altar", "upgrade", "both"],
)
def test_after_growth_the_altar_may_come_and_a_card_may_be_upgraded(ripe, answers, region, cards):
    ripe.end_turn(FAUNS, phase=2).do("lane", *answers)
    assert (ripe.where(ALTAR), ripe.hand(FAUNS) & (UPGRADED | {"Vine"})) == (region, cards)
    assert ripe.state.to_move == RIVAL


def test_the_upgrade_of_a_played_card_comes_to_hand_at_the_refresh(ripe):
    ripe.start_turn(FAUNS).do("card 4", "done").end_turn(FAUNS, phase=2)
    assert not ripe.do("lane", UPGRADE, "card 4", "Thorns", "done").hand(FAUNS) & {"Vine", "Thorns"}
    assert end_round(ripe).hand(FAUNS) & {"Vine", "Thorns"} == {"Thorns"}


def test_an_upgraded_card_is_neither_replaced_nor_taken_twice(ripe):
    ripe.end_turn(FAUNS, phase=2).do("lane", UPGRADE, "card 4", "Thorns", "done")
    ripe.outpost("red", "lane").end_turn(FAUNS, round=2, phase=2).do("yard", UPGRADE)
    assert set(ripe.options()) == {f"card {place}" for place in range(8) if place != 4}
    assert set(ripe.do("card 0").options()) == UPGRADED - {"Thorns"}


def test_each_cube_on_the_growth_track_is_a_supply_at_the_end(fauns):
    assert end_round(fauns().cubes(FAUNS, red=3, blue=1, yellow=1), round=4).supplies(FAUNS) == 5


# Capture.


def test_a_capture_pays_the_cost_needs_no_outpost_and_brings_no_card(fauns):
    table = capture(fauns(wares=[TRINKET]).give(FAUNS, 3, 1))
    assert table.pad(FAUNS) == (1, 0)
    assert ("Trinket" in table.market(), "Trinket" in table.hand(FAUNS)) == (True, False)


@pytest.mark.parametrize(("pad", "can"), [((2, 1), True), ((1, 1), False), ((2, 0), False)])
def test_a_capture_needs_the_cards_resources(fauns, pad, can):
    assert (FACE_DOWN in fauns(wares=[TRINKET]).give(FAUNS, *pad).start_turn(FAUNS).options()) == can


@pytest.mark.parametrize("seat", [FAUNS, RIVAL])
def test_nobody_can_buy_a_captured_card(fauns, seat):
    table = fauns(wares=[ware("Gift")])
    assert FACE_DOWN in table.start_turn(seat).options()
    assert FACE_DOWN not in capture(table).start_turn(seat).options()


def test_the_refresh_returns_the_face_down_card_and_recycles_the_captured_one(fauns):
    table = fauns(wares=[ware("Gift")]).start_turn(FAUNS).do(FACE_DOWN, "card 4")
    assert "Vine" not in table.hand(FAUNS)
    assert end_round(table).hand(FAUNS) & {"Vine", "Gift"} == {"Vine"}
    assert (table.market(), table.state.recycled[table.card_number("Gift")]) == ({}, FAUNS + 1)


def test_a_captured_cards_slot_is_refilled_face_up(fauns):
    table = fauns(wares=[ware(name) for name in "ABCD"])
    taken, slot = next(iter(table.market().items()))
    assert set(end_round(capture(table).do(slot)).market()) == set("ABCD") - {taken}
    assert len(table.start_turn(RIVAL).do(FACE_DOWN, "card 7").options()) == 3


@pytest.mark.parametrize("refreshed", [True, False])
def test_a_captured_card_scores_at_the_end(fauns, refreshed):
    table = capture(fauns(wares=[TRINKET]).give(FAUNS, 2, 1))
    assert end_round(end_round(table) if refreshed else table, round=4).supplies(FAUNS) == 5


def test_a_capture_counts_as_a_bought_card(fauns):
    table = capture(fauns("gain 3 supplies per market card", wares=[ware("Gift")]))
    assert table.do("card 0", FIRST).supplies(FAUNS) == 3


def test_a_capture_takes_the_energy_cell_that_boris_left(fauns):
    table = fauns(rivals=["Purebred"], wares=[TRINKET, ware("Gift", "blue")]).led_by(RIVAL, "Boris")
    table.outpost("red", "yard").put(RIVAL, "yard", leader=True).give(RIVAL, 0, 1).give(FAUNS, 2, 1)
    table.start_turn(RIVAL).do(FACE_DOWN, "card 7", FIRST, "done")
    assert (capture(table).pad(FAUNS), table.pad(RIVAL)) == ((0, 1), (0, 0))


def test_a_capture_moves_ellys_signal_to_the_market_board(fauns):
    table = fauns(rivals=["Psionics"], wares=[ware("Probe", effects="activate Fly")])
    table.figure(RIVAL, "Elly", "home").play(RIVAL).do("Enlist", "done")
    assert capture(table).signals(RIVAL, Lodged.MARKET_BOARD) == [1]


def test_a_capture_draws_the_penalty_for_a_buy(fauns):
    table = fauns(wares=[ware("Gift")], modules="retribution", big_ben="lane").penalty(FAUNS, "Duty")
    table.state.players[FAUNS].supplies = 3
    assert capture(table).supplies(FAUNS) == 2


# Nature's Harmony.


@pytest.mark.parametrize("setting", [False, True], ids=["usual", "rivals' Constructions open"])
@pytest.mark.parametrize("neutral", [True, False], ids=["Neutral", "rival's"])
@pytest.mark.parametrize(("link", "to"), [("elevator", "yard"), ("bridge", "mast")])
def test_the_fauns_use_neutral_links_and_never_a_rivals(fauns, setting, neutral, link, to):
    table = fauns("move", rival_constructions=setting, **{f"{link}s": [(to, "tower")] * neutral})
    if not neutral:
        table.build(RIVAL, link, to, "tower")
    assert table.put(FAUNS, "tower", 1).play().ways("Move") == ({f"tower>{to} 1"} if neutral else set())


def test_all_lairs_are_linked_for_a_move_that_brings_majority(fauns):
    table = fauns("move").lair(FAUNS, "spire", "home", "tower", "lane").put(FAUNS, "spire", 2)
    ways = table.put(RIVAL, "tower", 1).put(RIVAL, "lane", 2).play().ways("Move")
    assert ways == {"spire>home 1", "spire>home 2", "spire>tower 2"}


@pytest.mark.parametrize(("seat", "start"), [(RIVAL, "spire"), (FAUNS, "mast")])
def test_lairs_link_nothing_for_a_rival_or_from_outside_them(fauns, seat, start):
    assert "Move" not in fauns("move").lair(FAUNS, "spire", "home").put(seat, start, 1).play(seat).options()


def test_lairs_count_as_constructions(fauns):
    table = fauns("gain 1 supply per construction").lair(FAUNS, "spire", "yard")
    assert table.play().do(FIRST).supplies(FAUNS) == 2


# The Altar of Gaia.


@pytest.mark.parametrize("red", range(4))
def test_the_altar_adds_one_to_majority_and_one_for_each_red_cube(altar, red):
    table = altar("yard").put(FAUNS, "yard", 1).put(FAUNS, "lane", 1).cubes(FAUNS, red=red, green=1)
    assert (table.strength(FAUNS, "yard"), table.strength(FAUNS, "lane")) == (2 + red, 1)


def test_a_new_red_cube_strengthens_the_altar_at_once(ripe):
    assert ripe.end_turn(FAUNS, phase=2).do("lane").strength(FAUNS, "gate") == 2


@pytest.mark.parametrize(("blue", "further"), [(0, set()), (1, {"depot"}), (2, {"depot", "gate", "spire"})])
def test_the_altar_goes_two_adjacent_regions_and_one_for_each_blue_cube(altar, blue, further):
    table = altar().cubes(FAUNS, blue=blue).put(RIVAL, "yard", 5).put(RIVAL, "lane", 5).play().do(FIRST)
    assert set(table.options()) == {"home", "yard", "lane", "tower", "mast"} | further
    assert table.do("lane").where(ALTAR) == "lane"


def test_the_altar_cannot_use_a_bridge(altar):
    regions = TOWN | {"tower": "roof", "spire": "roof > yard"}
    table = altar("tower", regions=regions, bridges=[("tower", "spire")]).play().do(FIRST)
    assert set(table.options()) == {"tower", "yard", "home", "lane", "mast", "spire"}


def test_no_move_action_takes_the_altar(fauns):
    table = fauns("move").figure(FAUNS, ALTAR, "home").put(FAUNS, "home", 1).play().do("Move")
    assert (table.scrappers(FAUNS), table.where(ALTAR)) == ({"yard": 1}, "home")


def test_instill_fear_does_not_move_the_altar(altar):
    table = altar(rivals=["Psionics"]).put(FAUNS, "home", 1).figure(RIVAL, "Kar'Ra", "home")
    table.signal(RIVAL, Lodged.CLOAK, 1).play(RIVAL).do("Enlist", "Instill Fear")
    assert (table.scrappers(FAUNS), table.where(ALTAR)) == ({"yard": 1}, "home")


@pytest.mark.parametrize(
    ("action", "ways"),
    [(ALTAR_MOVE, {"lane>yard 1"}), (ALTAR_ENLIST, {"lane"}), (ALTAR_COLLECT, {"lane technology"})],
)
def test_the_activated_altar_gives_an_action_in_its_own_region(altar, action, ways):
    table = altar().put(FAUNS, "lane", 1).put(FAUNS, "yard", 1).put(RIVAL, "depot", 1)
    assert table.play().do(FIRST, "lane").ways(action) == ways


@pytest.mark.parametrize("answers", [[ALTAR_MOVE, "yard"], [ALTAR_ENLIST], [ALTAR_COLLECT], ["done"]])
def test_the_activated_altar_gives_one_action_at_most(altar, answers):
    assert altar().put(FAUNS, "lane", 1).play().do(FIRST, "lane", *answers).question() is Task.TURN


@pytest.mark.parametrize(("rivals", "can"), [(1, True), (2, False)])
def test_the_altars_collect_needs_majority(altar, rivals, can):
    table = altar().put(FAUNS, "lane", 1).put(RIVAL, "lane", rivals).play().do(FIRST, "lane")
    assert (ALTAR_COLLECT in table.options()) == can


def take_all_offered(table):
    while table.question() is Task.EFFECTS:
        table.do(FIRST)
    return table


@pytest.mark.parametrize(("green", "collected"), [(0, 1), (1, 2), (2, 3), (3, 3)])
def test_each_green_cube_adds_a_resource_to_the_altars_collect_while_any_is_left(altar, green, collected):
    table = altar("gate").cubes(FAUNS, green=green, yellow=1).play().do(FIRST, "depot", ALTAR_COLLECT)
    assert (take_all_offered(table).pad(FAUNS), table.stock("depot")) == ((collected, 0), (3 - collected, 0))
    assert table.scrappers(FAUNS) == {}


@pytest.mark.parametrize("yellow", range(4))
def test_each_yellow_cube_adds_a_scrapper_to_the_altars_enlist(altar, yellow):
    table = altar().cubes(FAUNS, yellow=yellow, green=1).play().do(FIRST, "lane", ALTAR_ENLIST)
    assert (take_all_offered(table).scrappers(FAUNS), table.pad(FAUNS)) == ({"lane": 1 + yellow}, (0, 0))


@pytest.mark.parametrize("action", ["Collect", "Enlist"])
def test_green_and_yellow_cubes_add_nothing_to_an_action_that_is_not_the_altars(fauns, action):
    table = fauns(action).figure(FAUNS, ALTAR, "depot").lair(FAUNS, "depot").put(FAUNS, "depot", leader=True)
    table.cubes(FAUNS, green=2, yellow=2).play().do(action)
    assert table.question() is Task.TURN
    assert sum(table.pad(FAUNS)) + sum(table.scrappers(FAUNS).values()) == 1


# The missions.


@pytest.mark.parametrize("mission", MISSIONS)
def test_one_of_the_seven_missions_must_replace_the_standard_one_and_is_then_closed(fauns, mission):
    table = fauns().end_turn(FAUNS, phase=3)
    assert set(table.options()) == set(MISSIONS)
    table.do(mission, *["Mission 0"] * (mission == "Free Life"))
    assert table.state.to_move == RIVAL
    assert set(table.end_turn(FAUNS, round=2).options()) == set(MISSIONS) - {mission}


@pytest.mark.parametrize(("place", "supplies"), [(0, 6), (1, 10), (7, 10)])
def test_free_life_pays_the_top_value_of_any_mission_even_a_past_one(fauns, place, supplies):
    table = fauns(missions=[{"counts": "outpost", "supplies": top, "late": 1} for top in (3, 5)])
    table.outpost("red", "yard").outpost("blue", "yard").put(FAUNS, "yard", 1)
    assert set(complete(table, "Free Life", round=3).options()) == {f"Mission {n}" for n in range(8)}
    assert table.do(f"Mission {place}").supplies(FAUNS) == supplies


def test_sacrifice_of_a_leader_pays_for_each_unit_and_sends_the_leader_to_a_refuge(fauns):
    table = fauns(rivals=(None, None)).figure(FAUNS, ALTAR, "yard").put(FAUNS, "yard", 3, leader=True)
    table.put(FAUNS, "lane", 2).put(RIVAL, "yard", 1, leader=True)
    table.build(RIVAL, "refuge", "tower").build(THIRD, "refuge", "mast")
    complete(table, "Sacrifice of a Leader")
    assert (table.state.to_move, set(table.options())) == (RIVAL, {"home", "gate", "tower"})
    assert (table.do("tower").leader(RIVAL), table.scrappers(RIVAL)) == ("tower", {"yard": 1})
    assert (table.supplies(FAUNS), table.boosts(RIVAL)) == (4, 1)


def test_sacrifice_of_a_leader_strikes_one_rival_of_the_fauns_choice(fauns):
    table = fauns(rivals=(None, None)).put(FAUNS, "yard", 2)
    table.put(RIVAL, "yard", leader=True).put(THIRD, "yard", leader=True)
    complete(table, "Sacrifice of a Leader").do("the rival 2 seats on", "gate")
    assert [(table.leader(seat), table.boosts(seat)) for seat in (RIVAL, THIRD)] == [("yard", 0), ("gate", 1)]


@pytest.mark.parametrize("leader", ["yard", "lane"], ids=["tie", "no Leader"])
def test_sacrifice_of_a_leader_needs_supremacy_over_one(fauns, leader):
    table = fauns().put(FAUNS, "yard", 2).put(RIVAL, "yard", 1).put(RIVAL, leader, leader=True)
    complete(table, "Sacrifice of a Leader")
    assert (table.supplies(FAUNS), table.leader(RIVAL), table.boosts(RIVAL)) == (0, leader, 0)


@pytest.mark.parametrize(("units", "supplies"), [(1, 0), (2, 3), (3, 3), (4, 6)])
def test_sacrifice_of_a_machine_pays_three_for_two_units_and_sends_the_drone_back(fauns, units, supplies):
    table = fauns().drone("Fly", "yard").put(FAUNS, "yard", units - 1, leader=True).put(FAUNS, "lane", 4)
    assert set(complete(table, "Sacrifice of a Machine").options()) == {"depot", "gate"}
    assert table.do("gate").supplies(FAUNS) == supplies
    assert table.region("yard") not in table.state.drone[:4]


def test_sacrifice_of_a_machine_needs_majority_at_a_drone(fauns):
    table = fauns().drone("Fly", "yard").put(FAUNS, "yard", 2).put(RIVAL, "yard", 2)
    assert complete(table, "Sacrifice of a Machine").supplies(FAUNS) == 0
    assert table.region("yard") in table.state.drone[:4]


def test_sacrifice_of_souls_pays_three_a_supremacy_and_kills_once_for_each_rival(fauns):
    table = fauns(rivals=(None, None))
    for region, own, rivals in (("yard", 3, 2), ("lane", 2, 1), ("tower", 1, 1), ("mast", 1, 0)):
        table.put(FAUNS, region, own).put(RIVAL, region, rivals)
    complete(table.put(THIRD, "yard", 2), "Sacrifice of Souls")
    assert (table.state.to_move, set(table.options())) == (RIVAL, {"yard", "lane"})
    assert (table.do("lane").scrappers(RIVAL), table.scrappers(THIRD)) == (
        {"yard": 2, "tower": 1},
        {"yard": 1},
    )
    assert table.supplies(FAUNS) == 6


@pytest.mark.parametrize(("answer", "left"), [(SECOND, {"lane"}), ("done", {"yard", "lane"})])
def test_sacrifice_of_a_construction_pays_three_a_region_and_may_remove_a_rivals(fauns, answer, left):
    table = fauns().lair(FAUNS, "tower").build(RIVAL, "refuge", "yard").build(RIVAL, "refuge", "lane")
    for region in ("home", "yard", "lane", "tower", "mast"):
        table.put(FAUNS, region, 1)
    complete(table.put(RIVAL, "lane", 1), "Sacrifice of a Construction").do(answer)
    assert (table.supplies(FAUNS), refuges(table, RIVAL), table.state.to_move) == (9, left, RIVAL)


def test_sacrifice_of_a_construction_removes_one_in_each_region(fauns):
    table = fauns().put(FAUNS, "yard", 1).put(FAUNS, "lane", 1).build(RIVAL, "elevator", "yard", "tower")
    table.build(RIVAL, "refuge", "yard").build(RIVAL, "refuge", "lane")
    complete(table, "Sacrifice of a Construction").do(SECOND, "yard", "tower", SECOND)
    assert (table.supplies(FAUNS), refuges(table, RIVAL), table.state.to_move) == (6, {"yard"}, RIVAL)
    assert table.state.players[RIVAL].built.tolist() == [1, 0, 0]


def test_sacrifice_of_an_outpost_pays_three_each_and_must_grow_from_any_one(ripe):
    ripe.outpost("blue", "tower", "mast").put(FAUNS, "tower", 1)
    assert set(complete(ripe, "Sacrifice of an Outpost").options()) == {"yard", "lane", "tower"}
    ripe.do("tower", BRING_ALTAR, UPGRADE, "card 3", "Rite")
    assert (ripe.supplies(FAUNS), outposts(ripe, "blue"), cubes(ripe, "blue")) == (9, {"mast"}, 1)
    assert (lairs(ripe), ripe.where(ALTAR), "Rite" in ripe.hand(FAUNS)) == ({"tower"}, "tower", True)


def test_sacrifice_of_an_outpost_keeps_growths_limit_of_three(ripe):
    complete(ripe.cubes(FAUNS, red=3), "Sacrifice of an Outpost")
    assert (ripe.supplies(FAUNS), outposts(ripe, "red"), ripe.state.to_move) == (6, {"yard", "lane"}, RIVAL)


@pytest.fixture
def rich(fauns):
    """The Fauns have Majority in four Regions with Resources, and a tie in a fifth."""
    table = fauns().put(RIVAL, "mast", 1)
    for region in ("yard", "lane", "depot", "tower", "mast"):
        table.put(FAUNS, region, 1)
    return complete(table, "Sacrifice of Resources")


def test_sacrifice_of_resources_pays_for_all_in_three_regions_and_removes_one_from_each(rich):
    rich.do(FIRST, "yard", "Energy Cell", FIRST, "depot", FIRST, "tower")
    assert [rich.stock(name) for name in ("yard", "depot", "tower", "lane")] == [
        (2, 0),
        (2, 0),
        (0, 1),
        (1, 0),
    ]
    assert (rich.supplies(FAUNS), rich.pad(FAUNS), rich.state.to_move) == (8, (0, 0), RIVAL)


def test_sacrifice_of_resources_needs_majority_and_takes_no_region_twice(rich):
    assert set(rich.do(FIRST, "depot", FIRST).options()) == {"yard", "lane", "tower"}


def test_sacrifice_of_resources_may_stop_short_of_three_regions(rich):
    assert (rich.do(FIRST, "depot", "done").supplies(FAUNS), rich.state.to_move) == (3, RIVAL)
