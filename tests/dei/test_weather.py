"""The six Weather cards, the forecast, and the settings that bear on them."""

import pytest

from dei_env.constants import NONE, Weather
from dei_env.events import EventKind
from tests.dei.solo import AUTOMA, PLAYER, Solo

RIVAL = 1
YARD = {"yard": "> street left right", "street": "", "left": "roof", "right": "roof"}
LINKS = {"elevators": [("yard", "left")], "bridges": [("left", "right")]}
CALM = None


@pytest.fixture
def under(tmp_path):
    def build(weather, regions, automa=None, **more):
        table = Solo(tmp_path, regions, players=(None, automa), modules="weather", **more)
        return table if weather is CALM else table.weather(weather)

    return build


def play(table):
    """The player plays its first card."""
    return table.leaders_home().start_turn(PLAYER).do("card 0")


def destinations(table, source, move="Move"):
    """The Leader at home can Move too, so the source is asked for."""
    return set(play(table).do(move, source).options())


# The deck and the forecast.


def test_round_one_has_a_forecast_and_no_weather(under):
    table = under(CALM, {"a": ""})
    assert table.state.weather == NONE
    assert table.state.forecast in list(Weather)


def test_without_the_module_there_is_never_weather(tmp_path):
    table = Solo(tmp_path, {"a": ""})
    for round in (1, 2, 3):
        table.close_phase(round=round)
        assert (table.state.weather, table.state.forecast) == (NONE, NONE)


@pytest.mark.parametrize("token", range(5))
def test_the_refresh_brings_in_the_forecast_and_reveals_one_of_the_other_cards(under, token):
    table = under(CALM, {"a": ""})
    forecast = table.state.forecast
    table.close_phase(chance=[token])
    assert table.state.weather == forecast
    assert table.state.forecast == [weather for weather in Weather if weather != forecast][token]
    assert table.draws == [5]


def test_rounds_two_to_four_have_three_different_cards_each_known_a_round_ahead(under):
    table, seen = under(CALM, {"a": ""}), []
    for round in (1, 2, 3):
        seen.append(table.state.forecast)
        assert table.close_phase(round=round, chance=[0]).state.weather == seen[-1]
    assert len(set(seen) & set(Weather)) == 3


@pytest.mark.parametrize("phase", [1, 2])
def test_a_card_lasts_the_whole_round(under, phase):
    table = under("black ice", {"a": ""})
    forecast = table.state.forecast
    table.close_phase(phase, round=2)
    assert (table.state.weather, table.state.forecast) == (Weather.BLACK_ICE, forecast)


def test_the_forecast_has_no_effect_until_its_round(under):
    table = under(CALM, {"a": ""}).units(PLAYER, a=2)
    table.state.forecast = Weather.ACID_RAIN
    assert table.close_phase(round=1).scrappers(PLAYER) == {"a": 2}
    assert table.close_phase(round=2).scrappers(PLAYER) == {}


# When the Weather strikes.


def struck(table):
    return table.scrappers(PLAYER) != {"a": 1} or table.stock("a") != (3, 0)


@pytest.mark.parametrize("weather", ["acid rain", "heavy snowfall", "solar flare"])
@pytest.mark.parametrize("phase", [1, 2, 3])
@pytest.mark.parametrize("setting", ["round", "phase"])
def test_weather_strikes_after_phase_three_or_by_the_setting_after_each(under, weather, phase, setting):
    table = (
        under(weather, {"a": "3t"}, weather_strikes=setting).build(RIVAL, "refuge", "a").units(PLAYER, a=1)
    )
    assert struck(table.close_phase(phase, round=2)) == (phase == 3 or setting == "phase")


@pytest.mark.parametrize("weather", ["snowstorm", "black ice", "gusty wind"])
def test_the_other_three_cards_remove_nothing(under, weather):
    table = under(weather, {"a": "3t"}).build(RIVAL, "refuge", "a").units(PLAYER, a=1)
    assert not struck(table.close_phase(round=2))


def test_weather_strikes_only_when_every_seat_has_finished_the_phase(under):
    table = under("acid rain", {"a": ""}).units(PLAYER, a=2).leaders_home()
    assert table.end_turn(PLAYER, round=2, phase=3).score_a_mission().scrappers(PLAYER) == {"a": 2}
    assert table.end_turn(RIVAL).score_a_mission().scrappers(PLAYER) == {}


def test_weather_strikes_in_the_last_round_before_the_final_count(under):
    table = under("heavy snowfall", {"a": "red refuge > b", "b": "blue"}).units(PLAYER, a=1, b=1)
    assert table.close_phase(round=4).supplies(PLAYER) == 2


# Acid Rain.


@pytest.mark.parametrize("shelter", ["red", "blue", "green", "refuge", "roof red"])
def test_acid_rain_spares_scrappers_at_an_outpost_or_a_neutral_refuge(under, shelter):
    table = under("acid rain", {"a": "> b", "b": shelter}).units(PLAYER, b=1).units(RIVAL, b=3).close_phase()
    assert (table.scrappers(PLAYER), table.scrappers(RIVAL)) == ({"b": 1}, {"b": 3})


def test_acid_rain_spares_only_the_owners_scrappers_at_a_factions_refuge(under):
    table = under("acid rain", {"a": ""}).build(PLAYER, "refuge", "a").units(PLAYER, a=1).units(RIVAL, a=3)
    table.close_phase()
    assert (table.scrappers(PLAYER), table.scrappers(RIVAL)) == ({"a": 1}, {})
    assert "a" in table.majority(PLAYER)


def test_a_rivals_refuge_is_no_shelter_even_where_rivals_constructions_may_be_used(under):
    table = under("acid rain", {"a": ""}, rival_constructions=True).build(RIVAL, "refuge", "a")
    assert table.units(PLAYER, a=1).close_phase().scrappers(PLAYER) == {}


def test_acid_rain_returns_all_other_scrappers_and_leaves_the_leader(under):
    table = under("acid rain", YARD | {"street": "2t altar"}, **LINKS).put(PLAYER, "yard", 3, leader=True)
    table.units(PLAYER, street=2, left=1, right=1).close_phase()
    assert (table.scrappers(PLAYER), table.leader(PLAYER)) == ({}, "yard")
    assert table.state.players[PLAYER].reserve == 15


# Heavy Snowfall.


@pytest.mark.parametrize("owner", [PLAYER, RIVAL])
@pytest.mark.parametrize(
    ("construction", "buried"),
    [
        (("refuge", "left"), "left"),
        (("elevator", "yard", "left"), "yard"),
        (("bridge", "left", "right"), "yard"),
    ],
    ids=["Refuge", "Elevator", "Bridge"],
)
def test_heavy_snowfall_buries_scrappers_at_a_refuge_or_elevator_or_under_a_bridge(
    under, owner, construction, buried
):
    table = under("heavy snowfall", YARD).build(owner, *construction).units(PLAYER, **dict.fromkeys(YARD, 2))
    assert table.close_phase().scrappers(PLAYER) == {name: 2 for name in YARD if name != buried}


@pytest.mark.parametrize("link", LINKS)
def test_heavy_snowfall_counts_neutral_constructions_too(under, link):
    table = under("heavy snowfall", YARD, **{link: LINKS[link]})
    assert table.units(PLAYER, home=1, yard=1, street=1).close_phase().scrappers(PLAYER) == {"street": 1}


def test_heavy_snowfall_spares_leaders_and_an_outpost_is_no_shelter(under):
    table = under("heavy snowfall", {"a": "red refuge"}).put(PLAYER, "a", 2, leader=True).units(RIVAL, a=4)
    table.close_phase()
    assert (table.scrappers(PLAYER), table.scrappers(RIVAL), table.leader(PLAYER)) == ({}, {}, "a")


# Solar Flare.


def test_solar_flare_takes_one_resource_from_each_region_with_a_unit(under):
    table = under("solar flare", {"a": "3t > b c d e", "b": "2e", "c": "2t", "d": "", "e": "2t"})
    table.units(PLAYER, a=3, d=1).units(RIVAL, a=1).put(RIVAL, "b", leader=True).units(
        RIVAL, e=1
    ).close_phase()
    assert [table.stock(name) for name in "abcde"] == [(2, 0), (0, 1), (2, 0), (0, 0), (1, 0)]
    assert table.pad(PLAYER) == table.pad(RIVAL) == (0, 0)


@pytest.mark.parametrize("first", [PLAYER, RIVAL])
def test_the_first_in_priority_chooses_what_a_solar_flare_takes_region_by_region(under, first):
    table = under("solar flare", {"a": "2t 2e > b", "b": "2t 2e"}).units(PLAYER, a=1).units(RIVAL, b=1)
    table.state.priority[:2] = first, 1 - first
    table.state.players[first].supplies = 9  # The Refresh will put this seat last.
    table.close_phase()
    for choice in (0, 1):
        assert (table.state.to_move, len(table.options())) == (first, 2)
        table.do(list(table.options())[choice])
    assert (table.stock("a"), table.stock("b")) == ((1, 2), (2, 1))


@pytest.mark.parametrize(("token", "left"), [(0, (1, 2)), (1, (2, 1))])
def test_an_automa_first_in_priority_chooses_for_a_solar_flare_by_token(under, token, left):
    table = under("solar flare", {"a": "2t 2e"}, "fauns").units(PLAYER, a=1)
    table.state.priority[:2] = AUTOMA, PLAYER
    assert table.close_phase(round=4, chance=[token]).stock("a") == left
    assert table.draws == [2]


# Snowstorm.


@pytest.mark.parametrize("move", ["Move", "Tactic Move", "Logistic Move", "Machinery Move"])
@pytest.mark.parametrize(
    ("weather", "in_groups"),
    [
        ("snowstorm", set()),
        (CALM, {"2 Scrappers", "the Leader and 1 Scrappers", "the Leader and 2 Scrappers"}),
    ],
)
def test_in_a_snowstorm_a_move_takes_one_unit(under, move, weather, in_groups):
    table = under(weather, {"a": "> b c", "b": "", "c": ""}, cards=[move]).put(PLAYER, "a", 2, leader=True)
    play(table).do(move, "b")
    assert set(table.options()) == {"1 Scrappers", "the Leader and 0 Scrappers"} | in_groups


@pytest.mark.parametrize(("weather", "reach"), [("snowstorm", {"b", "d"}), (CALM, {"b", "c", "d"})])
def test_in_a_snowstorm_the_one_unit_must_bring_majority(under, weather, reach):
    table = under(weather, {"hub": "> a", "a": "> b c d", "b": "", "c": "", "d": ""}, cards=["move"])
    table.units(PLAYER, a=4, b=1).units(RIVAL, b=1, c=1)
    assert destinations(table, "a") == reach | {"hub"}


@pytest.mark.parametrize(("weather", "offered"), [("snowstorm", False), (CALM, True)])
def test_in_a_snowstorm_an_airlift_takes_one_scrapper(under, weather, offered):
    table = under(weather, {"a": "> b", "b": ""}, cards=["airlift at leader"]).put(
        PLAYER, "a", 2, leader=True
    )
    play(table).do("effect 0 of the card", "b")
    assert ("send a second Scrapper" in table.options()) == offered


# Black Ice.


@pytest.mark.parametrize("neutral", [True, False], ids=["Neutral", "own"])
@pytest.mark.parametrize(("weather", "reach"), [("black ice", set()), (CALM, {"left"})])
def test_black_ice_closes_the_way_up_an_elevator(under, neutral, weather, reach):
    table = under(weather, YARD, cards=["move"], **(LINKS if neutral else {})).units(PLAYER, yard=2)
    if not neutral:
        table.build(PLAYER, "elevator", "yard", "left")
    assert destinations(table, "yard") == {"home", "street"} | reach


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize(("weather", "can"), [("black ice", False), (CALM, True)])
def test_black_ice_closes_bridges_and_the_way_down(under, link, weather, can):
    table = under(weather, YARD, cards=["move"], **{link: LINKS[link]}).put(PLAYER, "left", 1, leader=True)
    assert ("Move" in play(table).options()) == can


def test_black_ice_leaves_the_logistic_move_that_needs_no_elevator(under):
    table = under("black ice", YARD, cards=["blue move"], **LINKS).units(PLAYER, yard=2)
    assert destinations(table, "yard", "Logistic Move") == {"home", "street", "left", "right"}


@pytest.mark.parametrize(("weather", "sites"), [("black ice", set()), (CALM, {"yard", "left", "right"})])
def test_black_ice_stops_a_logistic_enlist_at_elevators_and_bridges(under, weather, sites):
    table = under(weather, YARD, cards=["blue enlist"]).build(PLAYER, "refuge", "street")
    table.build(PLAYER, "elevator", "yard", "left").build(PLAYER, "bridge", "left", "right")
    assert set(play(table).do("Logistic Enlist").options()) == {"home", "street"} | sites


# Gusty Wind.


@pytest.mark.parametrize("action", ["Move", "Logistic Move", "Collect", "Tactic Collect", "Build", "Kill"])
@pytest.mark.parametrize(
    ("weather", "region", "can"),
    [("gusty wind", "left", False), ("gusty wind", "yard", True), (CALM, "left", True)],
)
def test_in_gusty_wind_units_on_roofs_cannot_act(under, action, weather, region, can):
    table = under(
        weather, YARD | {"yard": "1t > street left right", "left": "roof 1e"}, cards=[action], **LINKS
    )
    table.put(PLAYER, region, 1, leader=True).put(RIVAL, region, 1)
    assert (action in play(table).options()) == can


def test_in_gusty_wind_units_may_still_go_up(under):
    table = under("gusty wind", YARD, cards=["move"], **LINKS).units(PLAYER, yard=2)
    assert play(table).do("Move", "yard", "left", "2 Scrappers").scrappers(PLAYER) == {"left": 2}


@pytest.mark.parametrize(("weather", "roofs"), [("gusty wind", set()), (CALM, {"left"})])
def test_in_gusty_wind_a_unit_on_a_roof_gives_no_tactic_enlist(under, weather, roofs):
    table = under(weather, YARD, cards=["red enlist"]).units(PLAYER, yard=1, left=1)
    assert set(play(table).do("Tactic Enlist").options()) == {"home", "yard"} | roofs


# The Automas.

both_automas = pytest.mark.parametrize("automa", ["fauns", "chrono"])
bound_or_not = pytest.mark.parametrize("binds", [True, False], ids=["bound", "exempt"])


@both_automas
@bound_or_not
@pytest.mark.parametrize("weather", ["acid rain", "heavy snowfall"])
def test_an_automa_loses_scrappers_unless_the_setting_exempts_it(under, automa, binds, weather):
    table = under(weather, YARD, automa, weather_binds_automa=binds, **LINKS)
    table.units(AUTOMA, yard=2).units(PLAYER, yard=1).close_phase()
    assert (table.scrappers(AUTOMA), table.scrappers(PLAYER)) == ({} if binds else {"yard": 2}, {})


@both_automas
@bound_or_not
def test_an_automas_units_draw_a_solar_flare_unless_it_is_exempt(under, automa, binds):
    table = under("solar flare", {"a": "2t > b", "b": "2t"}, automa, weather_binds_automa=binds)
    table.units(AUTOMA, a=1).units(PLAYER, b=1).close_phase()
    assert (table.stock("a"), table.stock("b")) == ((1 if binds else 2, 0), (1, 0))


@both_automas
@bound_or_not
def test_in_a_snowstorm_an_automa_moves_one_unit(under, automa, binds):
    table = under(
        "snowstorm", {"a": "> b", "b": "red"}, automa, orders="move red", weather_binds_automa=binds
    )
    assert table.units(AUTOMA, a=3).act().scrappers(AUTOMA) == ({"a": 2, "b": 1} if binds else {"b": 3})


@both_automas
def test_in_a_snowstorm_an_automas_one_unit_must_bring_majority(under, automa):
    table = under("snowstorm", {"a": "> b", "b": "red"}, automa, orders="move red")
    assert table.units(AUTOMA, a=3).units(PLAYER, b=1).act().could_not()


@bound_or_not
@pytest.mark.parametrize("elevators", [[("a", "top")], []], ids=["Elevator", "Reserve Move"])
def test_black_ice_keeps_the_cult_on_its_level(under, binds, elevators):
    regions = {"a": "> top", "top": "roof red"}
    table = under(
        "black ice", regions, "chrono", orders="move red", elevators=elevators, weather_binds_automa=binds
    )
    assert table.units(AUTOMA, a=2).act().scrappers(AUTOMA) == {"a" if binds else "top": 2}
    assert bool(table.happened(EventKind.BUILD)) == (not binds and not elevators)


def test_black_ice_does_not_stop_the_fauns_climbing(under):
    table = under("black ice", {"a": "> top", "top": "roof red"}, "fauns", orders="move red")
    assert table.units(AUTOMA, a=2).give(AUTOMA, 1).act().scrappers(AUTOMA) == {"top": 2}


@both_automas
@bound_or_not
@pytest.mark.parametrize("order", ["move red", "collect energy"])
def test_in_gusty_wind_an_automas_units_on_roofs_cannot_act(under, automa, binds, order):
    table = under(
        "gusty wind", {"a": "red > top", "top": "roof 1e"}, automa, orders=order, weather_binds_automa=binds
    )
    assert table.units(AUTOMA, top=3).act().could_not() == binds


@both_automas
def test_in_gusty_wind_an_automa_may_still_go_up(under, automa):
    table = under("gusty wind", {"a": "> top", "top": "roof red"}, automa, orders="move red")
    assert table.units(AUTOMA, a=2).give(AUTOMA, 1).act().scrappers(AUTOMA) == {"top": 2}


@bound_or_not
def test_in_gusty_wind_balthazar_cannot_attack_from_a_roof(under, binds):
    regions = {"a": "1t > top", "top": "roof"}
    table = under("gusty wind", regions, "chrono", orders="enlist leader", weather_binds_automa=binds)
    table.put(AUTOMA, "top", leader=True).units(AUTOMA, a=1).units(PLAYER, a=2).act()
    assert table.leader(AUTOMA) == ("top" if binds else "a")


def test_an_outpost_that_the_fauns_sacrifice_is_no_shelter_from_that_rounds_acid_rain(under):
    table = under("acid rain", {"a": "red"}, "fauns").units(AUTOMA, a=2).close_phase()
    assert (table.outposts("red"), table.scrappers(AUTOMA)) == (set(), {})
