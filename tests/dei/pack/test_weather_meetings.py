"""Where the Weather meets the pack's factions and modules."""

import pytest

from dei_env.constants import Task
from tests.dei.pack.modules import FIRST, PLAYER, RIVAL, SECOND, TOWN
from tests.dei.pack.test_one_path import WALLS, fear, frightened, yeager
from tests.dei.pack_builder import Pack

LIFT = {"elevators": [("yard", "tower")], "bridges": [("tower", "mast")], "modules": "weather"}


def test_in_a_snowstorm_slizen_takes_no_passenger(tmp_path):
    table = Pack(tmp_path, None, None, modules="industrial,weather").weather("snowstorm")
    table.figure(PLAYER, "Slizen", "home").put(PLAYER, "home", 1).hold(PLAYER, "Slizen").play().do(
        SECOND, "lane"
    )
    assert (table.scrappers(PLAYER), table.question()) == ({"home": 1}, Task.TURN)


def test_in_a_snowstorm_yeager_takes_one_unit_in_all(tmp_path):
    table = yeager(tmp_path, "weather").weather("snowstorm").put(PLAYER, "home", 2).put(PLAYER, "yard", 1)
    table.play().do("Drone", "lane", FIRST)
    assert (table.scrappers(PLAYER), table.question()) == ({"home": 1, "yard": 1, "lane": 1}, Task.TURN)


def test_in_a_snowstorm_one_unit_of_the_rivals_choice_flees(tmp_path):
    table = frightened(tmp_path, modules="weather").weather("snowstorm").put(RIVAL, "yard", 3, leader=True)
    fear(table).do("lane")
    assert (table.state.to_move, len(table.options())) == (RIVAL, 2)
    assert (table.do("1 Scrappers").scrappers(RIVAL), table.leader(RIVAL)) == ({"yard": 2, "lane": 1}, "yard")


def test_in_gusty_wind_ahabs_card_takes_no_leader_from_a_roof(tmp_path):
    card = "Ahab, rounds 1 and 2 No. 7"
    table = Pack(tmp_path, None, None, modules="citadel,weather", regions=TOWN, walls=WALLS).weather(
        "gusty wind"
    )
    table.put(PLAYER, "tower", leader=True).ahab_row(card).start_turn(PLAYER).do(card)
    assert table.question() is Task.EFFECTS and FIRST not in table.options()


@pytest.mark.parametrize(("refuge", "end"), [("lane", "tower"), ("spire", "spire")])
def test_in_gusty_wind_sacrifice_of_a_leader_sends_none_down(tmp_path, refuge, end):
    table = (
        Pack(tmp_path, "Fauns", None, modules="weather").weather("gusty wind").build(RIVAL, "refuge", refuge)
    )
    table.put(PLAYER, "tower", 1, leader=True).put(RIVAL, "tower", leader=True)
    table.open_missions(PLAYER, "Sacrifice of a Leader", "Free Life").end_turn(PLAYER, phase=3)
    assert (table.do("Sacrifice of a Leader").leader(RIVAL), table.supplies(PLAYER)) == (end, 2)


@pytest.mark.parametrize(
    ("boost", "done"), [("Collect", ((0, 1), {"tower": 1})), ("Move", ((0, 0), {"mast": 1}))]
)
def test_in_gusty_wind_a_candy_boost_works_on_a_roof_but_brings_nobody_down(tmp_path, boost, done):
    table = (
        Pack(tmp_path, None, None, **LIFT).weather("gusty wind").put(PLAYER, "tower", 1).boost(PLAYER, boost)
    )
    table.start_turn(PLAYER).do(next(name for name in table.options() if "Boost" in name))
    assert (table.pad(PLAYER), table.scrappers(PLAYER)) == done


def test_in_gusty_wind_an_ability_works_on_a_roof(tmp_path):
    table = Pack(tmp_path, None, None, abilities={PLAYER: ["end of phase: must collect"]}, **LIFT)
    assert table.weather("gusty wind").put(PLAYER, "tower", 1).end_turn(PLAYER).pad(PLAYER) == (0, 1)


def test_in_gusty_wind_training_recalls_no_wolf_from_a_roof(tmp_path):
    table = Pack(tmp_path, "Wild", None, **LIFT).weather("gusty wind").boost(PLAYER, "Collect")
    table.put(PLAYER, "tower", 1).put(PLAYER, "home", leader=True).start_turn(PLAYER)
    table.do(next(name for name in table.options() if "Boost" in name))
    assert (table.pad(PLAYER), table.scrappers(PLAYER)) == ((0, 1), {"tower": 1})


def test_in_gusty_wind_fear_comes_to_a_roof_only_by_a_boost_and_rivals_stay_aloft(tmp_path):
    table = (
        frightened(tmp_path, where="tower", modules="weather").weather("gusty wind").put(RIVAL, "tower", 1)
    )
    assert table.play().question() is Task.TURN
    table.boost(PLAYER, "Enlist").start_turn(PLAYER)
    table.do(next(name for name in table.options() if "Boost" in name), "Instill Fear")
    assert table.scrappers(RIVAL) == {"mast": 1}
