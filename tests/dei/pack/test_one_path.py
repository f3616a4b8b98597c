"""An action has the same limits, and sets off the same things, whichever effect gives it."""

import pytest

from dei_env.constants import Lodged, Outpost, Step, Task
from dei_env.events import EventKind
from tests.dei.builder import ware
from tests.dei.pack.modules import FIRST, PLAYER, RIVAL, SECOND, TOWN, close_phase
from tests.dei.pack_builder import Pack

MAX = "Madness and Max"
WALLS = ("home", "yard", "lane", "depot")
EXCHANGED = "Technology from the supply, as an Energy Cell"


def frightened(folder, rival=None, where="yard", **options):
    """Kar'Ra is about to Instill Fear."""
    table = Pack(folder, "Psionics", rival, **options).figure(PLAYER, "Kar'Ra", where)
    return table.signal(PLAYER, Lodged.CLOAK, 1).hold(PLAYER, "Psionics: Trance")


def fear(table):
    return table.play().do("Enlist", "Instill Fear")


def howling(folder, **options):
    table = Pack(folder, "Wild", None, elevators=[("yard", "tower")], **options).token(PLAYER, "Howl")
    return table.put(PLAYER, "yard", 1).hold(PLAYER, "Wild: Den")


def in_control(folder, *equipment, **options):
    """Kit stands in the yard, where a rival has Majority. The Equipment lies face up."""
    table = Pack(folder, "Psionics", None, **options).figure(PLAYER, "Kit", "yard").put(RIVAL, "yard", 2)
    table.hold(PLAYER, "Psionics: Trance", *equipment)
    for place in range(1, len(equipment) + 1):
        table.start_turn(PLAYER).do(f"card {place}")
        if table.question() is Task.EFFECTS:
            table.do("done")
    return table


# Machines are Units.


@pytest.mark.parametrize("scrappers", [0, 2])
def test_fear_drives_out_a_machine_too(tmp_path, scrappers):
    table = (
        frightened(tmp_path, modules="industrial")
        .figure(RIVAL, "Ripli", "yard")
        .put(RIVAL, "yard", scrappers)
    )
    fear(table).do("lane")
    assert (table.where("Ripli"), table.strength(RIVAL, "lane")) == ("lane", 2 + scrappers)


@pytest.mark.parametrize(("goal", "end"), [("lane", "lane"), ("tower", "yard")])
def test_howl_moves_a_lone_machine_though_not_by_elevator(tmp_path, goal, end):
    table = howling(tmp_path, modules="industrial").figure(RIVAL, "Slizen", "yard")
    assert table.play().do("Enlist", goal).where("Slizen") == end


def test_slizen_takes_a_machine_along(tmp_path):
    table = Pack(tmp_path, None, None, modules="industrial").figure(PLAYER, "Slizen", "home")
    table.figure(PLAYER, "Ripli", "home").hold(PLAYER, "Slizen").play().do(SECOND, "lane", FIRST)
    assert (table.where("Slizen"), table.where("Ripli")) == ("lane", "lane")


def test_eal_must_step_back_up_from_the_ground(tmp_path):
    table = Pack(tmp_path, None, None, modules="industrial").figure(PLAYER, "Eal", "yard").hold(PLAYER, "Eal")
    assert set(table.play().do(SECOND).options()) == {"tower", "mast"}


def yeager(folder, modules):
    table = Pack(folder, None, None, modules=f"yeager,{modules}")
    return table.drone("Yeager", "home").hold(PLAYER, "Yeager (red)")


def test_yeager_takes_a_machine_along(tmp_path):
    table = yeager(tmp_path, "industrial").figure(PLAYER, "Ripli", "yard")
    assert table.play().do("Drone", "lane", SECOND).where("Ripli") == "lane"


def test_madness_and_max_ride_with_yeager_alone_and_then_collect(tmp_path):
    table = yeager(tmp_path, "mercenaries").figure(PLAYER, MAX, "home").put(PLAYER, "yard", 1)
    table.play().do("Drone", "lane", FIRST)
    assert (table.where(MAX), table.pad(PLAYER), table.question()) == ("lane", (1, 0), Task.TURN)
    assert table.scrappers(PLAYER) == {"yard": 1}


# Enlist actions.


@pytest.mark.parametrize(("stop", "wolves"), [("lane", {"lane": 1}), ("spire", {})])
def test_simons_enlist_puts_a_wolf_only_with_nikita(tmp_path, stop, wolves):
    table = Pack(tmp_path, "Wild", None, wares=[ware("Hack", effects="activate Simon")])
    table.put(PLAYER, "lane", leader=True).hold(PLAYER, "Hack").play().do(
        "Drone", stop, *[FIRST] * len(wolves)
    )
    assert (table.scrappers(PLAYER), table.question() is Task.TURN) == (wolves, not wolves)


@pytest.mark.parametrize("effect", ["activate Simon", "enlist at leader"])
@pytest.mark.parametrize("lair", ["lane", "yard"])
def test_any_enlist_puts_a_faun_only_with_lilith_at_a_lair(tmp_path, effect, lair):
    table = Pack(tmp_path, "Fauns", None, wares=[ware("Hack", effects=effect)]).lair(PLAYER, lair)
    table.put(PLAYER, "lane", leader=True).hold(PLAYER, "Hack").play()
    if "Simon" in effect:
        table.do("Drone", "lane")
    assert (FIRST in table.options()) == (lair == "lane")


@pytest.mark.parametrize(("rivals", "allowed"), [(0, True), (1, False)])
def test_the_altars_enlist_needs_majority_and_no_lair(tmp_path, rivals, allowed):
    table = Pack(tmp_path, "Fauns", None).figure(PLAYER, "Altar of Gaia", "home").put(RIVAL, "lane", rivals)
    assert (SECOND in table.hold(PLAYER, "Fauns: Procession").play().do(FIRST, "lane").options()) == allowed


# Move actions.


def test_lilith_may_place_a_lair_where_she_flees_to_an_outpost(tmp_path):
    table = frightened(tmp_path, "Fauns").put(RIVAL, "yard", leader=True).outpost("red", "lane")
    fear(table).do("lane", FIRST)
    assert "lane" in table.regions(table.state.players[RIVAL].lairs)


@pytest.mark.parametrize(("scrappers", "goes_on"), [(1, True), (2, False)])
def test_a_lone_scout_that_flees_may_move_again(tmp_path, scrappers, goes_on):
    table = frightened(tmp_path, modules="informant").token(RIVAL, "Lone Scout", "yellow")
    fear(table.put(RIVAL, "yard", scrappers)).do("lane")
    assert (table.state.to_move == RIVAL) == goes_on
    if goes_on:
        assert table.do(FIRST).scrappers(RIVAL) == {"depot": 1}


@pytest.mark.parametrize("skill", ["fear", "howl"])
def test_a_leader_that_is_driven_to_a_mercenary_may_hire_it(tmp_path, skill):
    table = (frightened if skill == "fear" else howling)(tmp_path, modules="mercenaries")
    table.put(RIVAL, "yard", leader=True).figure(None, "Penny Boom", "lane").give(RIVAL, energy=6)
    (fear(table) if skill == "fear" else table.play().do("Enlist")).do("lane", "Penny Boom")
    assert table.strength(RIVAL, "lane") == 2


@pytest.mark.parametrize("skill", ["fear", "howl"])
def test_madness_and_max_collect_at_the_end_of_a_forced_move(tmp_path, skill):
    table = (frightened if skill == "fear" else howling)(tmp_path, modules="mercenaries").figure(
        RIVAL, MAX, "yard"
    )
    (fear(table) if skill == "fear" else table.play().do("Enlist")).do("lane")
    assert (table.where(MAX), table.pad(RIVAL), table.stock("lane")) == ("lane", (1, 0), (0, 0))


@pytest.mark.parametrize("first", [PLAYER, RIVAL])
def test_leaders_that_yeager_displaces_may_hire_in_priority_order(tmp_path, first):
    table = Pack(tmp_path, None, None, modules="citadel,mercenaries", regions=TOWN, walls=WALLS)
    table.figure(None, "Penny Boom", "lane").yeager_deck("Displacement").state.priority[:2] = first, 1 - first
    for seat in (PLAYER, RIVAL):
        table.put(seat, "yard", leader=True).give(seat, energy=6)
    assert (close_phase(table, phase=1).state.to_move, "Penny Boom" in table.options()) == (first, True)


def test_a_retreating_wolf_takes_no_neutral_elevator(tmp_path):
    table = Pack(tmp_path, "Wild", None, modules="retribution", big_ben="yard", elevators=[("yard", "tower")])
    table.put(PLAYER, "yard", 1).put(PLAYER, "home", leader=True).penalty(PLAYER, "Duty")
    assert set(table.end_turn(PLAYER).do("denounce").options()) == {"home", "lane"}


def test_ahab_has_no_undisputed_power_when_he_flees(tmp_path):
    table = frightened(tmp_path, "Purebred").led_by(RIVAL, "Ahab").put(RIVAL, "yard", leader=True)
    fear(table.signal(PLAYER, "lane", 3)).do("lane")
    assert "lane" in table.majority(PLAYER)


def test_lone_scout_moves_a_controlled_unit_again(tmp_path):
    table = Pack(tmp_path, "Psionics", None, modules="informant").token(PLAYER, "Lone Scout", "yellow")
    table.figure(PLAYER, "Kit", "spire").put(RIVAL, "home", 1).hold(PLAYER, "Psionics: Trance")
    table.play().do("Enlist", FIRST, "lane")
    assert (table.scrappers(RIVAL), table.boosts(RIVAL), table.where("Kit")) == ({"lane": 1}, 1, "spire")


@pytest.mark.parametrize(("guard", "again"), [(1, True), (0, False)])
def test_lone_scout_evacuates_again_only_from_a_region_with_an_own_unit(tmp_path, guard, again):
    table = Pack(tmp_path, "Purebred", None, modules="informant").token(PLAYER, "Lone Scout", "yellow")
    table.put(PLAYER, "home", 1).put(PLAYER, "yard", guard).put(RIVAL, "home", 1)
    table.hold(PLAYER, "Purebred: Advance").play().do("Move", "Evacuation")
    assert (FIRST in table.options()) == again


# Collect actions.


def test_power_block_pays_for_mind_controls_collect(tmp_path):
    table = in_control(tmp_path, "Power Block", modules="equipment")
    assert table.play().do("Enlist", SECOND, "Technology").supplies(PLAYER) == 1


def test_battery_and_metal_detector_serve_mind_controls_collect(tmp_path):
    table = in_control(tmp_path, "Battery", "Metal Detector", modules="equipment").play().do("Enlist", SECOND)
    assert len(table.options()) == 5
    assert (table.do(EXCHANGED).pad(PLAYER), table.stock("yard")) == ((0, 1), (2, 1))


def test_alexandra_takes_all_on_mind_controls_collect(tmp_path):
    table = (
        in_control(tmp_path, modules="mercenaries").figure(PLAYER, "Alexandra", "yard").put(RIVAL, "yard", 1)
    )
    assert table.play().do("Enlist", SECOND, "Technology").pad(PLAYER) == (2, 1)


def test_an_advantage_answers_mind_controls_collect(tmp_path):
    table = in_control(tmp_path, advantages={"red": ["after collect: must gain 2 supplies"]}).token(
        PLAYER, "red 0"
    )
    assert table.play().do("Enlist", SECOND, "Technology").supplies(PLAYER) == 2


@pytest.mark.parametrize(("card", "equipment"), [("blue collect", ()), ("collect", ("Battery",))])
def test_a_technology_from_the_supply_can_be_exchanged(tmp_path, card, equipment):
    table = Pack(tmp_path, None, None, modules="equipment", wares=[ware("Grab", effects=card)])
    table.put(PLAYER, "home", leader=True).hold(PLAYER, "Grab", "Metal Detector", *equipment)
    for place in range(1, 2 + len(equipment)):
        table.start_turn(PLAYER).do(f"card {place}", "done")
    table.play().do(next(name for name in table.options() if "Collect" in name), EXCHANGED)
    assert table.pad(PLAYER) == (0, 1)


def test_a_technology_from_the_supply_leaves_the_board_alone_even_with_alexandra(tmp_path):
    table = Pack(tmp_path, None, None, modules="equipment,mercenaries").figure(PLAYER, "Alexandra", "yard")
    table.put(PLAYER, "yard", leader=True).hold(PLAYER, "Metal Detector").play()
    table.do(FIRST, "Technology, from the supply")
    assert (table.pad(PLAYER), table.stock("yard")) == ((1, 0), (2, 1))


def test_battery_exchanges_a_technology_that_motivation_takes(tmp_path):
    table = Pack(tmp_path, "Purebred", None, modules="equipment").token(PLAYER, "Motivation").give(RIVAL, 1)
    table.put(PLAYER, "home", 1, leader=True).put(RIVAL, "home", 1).hold(
        PLAYER, "Purebred: Requisition", "Battery"
    )
    table.start_turn(PLAYER).do("card 1", "done").play().do("Collect")
    table.do(next(name for name in table.options() if "Energy" in name))
    assert (table.pad(PLAYER), table.pad(RIVAL)) == ((0, 2), (0, 0))


@pytest.mark.parametrize(
    ("leader", "ice", "gets"), [(True, False, True), (False, False, False), (True, True, False)]
)
def test_card_seven_yields_only_to_a_group_that_can_cross_the_bridge(tmp_path, leader, ice, gets):
    """One Wolf can always Jump. It crosses the Bridge only with Nikita."""
    city = TOWN | {"tower": "roof district=yard > mast", "mast": "roof district=yard"}
    table = Pack(
        tmp_path, "Wild", None, modules="industrial,weather", regions=city, bridges=[("tower", "mast")]
    )
    if ice:
        table.weather("black ice")
    table.put(PLAYER, "tower", 1, leader=leader).hold(PLAYER, "Industrial Market card No. 7").play().do(FIRST)
    if table.question() is Task.MOVE_GROUP:
        table.do("the Leader and 1 Scrappers")
    assert table.scrappers(PLAYER) == {"mast": 1}
    assert (table.state.stack[table.state.depth - 1].program == table.content.scavenging) == gets


# What is counted.


@pytest.mark.parametrize(("ahab", "hires"), [(True, True), (False, False)])
def test_ahabs_card_counts_towards_alexandras_seven_symbols(tmp_path, ahab, hires):
    table = Pack(
        tmp_path,
        None,
        None,
        modules="citadel,mercenaries",
        regions=TOWN,
        walls=WALLS,
        cards=["move, move, move, move"],
    )
    table.put(PLAYER, "home", leader=True).figure(None, "Alexandra", "yard").give(PLAYER, 3)
    if ahab:  # It has three Moves.
        table.ahab_row("Ahab, rounds 1 and 2 No. 4").start_turn(PLAYER).do(
            "Ahab, rounds 1 and 2 No. 4", "done"
        )
    assert ("Alexandra" in table.play().do("Move").options()) == hires


def test_growth_removes_a_purple_outpost_which_leaves_no_cube(tmp_path):
    table = Pack(tmp_path, "Fauns", None, modules="equipment").outpost("purple", "yard", "lane")
    table.put(PLAYER, "yard", 1, leader=True).put(PLAYER, "lane", 1).end_turn(PLAYER, phase=2).do("lane")
    assert table.regions(table.state.board.outposts[Outpost.PURPLE]) == {"yard"}
    assert table.regions(table.state.players[PLAYER].lairs) == {"lane"}
    table.run_from(Step.NEXT_PHASE, PLAYER, round=4, phase=3)
    assert [event.amount for event in table.happened(EventKind.SCORE_GROWTH)] == [0]


def test_sacrifice_of_an_outpost_costs_a_purple_one(tmp_path):
    table = (
        Pack(tmp_path, "Fauns", None, modules="equipment").outpost("purple", "yard").put(PLAYER, "yard", 1)
    )
    table.open_missions(PLAYER, "Sacrifice of an Outpost", "Free Life").end_turn(PLAYER, phase=3)
    table.do("Sacrifice of an Outpost")
    assert (table.supplies(PLAYER), table.state.board.outposts[Outpost.PURPLE]) == (3, 0)


def test_barracks_meet_the_condition_of_ahabs_first_card(tmp_path):
    table = Pack(tmp_path, "Purebred", None, modules="citadel", regions=TOWN, walls=WALLS)
    table.build(PLAYER, "refuge", "yard").build(PLAYER, "refuge", "lane").ahab_row(
        "Ahab, rounds 1 and 2 No. 1"
    )
    assert "Ahab, rounds 1 and 2 No. 1" in table.start_turn(PLAYER).options()


def test_a_denunciation_with_fewer_units_than_its_rank_scores_the_whole_rank(tmp_path):
    table = Pack(tmp_path, "Purebred", None, modules="retribution", big_ben="yard").put(PLAYER, "yard", 1)
    table.put(PLAYER, "home", leader=True).penalty(PLAYER, "Ground Rent").end_turn(PLAYER).do("denounce")
    table.do(next(iter(table.options())), "lane")
    assert (table.state.players[PLAYER].retribution, table.scrappers(PLAYER)) == (3, {"lane": 1})
