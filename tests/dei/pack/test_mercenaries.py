"""The four Mercenaries: their terms, their skills, and what they are worth."""

import pytest

from dei_env.constants import NEUTRAL, Construction, Role, Task
from game_core.jit import members
from tests.dei.pack.modules import (
    DRONE_CARDS,
    FIRST,
    PLAYER,
    RIVAL,
    SECOND,
    THIRD,
    TOWN,
    TRINKETS,
    Shipped,
    buy,
    buy_some,
    close_phase,
    gives,
    lay_down,
    units,
)
from tests.dei.pack_builder import Pack

ALEXANDRA, PENNY, YUKAS, MAX = MERCENARIES = ("Alexandra", "Penny Boom", "Yukas", "Madness and Max")
NOBODY = "nobody else"
every_phase = pytest.mark.parametrize("phase", [1, 2, 3])


@pytest.fixture
def town(tmp_path):
    return lambda **more: Pack(tmp_path, None, None, None, regions=TOWN, modules="mercenaries", **more)


@pytest.fixture
def waiting(town):
    """A Mercenary waits in the yard, next to the Leader. The first card is a Move."""

    def build(name, *cards, **more):
        table = town(cards=["move", *cards], **more).figure(None, name, "yard")
        return table.put(PLAYER, "home", leader=True)

    return build


@pytest.fixture
def hired(town):
    return lambda name, region, *cards, **more: town(cards=cards, **more).figure(PLAYER, name, region)


def on_offer(table):
    """The Leader walks into the yard. Returns those whom it may hire."""
    assert table.play().do("Move").leader(PLAYER) == "yard"
    return set(table.options()) & set(MERCENARIES)


# Hiring.


@pytest.mark.parametrize(
    ("cards", "met"),
    [
        (("move, move, move", "move, move, move"), True),
        (("move, move, move", "move, move, enlist"), False),
        (("red move, blue move, move", "move, green move, move"), True),
        (("enlist, enlist, enlist, enlist", "enlist, enlist, enlist"), True),
        (("enlist, enlist, enlist, enlist", "collect, collect, collect"), False),
    ],
)
def test_alexandra_asks_for_seven_like_symbols_on_the_cards_played(waiting, cards, met):
    assert (ALEXANDRA in on_offer(lay_down(waiting(ALEXANDRA, *cards), 1, 2))) == met


@pytest.mark.parametrize("where", ["in hand", "face down", "last round"])
def test_alexandra_counts_only_cards_face_up_in_this_round(waiting, where):
    table = waiting(ALEXANDRA, ", ".join(["move"] * 7), wares=TRINKETS)
    if where == "face down":
        buy(table, "trinket 0", paying="card 1")
    elif where == "last round":
        close_phase(lay_down(table, 1))
    assert on_offer(table) == set()


@pytest.mark.parametrize(("pad", "met"), [((0, 6), True), ((0, 7), True), ((5, 5), False)])
def test_penny_boom_asks_for_six_energy_cells(waiting, pad, met):
    assert (PENNY in on_offer(waiting(PENNY).give(PLAYER, *pad))) == met


@pytest.mark.parametrize(("drones", "met"), [(3, True), (2, False)])
def test_yukas_asks_for_three_drone_cards(waiting, drones, met):
    table = buy(waiting(YUKAS, wares=DRONE_CARDS + TRINKETS), "trinket 0")
    assert (YUKAS in on_offer(buy_some(table, DRONE_CARDS, drones))) == met


def test_yukas_counts_drone_cards_face_down_and_in_the_recycle_bin(waiting):
    table = buy_some(waiting(YUKAS, wares=DRONE_CARDS + TRINKETS), DRONE_CARDS, 3)
    buy(close_phase(buy(table, "trinket 0", paying="card 8")), "trinket 1", paying="card 9")
    assert (table.hand(PLAYER) & {"drone 0", "drone 1"}, on_offer(table)) == (set(), {YUKAS})


@pytest.mark.parametrize(
    ("third", "holder", "met"), [("blue", PLAYER, True), ("red", PLAYER, False), ("blue", RIVAL, False)]
)
def test_madness_and_max_ask_for_three_outposts_of_one_colour(waiting, third, holder, met):
    table = units(waiting(MAX), PLAYER, tower=1, mast=1).outpost("blue", "tower", "mast")
    assert (MAX in on_offer(table.outpost(third, "spire").put(holder, "spire", 1))) == met


@pytest.mark.parametrize(("answer", "strength"), [(PENNY, 2), (NOBODY, 1)])
def test_hiring_costs_nothing_and_may_be_declined(waiting, answer, strength):
    table = waiting(PENNY).give(PLAYER, 0, 6).play().do("Move", answer)
    assert (table.strength(PLAYER, "yard"), table.pad(PLAYER)) == (strength, (0, 6))


@pytest.mark.parametrize(("group", "hires"), [("1 Scrappers", False), ("the Leader and 1 Scrappers", True)])
def test_only_the_leader_hires(waiting, group, hires):
    table = waiting(PENNY).give(PLAYER, 0, 6).put(PLAYER, "home", 1).play().do("Move", group)
    assert (PENNY in table.options()) == hires


def test_a_leader_that_is_already_there_does_not_hire(waiting):
    table = waiting(PENNY).give(PLAYER, 0, 6).put(PLAYER, "yard", leader=True).put(PLAYER, "home", 1)
    assert table.play().do("Move", "home").question() is Task.TURN


def test_a_mercenary_in_another_region_is_not_on_offer(waiting):
    assert on_offer(waiting(PENNY).figure(None, PENNY, "lane").give(PLAYER, 0, 6)) == set()


def test_a_player_hires_one_mercenary_at_most(waiting):
    assert on_offer(waiting(PENNY).give(PLAYER, 0, 6).figure(PLAYER, YUKAS, "spire")) == set()


def test_a_rivals_mercenary_cannot_be_hired(town):
    table = town(cards=["red move"]).figure(RIVAL, PENNY, "yard").put(PLAYER, "home", leader=True)
    table.give(PLAYER, 0, 6).play().do("Tactic Move")
    assert (table.leader(PLAYER), table.question()) == ("yard", Task.TURN)


@pytest.mark.parametrize("name", MERCENARIES)
def test_a_hired_mercenary_is_worth_six_supplies_at_the_end(town, name):
    table = town().figure(PLAYER, name, "lane").figure(None, MERCENARIES[name == ALEXANDRA], "yard")
    assert close_phase(table, round=3).supplies(PLAYER) == 0
    assert [close_phase(table, round=4).supplies(PLAYER), table.supplies(RIVAL)] == [6, 0]


@pytest.mark.parametrize("name", [ALEXANDRA, PENNY, YUKAS])
def test_a_hired_mercenary_moves_with_a_group_as_a_unit_of_strength_one(hired, name):
    table = hired(name, "home", "move").put(PLAYER, "home", 1).put(RIVAL, "yard", 1).play().do("Move")
    assert (table.where(name), table.scrappers(PLAYER), table.strength(PLAYER, "yard")) == (
        "yard",
        {"yard": 1},
        2,
    )


def test_a_mercenary_is_no_target_for_a_kill(hired):
    assert "Kill" not in hired(YUKAS, "lane", "kill").put(RIVAL, "lane", 2).play(RIVAL).options()


@pytest.mark.parametrize("seed", range(4))
def test_the_four_start_apart_on_the_ground_away_from_refuges(seed):
    game = Shipped(seed, modules="mercenaries")
    board, figures = game.state.board, list(members(game.content.roles[Role.MERCENARY]))
    free = set(members(board.ground & ~board.constructions[NEUTRAL, Construction.REFUGE]))
    assert len(figures) == len(set(game.state.figure[figures].tolist()) & free) == 4


# Alexandra.


@pytest.mark.parametrize(("answers", "pad"), [(("yard", "Technology"), (4, 2)), (("lane",), (1, 0))])
def test_a_collect_takes_everything_in_alexandras_region_only(hired, answers, pad):
    table = hired(ALEXANDRA, "yard", "collect").put(PLAYER, "lane", 1).play().do("Collect", *answers)
    assert (table.pad(PLAYER), table.stock("yard") == (0, 0)) == (pad, answers[0] == "yard")


def test_alexandra_still_needs_majority(hired):
    assert "Collect" not in hired(ALEXANDRA, "yard", "collect").put(RIVAL, "yard", 1).play().options()


def test_alexandra_takes_only_what_the_pad_holds_as_the_player_chooses(hired):
    table = hired(ALEXANDRA, "yard", "collect").give(PLAYER, 7).play()
    table.do("Collect", "Technology", "Energy Cell", "Energy Cell")
    assert (table.pad(PLAYER), table.stock("yard"), table.question()) == ((8, 2), (3, 0), Task.TURN)


@pytest.mark.parametrize("owner", [None, RIVAL])
def test_alexandra_does_nothing_for_a_player_who_has_not_hired_her(town, owner):
    table = town(cards=["collect"]).figure(owner, ALEXANDRA, "lane").put(PLAYER, "lane", 2)
    assert table.play().do("Collect").pad(PLAYER) == (1, 0)


# Penny Boom.


def built(table):
    return [tuple(table.state.players[seat].built.tolist()) for seat in range(3)]


@pytest.fixture
def charges(hired):
    table = hired(PENNY, "yard").build(RIVAL, "refuge", "yard").build(RIVAL, "elevator", "yard", "tower")
    table.build(THIRD, "elevator", "yard", "mast").build(PLAYER, "elevator", "yard", "dome")
    return table.build(RIVAL, "refuge", "lane")


@every_phase
def test_penny_boom_razes_rivals_constructions_for_a_supply_and_a_boost_each(charges, phase):
    table = charges.end_turn(PLAYER, phase=phase).do(FIRST)
    assert built(table) == [(0, 1, 0), (1, 0, 0), (0, 0, 0)]
    assert (table.supplies(PLAYER), [table.boosts(seat) for seat in range(3)]) == (3, [0, 2, 1])
    assert table.regions(table.state.board.joined[table.region("yard")]) == {"dome"}
    assert table.regions(table.state.board.constructions[RIVAL, Construction.REFUGE]) == {"lane"}


def test_penny_boom_may_hold_her_fire(charges):
    table = charges.end_turn(PLAYER).do("done")
    assert (built(table), table.supplies(PLAYER)) == ([(0, 1, 0), (2, 1, 0), (0, 1, 0)], 0)


@pytest.mark.parametrize("end", ["tower", "mast"])
def test_penny_boom_razes_a_bridge_from_either_end(hired, end):
    table = hired(PENNY, end).build(RIVAL, "bridge", "tower", "mast").end_turn(PLAYER).do(FIRST)
    assert (built(table)[RIVAL], table.supplies(PLAYER), table.state.board.joined.any()) == (
        (0, 0, 0),
        1,
        False,
    )


@pytest.mark.parametrize("region", ["home", "yard"])
def test_penny_boom_spares_neutral_and_own_constructions(hired, region):
    table = hired(PENNY, region, elevators=[("yard", "tower")]).build(PLAYER, "refuge", "yard")
    assert (table.end_turn(PLAYER).state.to_move, table.supplies(PLAYER)) == (RIVAL, 0)


# Yukas.


@every_phase
def test_yukas_activates_the_drone_in_his_region(hired, phase):
    table = hired(YUKAS, "yard").drone("Simon", "yard").end_turn(PLAYER, phase=phase).do(FIRST, "mast")
    assert table.do(FIRST, FIRST).scrappers(PLAYER) == {"mast": 2}


def test_yukas_activates_one_of_several_drones(hired):
    table = hired(YUKAS, "yard").drone("Simon", "yard").drone("Masamune", "yard").end_turn(PLAYER).do(FIRST)
    assert set(table.options()) == {"Drone 0", "Drone 1"}
    assert table.do("Drone 0", "yard", "done").state.to_move == RIVAL


def test_yukas_may_leave_the_drone(hired):
    table = hired(YUKAS, "yard").drone("Simon", "yard").end_turn(PLAYER).do("done")
    assert (table.state.to_move, table.scrappers(PLAYER)) == (RIVAL, {})


def test_yukas_does_nothing_without_a_drone_in_his_region(hired):
    assert hired(YUKAS, "lane").end_turn(PLAYER).state.to_move == RIVAL


# Madness and Max.


@pytest.mark.parametrize(("card", "action"), [("move", "Move"), ("blue move", "Logistic Move")])
def test_madness_and_max_keep_to_the_ground_and_ignore_majority(hired, card, action):
    table = hired(MAX, "yard", card, elevators=[("yard", "tower")]).put(RIVAL, "lane", 5)
    assert set(table.play().do(action).options()) == {"home", "lane"}


@pytest.mark.parametrize(
    ("group", "figure", "scrappers"), [(MAX, "yard", "home"), ("2 Scrappers", "home", "yard")]
)
def test_madness_and_max_never_move_with_other_units(hired, group, figure, scrappers):
    table = hired(MAX, "home", "move").put(PLAYER, "home", 2).play().do("Move", group)
    assert (table.where(MAX), table.scrappers(PLAYER)) == (figure, {scrappers: 2})


def test_one_move_of_each_card_can_be_used_for_madness_and_max(hired):
    table = hired(MAX, "home", "move, move", "move").play().do("Move", "Technology")
    assert (table.where(MAX), table.question()) == ("yard", Task.TURN)
    assert table.do("card 1", "Move", "lane").where(MAX) == "lane"


def test_the_cards_other_moves_remain_for_other_units(hired):
    table = (
        hired(MAX, "home", "move, move, move").put(PLAYER, "depot", 1).play().do("Move", "home", "Technology")
    )
    assert (gives(table), table.ways("Move")) == ({"Move": 2}, {"depot>lane 1"})


def test_a_candy_boost_does_not_move_madness_and_max(hired):
    table = hired(MAX, "home").boost(PLAYER, "Move").start_turn(PLAYER).do("spend a Candy Boost: Move")
    assert (table.where(MAX), table.question()) == ("home", Task.TURN)


@pytest.fixture
def hunt(hired):
    table = hired(MAX, "depot", "move").put(RIVAL, "lane", 3).put(THIRD, "lane", 2).put(RIVAL, "depot", 1)
    return table.play().do("Move")


def test_after_their_move_madness_and_max_may_collect_one_resource_without_majority(hunt):
    assert (hunt.do(FIRST).pad(PLAYER), hunt.stock("lane"), hunt.question()) == ((1, 0), (2, 0), Task.TURN)


def test_after_their_move_madness_and_max_may_kill_one_rivals_scrapper_instead(hunt):
    assert hunt.ways(SECOND) == {"seat 1 lane", "seat 2 lane"}
    hunt.do(SECOND, "the rival 2 seats on")
    assert (hunt.scrappers(THIRD), hunt.pad(PLAYER), hunt.question()) == ({"lane": 1}, (0, 0), Task.TURN)


def test_another_units_move_gives_madness_and_max_nothing(hired):
    table = hired(MAX, "yard", "move").put(PLAYER, "home", 1).play().do("Move", "home")
    assert (table.scrappers(PLAYER), table.question()) == ({"yard": 1}, Task.TURN)
