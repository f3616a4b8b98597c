"""Where an Automa meets the pack's factions and modules, and the handicap."""

import pytest

import wildlab
from dei_env.events import EventKind
from game_core.match import Match
from tests.dei.pack.modules import FIRST, PLAYER, TOWN, units
from tests.dei.pack.test_one_path import WALLS, fear, frightened
from tests.dei.pack_builder import Pack

AUTOMA = 1


def inspected(folder, orders, region):
    """The Cult plays. Its Leader and a Scrapper can get to any other Roof only by building."""
    city = {
        "home": "refuge drone > yard",
        "yard": "> tower mast",
        "tower": "roof 3e > mast",
        "mast": "roof 1t",
    }
    table = Pack(folder, "Purebred", "automa:chrono", regions=city, orders=orders).token(PLAYER, "Inspection")
    table.put(PLAYER, "home", 1, leader=True).put(AUTOMA, region, 1, leader=True)
    return table.start_turn(AUTOMA)


def test_the_purebred_answer_as_the_cult_places_its_link_and_before_it_goes_on(tmp_path):
    table = inspected(tmp_path, "move energy, collect energy", "yard")
    assert (table.state.to_move, len(table.happened(EventKind.BUILD))) == (PLAYER, 1)
    assert (table.scrappers(AUTOMA), table.pad(AUTOMA)) == ({"yard": 1}, (0, 0))
    table.do("done")
    assert (table.scrappers(AUTOMA), table.leader(AUTOMA), table.pad(AUTOMA)) == (
        {"tower": 1},
        "tower",
        (0, 2),
    )
    assert len(table.happened(EventKind.AUTOMA_CARD)) == 2


def test_a_scrapper_sent_to_the_cults_bridge_can_deny_it_majority_on_arrival(tmp_path):
    table = inspected(tmp_path, "move technology", "tower").do(FIRST)
    table.do(next(iter(table.options())), "mast")
    assert (table.scrappers(PLAYER), table.scrappers(AUTOMA)) == ({"mast": 1}, {"tower": 1})
    assert len(table.happened(EventKind.CANNOT)) == 2


def test_an_automa_that_flees_hires_nobody(tmp_path):
    city = {"home": "refuge drone > yard", "yard": ""}
    table = frightened(tmp_path, "automa:chrono", modules="mercenaries", regions=city)
    table.put(AUTOMA, "yard", leader=True).figure(None, "Penny Boom", "home").give(AUTOMA, energy=6)
    assert (fear(table).leader(AUTOMA), table.match.draws) == ("home", [])


@pytest.mark.parametrize(
    ("walls", "settings", "player_loots", "automa_scores"),
    [(2, {}, False, 3), (3, {}, True, 0), (2, {"automa_holds_citadel": False}, True, 0)],
)
def test_an_automa_holds_and_loots_the_citadel_until_a_player_has_three_walls(
    tmp_path, walls, settings, player_loots, automa_scores
):
    table = Pack(tmp_path, None, "automa:fauns", modules="citadel", regions=TOWN, walls=WALLS, **settings)
    units(table, PLAYER, **dict.fromkeys(WALLS[1 : walls + 1], 1)).put(AUTOMA, "spire", leader=True)
    assert any("Loot" in name for name in table.start_turn(PLAYER).options()) == player_loots
    table.state.priority[:2] = AUTOMA, PLAYER
    assert table.end_turn(AUTOMA).supplies(AUTOMA) == automa_scores


@pytest.mark.sampled
@pytest.mark.parametrize("automa", ["fauns", "chrono"])
def test_the_citadel_is_no_sure_win_against_an_automa(automa):
    result = wildlab.simulate("dei", agents=f"heuristic,automa:{automa}", modules="citadel", games=600)
    assert 0.35 < result.players["win_rate"][0] < 0.8


@pytest.mark.parametrize(("handicap", "starts"), [(7, [(0, 7)]), (-4, [(1, 4)]), (0, [])])
def test_a_handicap_gives_starting_supplies_to_the_player_or_else_the_automa(handicap, starts):
    events = Match(wildlab.load_game("dei").setup(automas="fauns", handicap=handicap)).events
    assert [
        (event.seat, event.amount) for event in events if event.kind is EventKind.SCORE_HANDICAP
    ] == starts


def test_a_handicap_without_an_automa_changes_nothing_and_says_so():
    setup = wildlab.load_game("dei").setup(handicap=9)
    assert not any(Match(setup).points) and "handicap changes no game" in setup.notes[0]
