"""The twelve cards that the pack mixes into the coloured Markets."""

import pytest

from dei_env.constants import BOXED, Market
from tests.dei.pack.modules import PLAYER, RIVAL, SECOND, TOWN, Shipped, gives, tally, units
from tests.dei.pack_builder import Pack

COLOURED = (Market.RED, Market.BLUE, Market.GREEN)
DRONES = ("Masamune", "Simon", "Fly", "Draco")
# The rulebook has no text for these: they are stand-ins.
ADDED = {
    Market.RED: {
        "Sortie": "Tactic Move, Collect",
        "Shakedown": "Kill, Tactic Collect",
        "Recruiter": "Tactic Enlist, Tactic Enlist",
        "Show of Force": "Tactic Move, Supplies",
    },
    Market.BLUE: {
        "Zip Line": "Logistic Move, Collect",
        "Scaffold": "Build, Logistic Enlist",
        "Converter": "Logistic Collect, Gain Technology",
        "Airdrop": "Logistic Move, Logistic Move, Enlist",
    },
    Market.GREEN: {
        "Homing Beacon": "Machinery Move, Collect",
        "Scrap Run": "Machinery Collect, Gain Boost",
        "Drop Pod": "Machinery Enlist, Machinery Move",
        "Swarm Control": "Activate, Machinery Collect",
    },
}
each_colour = pytest.mark.parametrize("market", COLOURED)


@pytest.fixture(scope="module")
def games():
    return [Shipped(seed, modules="boost-market") for seed in range(12)]


@pytest.fixture(scope="module")
def base():
    return Shipped()


@pytest.fixture
def table(tmp_path):
    return Pack(tmp_path, None, None, regions=TOWN, modules="boost-market").put(PLAYER, "yard", 2)


def drone_cards(market, drones=DRONES):
    return {f"{drone} ({market.name.lower()})" for drone in drones}


@each_colour
def test_a_coloured_market_keeps_eight_cards_and_all_its_drone_cards(games, market):
    for game in games:
        stock = game.stock(market)
        assert (len(set(stock) - drone_cards(market)), len(stock), len(game.shown(market))) == (8, 12, 3)


@each_colour
def test_the_eight_are_drawn_from_the_old_cards_and_four_new_ones(games, base, market):
    stocks = [set(game.stock(market)) for game in games]
    assert set.union(*stocks) == set(base.stock(market)) | set(ADDED[market])
    assert set.intersection(*stocks) == drone_cards(market)


def test_the_seed_settles_the_mix(games):
    mixes = [tuple(card for market in COLOURED for card in game.stock(market)) for game in games]
    again = Shipped(0, modules="boost-market")
    assert len(set(mixes)) == len(games)
    assert tuple(card for market in COLOURED for card in again.stock(market)) == mixes[0]


def test_the_twelve_cards_left_over_go_back_in_the_box(games):
    assert {int((game.state.recycled == BOXED).sum()) for game in games} == {12}


def test_the_black_market_is_not_mixed(games, base):
    assert {tuple(game.stock(Market.BLACK)) for game in games} == {tuple(base.stock(Market.BLACK))}


@each_colour
@pytest.mark.parametrize("modules", ["none", "informant"])
def test_without_the_module_a_market_has_none_of_the_added_cards(market, modules):
    stock = set(Shipped(modules=modules).stock(market))
    assert (len(stock), stock & set(ADDED[market])) == (12, set())


@each_colour
def test_yeagers_card_is_a_drone_card_and_takes_none_of_the_eight_places(market):
    stock, drones = (
        Shipped(modules="boost-market,yeager").stock(market),
        drone_cards(market, (*DRONES, "Yeager")),
    )
    assert (len(stock), len(set(stock) - drones)) == (13, 8)


@pytest.mark.parametrize(("card", "actions"), [pair for cards in ADDED.values() for pair in cards.items()])
def test_an_added_card_gives_its_actions(table, card, actions):
    assert gives(table.put(RIVAL, "yard", 1).hold(PLAYER, card).play()) == tally(actions)


@pytest.mark.parametrize(("rivals", "supplies"), [({}, 0), ({"yard": 1, "lane": 1, "depot": 1}, 2)])
def test_show_of_force_pays_a_supply_for_each_supremacy(table, rivals, supplies):
    units(units(table, PLAYER, lane=2, depot=1), RIVAL, **rivals).hold(PLAYER, "Show of Force")
    assert table.play().do(SECOND).supplies(PLAYER) == supplies


@pytest.mark.parametrize(("card", "pad", "boosts"), [("Converter", (1, 0), 0), ("Scrap Run", (0, 0), 1)])
def test_converter_gains_a_technology_and_scrap_run_a_candy_boost(table, card, pad, boosts):
    table.hold(PLAYER, card).play().do(SECOND)
    assert (table.pad(PLAYER), table.boosts(PLAYER)) == (pad, boosts)
