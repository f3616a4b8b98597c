"""Where one faction's or module's rule meets another's."""

import pytest

from dei_env.constants import Lodged, Task
from tests.dei.pack.modules import TOWN
from tests.dei.pack_builder import Pack

OWN, RIVAL = range(2)
FIRST = "effect 0 of the card"
MAX = "Madness and Max"


@pytest.mark.parametrize(("region", "toll"), [("tower", 1), ("lane", 0)])
def test_an_evacuation_by_a_rivals_elevator_pays_that_rival_one_supply(tmp_path, region, toll):
    table = Pack(tmp_path, "Purebred", None).build(RIVAL, "elevator", "yard", "tower")
    table.put(OWN, "yard", 1).put(RIVAL, "yard", 1).hold(OWN, "Purebred: Advance").play()
    table.do("Move", "Evacuation", region)
    assert (table.scrappers(RIVAL), table.supplies(RIVAL)) == ({region: 1}, toll)


def test_a_retreat_by_a_rivals_elevator_pays_too(tmp_path):
    table = Pack(tmp_path, "Purebred", None, modules="retribution", big_ben="yard")
    table.build(RIVAL, "elevator", "yard", "tower").put(OWN, "yard", 2).put(OWN, "home", leader=True)
    table.put(RIVAL, "depot", leader=True).penalty(OWN, "Duty").end_turn(OWN).do("denounce")
    table.do(next(iter(table.options())), "tower")
    assert (table.scrappers(OWN)["tower"], table.supplies(RIVAL)) == (1, 1)


def test_a_move_that_must_involve_the_leader_cannot_become_an_evacuation(tmp_path):
    table = Pack(tmp_path, "Purebred", None, modules="equipment").put(OWN, "home", leader=True)
    table.put(OWN, "depot", 1).put(RIVAL, "depot", 1).hold(OWN, "Shortwave Radio").play().do(FIRST)
    assert (table.leader(OWN), table.scrappers(RIVAL)) == ("yard", {"depot": 1})


def test_nor_can_a_move_of_ahabs(tmp_path):
    walls = ("home", "yard", "lane", "depot")
    table = Pack(tmp_path, "Purebred", None, modules="citadel", regions=TOWN, walls=walls)
    table.put(OWN, "home", 1).put(RIVAL, "home", 1).give(OWN, 3).ahab_row("Ahab, rounds 1 and 2 No. 4")
    table.start_turn(OWN).do("Ahab, rounds 1 and 2 No. 4", "effect 2 of the card")
    assert table.question() is Task.MOVE_TO


@pytest.mark.parametrize("weather", [False, True])
def test_sacrifice_of_souls_kills_wherever_it_pays(tmp_path, weather):
    """Supremacy comes from the Altar alone, or is on a Roof in a Gusty Wind."""
    table = Pack(tmp_path, "Fauns", None, modules="weather").put(RIVAL, "depot", leader=True)
    if weather:
        table.weather("gusty wind").put(OWN, "tower", 2, leader=True).put(RIVAL, "tower", 1)
    else:
        table.figure(OWN, "Altar of Gaia", "lane").cubes(OWN, red=1).put(OWN, "home", leader=True)
        table.put(RIVAL, "lane", 1)
    table.open_missions(OWN, "Sacrifice of Souls", "Free Life").end_turn(OWN, phase=3).do(
        "Sacrifice of Souls"
    )
    assert (table.supplies(OWN), table.scrappers(RIVAL)) == (3, {})


@pytest.mark.parametrize("wolves", [0, 1])
def test_animal_binds_wolves_and_not_the_wilds_mercenary(tmp_path, wolves):
    table = Pack(tmp_path, "Wild", None, modules="mercenaries", elevators=[("yard", "tower")])
    table.figure(OWN, "Alexandra", "tower").put(OWN, "tower", wolves).hold(OWN, "Wild: Lope").play().do(
        "Move"
    )
    if table.question() is Task.MOVE_TO:
        table.do("yard")
    assert (table.where("Alexandra"), table.scrappers(OWN).get("tower", 0)) == ("yard", wolves)


@pytest.mark.parametrize(("figure", "climbs"), [("Kit", True), ("Alexandra", False)])
def test_bad_reputation_opens_a_rivals_elevator_only_to_leaders(tmp_path, figure, climbs):
    table = Pack(tmp_path, "Psionics", None, modules="mercenaries").build(RIVAL, "elevator", "yard", "tower")
    table.figure(OWN, figure, "yard").hold(OWN, "Psionics: Drift").play().do("Move")
    assert ("tower" in table.options()) == climbs


def test_a_lone_wolf_prospects_twice_though_training_recalls_it(tmp_path):
    table = Pack(tmp_path, "Wild", None, modules="informant").token(OWN, "Experienced Prospector", "yellow")
    table.put(OWN, "home", leader=True).put(OWN, "depot", 1).hold(OWN, "Wild: Track").play().do("Collect")
    assert (table.pad(OWN), table.scrappers(OWN)) == ((2, 0), {"home": 1})


def test_madness_and_max_cannot_stay_behind_by_fleeing_to_a_roof(tmp_path):
    table = Pack(tmp_path, "Psionics", None, modules="mercenaries").figure(RIVAL, MAX, "yard")
    table.figure(OWN, "Kar'Ra", "yard").signal(OWN, Lodged.CLOAK, 1).hold(OWN, "Psionics: Trance")
    assert set(table.play().do("Enlist", "Instill Fear").options()) == {"home", "lane"}


def test_the_vending_machine_gives_back_a_boost_that_became_the_mines_kill(tmp_path):
    table = Pack(tmp_path, None, None, modules="equipment").put(OWN, "yard", 1, leader=True)
    table.build(OWN, "refuge", "yard").put(RIVAL, "yard", 1).hold(OWN, "Vending Machine", "Mines")
    table.boost(OWN, "Enlist").play().do("done", "card 1", "spend a Candy Boost: Enlist", "Mines")
    assert (table.scrappers(RIVAL), table.boosts(OWN)) == ({}, 1)


@pytest.mark.parametrize(("nikita", "boosts"), [("yard", 1), ("home", 0)])
def test_the_vending_machine_gives_back_a_howl_only_in_the_leaders_region(tmp_path, nikita, boosts):
    table = Pack(tmp_path, "Wild", None, modules="equipment").token(OWN, "Howl").put(OWN, nikita, leader=True)
    table.put(OWN, "yard", 1).put(RIVAL, "yard", 1).hold(OWN, "Vending Machine").boost(OWN, "Enlist")
    table.play().do("done", "spend a Candy Boost: Enlist", "Howl", "lane")
    assert (table.scrappers(RIVAL), table.boosts(OWN)) == ({"lane": 1}, boosts)
